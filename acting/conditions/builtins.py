"""The forms that only conditions may use."""

from __future__ import annotations

from collections.abc import Iterator

from acting.conditions.aggregates import without
from acting.conditions.solver import Conditions
from kr.errors import InputError
from kr.figures import figure
from kr.matching import is_ground, matches, substitute
from kr.syntax import show
from kr.terms import (
    GROUP,
    Bindings,
    Compound,
    Term,
    Var,
    members_of,
    number,
    split_given,
)


def hiding(variables: Term, bindings: Bindings) -> tuple[Compound, Bindings]:
    """The variables that a form names, and the outer bindings without those."""
    if type(variables) is Var and variables not in bindings:
        return (variables,), bindings
    names = members_of(variables)
    for name in names:
        if type(name) is not Var:
            raise InputError(f"expected a variable or a set of them, not {show(variables)}")
    return names, without(bindings, names)


def either(conditions: Conditions, bindings: Bindings, *cases: Term) -> Iterator[Bindings]:
    for case in cases:
        for member in members_of(case):
            yield from conditions.solve(member, bindings)


def unless(conditions: Conditions, bindings: Bindings, condition: Term) -> list[Bindings]:
    for _ in conditions.solve(condition, bindings):
        return []
    return [bindings]


def unknown(conditions: Conditions, bindings: Bindings, formula: Term) -> list[Bindings]:
    """With variables in it: that no instance is believed, and none is known to be false."""
    formula = substitute(formula, bindings)
    if conditions.holds(formula, {}):
        return []
    if is_ground(formula) and conditions.is_special(formula):
        return []
    return [] if conditions.kb.denials(formula) else [bindings]


def chance(
    conditions: Conditions, bindings: Bindings, formula: Term, *results: Term
) -> list[Bindings]:
    question = substitute(formula, bindings)
    pattern = split_given(question)[0]
    solutions = []
    for instance, (low, high) in conditions.chances.of_each(question):
        if len(results) == 1 and low is not high and low != high:
            raise InputError(
                f"the priors do not settle the chance of {show(instance)}: it is from "
                f"{figure(low)} to {figure(high)}. Add a prior, or take both bounds with "
                "Chance(P, ?low, ?high)"
            )
        figures = (number(low), number(high))[: len(results)]
        for found in [bindings] if instance is pattern else matches(pattern, instance, bindings):
            solutions += matches((GROUP, *results), (GROUP, *figures), found)
    return solutions
