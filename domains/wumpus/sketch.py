"""The pictures of a transcript: for each step, only the rooms that look different.

A believed room has the marks of `beliefs.py`, and a "breeze" or "stench" if one was sensed there.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping
from contextlib import suppress
from heapq import nsmallest

from acting.driver import Driver
from acting.events import Json
from acting.mind import Mind
from domains.wumpus.beliefs import MARKS
from domains.wumpus.cave import DIRECTIONS, Room
from domains.wumpus.picture import real_agents, real_picture
from domains.wumpus.world import WumpusWorld
from kr.errors import ThinkaloudError
from kr.terms import Term, split_sign

# Chances are worked out for this many of the unknown rooms, those nearest to the agent.
_ROOMS_WEIGHED = 12
_DANGERS = ("pit", "wumpus")
# Each mark by its belief, with the cell left out.
_MARKS: dict[tuple[Term, ...], str] = {
    **{(name, *rest): mark for mark, (name, _cell, *rest) in MARKS.items()},
    ("Breezy",): "breeze",
    ("Smelly",): "stench",
}
_ON_THE_MAP = {*_MARKS, ("Room",), ("Cell",)}
_SETTLED = {"safe", "wall", "pit"}


class Sketcher:
    def __init__(self, world: WumpusWorld) -> None:
        self._world = world
        self._real = _Canvas()
        self._fortunes: tuple[bool, bool] | None = None
        self._sketches = {actor: _Sketch(actor) for actor in world.actors}

    def real(self) -> Json:
        world, rooms = self._world, {}
        if self._fortunes != (fortunes := (world.gold_taken, world.wumpus_dead)):
            self._fortunes = fortunes
            for each in real_picture(world)["rooms"]:
                room = each["x"], each["y"]
                signs = ["breeze"] * world.cave.is_breezy(room)
                signs += ["stench"] * world.cave.is_smelly(room)
                rooms[room] = {"marks": each["marks"] + signs}
        return self._real.paint(rooms, agents=real_agents(world), wumpus_dead=world.wumpus_dead)

    def believed(self, actor: str, mind: Mind, changes: Mapping[Term, bool]) -> Json:
        return self._sketches[actor].update(mind, changes)


class _Canvas:
    """Remembers what has been drawn, so as to give only what is new."""

    def __init__(self) -> None:
        self._rooms: dict[Room, Json | None] = {}
        self._rest: Json = {"wumpus_dead": False}

    def paint(self, rooms: Mapping[Room, Json | None], **rest: object) -> Json:
        new = {room: rooms[room] for room in sorted(rooms) if rooms[room] != self._rooms.get(room)}
        listed = {
            "rooms": [{"x": x, "y": y, **drawn} for (x, y), drawn in new.items() if drawn],
            "gone": [{"x": x, "y": y} for (x, y), drawn in new.items() if not drawn],
        }
        rest = {name: value for name, value in rest.items() if self._rest.get(name) != value}
        self._rooms |= new
        self._rest |= rest
        return {name: each for name, each in listed.items() if each} | rest


class _Sketch:
    """One mind's picture, kept current from its changes of belief."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._canvas = _Canvas()
        self._held: set[Term] = set()
        self._facts: defaultdict[Room, set[tuple[Term, ...]]] = defaultdict(set)
        self._places: dict[Room, None] = {}
        self._unknown: dict[Room, None] = {}
        self._chances: dict[Room, Json] = {}

    def update(self, mind: Mind, changes: Mapping[Term, bool]) -> Json:
        touched: list[Room] = []
        for formula, is_held in changes.items():
            (self._held.add if is_held else self._held.discard)(formula)
            match formula:
                case ("In", ("cell", int(x), int(y))) if x >= 0 <= y:
                    _set(self._places, (x, y), is_held)
                case (name, ("cell", int(x), int(y)), *rest) if x >= 0 <= y:
                    if (fact := (name, *rest)) in _ON_THE_MAP:
                        (self._facts[x, y].add if is_held else self._facts[x, y].discard)(fact)
                        touched.append((x, y))
        for room in touched:
            is_unknown = bool(self._facts[room]) and _SETTLED.isdisjoint(self._marks(room))
            _set(self._unknown, room, is_unknown)
        if Driver(mind).has_priors and not all(map(_is_about_facing, changes)):
            touched += self._chances
            self._chances = {room: _chances_in(room, mind) for room in self._nearest_unknown()}
            touched += self._chances
        rooms = {room: self._drawn(room) for room in touched}
        is_dead = ("Dead", "wumpus") in self._held
        return self._canvas.paint(rooms, agents=self._agents(), wumpus_dead=is_dead)

    def _marks(self, room: Room) -> list[str]:
        marks = [mark for fact, mark in _MARKS.items() if fact in self._facts[room]]
        return ["wall"] if "wall" in marks else marks

    def _drawn(self, room: Room) -> Json | None:
        chances = {"chances": self._chances[room]} if self._chances.get(room) else {}
        return {"marks": self._marks(room), **chances} if self._facts[room] else None

    def _nearest_unknown(self) -> list[Room]:
        x, y = min(self._places, default=(0, 0))
        by_distance = ((abs(u - x) + abs(v - y), (u, v)) for u, v in self._unknown)
        return [room for _, room in nsmallest(_ROOMS_WEIGHED, by_distance)]

    def _agents(self) -> list[Json]:
        facing = next((way for way in DIRECTIONS if ("Facing", way) in self._held), None)
        has = [thing for thing in ("arrow", "gold") if ("Have", thing) in self._held]
        return [
            {"name": self._name, "x": x, "y": y, "facing": facing, "has": has}
            for x, y in sorted(self._places)
        ]


def _set(rooms: dict[Room, None], room: Room, is_in: bool) -> None:
    if is_in:
        rooms[room] = None
    else:
        rooms.pop(room, None)


def _is_about_facing(formula: Term) -> bool:
    return type(atom := split_sign(formula)[0]) is tuple and atom[0] == "Facing"


def _chances_in(room: Room, mind: Mind) -> Json:
    """Those that the priors settle, and that are neither 0 nor 1."""
    chances = {}
    for danger in _DANGERS:
        with suppress(ThinkaloudError):
            low, high = Driver(mind).chance(("Holds", ("cell", *room), danger))
            if low == high and 0 < (chance := round(float(low), 3)) < 1:
                chances[danger] = chance
    return chances
