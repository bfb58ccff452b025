"""Rewards, computed from the typed events that a world publishes.

A world says what happened, and an aggregator says what that is worth. So the same world can be
scored in several ways, and `first + second` scores it in both.
"""

from __future__ import annotations

import copy
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from functools import wraps
from inspect import isfunction
from typing import TYPE_CHECKING, Any, Self, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

Reward: TypeAlias = float | NDArray[np.float64]
Event = TypeVar("Event")

# Our keyword for the one argument of each method, and Maze's.
_KEYWORDS = {
    "summarize_reward": ("state", "maze_state"),
    "clone_from": ("other", "reward_aggregator"),
}


def _by_either_keyword(method: Callable[..., Any], keywords: Sequence[str]) -> Callable[..., Any]:
    @wraps(method)
    def call(self: object, *given: object, **named: object) -> Any:
        moved = [named.pop(each) for each in keywords if each in named] if named else ()
        return method(self, *given, *moved, **named)

    return call


class RewardAggregator(ABC):
    """Turns the events of one step into a reward. Only `summarize_reward` is required."""

    #: Who is playing, in the order of the entries of a reward array.
    actors: tuple[str, ...] = ("agent",)
    _events: Sequence[Any] = ()

    def __init_subclass__(cls, **options: Any) -> None:
        """Whichever keywords a subclass was written with, it can be called with the others."""
        super().__init_subclass__(**options)
        for name, keywords in _KEYWORDS.items():
            if isfunction(method := vars(cls).get(name)):
                setattr(cls, name, _by_either_keyword(method, keywords))

    def get_interfaces(self) -> Sequence[type]:
        """The event classes that this aggregator wants. It is shown no others."""
        return ()

    def reset(self, actors: Sequence[str]) -> None:
        """Begin a game. An aggregator that remembers earlier steps forgets them here."""
        self.actors = tuple(actors)
        self._events = ()

    def receive(self, events: Iterable[object]) -> None:
        """Take the events of a new step in place of the last. Worlds call this."""
        wanted = tuple(self.get_interfaces())
        self._events = [event for event in events if isinstance(event, wanted)]

    def query_events(self, kind: type[Event]) -> list[Event]:
        """The last step's events of this class, in the order in which they happened."""
        return [event for event in self._events if isinstance(event, kind)]

    @abstractmethod
    def summarize_reward(self, state: Any = None) -> Reward:
        """The last step's reward. A world asks once a step, and passes itself as `state`."""

    def per_actor(self, payments: Iterable[tuple[str, float]]) -> Reward:
        """Total `(actor, amount)` pairs: a float for one actor, an array for several."""
        totals = dict.fromkeys(self.actors, 0.0)
        for actor, amount in payments:
            totals[actor] += amount
        return totals[self.actors[0]] if len(totals) == 1 else np.array(list(totals.values()))

    def clone_from(self, other: Self) -> None:
        """Take over the state of `other`, sharing nothing with it."""
        self.__dict__ = copy.deepcopy(other.__dict__)

    if not TYPE_CHECKING:
        clone_from = _by_either_keyword(clone_from, _KEYWORDS["clone_from"])

    def clone(self) -> Self:
        """An independent aggregator that continues with the same rewards."""
        twin = copy.copy(self)
        twin.clone_from(self)
        return twin

    def __add__(self, other: RewardAggregator) -> RewardAggregator:
        return RewardSum(self, other) if isinstance(other, RewardAggregator) else NotImplemented

    def __radd__(self, other: int) -> RewardAggregator:
        # The built-in `sum` starts from 0.
        return self if other == 0 else NotImplemented


class RewardSum(RewardAggregator):
    """Several aggregators, each shown its own events, and their rewards added."""

    def __init__(self, *parts: RewardAggregator) -> None:
        self.parts = parts

    def get_interfaces(self) -> Sequence[type]:
        return list(dict.fromkeys(kind for part in self.parts for kind in part.get_interfaces()))

    def reset(self, actors: Sequence[str]) -> None:
        super().reset(actors)
        for part in self.parts:
            part.reset(actors)

    def receive(self, events: Iterable[object]) -> None:
        super().receive(events)
        for part in self.parts:
            part.receive(self._events)

    def summarize_reward(self, state: Any = None) -> Reward:
        return sum((part.summarize_reward(state) for part in self.parts), 0.0)

    def clone_from(self, other: Self) -> None:
        self.actors, self._events = other.actors, list(other._events)
        self.parts = tuple(part.clone() for part in other.parts)
