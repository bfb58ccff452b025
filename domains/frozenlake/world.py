"""Gymnasium's FrozenLake-v1, with firm ice and a map in the agent's hand."""

from pathlib import Path

import gymnasium
from gymnasium.envs.toy_text.frozen_lake import MAPS

from acting.worlds import GymWorld
from kr.errors import InputError

KINDS = {"S": "Ice", "F": "Ice", "H": "Hole", "G": "Goal"}


class Lake(GymWorld):
    def has_died(self, actor: str) -> bool:
        lake = self.env.get_wrapper_attr
        return bool(lake("desc").flat[lake("s")] == b"H")


def frozen_lake(size: str = "4x4") -> GymWorld:
    """The 4x4 or the 8x8 lake."""
    if size not in MAPS:
        raise InputError(f"the lake's size is {' or '.join(MAPS)}, not {size}")
    rows = MAPS[size]
    width = len(rows[0])
    return Lake(
        gymnasium.make("FrozenLake-v1", map_name=size, is_slippery=False),
        acts=[("go", way) for way in ("west", "south", "east", "north")],
        percepts=lambda square: [("At", ("cell", square % width, square // width))],
        briefing=[
            (KINDS[letter], ("cell", x, y))
            for y, row in enumerate(rows)
            for x, letter in enumerate(row)
        ],
        agent=Path(__file__).with_name("skater.snlog"),
    )
