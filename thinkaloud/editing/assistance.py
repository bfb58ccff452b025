"""Help at the cursor, what could be typed there, and the outline of a file."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple
from weakref import WeakKeyDictionary

from acting.driver import FORMS, TOPICS
from kr import statements as kinds
from kr.errors import Place
from kr.knowledge import SETTINGS
from kr.schemas import POLICIES
from kr.statements import Statement
from kr.syntax import COMMANDS, KEYWORDS, pattern, show, show_statement
from kr.syntax.nodes import Position
from kr.syntax.passages import Passage, Script, moved
from kr.terms import GROUP, Term, TermList, functor_of, parts_of, split_sign, subterms
from thinkaloud.editing.colours import tokens
from thinkaloud.editing.occurrences import Rank, Sort, occurrence_at, passages_with, ranked
from thinkaloud.editing.project import Project
from thinkaloud.session.help import topics

_MOST_SHOWN, _LONGEST_SHOWN = 5, 12
_WORDS_AFTER = {**SETTINGS, "trace": TOPICS, "untrace": TOPICS}
_LOADABLE = (".snlog", ".csv", ".tsv", ".bif", "/")
_BEGUN = re.compile(r"\??(?<![\w/-])[\w/-]*\Z")
_FILE_BEGUN = re.compile(r'\s*(?:load|demo|save) +(?:"([^"]*)|([^\s";]*))')


class Tip(NamedTuple):
    markdown: str
    start: Position
    end: Position


class Suggestion(NamedTuple):
    """`kind` is one of command, keyword, form, functor, symbol, variable and file."""

    text: str
    kind: str
    detail: str = ""
    markdown: str = ""


class Heading(NamedTuple):
    """`kind` is one of condition, plan, policy, default, rule, fact, prior and load."""

    name: str
    kind: str
    detail: str
    place: Place


class _Lexis(NamedTuple):
    """The functors of a passage, each with a term that has it, and its other symbols."""

    functors: dict[str, Term]
    symbols: set[str]
    glosses: list[kinds.Gloss]


_lexes: WeakKeyDictionary[Passage, _Lexis] = WeakKeyDictionary()


def tip_at(project: Project, path: Path, position: Position) -> Tip | None:
    """A name's glosses and definitions, or else the help on a form, command or connective."""
    script = project.script(path)
    found = occurrence_at(script, position)
    if found and found.sort is Sort.FILE and isinstance(found.statement, kinds.Loading):
        return Tip(_fenced(str(project.target(found.statement)), "text"), found.start, found.end)
    if found and found.sort not in (Sort.SYMBOL, Sort.DEFAULT):
        return None
    for start, kind, text in tokens(_line(script, position.line)):
        if start < position.column <= start + len(text) and kind not in ("comment", "plain"):
            name, sort = (found.name, found.sort) if found else (text, Sort.SYMBOL)
            is_named = bool(found) or kind in ("form", "functor", "symbol")
            own = _about(name, sort, project.scripts(project.around(path))) if is_named else ""
            form = FORMS.named(name)
            is_built_in = kind in ("command", "logic", "operator") and not found
            is_built_in |= kind in ("form", "functor") and not (own and form and form.gives_way)
            ends = (Position(position.line, start + 1 + each) for each in (0, len(text)))
            markdown = (is_built_in and help_on(name.split()[0], is_named)) or own
            return Tip(markdown, *ends) if markdown else None
    return None


def help_on(word: str, is_functor: bool = False) -> str:
    form = FORMS.named(word) if is_functor else None
    word = form.name if form else re.sub(r"^\d+=>", "2=>", word)
    topic = next((each for each in topics() if word in each.names), None)
    if is_functor and not form and word not in ("said", "fails", "percent", "Cost", "Reveals"):
        return ""
    parts = [_fenced(form.usage), form.help] if form else []
    if topic and topic.example:
        parts += [" ".join(topic.text.split()), _fenced(topic.example.strip())]
    return "\n\n".join(filter(None, parts))


