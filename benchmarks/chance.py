"""Exact chances, from the text of a model to the answers as Python values."""

from __future__ import annotations

import tempfile
from itertools import product
from pathlib import Path

from benchmarks import models
from benchmarks.table import Figures
from benchmarks.timing import require, timed
from thinkaloud import Mind

WEATHER = """
prior Rain(0) 0.5
prior Rain(?t) 0.7 given Rain(?t - 1) for Day(?t)
prior Rain(?t) 0.3 given ~Rain(?t - 1) for Day(?t)
prior Umbrella(?t) 0.9 given Rain(?t) for Day(?t)
prior Umbrella(?t) 0.2 given ~Rain(?t) for Day(?t)
"""


def _literal(atom: str, is_true: bool) -> str:
    return "~" * (not is_true) + atom


def _weather(days: int) -> str:
    seen = enumerate(models.umbrellas(days), 1)
    return WEATHER + "\n".join(f"Day({t}). {_literal(f'Umbrella({t})', up)}." for t, up in seen)


def _warm_up() -> None:
    """Import what is needed and load the parser's tables, as the peers have theirs loaded."""
    Mind("prior a 0.5\n" * 3 + _weather(2)).chances("Rain(?t)")


def chain(days: int) -> Figures:
    program = _weather(days)
    _warm_up()
    return timed(lambda: models.require_rain(days, Mind(program).chance(f"Rain({days})").low))


def network(asked: str) -> Figures:
    lines = []
    for node, (parents, table) in enumerate(models.network()):
        for case, chance in table.items():
            given = " and ".join(map(_literal, [f"On({parent})" for parent in parents], case))
            lines.append(f"prior On({node}) {chance}{given and ' given '}{given}")
    lines += [f"{_literal(f'On({node})', is_on)}." for node, is_on in models.SEEN.items()]
    program = "\n".join(lines)

    def work() -> None:
        found = Mind(program).chances("On(?node)" if asked == "all" else "On(0)")
        unseen = (bounds.low for node, bounds in found if node.get("node") not in models.SEEN)
        models.require_marginals(map(float, unseen))

    _warm_up()
    return timed(work)


def network_file() -> Figures:
    def work() -> None:
        mind = Mind()
        mind.load(file)
        for node, is_on in models.SEEN.items():
            mind.tell(f"Value(n{node}, {models.state(is_on)})")
        found = {each["node"]: bounds.low for each, bounds in mind.chances("Value(?node, yes)")}
        models.require_marginals(float(found[f"n{node}"]) for node in models.UNSEEN)

    _warm_up()
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "network.bif")
        file.write_text(models.as_bif(models.network()[:2]))
        Mind().load(file)
        file.write_text(models.as_bif(models.network()))
        return timed(work)


def cave(size: int) -> Figures:
    """There is a breeze in every room, and no room is known to be free of pits."""
    rooms = list(product(range(size), repeat=2))
    lines = ["prior Pit(?x, ?y) 0.2 for Room(?x, ?y)"]
    for x, y in rooms:
        around = (f"Pit({u}, {v})" for u, v in rooms if abs(u - x) + abs(v - y) == 1)
        lines.append(f"Room({x}, {y}). Breeze({x}, {y}) <=> or{{{', '.join(around)}}}.")
    program = "\n".join([*lines, *(f"Breeze({x}, {y})." for x, y in rooms)])

    def work() -> None:
        found = Mind(program).chances("Pit(?x, ?y)")
        chances = {(room["x"], room["y"]): bounds.low for room, bounds in found}
        require(chances, {(x, y): chances[y, size - 1 - x] for x, y in rooms})
        require(min(chances.values()) > 0.2 and max(chances.values()) < 1, True)

    _warm_up()
    return timed(work)
