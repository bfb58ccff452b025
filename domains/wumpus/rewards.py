"""Two ways to score a cave, which may be added together."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

from acting.worlds.rewards import Reward, RewardAggregator
from domains.wumpus.cave import HOME, Room
from domains.wumpus.events import CaveEvent, Died, Left, Moved, Shot, Tried

_COSTS: dict[type[CaveEvent], float] = {Tried: 1, Died: 1000}
_PRIZE = 1000


class StandardScore(RewardAggregator):
    """An action costs 1, the arrow 10 more and death 1000. Leaving with the gold pays 1000."""

    arrow: float = 10

    def __init__(self, arrow: float = arrow) -> None:
        self.arrow = arrow

    def get_interfaces(self) -> Sequence[type]:
        return (Tried, Shot, Died, Left)

    def summarize_reward(self, state: Any = None) -> Reward:
        return self.per_actor(
            (event.actor, self._worth(event)) for event in self.query_events(CaveEvent)
        )

    def _worth(self, event: CaveEvent) -> float:
        if isinstance(event, Shot):
            return -self.arrow
        return _PRIZE * event.with_gold if isinstance(event, Left) else -_COSTS[type(event)]


class ExplorationBonus(RewardAggregator):
    """Pays whoever is the first to enter a room."""

    def __init__(self, bonus: float = 10.0) -> None:
        self.bonus = bonus
        self._entered: set[Room] = {HOME}

    def get_interfaces(self) -> Sequence[type]:
        return (Moved,)

    def reset(self, actors: Sequence[str]) -> None:
        super().reset(actors)
        self._entered = {HOME}

    def receive(self, events: Iterable[object]) -> None:
        # Rooms count as entered from the next step on, so asking twice gives the same reward.
        self._entered.update(move.room for move in self.query_events(Moved))
        super().receive(events)

    def summarize_reward(self, state: Any = None) -> Reward:
        moves = self.query_events(Moved)
        return self.per_actor(
            (move.actor, self.bonus) for move in moves if move.room not in self._entered
        )
