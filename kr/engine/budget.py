"""How much a rule that builds terms and feeds itself may make before it is cut."""

from __future__ import annotations

from math import inf
from typing import Generic, TypeVar

from kr.engine.feeding import THINGS, Feeding, Outline
from kr.matching import is_too_big
from kr.records import NamedTuple
from kr.terms import Compound, Term

R = TypeVar("R")

# Terms nested deeper than this multiply, and so do the conclusions drawn from them.
_SHALLOW = 3
DEEP_WEIGHT = 10
# Terms and numbers that double at each step are soon costly to hash, so their length counts.
_CHARACTERS = 40
# A new individual costs more than a new term, since each question may bring others.
_INDIVIDUAL_WEIGHT = 10
# So much is left even to a rule whose every term sets off a wide join.
_LEAST = 12


class Quota(NamedTuple):
    """The `most` that a rule's instances may weigh. One that `is_relentless` has nothing to stop
    it, so its allowance makes room for what other rules will do with each of its terms."""

    most: int
    is_relentless: bool = False
    feeds_on_individuals: bool = False

    def weigh(self, built: Term) -> int:
        """What an instance with these new terms counts for."""
        weight = DEEP_WEIGHT if is_too_big(built, _SHALLOW) else 1
        return max(weight, len(repr(built)) // _CHARACTERS) if self.is_relentless else weight


def allowance_of(builder: Outline, feeding: Feeding, built_terms: int) -> Quota | None:
    """None for a rule that cannot feed itself."""
    triggers, conclusions = builder.triggers(), builder.conclusions()
    fed, users = feeding.downstream(conclusions)
    if not triggers & fed:
        return None
    by_individuals = THINGS in fed and bool(triggers & feeding.downstream({THINGS}).kinds)
    if builder.is_guarded(fed) or not triggers & feeding.downstream(conclusions, fed).kinds:
        return Quota(built_terms, False, by_individuals)
    users = {each for each in users if each.triggers() & fed}
    degree = max((each.degree(fed) for each in users if each != builder), default=1)
    most = int(built_terms ** (1 / degree)) // max(1, len(users) // degree)
    most //= _INDIVIDUAL_WEIGHT if by_individuals and degree == 1 else 1
    return Quota(min(max(most, _LEAST), built_terms), True, by_individuals)


class Budget(Generic[R]):
    """What a rule has spent of its allowance since it last began from nothing.

    The solutions of its joins are `waiting` for the next round. There are no joins while it
    `is_closed`, and one with more rows than `widest` is given up, and the budget `has_overflowed`.
    """

    def __init__(self, allowance: Quota) -> None:
        self.allowance = allowance
        self.waiting: dict[tuple[R, Compound], None] = {}
        self.reset(is_closed=True)

    def reset(self, is_closed: bool) -> None:
        self.waiting.clear()
        self.spent = 0
        self.widest: float = inf
        self.is_closed = is_closed
        self.has_overflowed = self.has_lost = False
