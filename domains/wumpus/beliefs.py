"""The cave as a mind believes it to be."""

from __future__ import annotations

from acting.driver import Driver
from acting.mind import Mind
from domains.wumpus.cave import DIRECTIONS, Room
from domains.wumpus.picture import AgentPicture, Picture
from kr.terms import Compound, Term, Var

_X, _Y = Var("x"), Var("y")
_CELL = ("cell", _X, _Y)
MARKS: dict[str, Compound] = {
    "visited": ("Visited", _CELL),
    "safe": ("Safe", _CELL),
    **{thing: ("Holds", _CELL, thing) for thing in ("pit", "wumpus", "gold")},
    "wall": ("Wall", _CELL),
}


def believed_picture(mind: Mind, name: str = "agent") -> Picture:
    """What the mind would draw. Asking fires no policy, and makes no random choice."""
    driver = Driver(mind)

    def rooms_where(pattern: Term) -> list[Room]:
        found = ((each.get(_X), each.get(_Y)) for each in driver.solve(pattern))
        return sorted((x, y) for x, y in found if type(x) is int and type(y) is int and x >= 0 <= y)

    marks: dict[Room, list[str]] = {
        room: [] for known in ("Room", "Cell") for room in rooms_where((known, _CELL))
    }
    for mark, pattern in MARKS.items():
        for room in rooms_where(pattern):
            marks.setdefault(room, []).append(mark)
    facing = next((way for way in DIRECTIONS if driver.holds(("Facing", way))), None)
    has = [thing for thing in ("arrow", "gold") if driver.holds(("Have", thing))]
    agents: list[AgentPicture] = [
        {"name": name, "x": x, "y": y, "facing": facing, "has": has}
        for x, y in rooms_where(("In", _CELL))
    ]
    return {
        "rooms": [
            {"x": x, "y": y, "marks": ["wall"] if "wall" in marks[x, y] else marks[x, y]}
            for x, y in sorted(marks, key=lambda room: room[::-1])
        ],
        "agents": agents,
        "wumpus_dead": driver.holds(("Dead", "wumpus")),
    }
