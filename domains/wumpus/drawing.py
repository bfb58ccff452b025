"""A picture of a cave as plain text, or as pixels."""

from __future__ import annotations

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from domains.wumpus.cave import Room
from domains.wumpus.picture import Picture

#: Some text, and the mark that it stands for: a key for whoever adds colour.
Span: TypeAlias = tuple[str, str]

LEGEND = {
    "visited": ".",
    "safe": "o",
    "unknown": "?",
    "pit": "P",
    "wumpus": "W",
    "dead wumpus": "w",
    "gold": "G",
    "wall": "#",
}
_ARROWS = {"north": "^", "east": ">", "south": "v", "west": "<", None: "@"}
ROOM_WIDTH = 4

_TILE = 32
_PIXELS = {
    "floor": (235, 228, 212),
    "line": (120, 110, 95),
    "pit": (25, 25, 30),
    "wumpus": (200, 45, 45),
    "dead wumpus": (165, 140, 140),
    "gold": (240, 185, 20),
    "agent": (30, 100, 220),
}


def draw_spans(picture: Picture, most: tuple[int, int] | None = None) -> list[list[Span]]:
    """The lines of a map with numbered axes. `most` crops it round the first agent."""
    rooms = _room_spans(picture)
    if not rooms:
        return []
    centre = next(((agent["x"], agent["y"]) for agent in picture["agents"]), (0, 0))
    xs = _window([x for x, _ in rooms], centre[0], most and most[0])
    ys = _window([y for x, y in rooms if x in xs], centre[1], most and most[1])
    lines = [[("   " + "".join(f"{x:^{ROOM_WIDTH}}" for x in xs), "axis")]]
    for y in ys:
        line = [(f"{y:>2} ", "axis")]
        for x in xs:
            spans = rooms.get((x, y), [])[: ROOM_WIDTH - 1]
            before = int(len(spans) < ROOM_WIDTH - 1)
            line += [(" " * before, ""), *spans, (" " * (ROOM_WIDTH - before - len(spans)), "")]
        lines.append(line)
    return lines


def draw_text(picture: Picture) -> str:
    """The map, without colour."""
    return "\n".join("".join(text for text, _ in line).rstrip() for line in draw_spans(picture))


def draw_pixels(picture: Picture) -> NDArray[np.uint8]:
    """The map as a height x width x 3 array. Each thing has its own shape as well as colour."""
    width = 1 + max(room["x"] for room in picture["rooms"])
    height = 1 + max(room["y"] for room in picture["rooms"])
    image = np.full((height * _TILE, width * _TILE, 3), _PIXELS["floor"], dtype=np.uint8)
    image[::_TILE] = image[:, ::_TILE] = image[-1] = image[:, -1] = _PIXELS["line"]
    down, across = np.mgrid[0:_TILE, 0:_TILE] / (_TILE - 1) * 2 - 1
    shapes = {
        "pit": across**2 + down**2 < 0.75,
        "wumpus": np.maximum(abs(across), abs(down)) < 0.55,
        "gold": abs(across) + abs(down) < 0.5,
    }
    pointing_east = (across > -0.5) & (abs(down) < (0.6 - across) / 2)

    def paint(x: int, y: int, shape: NDArray[np.bool_], colour: str) -> None:
        image[y * _TILE : (y + 1) * _TILE, x * _TILE : (x + 1) * _TILE][shape] = _PIXELS[colour]

    for room in picture["rooms"]:
        for thing, shape in shapes.items():
            if thing in room["marks"]:
                paint(room["x"], room["y"], shape, _as_it_is(thing, picture))
    for agent in picture["agents"]:
        turns = ("east", "north", "west", "south").index(agent["facing"] or "east")
        paint(agent["x"], agent["y"], np.rot90(pointing_east, turns), "agent")
    return image


def _as_it_is(mark: str, picture: Picture) -> str:
    return "dead wumpus" if mark == "wumpus" and picture["wumpus_dead"] else mark


def _room_spans(picture: Picture) -> dict[Room, list[Span]]:
    rooms: dict[Room, list[Span]] = {}
    for agent in picture["agents"]:
        rooms.setdefault((agent["x"], agent["y"]), []).append((_ARROWS[agent["facing"]], "agent"))
    for room in picture["rooms"]:
        spans, marks = rooms.setdefault((room["x"], room["y"]), []), room["marks"]
        shown = [_as_it_is(mark, picture) for mark in ("pit", "wumpus", "gold") if mark in marks]
        if "wall" in marks:
            shown = ["wall"]
        elif not shown and not spans:
            shown = [next((mark for mark in ("visited", "safe") if mark in marks), "unknown")]
        spans += [(LEGEND[mark], mark) for mark in shown]
    return rooms


def _window(values: list[int], centre: int, most: int | None) -> range:
    first, last = min(values), max(values)
    if most is None or last - first < most:
        return range(first, last + 1)
    start = max(first, min(centre - most // 2, last - most + 1))
    return range(start, start + most)
