"""A solution as Python and listeners get it, and word of the search for the best one."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import TYPE_CHECKING

from acting.answers import Answer, answer_of
from acting.events import Event, Json, as_floats
from kr.records import dataclass
from kr.syntax import show
from kr.terms import Number

if TYPE_CHECKING:
    from kr.solutions.models import Match


@dataclass(slots=True, repr=False)
class Solution(Event):
    """Iterating gives its instances, sorted, each as an `Answer`.

    One from `best` has an exact `cost`, which is the least if it is `proven`. Otherwise `stopped`
    says what cut the search short. One from `likeliest` has the exact `chance` that just its
    instances hold.
    """

    name = "solution"
    instances: Sequence[Match]
    #: Its place in the list, from 1.
    number: int = 1
    #: Whether it is the last of a statement that asked for fewer than there are.
    has_more: bool = False
    cost: Number | None = None
    stopped: str | None = None
    chance: Fraction | None = None

    @property
    def proven(self) -> bool:
        return self.stopped is None

    def __iter__(self) -> Iterator[Answer]:
        return (answer_of(pattern, bindings) for _, pattern, bindings in self.instances)

    def __len__(self) -> int:
        return len(self.instances)

    def __bool__(self) -> bool:
        return True

    def details(self) -> Json:
        details: Json = {"answers": [show(each.formula) for each in self.instances]}
        if self.chance is not None:
            return details | as_floats(chance=self.chance)
        if self.cost is None:
            return details | {"more": self.has_more}
        return details | {"cost": plain(self.cost), "proven": self.proven}

    def __str__(self) -> str:
        return ", ".join([show(each.formula) for each in self.instances])

    def __repr__(self) -> str:
        return f"<Solution {self}>"


@dataclass(slots=True)
class Progress(Event):
    """`best` is still searching, and this is the least cost so far."""

    name = "progress"
    cost: Number

    def details(self) -> Json:
        return {"cost": plain(self.cost)}


def plain(cost: Number) -> int | float:
    return cost if isinstance(cost, int) else float(cost) if cost < 1e300 else round(cost)
