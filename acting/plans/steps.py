"""The steps of a plan."""

from __future__ import annotations

from kr.errors import InputError
from kr.records import NamedTuple
from kr.syntax import show
from kr.terms import Number, Term


class PlanStep(NamedTuple):
    """An act, and what it is hoped to reveal."""

    act: Term
    hopes: tuple[Term, ...] = ()


class Purpose(NamedTuple):
    """A step brings about the `need` of a `later` act, or with None of the goal."""

    need: Term
    later: Term | None


class Failure(NamedTuple):
    """An act has failed among these hypotheses, and left those that are there `after`.

    One that only came to nothing `may_retry`, if there is no other way.
    """

    act: Term
    state: frozenset[Term]
    after: frozenset[Term]
    may_retry: bool = False


def as_cost(act: Term, amount: Term) -> Number:
    if not isinstance(amount, Number) or amount < 0:
        raise InputError(f"a cost is a number from 0 up, and {show(act)} has {show(amount)}")
    return amount
