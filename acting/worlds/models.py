"""Models choose actions. Here are the interface, its memory, and two that use no logic."""

from __future__ import annotations

import random
from abc import ABC, abstractmethod
from collections import deque
from itertools import pairwise

from acting.worlds.specs import Observation
from kr.records import NamedTuple

MEMORY_SIZE = 1_000


class Transition(NamedTuple):
    """One step: what was seen, what was done, what it paid and whether it was the last."""

    state: Observation
    action: int
    reward: float
    done: bool


class Model(ABC):
    """Whatever picks an agent's actions. `memory` holds its latest transitions."""

    def __init__(self, memory_size: int = MEMORY_SIZE) -> None:
        self.memory: deque[Transition] = deque(maxlen=memory_size)

    def reset(self) -> None:  # noqa: B027 (optional, so not abstract)
        """Get ready for a new game, keeping whatever was learned."""

    @abstractmethod
    def take_action(self, state: Observation) -> int:
        """The number of the action to do next."""


class RandomModel(Model):
    """Any action, with equal chances."""

    def __init__(self, actions: int, seed: int = 0, memory_size: int = MEMORY_SIZE) -> None:
        super().__init__(memory_size)
        self._actions = actions
        self._dice = random.Random(seed)

    def take_action(self, state: Observation) -> int:
        return self._dice.randrange(self._actions)


class QLearner(Model):
    """Tabular Q-learning. Call `learn` after each game; it trains on the memory and empties it."""

    def __init__(
        self,
        actions: int,
        seed: int = 0,
        *,
        exploration: float = 0.1,
        learning_rate: float = 0.5,
        discount: float = 0.95,
        memory_size: int = MEMORY_SIZE,
    ) -> None:
        super().__init__(memory_size)
        self.exploration = exploration
        self.learning_rate = learning_rate
        self.discount = discount
        self._actions = actions
        self._dice = random.Random(seed)
        self._table: dict[bytes, list[float]] = {}

    def values(self, state: Observation) -> list[float]:
        """The learned worth of each action in this state."""
        return self._table.setdefault(state.tobytes(), [0.0] * self._actions)

    def take_action(self, state: Observation) -> int:
        if self._dice.random() < self.exploration:
            return self._dice.randrange(self._actions)
        values = self.values(state)
        best = max(values)
        return self._dice.choice([action for action, value in enumerate(values) if value == best])

    def learn(self) -> None:
        """Replay the memory backwards, so that a final reward reaches the first step at once."""
        for following, step in pairwise([None, *reversed(self.memory)]):
            assert step is not None
            if step.done:
                self._nudge(step, step.reward)
            elif following is not None:
                self._nudge(step, step.reward + self.discount * max(self.values(following.state)))
        self.memory.clear()

    def _nudge(self, step: Transition, target: float) -> None:
        values = self.values(step.state)
        values[step.action] += self.learning_rate * (target - values[step.action])
