"""The rules of the game by name: the textbook's, CassieW's, and those of two courses."""

from __future__ import annotations

from math import inf
from typing import NamedTuple

from kr.errors import InputError


class CaveRules(NamedTuple):
    #: In a random cave, the rooms of the wumpus and the gold get no pit.
    spares_rooms: bool = False
    #: Home is drawn at the bottom, so a left turn from east leads to the next row.
    is_mirrored: bool = False
    #: What loosing the arrow costs, besides the 1 that any action does.
    arrow: int = 10
    #: An explorer's game stops once she has done so many actions, or they have cost so much.
    last_action: float = inf
    last_cost: float = inf


RULES = {
    "textbook": CaveRules(),
    "cassie": CaveRules(spares_rooms=True),
    "uci": CaveRules(is_mirrored=True, last_cost=1001),
    "wsu": CaveRules(is_mirrored=True, arrow=9, last_action=1000),
}


def rules_named(name: str) -> CaveRules:
    if not isinstance(name, str) or name not in RULES:
        *others, last = RULES
        raise InputError(f"the rules are {', '.join(others)} or {last}, not {name!r:.40}")
    return RULES[name]
