"""What Gymnasium's `render` gives: a cave as plain text, or as pixels."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from domains.wumpus.cave import Room
from domains.wumpus.picture import Picture

_SIGNS = {"pit": "P", "wumpus": "W", "dead wumpus": "w", "gold": "G"}
_ARROWS = {"north": "^", "east": ">", "south": "v", "west": "<"}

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


def draw_text(picture: Picture) -> str:
    """The map, with numbered axes."""
    signs = _signs(picture)
    width, height = (1 + max(axis) for axis in zip(*signs, strict=True))
    lines = ["   " + "".join(f"{x:^4}" for x in range(width))]
    for y in range(height):
        rooms = (signs[x, y][:3] for x in range(width))
        lines.append(
            f"{y:>2} " + "".join(f"{' ' * (len(each) < 3)}{each}".ljust(4) for each in rooms)
        )
    return "\n".join(line.rstrip() for line in lines)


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
        turns = ("east", "north", "west", "south").index(agent["facing"])
        paint(agent["x"], agent["y"], np.rot90(pointing_east, turns), "agent")
    return image


def _as_it_is(mark: str, picture: Picture) -> str:
    return "dead wumpus" if mark == "wumpus" and picture["wumpus_dead"] else mark


def _signs(picture: Picture) -> dict[Room, str]:
    signs = {(room["x"], room["y"]): "" for room in picture["rooms"]}
    for agent in picture["agents"]:
        signs[agent["x"], agent["y"]] += _ARROWS[agent["facing"]]
    for room in picture["rooms"]:
        at, marks = (room["x"], room["y"]), room["marks"]
        things = (_as_it_is(mark, picture) for mark in ("pit", "wumpus", "gold") if mark in marks)
        signs[at] = signs[at] + "".join(_SIGNS[each] for each in things) or "o"
    return signs
