"""A tiger is behind one of two doors. Listening helps, but is sometimes wrong.

>>> odds = tiger_filter()
>>> round(odds.update(LISTEN, "left")["left"], 6), round(odds.update(LISTEN, "left")["left"], 6)
(0.85, 0.969799)
"""

from __future__ import annotations

import random
from collections.abc import Sequence
from pathlib import Path
from typing import TypeAlias

import numpy as np

from acting.worlds.observation import BayesFilter, ObservationFunction
from acting.worlds.specs import ActionSpec, Observation, ObservationSpec
from acting.worlds.world import World
from kr.terms import Compound

DOORS = ("left", "right")
LISTEN = ("listen",)
ACCURACY = 0.85
#: A door, None for silence, or the array that the world gives for one of those.
Growl: TypeAlias = str | Observation | None
_HEARD = ([1, 0], [0, 1], [0, 0])


class Ears(ObservationFunction[str, Compound, str | None]):
    """The door from which a growl seems to come. Only listening hears one."""

    def can_enumerate(self) -> bool:
        return True

    def all_observations(self) -> Sequence[str | None]:
        return (*DOORS, None)

    def probability(self, observation: Growl, state: str, action: Compound) -> float:
        if isinstance(observation, np.ndarray):
            if observation.tolist() not in _HEARD:
                return 0.0
            observation = self.all_observations()[_HEARD.index(observation.tolist())]
        if action != LISTEN or observation is None:
            return float(action != LISTEN and observation is None)
        return ACCURACY if observation == state else 1 - ACCURACY


def tiger_filter() -> BayesFilter[str, Compound, str | None]:
    """The exact odds on the tiger's door, before anything is heard."""
    return BayesFilter(dict.fromkeys(DOORS, 0.5), Ears())


class TigerWorld(World):
    """Listening costs 1. Opening a door ends the game, and pays 10 or, with the tiger, -100."""

    observation_spec = ObservationSpec.flags([("Hear", door) for door in DOORS])
    action_spec = ActionSpec([LISTEN, *(("open", door) for door in DOORS)])
    default_agent = Path(__file__).with_name("listener.snlog")
    salts_seed = True

    def __init__(self) -> None:
        self._ears = Ears()
        self.reset(0)

    def reset(self, seed: int) -> None:
        self._dice = random.Random(f"tiger {seed}")
        self.tiger = self._dice.choice(DOORS)
        self._heard: str | None = None
        self._opened: str | None = None

    def observe(self, actor: str) -> Observation:
        return np.array([self._heard == door for door in DOORS], dtype=np.int8)

    def step(self, actor: str, action: int) -> float:
        act = self.action_spec.act(action)
        self._heard = self._ears.sample(self.tiger, act, self._dice)
        if act == LISTEN:
            return -1.0
        self._opened = act[1]
        return -100.0 if self._opened == self.tiger else 10.0

    def is_done(self, actor: str) -> bool:
        return self._opened is not None

    def epilogue(self) -> str:
        return f"The tiger was behind the {self.tiger} door."

    def has_died(self, actor: str) -> bool:
        return self._opened == self.tiger

    def outcome(self) -> str:
        if self._opened is None:
            return "unfinished"
        return "tiger" if self._opened == self.tiger else "treasure"
