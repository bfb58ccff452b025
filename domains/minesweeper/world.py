"""Minesweeper by the classic rules: the first click is safe, and a zero opens its neighbours.

>>> world = Minesweeper(width=3, height=1, mines=0)
>>> world.step("agent", world.action_spec.index(("open", ("cell", 1, 1)))), world.outcome()
(1.0, 'won')
"""

from __future__ import annotations

import random
from collections.abc import Sequence
from pathlib import Path
from typing import TypeAlias

import numpy as np

from acting.worlds.specs import ActionSpec, Observation, ObservationSpec
from acting.worlds.world import World
from domains.lookup import unknown_name
from kr.errors import InputError
from kr.terms import Term

Cell: TypeAlias = tuple[int, int]

#: The width, the height and the number of mines.
LEVELS = {"beginner": (9, 9, 10), "intermediate": (16, 16, 40), "expert": (30, 16, 99)}
MAX_CELLS = 10_000
COVERED = -1


class Minesweeper(World):
    """A win scores 1. `width`, `height` and `mines` each replace that figure of the `level`.

    An observation is two planes, indexed by row and then column. The first has the number that
    each cell shows, or -1 if it is covered. The second has 1 for those that the last act opened.
    """

    default_agent = Path(__file__).with_name("sweeper.snlog")
    salts_seed = True

    def __init__(
        self,
        level: str = "beginner",
        width: int | None = None,
        height: int | None = None,
        mines: int | None = None,
    ) -> None:
        if not isinstance(level, str) or level not in LEVELS:
            raise unknown_name("level", str(level), list(LEVELS))
        self.width, self.height, self.mine_count = (
            usual if given is None else given
            for given, usual in zip((width, height, mines), LEVELS[level], strict=True)
        )
        _check_board(self.width, self.height, self.mine_count)
        self.cells = [(x, y) for y in range(1, self.height + 1) for x in range(1, self.width + 1)]
        self.observation_spec = ObservationSpec((2, self.height, self.width), _percepts)
        self.action_spec = ActionSpec(("open", ("cell", *cell)) for cell in self.cells)
        self.reset(0)

    def reset(self, seed: int) -> None:
        # One cell more than is needed, to stand in for a mine under the first click.
        *laid, self._spare = random.Random(f"mines {seed}").sample(self.cells, self.mine_count + 1)
        self.mines = set(laid)
        self.exploded: Cell | None = None
        self._view = np.zeros(self.observation_spec.shape, dtype=np.int8)
        self._view[0] = COVERED
        self.shown: dict[Cell, int] = {}

    def briefing(self, actor: str) -> Sequence[Term]:
        return [("Size", self.width, self.height), ("Mines", self.mine_count)]

    def observe(self, actor: str) -> Observation:
        return self._view.copy()

    def step(self, actor: str, action: int) -> float:
        _, (_, x, y) = self.action_spec.act(action)
        if self.is_done(actor):
            raise InputError("the game is over; reset the world to play again")
        if not self.shown and (x, y) in self.mines:
            self.mines ^= {(x, y), self._spare}
        self._view[1] = 0
        if (x, y) in self.mines:
            self.exploded = (x, y)
        else:
            self._open((x, y))
        return float(self._is_cleared())

    def is_done(self, actor: str) -> bool:
        return self.exploded is not None or self._is_cleared()

    def has_died(self, actor: str) -> bool:
        return bool(self.exploded)

    def outcome(self) -> str:
        return "won" if self._is_cleared() else "lost" if self.exploded else "unfinished"

    def epilogue(self) -> str:
        if self.exploded:
            return f"There was a mine in {self.exploded}."
        return "Every cell without a mine is open." if self._is_cleared() else ""

    def _is_cleared(self) -> bool:
        return len(self.shown) + self.mine_count == len(self.cells)

    def _open(self, first: Cell) -> None:
        waiting = [first]
        while waiting:
            x, y = cell = waiting.pop()
            if cell in self.shown:
                continue
            block = [
                (column, row)
                for column in range(max(x - 1, 1), min(x + 1, self.width) + 1)
                for row in range(max(y - 1, 1), min(y + 1, self.height) + 1)
            ]
            number = self.shown[cell] = len(self.mines.intersection(block))
            self._view[:, y - 1, x - 1] = number, 1
            if number == 0:
                waiting += block


def _percepts(observation: Observation) -> list[Term]:
    rows, columns = observation[1].nonzero()
    return [
        ("Shows", ("cell", column + 1, row + 1), observation.item(0, row, column))
        for row, column in zip(rows.tolist(), columns.tolist(), strict=True)
    ]


def _check_board(width: int, height: int, mines: int) -> None:
    for name, value, least in (("width", width, 1), ("height", height, 1), ("mines", mines, 0)):
        if type(value) is not int or value < least:
            raise InputError(f"{name} must be a whole number, {least} or more, not {value!r}")
    if width * height > MAX_CELLS:
        raise InputError(f"a board has at most {MAX_CELLS:,} cells, so not {width}x{height}")
    if mines >= width * height:
        raise InputError(
            f"the first click is safe, so the most mines that fit a {width}x{height} board is "
            f"{width * height - 1}, not {mines}; set the option mines"
        )
