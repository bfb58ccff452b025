"""Ordinary compounds that are written like something else: a calculation, or a default."""

from __future__ import annotations

from collections.abc import Iterator

from kr.arithmetic import COMPARISONS, NUMBERS, is_arithmetic
from kr.excerpts import abridged
from kr.formulas import atoms_in
from kr.matching import is_ground
from kr.statements import NamedCondition, Statement, Tell, terms_of
from kr.syntax import parse_term
from kr.syntax.calculations import usual_spelling
from kr.terms import (
    CONNECTIVES,
    EQUAL,
    UNEQUAL,
    Compound,
    Term,
    TermSet,
    Var,
    functor_of,
    parts_of,
    replaced,
)

_DIVISIONS = ("?a mod ?b", "?a div ?b")
_SUSPECTS = frozenset({"normally", *COMPARISONS})
_OUTERMOST = frozenset({"normally", *CONNECTIVES})


def may_mislead(terms: list[Term]) -> bool:
    """A quick look for anything that the two searches below could find. It uses up the list."""
    for term in terms:
        if type(term) is tuple:
            if term[0] in _SUSPECTS:
                return True
            terms += term
        elif type(term) is TermSet:
            terms += term
    return False


def lookalikes(statement: Statement) -> Iterator[tuple[Term, str]]:
    """Each, like `mod(n, 2)`, that the statement compares with a number, and what to say of it."""
    waiting = [statement.body] if type(statement) is NamedCondition else terms_of(statement)
    for term in waiting:
        if type(term) is tuple and term[0] in COMPARISONS:
            for side, other in (term[1:], term[:0:-1]):
                if type(side) is tuple and _is_mistaken(side, term[0], other):
                    yield side, f"{abridged(side)} is a term, and never a number; {_advice(side)}"
        for part in parts_of(term):
            if type(part) is tuple or type(part) is TermSet:
                waiting.append(part)


def mock_defaults(statement: Statement) -> Iterator[tuple[Term, str]]:
    """Each `normally(...)` round a formula, which is an ordinary proposition."""
    if type(statement) is not Tell or functor_of(statement.formula) not in _OUTERMOST:
        return
    for atom in atoms_in(statement.formula):
        if type(atom) is tuple and atom[0] == "normally" and type(atom[-1]) is tuple:
            advice = "begin the line with `normally`, and leave out the full stop"
            yield atom, f"{abridged(atom)} is an ordinary proposition; for a default, {advice}"


def _is_mistaken(side: Compound, operator: Term, other: Term) -> bool:
    if type(side[0]) is not str or is_arithmetic(side):
        return False
    if operator not in (EQUAL, UNEQUAL):
        return bool(usual_spelling(side)) or not is_ground(side)
    if type(other) in NUMBERS or is_arithmetic(other):
        return bool(usual_spelling(side))
    # `?e = plus(?a, 1)` may well take a formula apart, but `?r = mod(?n, 2)` hardly does.
    return usual_spelling(side) in _DIVISIONS and type(side[2]) in NUMBERS


def _advice(term: Compound) -> str:
    if (spelling := usual_spelling(term)) is None:
        return f"bind a variable to the number first, as in {abridged((*term, Var('result')))}"
    values = dict(zip((Var("a"), Var("b")), term[1:], strict=False))
    text = abridged(replaced(parse_term(spelling), values))
    return f"write {text}" + ", and use ?result" * ("?result" in spelling)
