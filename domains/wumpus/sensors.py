"""The five senses of a cave explorer, exact or noisy."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import product
from typing import NamedTuple, TypeAlias

import numpy as np

from acting.worlds.observation import ObservationFunction, Seed, dice_from
from acting.worlds.specs import Observation, ObservationSpec
from domains.wumpus.cave import Cave, Room
from kr.errors import InputError

PERCEPTS = ObservationSpec.flags(
    [
        ("Feel", "breeze"),
        ("Smell", "stench"),
        ("See", "glitter"),
        ("Feel", "bump"),
        ("Hear", "scream"),
    ]
)


class Situation(NamedTuple):
    """All of the state that one actor's senses depend on."""

    cave: Cave
    room: Room
    gold_taken: bool = False
    bumped: bool = False
    screamed: bool = False


class Senses(NamedTuple):
    """One observation, in the order of `PERCEPTS`."""

    breeze: bool
    stench: bool
    glitter: bool
    bump: bool
    scream: bool


#: What `WumpusWorld.observe` gives will do too.
Reading: TypeAlias = Senses | Sequence[int] | Observation


class ExactSensors(ObservationFunction[Situation, str | None, Senses]):
    """Senses that are never wrong. The action is None before the first one."""

    def can_enumerate(self) -> bool:
        return True

    def all_observations(self) -> Sequence[Senses]:
        return [Senses(*flags) for flags in product((False, True), repeat=len(Senses._fields))]

    def probability(self, observation: Reading, state: Situation, action: str | None) -> float:
        return float(_senses(observation) == _truth(state))

    def sample(self, state: Situation, action: str | None, seed: Seed) -> Senses:
        return _truth(state)


class NoisySensors(ExactSensors):
    """Breeze and stench are each reported wrongly with chance `noise`, afresh at every step."""

    def __init__(self, noise: float) -> None:
        if not 0 <= noise <= 1:
            raise InputError(f"noise is a chance between 0 and 1, not {noise}")
        self.noise = noise

    def probability(self, observation: Reading, state: Situation, action: str | None) -> float:
        observation, truth = _senses(observation), _truth(state)
        chance = float(observation[2:] == truth[2:])
        for reported, real in zip(observation[:2], truth[:2], strict=True):
            chance *= 1 - self.noise if reported == real else self.noise
        return chance

    def sample(self, state: Situation, action: str | None, seed: Seed) -> Senses:
        dice = dice_from(seed)
        breeze, stench, *rest = _truth(state)
        return Senses(
            breeze != (dice.random() < self.noise), stench != (dice.random() < self.noise), *rest
        )


def _senses(reading: Reading) -> Senses:
    if isinstance(reading, Senses):
        return reading
    if np.shape(reading) != PERCEPTS.shape:
        names = ", ".join(Senses._fields)
        raise InputError(f"an observation has one entry for each of {names}, not {reading!r:.60}")
    return Senses(*np.asarray(reading).tolist())


def _truth(state: Situation) -> Senses:
    cave, room, gold_taken, bumped, screamed = state
    glitter = room == cave.gold and not gold_taken
    return Senses(cave.is_breezy(room), cave.is_smelly(room), glitter, bumped, screamed)
