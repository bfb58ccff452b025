"""A short cut past the grammar for plain ground facts, which are most of any large file."""

from __future__ import annotations

import re
from fractions import Fraction

from kr.arithmetic import ARITHMETIC
from kr.lists import list_of
from kr.statements import Statement, Tell
from kr.syntax.lexicon import RESERVED_FUNCTORS
from kr.syntax.source import Source
from kr.terms import BINDING_FORMS, NOT, Term, number

SYMBOL = r"[A-Za-z_]\w*+(?:-\w++)*+"
_CONSTANT = rf'(?:{SYMBOL}|-?[0-9]{{1,18}}+(?:\.[0-9]{{1,18}}+)?+|"[^"\\\n]*+")'
# Each list item is followed by a comma and another item, or by the closing bracket.
_NEXT = r"(?:, *+(?!\))|(?=\)))"
_LIST = rf"\[(?:{_CONSTANT}(?:, *+{_CONSTANT})*+)?\]"
_ARGUMENT = rf"(?:{SYMBOL}\((?:{_CONSTANT}{_NEXT})*+\)|{_CONSTANT}|{_LIST})"
ARGUMENTS = rf"(?:{_ARGUMENT}{_NEXT})*+"
_FACT = re.compile(rf"(?:\s+|;.*)*+((~?)({SYMBOL})\(({ARGUMENTS})\)(\.|!(?!=)))")
_PIECE = re.compile(r'"[^"]*"|[\w.-]+\(?|[)\[\]]')
_SPECIAL = frozenset({*RESERVED_FUNCTORS, *BINDING_FORMS, *ARITHMETIC})
_DEEPEST = 4


def take_facts(source: Source, offset: int, statements: list[Statement]) -> int:
    """Append the run of plain facts that starts at this offset, and say where it stopped."""
    if source.limits.nesting < _DEEPEST:
        return offset
    # One string for each functor, however many facts have it.
    functors: dict[str, str] = {}
    while found := _FACT.match(source.text, offset):
        _, denial, functor, arguments, ending = found.groups()
        fact = compound(functors.setdefault(functor, functor), arguments)
        if fact is None:
            break
        start, offset = found.span(1)
        told = source.place(start, offset), (NOT, fact) if denial else fact, ending == "!"
        statements.append(tuple.__new__(Tell, told))
    return offset


def compound(functor: str, arguments: str) -> Term | None:
    if functor in _SPECIAL:
        return None
    outer: list[Term] = [functor]
    parts = outer
    for piece in _PIECE.findall(arguments):
        if piece[0] == '"':
            parts.append(piece[1:-1])
        elif piece[0] in "-0123456789":
            parts.append(number(Fraction(piece)) if "." in piece else int(piece))
        elif piece == ")":
            outer.append(tuple(parts))
            parts = outer
        elif piece == "[":
            parts = []
        elif piece == "]":
            outer.append(list_of(parts))
            parts = outer
        elif piece[-1] != "(":
            parts.append(piece)
        elif piece[:-1] in _SPECIAL:
            return None
        else:
            parts = [piece[:-1]]
    return tuple(outer)
