"""The forms that only conditions may use, each a small function in a table."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from kr.arithmetic import NUMBERS
from kr.errors import InputError
from kr.matching import is_ground, matches, substitute
from kr.syntax import show
from kr.terms import (
    Bindings,
    Compound,
    Number,
    Term,
    Var,
    free_variables,
    members_of,
    number,
    set_of,
)

if TYPE_CHECKING:
    from acting.conditions import Conditions

Solver = TypeVar("Solver", bound=Callable[..., Iterable[Bindings]])


class Form(NamedTuple):
    """A compound that does not fit the form of its name is an ordinary proposition."""

    solve: Callable[..., Iterable[Bindings]]
    fits: Callable[[Compound], bool]


FORMS: dict[Term, Form] = {}


def form(name: str, *arities: int, binds: bool = False) -> Callable[[Solver], Solver]:
    def fits(term: Compound) -> bool:
        if len(term) - 1 not in (arities or range(1, len(term))):
            return False
        return not binds or all(type(each) is Var for each in members_of(term[1]))

    def register(solve: Solver) -> Solver:
        FORMS[name] = Form(solve, fits)
        return solve

    return register


def distinct_solutions(
    solve: Callable[[Term, Bindings], Iterable[Bindings]],
    variables: Term,
    condition: Term,
    bindings: Bindings,
) -> dict[Compound, Bindings]:
    """One solution for each set of values of these variables, which hide any outer ones."""
    names = members_of(variables)
    if not all(type(name) is Var for name in names):
        raise InputError(f"expected a variable or a set of them, not {show(variables)}")
    outer = {name: value for name, value in bindings.items() if name not in names}
    found: dict[Compound, Bindings] = {}
    for solution in solve(condition, outer):
        found.setdefault(tuple([substitute(name, solution) for name in names]), solution)
    return found


def as_number(term: Term, bindings: Bindings, role: str) -> Number:
    value = substitute(term, bindings)
    if type(value) not in NUMBERS:
        raise InputError(f"{role} must be a number, and {show(value)} is not one")
    assert isinstance(value, Number)
    return value


@form("either")
def _either(conditions: Conditions, bindings: Bindings, *cases: Term) -> Iterator[Bindings]:
    for case in cases:
        for member in members_of(case):
            yield from conditions.solve(member, bindings)


@form("unless", 1)
def _unless(conditions: Conditions, bindings: Bindings, condition: Term) -> list[Bindings]:
    return [] if conditions.holds(condition, bindings) else [bindings]


@form("unknown", 1)
def _unknown(conditions: Conditions, bindings: Bindings, formula: Term) -> list[Bindings]:
    """With variables in it: that no instance is believed, and none is known to be false."""
    formula = substitute(formula, bindings)
    if conditions.holds(formula, {}):
        return []
    if is_ground(formula) and conditions.is_special(formula):
        return []
    return [] if conditions.core.questions.denials(formula) else [bindings]


@form("count", 3, binds=True)
def _count(
    conditions: Conditions, bindings: Bindings, variables: Term, condition: Term, result: Term
) -> list[Bindings]:
    found = distinct_solutions(conditions.solve, variables, condition, bindings)
    return matches(result, len(found), bindings)


@form("sum", 4, binds=True)
def _sum(
    conditions: Conditions,
    bindings: Bindings,
    variables: Term,
    condition: Term,
    key: Term,
    result: Term,
) -> list[Bindings]:
    # One thing may have several amounts, and each counts.
    names = set_of([*members_of(variables), *(v for v in free_variables(key) if v not in bindings)])
    found = distinct_solutions(conditions.solve, names, condition, bindings)
    total = sum(as_number(key, each, "what `sum` adds up") for each in found.values())
    return matches(result, number(total), bindings)
