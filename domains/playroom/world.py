"""The blocks world, with a camera, and a child who moves blocks while the arm is at work."""

from __future__ import annotations

import random
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from acting.worlds.specs import Observation, ObservationSpec
from domains.blocks.world import TABLE, BlocksWorld
from kr.errors import InputError
from kr.terms import Term, functor_of

_HAND = "hand"


class Playroom(BlocksWorld):
    """The child makes `moves` moves, each after an act of the arm's chosen at random."""

    default_agent = Path(__file__).with_name("stacker.snlog")

    def __init__(self, blocks: int = 4, moves: int = 2) -> None:
        if type(moves) is not int or moves < 0:
            raise InputError(f"the child makes a whole number of moves from 0 up, not {moves}")
        self._moves = moves
        super().__init__(blocks)
        self._places = [*self.tower, TABLE, _HAND]
        self.observation_spec = ObservationSpec([blocks], self._percepts)

    def reset(self, seed: int) -> None:
        super().reset(seed)
        self._child = random.Random(f"child {seed}")
        self.moves_left = self._moves

    def briefing(self, actor: str) -> Sequence[Term]:
        told = super().briefing(actor)
        return [fact for fact in told if functor_of(fact) in ("Block", "BelongsOn")]

    def observe(self, actor: str) -> Observation:
        return np.array([self._places.index(self.on.get(block, _HAND)) for block in self.tower])

    def _percepts(self, observation: Observation) -> list[Term]:
        seen = zip(self.tower, observation.tolist(), strict=True)
        return [("On", block, self._places[place]) for block, place in seen]

    def step(self, actor: str, action: int) -> float:
        reward = super().step(actor, action)
        if self.moves_left and not self._finished and self._child.random() < 1 / len(self.tower):
            self._meddle()
        return reward

    def _meddle(self) -> None:
        clear = [block for block in self.on if self._is_clear(block)]
        moves = [(b, p) for b in clear for p in (*clear, TABLE) if p not in (b, self.on[b])]
        if moves:
            block, place = self._child.choice(moves)
            self.on[block] = place
            self.moves_left -= 1
