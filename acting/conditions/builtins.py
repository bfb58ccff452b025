"""The forms that only conditions may use."""

from __future__ import annotations

from collections.abc import Iterator

from acting.conditions.solver import Conditions
from acting.events import figure
from kr.arithmetic import NUMBERS
from kr.errors import InputError
from kr.matching import is_ground, matches, substitute
from kr.syntax import show
from kr.terms import (
    GROUP,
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


def hiding(variables: Term, bindings: Bindings) -> tuple[Compound, Bindings]:
    """The variables that a form names, and the outer bindings without those."""
    names = members_of(variables)
    if not all(type(name) is Var for name in names):
        raise InputError(f"expected a variable or a set of them, not {show(variables)}")
    return names, {name: value for name, value in bindings.items() if name not in names}


def _distinct(
    conditions: Conditions, variables: Term, condition: Term, bindings: Bindings
) -> dict[Compound, Bindings]:
    """One solution for each set of values of these variables."""
    names, outer = hiding(variables, bindings)
    found: dict[Compound, Bindings] = {}
    for solution in conditions.solve(condition, outer):
        found.setdefault(tuple([solution.get(name, name) for name in names]), solution)
    return found


def as_number(term: Term, bindings: Bindings, role: str) -> Number:
    value = substitute(term, bindings)
    if type(value) not in NUMBERS:
        raise InputError(f"{role} must be a number, and {show(value)} is not one")
    assert isinstance(value, Number)
    return value


def either(conditions: Conditions, bindings: Bindings, *cases: Term) -> Iterator[Bindings]:
    for case in cases:
        for member in members_of(case):
            yield from conditions.solve(member, bindings)


def unless(conditions: Conditions, bindings: Bindings, condition: Term) -> list[Bindings]:
    return [] if conditions.holds(condition, bindings) else [bindings]


def unknown(conditions: Conditions, bindings: Bindings, formula: Term) -> list[Bindings]:
    """With variables in it: that no instance is believed, and none is known to be false."""
    formula = substitute(formula, bindings)
    if conditions.holds(formula, {}):
        return []
    if is_ground(formula) and conditions.is_special(formula):
        return []
    return [] if conditions.kb.denials(formula) else [bindings]


def count(
    conditions: Conditions, bindings: Bindings, variables: Term, condition: Term, result: Term
) -> list[Bindings]:
    found = _distinct(conditions, variables, condition, bindings)
    return matches(result, len(found), bindings)


def total(
    conditions: Conditions,
    bindings: Bindings,
    variables: Term,
    condition: Term,
    key: Term,
    result: Term,
) -> list[Bindings]:
    # One thing may have several amounts, and each counts.
    names = set_of([*members_of(variables), *(v for v in free_variables(key) if v not in bindings)])
    found = _distinct(conditions, names, condition, bindings)
    amount = sum(as_number(key, each, "what `sum` adds up") for each in found.values())
    return matches(result, number(amount), bindings)


def chance(
    conditions: Conditions, bindings: Bindings, formula: Term, *results: Term
) -> list[Bindings]:
    formula = substitute(formula, bindings)
    low, high = conditions.chance(formula)
    if len(results) == 1 and low != high:
        raise InputError(
            f"the priors do not settle the chance of {show(formula)}: it is from {figure(low)} "
            f"to {figure(high)}. Add a prior, or take both bounds with Chance(P, ?low, ?high)"
        )
    figures = (number(low), number(high))[: len(results)]
    return matches((GROUP, *results), (GROUP, *figures), bindings)
