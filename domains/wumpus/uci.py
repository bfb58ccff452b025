"""Random caves like those of the tournament in UCI's AI course, and their file format."""

from __future__ import annotations

import random
from dataclasses import replace

from domains.wumpus.cave import Cave

_SIDES = range(4, 8)
_SMALLEST, *_LARGER = [(width, height) for width in _SIDES for height in _SIDES]


def tournament_cave(seed: int) -> Cave:
    """A quarter of the caves are 4x4, and the rest are spread evenly over the sizes up to 7x7.

    Pits lie only in the largest square that has home as a corner, as in that tournament.
    """
    dice = random.Random(f"size {seed}")
    size = _SMALLEST if dice.random() < 1 / 4 else dice.choice(_LARGER)
    cave = Cave.generate(seed, *size)
    return replace(cave, pits=tuple(pit for pit in cave.pits if max(pit) < min(size)))


def uci_text(cave: Cave) -> str:
    """The text of a file in UCI's format, which needs both a wumpus and gold."""
    assert cave.wumpus is not None and cave.gold is not None
    lines = [(cave.width, cave.height), cave.wumpus, cave.gold, (len(cave.pits),), *cave.pits]
    return "".join("\t".join(map(str, line)) + "\n" for line in lines)