def _about(name: str, sort: Sort, scripts: Iterable[Script]) -> str:
    shown: dict[Rank, list[str]] = {}
    for script in scripts:
        for _, passage in passages_with(script, name):
            for statement in passage.statements:
                ranks = [rank for term, rank in ranked(statement) if functor_of(term) == name]
                if sort is Sort.DEFAULT:
                    is_named = isinstance(statement, kinds.Normally) and statement.name == name
                    ranks = [Rank.DEFINES] * is_named
                if ranks:
                    shown.setdefault(min(ranks), []).append(_as_written(passage, statement.place))
    glosses = shown.pop(Rank.DESCRIBES, [])
    parts = []
    for texts in filter(None, (glosses, shown[min(shown)] if shown else [])):
        more = [f"; and {len(texts) - _MOST_SHOWN:,} more"] * (len(texts) > _MOST_SHOWN)
        parts.append(_fenced("\n".join([*texts[:_MOST_SHOWN], *more])))
    return "\n\n".join(parts)


def _as_written(passage: Passage, place: Place) -> str:
    lines = passage.text.split("\n")[place.line - passage.line : place.end_line - passage.line + 1]
    lines[-1] = lines[-1][: place.end_column - 1]
    lines[0] = lines[0][place.column - 1 :]
    more = ["  ..."] * (len(lines) > _LONGEST_SHOWN)
    return "\n".join(line[:200] for line in (*lines[:_LONGEST_SHOWN], *more))


def _fenced(text: str, language: str = "snlog") -> str:
    """The fence is longer than any in the text, which so stays text."""
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}{language}\n{text}\n{fence}"


def _line(script: Script, number: int) -> str:
    first, passage = script.passage_at(number)
    return "".join(passage.text.split("\n")[number - first :][:1])


def suggestions(project: Project, path: Path, position: Position) -> tuple[int, list[Suggestion]]:
    """How many characters before the cursor are replaced, and by what."""
    script = project.script(path)
    before = _line(script, position.line)[: position.column - 1]
    if file := _FILE_BEGUN.fullmatch(before):
        folder, _, begun = (file[1] or file[2] or "").rpartition("/")
        return len(begun), list(
            _files(path.parent / os.path.expanduser(folder), path, file[1] is not None)
        )
    _, kind, text = [(0, "plain", ""), *tokens(before)][-1]
    if kind == "comment" or (kind == "string" and not re.fullmatch(pattern("STRING"), text)):
        return 0, []
    begun = found[0] if (found := _BEGUN.search(before[-200:])) else ""
    before = before.removesuffix(begun)
    if begun == "?" and re.search(r'[\w)}\]"?]\Z', before):
        return 0, []  # It ends a question.
    offered = _offered(project, path, position.line, before, begun)
    wanted = begun.casefold()
    fitting = {each.text: each for each in offered if wanted in each.text.casefold()}
    return len(begun), sorted(
        fitting.values(), key=lambda each: (not each.text.startswith(begun), each.text.casefold())
    )


def _files(folder: Path, own: Path, is_quoted: bool) -> Iterator[Suggestion]:
    with suppress(OSError, ValueError):
        for entry in sorted(os.scandir(folder), key=lambda entry: entry.name):
            name = entry.name + "/" * entry.is_dir()
            is_usable = name.endswith(_LOADABLE) and (is_quoted or not re.search(r"[\s,;]", name))
            if is_usable and not name.startswith(".") and Path(entry.path) != own:
                yield Suggestion(name, "file")


def _offered(
    project: Project, path: Path, line: int, before: str, begun: str
) -> Iterator[Suggestion]:
    """Of two with the same text, the later counts."""
    first, here = project.script(path).passage_at(line)
    command = "".join(before.split()[:1])
    scripts = list(project.scripts(project.around(path)))
    if command in _WORDS_AFTER:
        yield from (Suggestion(word, "keyword") for word in _WORDS_AFTER[command])
        return
    if command in ("prefer", "abandon"):
        for _, each in (pair for script in scripts for pair in script.statements()):
            if isinstance(each, kinds.Normally) and each.name:
                yield Suggestion(each.name, "symbol", show_statement(each))
        yield from [Suggestion("to", "keyword")] * (command == "prefer")
        return
    words = [each for text in here.text.split("\n") for each in tokens(text)]
    written = [text for _, kind, text in words if kind in ("variable", "symbol", "functor")]
    with suppress(ValueError):
        written.remove(begun)
    yield from (Suggestion(text, "variable") for text in written)
    if begun.startswith("?"):
        return
    yield from (Suggestion(word, "keyword") for word in (*KEYWORDS, "given", "for"))
    for name, form in FORMS.items():
        yield Suggestion(str(name), "form", form.usage, form.help)
    yield from _own_names(scripts, here, begun.casefold())
    is_opening = not before.strip() and (line == first or not here.errors or not before)
    if is_opening or re.search(r"[.!?]\s+\Z", before):
        yield from (Suggestion(word, "command") for word in COMMANDS)


