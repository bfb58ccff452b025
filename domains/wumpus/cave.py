"""A cave: its size, and where the pits, the wumpus and the gold are.

>>> Cave(3, 1, pits=(), wumpus=(2, 0), gold=(1, 0)).rows()
['. G W']
"""

from __future__ import annotations

import random
import re
from dataclasses import dataclass
from functools import cached_property
from typing import TypeAlias

from domains.wumpus.rules import rules_named
from kr.errors import InputError, LimitError
from kr.limits import USUAL_LIMITS, Limits, how_to_raise

Room: TypeAlias = tuple[int, int]

HOME: Room = (0, 0)
PIT_CHANCE = 0.2
DIRECTIONS = ("north", "east", "south", "west")  # clockwise, and in the order of `beside`


@dataclass(frozen=True)
class Cave:
    """Rooms are `(x, y)`. Home is `(0, 0)`, x grows eastward and y southward."""

    width: int
    height: int
    pits: tuple[Room, ...] = ()
    wumpus: Room | None = None
    gold: Room | None = None

    def __post_init__(self) -> None:
        # One order, so that caves with the same contents are equal.
        object.__setattr__(self, "pits", tuple(sorted(dict.fromkeys(self.pits))))
        for room in (HOME, *self.pits, self.wumpus, self.gold):
            if room is not None and room not in self:
                raise InputError(f"{room} lies outside a {self.width}x{self.height} cave")
        if self.wumpus == HOME or HOME in self.pits:
            raise InputError("home can hold neither a pit nor the wumpus")

    @classmethod
    def generate(
        cls,
        seed: int,
        width: int = 4,
        height: int = 4,
        pits: float = PIT_CHANCE,
        rules: str = "textbook",
        limits: Limits = USUAL_LIMITS,
    ) -> Cave:
        """The random cave of this seed. `pits` is the chance of a pit in each room but home."""
        check_recipe(width, height, pits, rules, limits)
        # A string seed keeps the cave unrelated to an agent that is given the same number.
        dice = random.Random(f"cave {seed}")
        rooms = [(x, y) for y in range(height) for x in range(width)][1:]
        wumpus, gold = dice.choice(rooms), dice.choice(rooms)
        spared = (wumpus, gold) if rules_named(rules).spares_rooms else ()
        dug = tuple(room for room in rooms if dice.random() < pits and room not in spared)
        return cls(width, height, dug, wumpus, gold)

    def __contains__(self, room: Room) -> bool:
        return 0 <= room[0] < self.width and 0 <= room[1] < self.height

    def rooms(self) -> list[Room]:
        """Every room, row by row."""
        return [(x, y) for y in range(self.height) for x in range(self.width)]

    def has_pit(self, room: Room) -> bool:
        return room in self._pit_set

    def is_breezy(self, room: Room) -> bool:
        """Whether a pit is next to the room."""
        return not self._pit_set.isdisjoint(beside(room))

    def is_smelly(self, room: Room) -> bool:
        """Whether the wumpus, dead or alive, is in the room or next to it."""
        lair = self.wumpus
        return lair is not None and abs(lair[0] - room[0]) + abs(lair[1] - room[1]) <= 1

    def contents(self, room: Room) -> list[str]:
        """Which of "gold", "pit" and "wumpus" the room holds."""
        held = {"gold": room == self.gold, "pit": self.has_pit(room), "wumpus": room == self.wumpus}
        return [thing for thing, is_here in held.items() if is_here]

    def rows(self) -> list[str]:
        """The lines of a grid file that holds this cave."""
        return [
            " ".join(
                "".join(thing[0].upper() for thing in self.contents((x, y))) or "."
                for x in range(self.width)
            )
            for y in range(self.height)
        ]

    @cached_property
    def _pit_set(self) -> frozenset[Room]:
        return frozenset(self.pits)


def beside(room: Room) -> tuple[Room, Room, Room, Room]:
    """The four places that touch a room, whether or not they are inside a cave."""
    x, y = room
    return (x, y - 1), (x + 1, y), (x, y + 1), (x - 1, y)


def parse_size(text: str) -> tuple[int, int]:
    """The width and height in `7x5`. One number means a square."""
    match = re.fullmatch(r"\s*(\d{1,18})\s*(?:[xX\u00d7]\s*(\d{1,18})\s*)?", text)
    if match is None:
        raise InputError(f"a size is WIDTHxHEIGHT, such as 4x4, not {text[:40]!r}")
    return int(match[1]), int(match[2] or match[1])


def check_size(width: int, height: int, limits: Limits) -> None:
    """Refuse a cave with no rooms, or with too many."""
    if width < 1 or height < 1:
        raise InputError(f"a cave is at least 1 room wide and high, not {width}x{height}")
    if width * height > limits.cave_rooms:
        raise LimitError(
            f"a {width}x{height} cave has more than {limits.cave_rooms:,} rooms; "
            + how_to_raise("cave_rooms")
        )


def check_recipe(width: int, height: int, pits: float, rules: str, limits: Limits) -> None:
    """Refuse settings from which no random cave can be made."""
    check_size(width, height, limits)
    if width * height < 2:
        raise InputError("a random cave needs a room besides home, so at least 2x1 or 1x2")
    if not 0 <= pits <= 1:
        raise InputError(f"the chance of a pit is between 0 and 1, not {pits}")
    rules_named(rules)
