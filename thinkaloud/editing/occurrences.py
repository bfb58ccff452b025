"""Where names are written, and which of those places stand for the same thing."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from enum import Enum, IntEnum, auto
from pathlib import Path
from typing import NamedTuple
from weakref import WeakKeyDictionary

from kr import statements as kinds
from kr.formulas import atoms_in
from kr.statements import HOLE, Statement
from kr.syntax import nodes
from kr.syntax.document import Syntax
from kr.syntax.lexicon import unquote
from kr.syntax.nodes import Application, Position, Symbol, Variable
from kr.syntax.passages import Passage, Script
from kr.terms import (
    ALL,
    ENTAILS,
    GROUP,
    NEXISTS,
    Term,
    Var,
    bound_by,
    functor_of,
    members_of,
    parts_of,
    subterms,
)
from thinkaloud.editing.project import Project

_SPEECH = ("say", "remark", "fail", "said")


class Sort(Enum):
    """Names of different sorts have nothing to do with each other."""

    SYMBOL = auto()
    VARIABLE = auto()
    DEFAULT = auto()
    CONTEXT = auto()
    FILE = auto()


class Rank(IntEnum):
    """How well a place serves as the definition of its name."""

    DEFINES = auto()
    STATES = auto()
    BRINGS_ABOUT = auto()
    DESCRIBES = auto()
    USES = auto()


class Occurrence(NamedTuple):
    """A variable's extent leaves out its `?`, and its `scope` is where its binder starts.

    The `statement` is as its passage has it.
    """

    sort: Sort
    name: str
    start: Position
    end: Position
    rank: Rank
    statement: Statement
    scope: Position | None = None
    is_quoted: bool = False
    is_functor: bool = False


# The words that follow these commands are names.
_WORDS: dict[str, tuple[Sort, Rank]] = {
    **dict.fromkeys(("fluent", "background", "foreground"), (Sort.SYMBOL, Rank.DESCRIBES)),
    **dict.fromkeys(("attach-primaction", "define-frame"), (Sort.SYMBOL, Rank.DESCRIBES)),
    **dict.fromkeys(("prefer", "abandon"), (Sort.DEFAULT, Rank.USES)),
    **dict.fromkeys(("load", "demo"), (Sort.FILE, Rank.USES)),
    **dict.fromkeys(
        ("add-to-context", "remove-from-context", "set-default-context"), (Sort.CONTEXT, Rank.USES)
    ),
    **dict.fromkeys(("describe-context", "list-asserted-wffs"), (Sort.CONTEXT, Rank.USES)),
    "set-context": (Sort.CONTEXT, Rank.DEFINES),
    "normally": (Sort.DEFAULT, Rank.DEFINES),
}
_found: WeakKeyDictionary[Passage, list[Occurrence]] = WeakKeyDictionary()


def occurrence_at(script: Script, position: Position) -> Occurrence | None:
    """The name under the cursor, or else the one that ends just before it."""
    line, column = position
    near = [
        each
        for each in occurrences_in(script, *script.passage_at(line))
        if each.start <= (line, column + (each.sort is Sort.VARIABLE)) and position <= each.end
    ]
    return min(near, key=lambda each: not each.start <= position < each.end, default=None)


def references(
    project: Project, path: Path, target: Occurrence, files: Iterable[Path]
) -> Iterator[tuple[Path, Occurrence]]:
    """Each place in these files that means what the target does."""
    if target.sort is Sort.VARIABLE:
        script = project.script(path)
        for each in occurrences_in(script, *script.passage_at(target.start.line)):
            if each[:2] == target[:2] and each.scope == target.scope:
                yield path, each
        return
    for script in project.scripts(files):
        for line, passage in passages_with(script, target.name):
            for each in occurrences_in(script, line, passage):
                if each[:2] == target[:2]:
                    yield Path(script.file), each


def definitions(found: Iterable[tuple[Path, Occurrence]]) -> list[tuple[Path, Occurrence]]:
    """The best of these. Of a name that is only ever used, the first use."""
    listed = list(found)
    best = min((each.rank for _, each in listed), default=Rank.USES)
    return [pair for pair in listed if pair[1].rank is best][: 1 if best is Rank.USES else None]


def passages_with(script: Script, name: str) -> list[tuple[int, Passage]]:
    """Those that may have the name in them, perhaps spelt with escapes."""
    word = re.compile(rf"(?<![\w-]){re.escape(name)}(?!\w)|-{re.escape(name)}|\\")
    return [
        (line, passage)
        for line, passage in script.passages
        if (name in passage.text or "\\" in passage.text) and word.search(passage.text)
    ]


def occurrences_in(script: Script, line: int, passage: Passage) -> list[Occurrence]:
    if (found := _found.get(passage)) is None:
        document = script.document(passage)
        found = _found[passage] = [
            each
            for statement in passage.statements
            if (syntax := document.syntax_of(statement))
            for each in (*_in_terms(statement, syntax), *_in_words(statement, syntax))
        ]
    if not (shift := line - passage.line):
        return found
    return [
        each._replace(
            start=each.start._replace(line=each.start.line + shift),
            end=each.end._replace(line=each.end.line + shift),
        )
        for each in found
    ]


def ranked(statement: Statement) -> Iterator[tuple[Term, Rank]]:
    """The atoms and acts that a statement says something of, the chief one first."""
    match statement:
        case kinds.NamedCondition(_, head):
            yield head, Rank.DEFINES
        case kinds.Gloss(_, pattern):
            yield from ((atom, Rank.DESCRIBES) for atom in atoms_in(pattern))
        case kinds.Prior(_, told) | kinds.PriorOne(_, told) | kinds.Normally(_, told):
            yield from _concluded(told)
        case kinds.Tell(_, told) | kinds.Taken(_, told) | kinds.Perform(_, told):
            yield from _concluded(told, is_told=not isinstance(statement, kinds.Perform))
        case kinds.PriorTable(_, shares):
            yield from _concluded((GROUP, *(member for member, _ in shares)))
        case kinds.LoadTable(_, _, patterns) | kinds.ChangeContext(_, _, patterns):
            yield from _concluded((GROUP, *patterns))


def _concluded(formula: Term, is_told: bool = True) -> Iterator[tuple[Term, Rank]]:
    for atom in _consequents(formula):
        name, arguments = functor_of(atom), parts_of(atom)[1:]
        if name in ("ActPlan", "Effect", "Precondition") and arguments:
            rank = Rank.DEFINES if name == "ActPlan" else Rank.BRINGS_ABOUT
            yield from ((act, rank) for act in members_of(arguments[0]))
        if is_told:
            yield atom, Rank.STATES
        for part in subterms(atom):
            at = {"believe": 1, "consider": 1, "Effect": 2}.get(str(functor_of(part)), 0)
            for belief in parts_of(part)[at : at + 1] if at else ():
                for each in atoms_in((GROUP, *members_of(belief))):
                    yield each, Rank.BRINGS_ABOUT


def _consequents(formula: Term) -> Iterator[Term]:
    if type(formula) is tuple and formula[0] in (ALL, ENTAILS, NEXISTS):
        yield from _consequents(formula[-1])
    elif type(formula) is tuple and formula[0] is GROUP:
        for member in formula[1:]:
            yield from _consequents(member)
    else:
        yield from atoms_in(formula)


def _in_terms(statement: Statement, syntax: Syntax) -> Iterator[Occurrence]:
    ranks = dict(reversed(list(ranked(statement))))
    heads, speech, binders = dict[Position, Rank](), set[Position](), []
    meanings = {node.start: term for node, term in syntax.terms if type(node) is Symbol}
    for node, term in syntax.terms:
        if isinstance(node, Application):
            heads[node.start] = ranks.get(term, Rank.USES)
            if node.functor.name in _SPEECH:
                speech.update(each.start for each in node.arguments if type(each) is Symbol)
        if type(term) is tuple and type(node) is not nodes.Set and (names := bound_by(term)):
            binders.append((node, {each.name for each in names}))
    variables: list[tuple[Symbol | Variable, Position | None]] = []
    for node in (each for part in syntax.tree.parts for each in nodes.walk(part)):
        if isinstance(node, Variable) or (
            isinstance(node, Symbol) and type(meanings.get(node.start)) is Var
        ):
            outer = (
                e for e, names in binders if node.name in names and e.start <= node.start < e.end
            )
            variables.append((node, next((each.start for each in outer), None)))
        elif isinstance(node, Symbol) and not (node.is_quoted and node.start in speech):
            rank = heads.get(node.start) or ranks.get(node.name, Rank.USES)
            marks = node.is_quoted, node.start in heads
            yield Occurrence(Sort.SYMBOL, node.name, *node[:2], rank, statement, None, *marks)
    # A name that is also free in the statement is taken for one variable throughout.
    free = {node.name for node, scope in variables if scope is None}
    for node, scope in variables:
        start = node.end._replace(column=node.end.column - len(node.name))
        scope = syntax.tree.start if node.name in free else scope
        yield Occurrence(Sort.VARIABLE, node.name, start, node.end, Rank.USES, statement, scope)


def _in_words(statement: Statement, syntax: Syntax) -> Iterator[Occurrence]:
    command, *words = syntax.tree.words or [None]
    words_after = [word for word in words if word is not None]
    if isinstance(statement, kinds.Gloss):
        for (line, column), _, text, _ in words_after:
            for hole in re.finditer(HOLE, text):
                start, end = (Position(line, column + offset) for offset in hole.span(1))
                scope = syntax.tree.start
                yield Occurrence(Sort.VARIABLE, hole[1], start, end, Rank.USES, statement, scope)
    elif command is not None and command.text in _WORDS:
        sort, rank = _WORDS[command.text]
        if command.text in ("prefer", "attach-primaction"):
            words_after = words_after[::2]
        elif sort is not Sort.SYMBOL or command.text == "define-frame":
            words_after = words_after[:1]
        for start, end, text, terminal in words_after:
            is_quoted = terminal == "STRING"
            name = unquote(text) if is_quoted else text
            yield Occurrence(sort, name, start, end, rank, statement, None, is_quoted)
