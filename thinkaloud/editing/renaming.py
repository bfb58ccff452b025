"""Renaming a predicate, act, individual, variable, default or context, or saying why not."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from itertools import zip_longest
from pathlib import Path

from acting.check import is_network
from acting.driver import FORMS
from acting.shapes import COLOURS, FACINGS, SHAPES
from kr.arithmetic import ARITHMETIC
from kr.errors import InputError, ThinkaloudError
from kr.schemas import FOR_PLANNING
from kr.statements import Attach, Draw, Fluent, Gloss, LoadTable, SaveTable, Statement
from kr.syntax import KEYWORDS, pattern
from kr.syntax.lexicon import quote
from kr.syntax.passages import Script
from kr.terms import GROUP, Term, Var, subterms
from thinkaloud.editing.diagnosis import Checker
from thinkaloud.editing.occurrences import (
    Occurrence,
    Rank,
    Sort,
    occurrences_in,
    passages_with,
    references,
)
from thinkaloud.editing.project import Project
from thinkaloud.session.checking import shipped_folders

_BUILT_IN = {*KEYWORDS, *ARITHMETIC, *FOR_PLANNING, "not", "said", "fails", "percent", "_"}
_DRAWING = {*SHAPES, *COLOURS, *FACINGS}

Edits = dict[Path, list[tuple[Occurrence, str]]]


def vet_target(target: Occurrence) -> None:
    """Refuse what could not be renamed to anything."""
    name = target.name
    if target.sort is Sort.FILE:
        raise InputError("rename the file itself, and then its `load`")
    if is_built_in(target):
        raise InputError(f"{name} is built in")
    if target.sort is Sort.VARIABLE and isinstance(target.statement, LoadTable | SaveTable):
        raise InputError(f"?{name} names a column of {target.statement.file}")


def rename(project: Project, checker: Checker, path: Path, target: Occurrence, new: str) -> Edits:
    """The new text for each place. The programs then mean what they did, but for the name."""
    vet_target(target)
    new = new.strip().removeprefix("?" * (target.sort is Sort.VARIABLE))
    if not re.fullmatch(pattern("NAME"), new) or new.isdigit():
        raise InputError(f"`{new}` is no name; use letters, digits and `_`, with `-` or `/` inside")
    if new == target.name:
        return {}
    if target.sort is Sort.VARIABLE:
        files = [path]
        if new in _names_in(target.statement):
            raise InputError(f"this statement already has {new}")
    else:
        files = _reach(project, checker, path, target, new)
    edits: Edits = defaultdict(list)
    for file, each in references(project, path, target, files):
        if isinstance(each.statement, Draw) and {each.name, new} & _DRAWING:
            raise InputError(f"{({each.name, new} & _DRAWING).pop()} means something to `draw`")
        edits[file].append((each, quote(new) if each.is_quoted else new))
    for file, changes in edits.items():
        if file.parent in shipped_folders() and (
            "site-packages" in file.parts or file not in project.on_disk
        ):
            raise InputError(f"{target.name} is also in {file}, which comes with thinkaloud")
        _verify(project.script(file), changes, target.name, new)
    return edits


def is_built_in(target: Occurrence) -> bool:
    """Whether no program can have its own meaning for the name."""
    name, form = target.name, FORMS.named(target.name)
    is_fixed = name in _BUILT_IN or (form is not None and not form.gives_way)
    return target.sort is Sort.SYMBOL and (is_fixed or bool(re.fullmatch(r"wff\d+", name)))


def _reach(
    project: Project, checker: Checker, path: Path, target: Occurrence, new: str
) -> list[Path]:
    """The files of each program that shares a file in which the name is written."""
    old, files, sharing = target.name, dict[Path, None](), [path]
    roots: dict[Path, None] = {}
    for file in sharing:
        roots |= dict.fromkeys(project.loaders(file, on_disk=True))
        others = [each for each in project.around(file, on_disk=True) if each not in files]
        files |= dict.fromkeys(others)
        found = {each for each, _ in references(project, path, target, others)}
        sharing += [each for each in others if each in found and each != path]
    if not project.was_searched_whole:
        raise InputError("the workspace is too large to search for the files that load this one")
    for file, taken in references(project, path, target._replace(name=new), files):
        raise InputError(f"{new} is already used, at {file.name}:{taken.start.line}")
    for script in project.scripts(files):
        _vet_unread(script, old)
    if target.sort is Sort.SYMBOL:
        uses = [each for _, each in references(project, path, target, files)]
        _vet_symbol(uses, old, new)
        _vet_data(project, list(files), (old, new), any(not each.is_functor for each in uses))
        for root in project.roots(roots):
            given = checker.report(project, root).given
            for name in {old, new} & {*given.acts, *given.predicates, *given.symbols}:
                raise InputError(f"{name} is a name that the world or Python knows")
    return list(files)


def _vet_unread(script: Script, name: str) -> None:
    """A statement that does not parse, or is Lisp, cannot be rewritten."""
    for line, passage in passages_with(script, name):
        where = f"{Path(script.file).name}:{line}"
        if passage.errors:
            raise InputError(
                f"{name} may be in a statement with a mistake, at {where}; fix it first"
            )
        seen = {each.name for each in occurrences_in(script, line, passage)}
        for statement in passage.statements:
            if isinstance(statement, Fluent | Attach) and name in {*statement.names} - seen:
                raise InputError(f"{name} is also in the Lisp at {where}")


def _vet_symbol(uses: list[Occurrence], old: str, new: str) -> None:
    if is_built_in(uses[0]._replace(name=new)) or new in FORMS:
        raise InputError(f"{new} is built in")
    if "main" in (old, new):
        raise InputError("main is the act that a world performs")
    if old in FORMS and not any(each.rank <= Rank.STATES for each in uses):
        raise InputError(f"{old} is built in")


def _vet_data(project: Project, files: list[Path], names: tuple[str, str], is_bare: bool) -> None:
    """Tables name individuals, and networks name predicates too."""
    loads = [pair for file in files for pair in project.loads(file)]
    for statement, file in loads:
        text = ""
        with suppress(ThinkaloudError):
            if is_network(file.name) or (is_bare and isinstance(statement, LoadTable)):
                text = project.whole_table(file)
        body = text if is_network(file.name) else text.partition("\n")[2]
        for name in names:
            if re.search(rf"(?<![\w-]){re.escape(name)}(?![\w-])", body):
                raise InputError(f"{name} is also in {file.name}")


def _verify(script: Script, changes: list[tuple[Occurrence, str]], old: str, new: str) -> None:
    """A new name could be caught by a binder, or be read as a command or a keyword."""
    lines = script.text.split("\n")
    for each, text in sorted(changes, key=lambda change: change[0].start, reverse=True):
        line = lines[each.start.line - 1]
        lines[each.start.line - 1] = (
            line[: each.start.column - 1] + text + line[each.end.column - 1 :]
        )
    after = Script("\n".join(lines), script.file, script.limits, script)
    allowed = ((old, new), (Var(old), Var(new)))
    for (shift, one), (_, other) in zip_longest(
        script.statements(), after.statements(), fillvalue=(0, None)
    ):
        if one is other:
            continue
        pairs = zip_longest(_leaves(one), _leaves(other))
        if type(one) is not type(other) or any(a != b and (a, b) not in allowed for a, b in pairs):
            where = f"{Path(script.file).name}:{one.place.line + shift if one else len(lines)}"
            raise InputError(f"{new} would mean something else at {where}")


def _leaves(statement: Statement | None) -> Iterator[Term | None]:
    """What a statement is made of. The holes of a gloss follow its variables."""
    fields = statement[1:2] if isinstance(statement, Gloss) else statement[1:] if statement else ()
    for part in subterms((GROUP, *fields)):
        yield part if part is None or isinstance(part, str | Var) else type(part).__name__


def _names_in(statement: Statement) -> set[str]:
    parts = subterms((GROUP, *statement[1:]))
    return {
        each.name if isinstance(each, Var) else each
        for each in parts
        if isinstance(each, str | Var)
    }
