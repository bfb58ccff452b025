"""Rules that build terms and feed one another make their instances in rounds.

A round makes all that is waiting, so the terms nearest to the hypotheses come first. Only rounds
that began from nothing may cut a rule, and a change that bears on a cut rule begins them again.
So where a rule is cut depends on the hypotheses alone, and not on how they came.
"""

from __future__ import annotations

from collections.abc import Callable, Collection
from enum import Enum, auto
from operator import attrgetter

from kr.engine.budget import DEEP_WEIGHT, Budget, Quota
from kr.engine.feeding import Kind
from kr.engine.instances import ENDLESS, ActiveRule, Instance
from kr.limits import how_to_raise
from kr.terms import Compound, sort_key

RuleBudget = Budget[ActiveRule]
Drop = Callable[[Instance], None]
Waiting = tuple[ActiveRule, Compound]

_FREE_ROUNDS_BY_CASES = 2
# A round with so many times the limit to choose from is not worth sorting.
_WIDEST = 3

_is_closed = attrgetter("is_closed")


class Stage(Enum):
    STALE = auto()  # Its instances must go.
    CLEARED = auto()  # They have gone, and what rested on them is going.
    FRESH = auto()  # All its instances were made from nothing, under the present hypotheses.
    MENDED = auto()  # It was not cut, and has been kept current since.


class Cycle:
    """`budgets` lists the rules that share each. `upstream` is all that can bear on them."""

    def __init__(self, budgets: dict[RuleBudget, dict[ActiveRule, None]], limit: int) -> None:
        self.budgets = budgets
        self.upstream: set[Kind] = set()
        self._limit = limit
        self._stage = Stage.STALE
        self._rounds = self._rounds_by_cases = 0

    @property
    def is_cut(self) -> bool:
        return any(map(_is_closed, self.budgets))

    def disturb(self, is_loss: bool) -> None:
        """Take note of a change that bears on these rules."""
        budgets = self.budgets
        if self._stage is Stage.STALE or not (self._rounds or self.is_cut):
            return
        # Built individuals can keep one another known after what they came from has gone.
        may_be_unfounded = is_loss and any(b.allowance.feeds_on_individuals for b in budgets)
        is_within = all(budget.spent <= budget.allowance.most for budget in budgets)
        if self.is_cut or may_be_unfounded or not is_within or self._is_too_hard():
            self._make_stale()
        else:
            self._stage = Stage.MENDED

    def _make_stale(self) -> None:
        self._stage = Stage.STALE
        for budget in self.budgets:
            budget.reset(is_closed=True)

    def clear(self, drop: Drop) -> bool:
        """Drop every instance if the rounds must begin again, and say if so."""
        for budget in self.budgets:
            if budget.has_lost and self._rounds:
                self.disturb(is_loss=False)
            budget.has_lost = False
        if self._stage is not Stage.STALE:
            return False
        self._stage, self._rounds, self._rounds_by_cases = Stage.CLEARED, 0, 0
        for rule in self._rules():
            # Dropping one instance may take with it others, of a rule that it specialised.
            while rule.instances:
                drop(next(reversed(rule.instances.values())))
        return True

    def advance(self, after_cases: bool) -> bool:
        """Take the next step, if there is one, once the network has settled."""
        if not (after_cases or self._rounds):
            return False
        if self._stage is Stage.CLEARED:
            self._begin()
            return True
        due = [budget for budget in self.budgets if budget.waiting or budget.has_overflowed]
        if due:
            self._round(due)
        return bool(due)

    def _rules(self) -> list[ActiveRule]:
        return [rule for rules in self.budgets.values() for rule in rules]

    def _begin(self) -> None:
        self._stage = Stage.FRESH
        for budget in self.budgets:
            budget.reset(is_closed=False)
        for rule in self._rules():
            rule.catch_up()

    def _round(self, due: Collection[RuleBudget]) -> None:
        """What the hypotheses give at first hand is bounded by the limit alone."""
        is_first, is_too_hard = not self._rounds, self._is_too_hard()
        self._rounds += 1
        was_by_cases = False
        for budget in due:
            waiting = list(budget.waiting)
            most = self._limit if is_first else budget.allowance.most
            is_flooded = not is_first and len(waiting) > _WIDEST * self._limit
            if is_too_hard or is_flooded or budget.has_overflowed or not _spend(budget, most):
                self._cut(budget)
            was_by_cases = was_by_cases or _by_cases(waiting)
        self._rounds_by_cases += was_by_cases
        if self._stage is Stage.MENDED and self._is_too_hard():
            self._make_stale()
        for budget in self.budgets if is_first else ():
            if budget.allowance.is_relentless:
                budget.widest = _WIDEST * self._limit

    def _is_too_hard(self) -> bool:
        """A round that needs reasoning by cases may send all the instances to the solver."""
        rounds = self._rounds_by_cases - _FREE_ROUNDS_BY_CASES
        return rounds > 0 and rounds * sum(each.spent for each in self.budgets) > self._limit

    def _cut(self, budget: RuleBudget) -> None:
        if self._stage is not Stage.FRESH:
            self._make_stale()
            return
        budget.is_closed, budget.has_overflowed = True, False
        budget.waiting.clear()
        rules = self.budgets[budget]
        count = sum(len(rule.instances) for rule in rules)
        for rule in rules:
            rule.warn(f"{ENDLESS} after {count} instances; {how_to_raise('built_terms')}")


