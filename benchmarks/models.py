"""The probabilistic models that every system is given, and the answers that each must reach."""

from __future__ import annotations

import random
from collections.abc import Iterable
from itertools import product
from typing import NamedTuple

from benchmarks.timing import require

NODES = 40
# The last three nodes are observed, and the one question is about the first.
SEEN = {37: True, 38: False, 39: True}
UNSEEN = [node for node in range(NODES) if node not in SEEN]
# The chance of the first node, by ProbLog, and the sum over all that are unseen, by pgmpy.
_FIRST, _SUM = 0.485095, 19.1654787


class Node(NamedTuple):
    """`table` has the chance that the node is true, for each case of its parents."""

    parents: list[int]
    table: dict[tuple[bool, ...], float]


def network() -> list[Node]:
    """Each node has three parents, drawn from all the nodes before it."""
    dice, nodes = random.Random(0), []
    for node in range(NODES):
        parents = sorted(dice.sample(range(node), min(3, node)))
        cases = product((True, False), repeat=len(parents))
        nodes.append(Node(parents, {case: dice.randint(5, 95) / 100 for case in cases}))
    return nodes


def as_bif(nodes: list[Node]) -> str:
    lines = ["network generated {", "}"]
    for node in range(len(nodes)):
        lines += [f"variable n{node} {{", "  type discrete [ 2 ] { yes, no };", "}"]
    for node, (parents, table) in enumerate(nodes):
        given = " | " * bool(parents) + ", ".join(f"n{parent}" for parent in parents)
        lines.append(f"probability ( n{node}{given} ) {{")
        for case, chance in table.items():
            row = f"({', '.join(map(state, case))})" if case else "table"
            lines.append(f"  {row} {chance}, {1 - chance:.2f};")
        lines.append("}")
    return "\n".join([*lines, ""])


def state(is_true: bool) -> str:
    return "yes" if is_true else "no"


def require_marginals(chances: Iterable[float]) -> None:
    """That of the first node, or those of all that are unseen."""
    listed = list(chances)
    require(round(float(sum(listed)), 7), _SUM if listed[1:] else _FIRST)


def umbrellas(days: int) -> list[bool]:
    dice = random.Random(0)
    return [dice.random() < 0.55 for _ in range(days)]


def require_rain(days: int, chance: float) -> None:
    """The chance of rain on the last day, by the forward algorithm."""
    rain = 0.5
    for is_seen in umbrellas(days):
        rain = 0.7 * rain + 0.3 * (1 - rain)
        wet, dry = (0.9, 0.2) if is_seen else (0.1, 0.8)
        rain = rain * wet / (rain * wet + (1 - rain) * dry)
    require(round(float(chance), 7), round(rain, 7))
