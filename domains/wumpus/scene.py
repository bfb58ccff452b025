"""How a cave is drawn: from the beliefs of the shipped agents, and from its own true facts."""

from __future__ import annotations

from functools import lru_cache

from domains.wumpus.cave import DIRECTIONS, Cave
from domains.wumpus.world import WumpusWorld
from kr.terms import Term

# She names the cells beyond the north and west walls too, which would only take up room.
_HERE, _INSIDE = "cell(?x, ?y)", "?x >= 0 and ?y >= 0"
_OPEN = "Cell(?c) and unless(Safe(?c)) and unless(Wall(?c)) and unless(Holds(?c, pit))"

SCENE = f"""
draw agent(?c, ?way) for In(?c) and Facing(?way)
draw agent(?c) for In(?c)
draw agent(?c, ?way, ?name) for Stands(?name, ?c, ?way)
draw ground({_HERE}, wall, "#", grey) for Wall({_HERE}) and {_INSIDE}
draw ground(?c, visited, ".") for Visited(?c)
draw ground({_HERE}, safe, o, green) for Safe({_HERE}) and {_INSIDE}
draw ground({_HERE}, unknown, "?", grey) for Room({_HERE}) and {_INSIDE}
draw ground({_HERE}, unknown, "?", grey) for Cell({_HERE}) and {_INSIDE}
draw mark(?c, pit, P, red) for Holds(?c, pit)
draw mark(?c, wumpus, W, red) for unless(Dead(wumpus)) and Holds(?c, wumpus)
draw mark(?c, "dead wumpus", w, grey) for Dead(wumpus) and Holds(?c, wumpus)
draw mark(?c, gold, G, yellow) for Holds(?c, gold)
draw badge(?c, breeze, "~", cyan) for Breezy(?c)
draw badge(?c, stench, s, magenta) for Smelly(?c)
draw chance(?c, Holds(?c, pit), pit) for {_OPEN}
draw chance(?c, Holds(?c, wumpus), wumpus) for {_OPEN}
draw note("Has the ", ?thing, ".") for Have(?thing)
draw note(?name, " has the ", ?thing, ".") for Carries(?name, ?thing)
"""


def _oval(x: float, y: float, across: float, down: float) -> str:
    half = f"a{across} {down} 0 1 0"
    return f"M{x - across} {y}{half} {2 * across} 0{half} {-2 * across} 0"


_BEAST = "M24 80V50q0-10 5-16l-4-16 15 9q10-4 20 0l15-9-4 16q5 6 5 16v30l-9-7-8 7-9-7-9 7-8-7z"
_FACE = "M33 41l13 5q-9 9-13-5M67 41l-13 5q9 9 13-5M36 58l5 8 4.5-7 4.5 7 4.5-7 4.5 7 5-8z"
_STEPS = [(42, 52, 5.5, 10), (42, 69, 4.5, 4.5), (58, 41, 5.5, 10), (58, 58, 4.5, 4.5)]
_BRICKS = "M6 27H94M6 50H94M6 73H94M28 6V27M72 6V27M50 27V50M28 50V73M72 50V73M50 73V94"

ICONS: dict[str, list[dict[str, str | float]]] = {
    "wall": [{"d": _BRICKS, "stroke": "grey", "width": 2.5}],
    "visited": [{"d": "".join(_oval(*each) for each in _STEPS), "fill": "grey"}],
    "safe": [{"d": "M34 52l11 11 22-25", "stroke": "green", "width": 8}],
    "pit": [
        {"d": _oval(50, 53, 36, 25), "fill": "grey"},
        {"d": _oval(50, 57, 30, 18.5), "fill": "#07080b"},
    ],
    "wumpus": [{"d": _BEAST, "fill": "red"}, {"d": _FACE, "fill": "paper"}],
    "dead wumpus": [
        {"d": _BEAST, "fill": "grey"},
        {"d": "M35 40l9 9m0-9l-9 9M56 40l9 9m0-9l-9 9M40 62h20", "stroke": "paper", "width": 4},
    ],
    "gold": [
        {"d": "M34 30h32l13 17-29 31-29-31z", "fill": "#f7c531", "stroke": "#8a6100", "width": 3},
        {"d": "M22 47h56M42 30l-4 17 12 30 12-30-4-17", "stroke": "#8a6100", "width": 2},
    ],
    "breeze": [
        {
            "d": "M20 36q10-12 20 0t20 0 20 0M20 62q10-12 20 0t20 0 20 0",
            "stroke": "cyan",
            "width": 10,
        }
    ],
    "stench": [
        {"d": f"M{x} 22q13 14 0 28t0 28", "stroke": "magenta", "width": 10} for x in (28, 51, 74)
    ],
}


def truth(world: WumpusWorld) -> list[Term]:
    """The cave as it is, with everybody who has not climbed out."""
    facts = list(_facts_of(world.cave, world.gold_taken, world.wumpus_dead))
    for one in world.explorers.values():
        if one.fate in (None, "died"):
            facts.append(("Stands", one.name, ("cell", *one.room), DIRECTIONS[one.heading]))
            carrier = ("Carries", one.name) if len(world.actors) > 1 else ("Have",)
            things = ["arrow"] * one.has_arrow + ["gold"] * one.has_gold
            facts += [(*carrier, thing) for thing in things]
    return facts


@lru_cache(maxsize=1)
def _facts_of(cave: Cave, gold_taken: bool, wumpus_dead: bool) -> tuple[Term, ...]:
    facts: list[Term] = [("Dead", "wumpus")] * wumpus_dead
    for room in cave.rooms():
        cell, things = ("cell", *room), cave.contents(room)
        facts += [("Holds", cell, each) for each in things if each != "gold" or not gold_taken]
        is_safe = "pit" not in things and ("wumpus" not in things or wumpus_dead)
        signs = {"Safe": is_safe, "Breezy": cave.is_breezy(room), "Smelly": cave.is_smelly(room)}
        facts += [(name, cell) for name, holds in signs.items() if holds]
    return tuple(facts)