def _own_names(scripts: list[Script], here: Passage, wanted: str) -> Iterator[Suggestion]:
    functors, symbols, glosses = dict[str, Term](), set[str](), dict[Term, kinds.Gloss]()
    for passage in (passage for script in scripts for _, passage in script.passages):
        if passage is not here:
            lexis = _lexes.get(passage) or _lexes.setdefault(passage, _lexis_of(passage))
            functors |= lexis.functors
            symbols |= lexis.symbols
            glosses |= {functor_of(each.pattern): each for each in lexis.glosses}
    for name in sorted({*symbols, *functors}):
        is_own = name not in FORMS and wanted in name.casefold()
        if is_own and re.fullmatch(pattern("NAME"), name):
            gloss, size = glosses.get(name), len(parts_of(functors.get(name, ()))) - 1
            detail = f"{name}({', '.join('_' * size)})" if name in functors else ""
            detail = f"{show(gloss.pattern)}: {gloss.affirmed}" if gloss else detail
            yield Suggestion(name, "functor" if name in functors else "symbol", detail)


def _lexis_of(passage: Passage) -> _Lexis:
    lexis = _Lexis({}, set(), [each for each in passage.statements if type(each) is kinds.Gloss])
    for statement in passage.statements:
        terms = [*kinds.terms_of(statement), *(term for term, _ in ranked(statement))]
        if isinstance(statement, kinds.NamedCondition):
            terms.append(statement.body)
        for part in subterms((GROUP, *terms)):
            if type(part) is tuple and type(part[0]) is str:
                lexis.functors[part[0]] = part
            if type(part) is tuple and part[0] in ("say", "remark"):
                continue
            inside = part if type(part) is TermList else parts_of(part)
            lexis.symbols.update(each for each in inside if type(each) is str)
    return lexis


def outline(script: Script) -> list[Heading]:
    """What the file defines and loads. A run of facts of one predicate is one heading."""
    headings: list[Heading] = []
    run = 0
    for shift, statement in script.statements():
        if (titles := _titles(statement)) is None:
            continue
        heading = Heading(*titles, moved(statement.place, shift))
        run = (
            run + 1 if heading.kind == "fact" and headings and headings[-1][:2] == titles[:2] else 1
        )
        if run > 1:
            place = Place(*headings.pop().place[:4], *heading.place[4:])
            heading = heading._replace(detail=f"{run:,} facts", place=place)
        headings.append(heading)
    return headings


def _titles(statement: Statement) -> tuple[str, str, str] | None:
    if isinstance(statement, kinds.Loading):
        return statement.file.strip() or '""', "load", statement.word
    if isinstance(statement, kinds.Gloss | kinds.Perform):
        return None
    term, rank = next(ranked(statement), (None, Rank.USES))
    if term is None:
        return None
    name, kind = functor_of(term), "rule"
    if isinstance(statement, kinds.NamedCondition):
        kind = "condition"
    elif isinstance(statement, kinds.Normally):
        name, kind = statement.name or name, "default"
    elif isinstance(statement, kinds.Prior | kinds.PriorOne | kinds.PriorTable):
        kind = "prior"
    elif (name in POLICIES or name == "GoalPlan") and parts_of(term)[1:]:
        title = f"{name} {show(parts_of(term)[1])}"
        return title[:80], "plan" if name == "GoalPlan" else "policy", ""
    elif rank is not Rank.STATES:
        kind = "plan"
    elif isinstance(statement, kinds.Tell) and split_sign(statement.formula)[0] is term:
        kind = "fact"
    detail = "effect or precondition" if rank is Rank.BRINGS_ABOUT else kind
    return show(name) if isinstance(name, str) else show(term)[:80], kind, detail
