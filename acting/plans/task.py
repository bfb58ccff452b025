"""A planning task of integers. A state is a set of facts, which are numbered from 0."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from kr.errors import LimitError
from kr.limits import Limits, how_to_raise
from kr.records import NamedTuple

Facts = tuple[int, ...]

_REPORT_EVERY = 50_000


class Outcome(NamedTuple):
    """A conditional effect. Its conditions are read in the state before the operator."""

    needs: Facts
    unless: Facts
    adds: Facts
    deletes: Facts


class Operator(NamedTuple):
    """It applies where all it `needs` holds, and none of `unless`. An add outweighs a delete.

    A cost may be 0. Many operators may share one long tuple of deletes.
    """

    needs: Facts
    unless: Facts
    adds: Facts
    deletes: Facts
    outcomes: tuple[Outcome, ...]
    cost: int


class Axiom(NamedTuple):
    """No operator adds or deletes a `head`: it holds in just the states where an axiom gives it."""

    head: int
    needs: Facts
    unless: Facts


class Task(NamedTuple):
    """Each stratum is run to its fixpoint in turn. Its `unless` facts are settled before it."""

    size: int
    initial: Facts
    goal: Facts
    goal_unless: Facts
    operators: Sequence[Operator]
    strata: Sequence[Sequence[Axiom]]


class GaveUpError(LimitError):
    """The search has reached its limit, which does not mean that there is no plan."""


class Effort:
    """The states that one search may still look at. It comes out the same on any machine."""

    def __init__(self, limits: Limits, report: Callable[[int], None] = lambda _spent: None) -> None:
        self.limits = limits
        self.spent = 0
        self._report = report
        self._next_report = _REPORT_EVERY

    def spend(self, states: int = 1) -> None:
        """A state that takes long to work out counts for more than one."""
        self.spent += states
        if self.spent > self.limits.plan_states:
            raise GaveUpError(
                f"I gave up after looking at {self.limits.plan_states:,} states, "
                f"so there may yet be a plan; {how_to_raise('plan_states')}"
            )
        if self.spent >= self._next_report:
            self._next_report = self.spent + _REPORT_EVERY
            self._report(self.spent)
