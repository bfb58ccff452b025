"""A cave as it is, for `render`. The marks are "safe", "pit", "wumpus" and "gold"."""

from __future__ import annotations

from typing import TypedDict

from domains.wumpus.cave import DIRECTIONS
from domains.wumpus.world import WumpusWorld


class RoomPicture(TypedDict):
    x: int
    y: int
    marks: list[str]


class AgentPicture(TypedDict):
    name: str
    x: int
    y: int
    facing: str
    has: list[str]


class Picture(TypedDict):
    rooms: list[RoomPicture]
    agents: list[AgentPicture]
    wumpus_dead: bool


def real_picture(world: WumpusWorld) -> Picture:
    """The cave as it is, with everybody who has not climbed out."""
    rooms: list[RoomPicture] = []
    for x, y in world.cave.rooms():
        marks = world.cave.contents((x, y))
        if world.gold_taken and "gold" in marks:
            marks.remove("gold")
        if "pit" not in marks and ("wumpus" not in marks or world.wumpus_dead):
            marks.insert(0, "safe")
        rooms.append({"x": x, "y": y, "marks": marks})
    return {"rooms": rooms, "agents": real_agents(world), "wumpus_dead": world.wumpus_dead}


def real_agents(world: WumpusWorld) -> list[AgentPicture]:
    return [
        {
            "name": one.name,
            "x": one.room[0],
            "y": one.room[1],
            "facing": DIRECTIONS[one.heading],
            "has": ["arrow"] * one.has_arrow + ["gold"] * one.has_gold,
        }
        for one in world.explorers.values()
        if one.fate in (None, "died")
    ]
