"""Conditions on all the solutions of another."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Protocol

from kr.arithmetic import NUMBERS
from kr.errors import InputError
from kr.excerpts import abridged
from kr.lists import is_list, list_of
from kr.matching import is_ground, matches, substitute
from kr.syntax import show
from kr.terms import (
    Bindings,
    Compound,
    Number,
    Term,
    TermSet,
    Var,
    free_variables,
    members_of,
    number,
    sort_key,
)


class _Solver(Protocol):
    def solve(self, condition: Term, bindings: Bindings) -> Iterable[Bindings]: ...


class Aggregate:
    """A form of a subject, a condition and, last, a result. `reduce` is given the condition's
    solutions, the bindings outside and the arguments, so whoever likes may find those solutions."""

    def __init__(self, reduce: Callable[..., list[Bindings]]) -> None:
        self.reduce = reduce

    def __call__(self, solver: _Solver, bindings: Bindings, *arguments: Term) -> list[Bindings]:
        outer = without(bindings, own_variables(arguments[0]))
        return self.reduce(solver.solve(arguments[1], outer), bindings, *arguments)


def own_variables(subject: Term) -> Compound:
    """A variable or a set of them is the aggregate's own, whatever value it has outside."""
    names = members_of(subject)
    return names if all(type(name) is Var for name in names) else ()


def is_about_a_condition(term: Compound) -> bool:
    """`most(?who, votes, 3)` has the name of an aggregate, but is an ordinary proposition."""
    return type(term[2]) is TermSet or (type(term[2]) is tuple and not is_list(term[2]))


def without(bindings: Bindings, names: Sequence[Term]) -> Bindings:
    if bindings.keys().isdisjoint(names):
        return bindings.copy()
    return {name: value for name, value in bindings.items() if name not in names}


def as_number(term: Term, bindings: Bindings, role: str) -> Number:
    value = substitute(term, bindings)
    if type(value) not in NUMBERS:
        raise InputError(f"{role} must be a number, and {show(value)} is not one")
    assert isinstance(value, Number)
    return value


def _distinct(solutions: Iterable[Bindings], names: Sequence[Var]) -> dict[Compound, Bindings]:
    """One solution for each set of values of these variables."""
    found: dict[Compound, Bindings] = {}
    for solution in solutions:
        found.setdefault(tuple([solution.get(name, name) for name in names]), solution)
    return found


def _values(solutions: Iterable[Bindings], subject: Term, condition: Term) -> dict[Term, None]:
    """A set gives the list of its members' values, in the order in which they are written."""
    pattern = list_of(subject.members) if type(subject) is TermSet else subject
    values = dict.fromkeys(substitute(pattern, solution) for solution in solutions)
    for value in values:
        if not is_ground(value):
            message = f"{abridged(condition)} holds without giving {abridged(subject)} a value"
            raise InputError(f"{message}; bind it in that condition")
    return values


@Aggregate
def count(
    solutions: Iterable[Bindings], bindings: Bindings, names: Term, _: Term, result: Term
) -> list[Bindings]:
    return matches(result, len(_distinct(solutions, own_variables(names))), bindings)


@Aggregate
def total(
    solutions: Iterable[Bindings], bindings: Bindings, names: Term, _: Term, key: Term, result: Term
) -> list[Bindings]:
    # One thing may have several amounts, and each counts.
    found = _distinct(solutions, [*own_variables(names), *free_variables(key)])
    amount = sum(as_number(key, each, "what `sum` adds up") for each in found.values())
    return matches(result, number(amount), bindings)


@Aggregate
def collect(
    solutions: Iterable[Bindings], bindings: Bindings, subject: Term, condition: Term, result: Term
) -> list[Bindings]:
    values = _values(solutions, subject, condition)
    return matches(result, list_of(sorted(values, key=sort_key)), bindings)


def _extreme(
    pick: Callable[..., Term],
    solutions: Iterable[Bindings],
    bindings: Bindings,
    key: Term,
    condition: Term,
    result: Term,
) -> list[Bindings]:
    values = _values(solutions, key, condition)
    return matches(result, pick(values, key=sort_key), bindings) if values else []


least = Aggregate(partial(_extreme, min))
most = Aggregate(partial(_extreme, max))
