"""The text of a saved mind: its version, the mark that it is whole, and terms given in parts."""

from __future__ import annotations

import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import count

from kr.errors import InputError, LimitError, Place, ThinkaloudError
from kr.limits import Limits
from kr.statements import Part, Statement, terms_of, with_terms
from kr.syntax.parser import parse_program
from kr.syntax.printer import show_statement
from kr.terms import (
    ANDOR,
    EMPTY,
    ENTAILS,
    EQUAL,
    GIVEN,
    GROUP,
    LIST,
    THRESH,
    Bindings,
    Op,
    Term,
    TermList,
    TermSet,
    Var,
    parts_of,
    replaced,
)

FORMAT = 2
END = "end"
_HEADER = r"(?:\s|;[^\n]*+)*+(format +([0-9]{1,9}))(?![\w(])"
_CLOSING = rf"(?m)^[^\S\n]*format +{END}\b"
# How many numbers follow each connective, before its members.
_BOUNDS: dict[Term, int] = {ANDOR: 2, THRESH: 2, ENTAILS: 1}
_LEVELS_A_PART = 25


def check_format(version: str, place: Place | None = None) -> None:
    if version == END:
        return
    if not re.fullmatch(r"[1-9][0-9]{0,8}", version):
        raise InputError(f"`format` takes a version number, as in `format {FORMAT}`", place)
    if int(version) > FORMAT:
        raise InputError(
            f"this file is in format {version}, and this thinkaloud reads up to format {FORMAT}; "
            "upgrade thinkaloud to load it",
            place,
        )


def parse_saved(text: str, file: str, limits: Limits) -> list[Statement] | None:
    """None if this is no saved mind. One that is newer or cut short is refused unparsed."""
    header = re.match(_HEADER, text) if "format" in text else None
    if header is None:
        return None
    check_format(header[2], Place(file, text.count("\n", 0, header.start(1)) + 1, 1, header[1]))
    if int(header[2]) > 1 and not re.search(_CLOSING, text):
        raise InputError(
            f"this saved mind is cut short: its last line, `format {END}`, is missing. "
            "To load what is left of it, add that line",
            Place(file, text.rstrip().count("\n") + 1),
        )
    return _assembled(parse_program(text, file, limits), limits)


def _assembled(statements: Sequence[Statement], limits: Limits) -> list[Statement]:
    """The statements with the parts that stand before each in their places."""
    assembled: list[Statement] = []
    parts: Bindings = {}
    extents: dict[Term, tuple[int, int]] = {}
    for statement in statements:
        match statement:
            case Part(_, (Op.EQUAL, Var() as name, term)):
                size, depth = extents[name] = _extent(term, extents)
                if size > limits.file_bytes or depth > sys.getrecursionlimit():
                    raise LimitError("this part is larger than any mind holds", statement.place)
                parts[name] = replaced(term, parts)
            case _ if parts:
                assembled.append(with_terms(statement, partial(replaced, values=parts)))
                parts, extents = {}, {}
            case _:
                assembled.append(statement)
    return assembled


def _extent(term: Term, known: dict[Term, tuple[int, int]]) -> tuple[int, int]:
    """The size and depth that a term will have, since a few lines can double it many times."""
    if not parts_of(term):
        return (term.size, term.depth) if type(term) is TermList else known.get(term, (1, 0))
    sizes, depths = zip(*[_extent(part, known) for part in parts_of(term)], strict=True)
    return sum(sizes), 1 + max(depths)


def faithful_lines(statements: Sequence[Statement], limits: Limits) -> list[str]:
    """Lines that are read back as just these statements, under these limits."""
    from dataclasses import replace

    limits = replace(limits, file_bytes=sys.maxsize)
    if (lines := _lines_for(statements, statements, limits)) is not None:
        return lines
    return [line for statement in statements for line in _in_parts(statement, limits)]


def _in_parts(statement: Statement, limits: Limits) -> list[str]:
    """Acts and Python can build what is too deep to parse, or has no syntax, such as `f(a)(b)`."""
    for levels in (sys.maxsize, _LEVELS_A_PART, 1):
        splitter = _Splitter(statement, levels)
        whole = with_terms(statement, splitter.split)
        if lines := _lines_for([*splitter.parts, whole], [statement], limits):
            return lines
    raise InputError("the mind is not saved, as this could not be read back", statement.place)


def _lines_for(
    written: Sequence[Statement], meant: Sequence[Statement], limits: Limits
) -> list[str] | None:
    with suppress(ThinkaloudError, RecursionError):
        lines = [show_statement(statement) for statement in written]
        read = _assembled(parse_program("\n".join(lines), "<saved>", limits), limits)
        if [statement[1:] for statement in read] == [statement[1:] for statement in meant]:
            return lines
    return None


class _Splitter:
    """Takes out as a part whatever is so many `levels` down."""

    def __init__(self, statement: Statement, levels: int) -> None:
        self.parts: list[Part] = []
        self._place = statement.place
        self._levels = levels
        self._names = _fresh_variables(terms_of(statement))

    def split(self, term: Term, level: int = 0) -> Term:
        if type(term) is TermList and term.depth > 1:
            term = (LIST, *term, EMPTY)
        if (
            isinstance(term, Op | Var)
            or term is EMPTY
            or (level < self._levels and not parts_of(term))
        ):
            return term
        is_group = type(term) is tuple and term[0] in (GROUP, GIVEN)
        is_part = level >= self._levels and not is_group
        inner = level if is_group else 1 if is_part else level + 1
        pieces = list(parts_of(term))
        fixed = _BOUNDS.get(term[0], 0) + (type(term[0]) in (str, Op)) if type(term) is tuple else 0
        for position in range(fixed, len(pieces)):
            pieces[position] = self.split(pieces[position], inner)
        whole = tuple(pieces) if type(term) is tuple else TermSet(pieces) if pieces else term
        if not is_part:
            return whole
        name = next(self._names)
        self.parts.append(Part(self._place, (EQUAL, name, whole)))
        return name


def _fresh_variables(terms: list[Term]) -> Iterator[Var]:
    for term in terms:
        terms += parts_of(term)
    used = {term for term in terms if type(term) is Var}
    yield from (name for number in count(1) if (name := Var(f"part{number}")) not in used)