class Visit(Cycle):
    """The rounds under a supposition, which add to the cycles and leave them as they were."""

    def __init__(self, most: int, limit: int) -> None:
        self.budget: RuleBudget = Budget(Quota(most, is_relentless=True))
        self.budget.reset(is_closed=False)
        self.budget.widest = _WIDEST * limit
        super().__init__({self.budget: {}}, limit)
        self._stage, self._rounds = Stage.FRESH, 1
        self._tried: list[Waiting] = []

    def _round(self, due: Collection[RuleBudget]) -> None:
        self._tried += self.budget.waiting
        super()._round(due)

    def take_back(self, drop: Drop) -> None:
        self.budget.reset(is_closed=True)
        for rule, values in reversed(self._tried):
            if values in rule.instances:
                drop(rule.instances[values])


def _spend(budget: RuleBudget, most: int) -> bool:
    """Make the waiting instances, or if they would weigh too much, the smallest. True if all."""
    waiting = list(budget.waiting)
    budget.waiting.clear()
    may_not_fit = budget.allowance.is_relentless or budget.spent + DEEP_WEIGHT * len(waiting) > most
    if len(waiting) > 1 and may_not_fit:
        waiting = _smallest_first(waiting)
    for rule, values in waiting:
        room = max(0, most - budget.spent)
        weight = rule.admit(values, budget.allowance, room) if rule.is_at_work else 0
        if weight > room:
            return False
        budget.spent += weight
    return True


def _smallest_first(waiting: list[Waiting]) -> list[Waiting]:
    """In an order that owes nothing to the order of arrival."""
    terms = {id(term): term for rule, values in waiting for term in rule.constants + values}
    sizes = {key: len(repr(term)) for key, term in terms.items()}
    order = {key: sort_key(term) for key, term in terms.items()}
    places = {each: place for place, each in enumerate(sorted(set(order.values())))}
    ranks = {key: places[each] for key, each in order.items()}

    def rank(item: Waiting) -> tuple[int, list[int]]:
        keys = list(map(id, item[0].constants + item[1]))
        return sum(map(sizes.__getitem__, keys)), list(map(ranks.__getitem__, keys))

    return sorted(waiting, key=rank)


def _by_cases(made: Collection[Waiting]) -> bool:
    instances = (rule.instances.get(values) for rule, values in made)
    return any(each.rests_on_cases() for each in instances if each)
