"""The `picture` events of the first release's transcripts, read as scenes."""

from __future__ import annotations

from typing import Any

from voluptuous import Extra, Optional

from acting.events import Json
from acting.scenes.strokes import style_of
from acting.shapes import FACINGS, MARKS, read_scene
from acting.transcripts.format import CHANCE, COUNT, misfit, one_of, schema_of
from domains.wumpus.scene import ICONS, SCENE
from kr.errors import InputError
from kr.terms import row_of

_SPOT: dict[Any, Any] = {"x": COUNT, "y": COUNT}
_PICTURE = schema_of(
    {
        Optional("real"): bool,
        Optional("rooms"): [{**_SPOT, "marks": [str], Optional("chances"): {Extra: CHANCE}}],
        Optional("gone"): [_SPOT],
        Optional("agents"): [
            {"name": str, **_SPOT, "facing": one_of(*FACINGS, None), "has": [str]}
        ],
        Optional("wumpus_dead"): bool,
    }
)
_FORMULAS = {
    "wall": "Wall({})",
    "visited": "Visited({})",
    "safe": "Safe({})",
    "breeze": "Breezy({})",
    "stench": "Smelly({})",
    "dead wumpus": "Holds({}, wumpus)",
    **{thing: f"Holds({{}}, {thing})" for thing in ("pit", "wumpus", "gold")},
}


class PictureReader:
    """Call it with each event in turn. It remembers the lairs, which change when a wumpus dies."""

    def __init__(self) -> None:
        shapes = (row_of(each.shape) for each in read_scene(SCENE))
        self._styles = {
            rest[0]: {"kind": kind, **style_of(kind, *rest)}
            for kind, _place, *rest in shapes
            if kind in MARKS
        }
        self._lairs: dict[str, dict[str, Json]] = {}
        self._is_dead: dict[str, bool] = {}

    def __call__(self, event: Json) -> Json:
        if fault := misfit(event, _PICTURE, "picture"):
            raise InputError(fault)
        scene: Json = {name: event[name] for name in ("actor", "real") if name in event}
        whose = repr(scene)
        if whose not in self._lairs:
            scene |= {"key": list(self._styles.values()), "icons": ICONS}
        lairs = self._lairs.setdefault(whose, {})
        is_dead = self._is_dead[whose] = event.get("wumpus_dead", self._is_dead.get(whose, False))
        rooms = {_name(room): room for room in event.get("rooms", ())}
        scene["gone"] = [*map(_name, event.get("gone", ()))]
        for name in (*rooms, *scene["gone"]):
            lairs.pop(name, None)
        lairs |= {name: room for name, room in rooms.items() if "wumpus" in room["marks"]}
        redrawn = (rooms | lairs if "wumpus_dead" in event else rooms).values()
        scene["places"] = [self._place(room, is_dead) for room in redrawn]
        if "agents" in event:
            agents = event["agents"]
            scene["agents"] = [
                {"name": one["name"], "place": _name(one), "facing": one["facing"]}
                for one in agents
            ]
            scene["notes"] = [
                f"{one['name'] + ' has' if agents[1:] else 'Has'} the {thing}."
                for one in agents
                for thing in one["has"]
            ]
        return {"event": "scene", **scene}

    def _place(self, room: Json, is_dead: bool) -> Json:
        name = _name(room)
        held = {"dead wumpus" if each == "wumpus" and is_dead else each for each in room["marks"]}
        marks = [
            style | {"formulas": [_FORMULAS[mark].format(name)]}
            for mark, style in self._styles.items()
            if mark in held and mark in _FORMULAS
        ]
        things, badges = ([m for m in marks if m["kind"] == kind] for kind in ("mark", "badge"))
        ground = next((m for m in marks if m["kind"] == "ground"), self._styles["unknown"])
        odds = room.get("chances", {}).items()
        chances = [{"kind": "chance", "name": thing, "chance": chance} for thing, chance in odds]
        marks = [*things, *chances, ground, *badges]
        return {"name": name, "x": room["x"], "y": room["y"], "marks": marks}


def _name(spot: Json) -> str:
    return f"cell({spot['x']}, {spot['y']})"
