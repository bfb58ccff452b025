"""Blocks lie in random piles, and must be stacked into one tower with `a` on top.

The arm is blind. It is told the piles once, and after that feels only whether it jammed, so an
agent must know the effects of its own acts.
"""

from __future__ import annotations

import random
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path
from string import ascii_lowercase

import numpy as np

from acting.worlds.specs import ActionSpec, Observation, ObservationSpec
from acting.worlds.world import World
from kr.errors import InputError
from kr.terms import Term

TABLE = "table"


class BlocksWorld(World):
    """Each act costs 1. `finish()` ends the game, and pays 100 if the tower stands."""

    observation_spec = ObservationSpec.flags([("Feel", "jam")])
    default_agent = Path(__file__).with_name("builder.snlog")
    salts_seed = True

    def __init__(self, blocks: int = 4) -> None:
        if type(blocks) is not int or not 1 <= blocks <= len(ascii_lowercase):
            raise InputError(f"there can be 1 to {len(ascii_lowercase)} blocks, not {blocks}")
        names = ascii_lowercase[:blocks]
        self.tower = dict(pairwise([*names, TABLE]))
        takes = [("take", block) for block in names]
        puts = [("put", top, base) for top in names for base in (*names, TABLE) if base != top]
        self.action_spec = ActionSpec([*takes, *puts, "finish"])
        self.reset(0)

    def reset(self, seed: int) -> None:
        dice = random.Random(f"blocks {seed}")
        #: What each block rests on. The block in the hand has no entry.
        self.on: dict[str, str] = {}
        for block in dice.sample(list(self.tower), len(self.tower)):
            self.on[block] = dice.choice([TABLE, *filter(self._is_clear, self.on)])
        self._jammed = self._finished = False

    def briefing(self, actor: str) -> Sequence[Term]:
        return [
            *(("Block", block) for block in self.tower),
            *(("On", block, self.on[block]) for block in self.tower if block in self.on),
            *(("Clear", block) for block in self.tower if self._is_clear(block)),
            *(("BelongsOn", block, base) for block, base in self.tower.items()),
        ]

    def observe(self, actor: str) -> Observation:
        return np.array([self._jammed], dtype=np.int8)

    def step(self, actor: str, action: int) -> float:
        self._jammed = False
        match self.action_spec.act(action):
            case ("take", block) if len(self.on) == len(self.tower) and self._is_clear(block):
                del self.on[block]
            case ("put", block, base) if block not in self.on and self._is_clear(base):
                self.on[block] = base
            case ("finish",):
                self._finished = True
                return 99.0 if self.on == self.tower else -1.0
            case _:
                self._jammed = True
        return -1.0

    def is_done(self, actor: str) -> bool:
        return self._finished

    def outcome(self) -> str:
        return "built" if self.on == self.tower else "unfinished"

    def _is_clear(self, place: str) -> bool:
        return place == TABLE or place not in self.on.values()
