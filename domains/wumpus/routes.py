"""Shortest routes on a grid, turns counted, as predicates for an agent's conditions.

    Route(from, facing, Through, Goal, ?to, ?route, ?steps)      every goal, nearest first
    Nearest(from, facing, Through, Goal, ?to, ?route, ?steps)    only the nearest

`Through` and `Goal` name predicates or conditions of one cell, and are all that the search knows
of the world. `?route` is an act that ends facing `?to`, and `?steps` counts the step into it too.
"""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from functools import cache, partial
from itertools import islice, pairwise

from acting.driver import Asker, Driver
from acting.mind import Mind
from domains.wumpus.cave import DIRECTIONS
from kr.errors import InputError, LimitError
from kr.limits import how_to_raise
from kr.syntax import show
from kr.terms import Compound, Term

Pose = tuple[int, int, int]  # x, y, and the heading's place in DIRECTIONS
CellTest = Callable[[int, int], bool]
Turns = dict[int, Term]

_STEPS = ((0, -1), (1, 0), (0, 1), (-1, 0))
# The act for each number of quarter turns clockwise.
_ACTS: Turns = {0: ("forward",), 1: ("right",), 3: ("left",)}
_MIRRORED_ACTS: Turns = {0: ("forward",), 1: ("left",), 3: ("right",)}
_USAGE = "a route takes (cell(x, y), direction, Through, Goal, ?to, ?route, ?steps)"


def attach(mind: Mind, is_mirrored: bool = False) -> None:
    """Give the mind `Route` and `Nearest`."""
    driver, turns = Driver(mind), _MIRRORED_ACTS if is_mirrored else _ACTS
    driver.attach("Route", partial(_routes, turns))
    driver.attach("Nearest", partial(_nearest, turns))


def shortest_paths(start: Pose, is_open: CellTest, is_goal: CellTest) -> Iterator[list[Pose]]:
    """A path into each goal cell, shortest first. The search goes no further than it is read."""
    import networkx as nx

    def moves(pose: Pose) -> Iterator[Pose]:
        x, y, heading = pose
        if (x, y) == start[:2] or not is_goal(x, y):
            ahead = x + _STEPS[heading][0], y + _STEPS[heading][1]
            if is_open(*ahead) or is_goal(*ahead):
                yield (*ahead, heading)
            yield x, y, (heading - 1) % 4
            yield x, y, (heading + 1) % 4

    # The graph is left empty and `moves` unfolds it, so that a near goal costs little in any cave.
    edges = nx.generic_bfs_edges(nx.DiGraph(), start, moves, depth_limit=sys.maxsize)
    before: dict[Pose, Pose] = {}
    reached = {start[:2]}
    for earlier, pose in edges:
        before[pose] = earlier
        if pose[:2] not in reached:
            reached.add(pose[:2])
            if is_goal(*pose[:2]):
                path = [pose]
                while path[-1] != start:
                    path.append(before[path[-1]])
                yield path[::-1]


def _routes(turns: Turns, mind: Asker, arguments: Compound) -> Iterator[Compound]:
    match arguments:
        case (("cell", int(x), int(y)), facing, str(through), str(goal), _, _, _) if (
            facing in DIRECTIONS
        ):
            start = (x, y, DIRECTIONS.index(facing))
        case _:
            raise InputError(f"{_USAGE}, not ({', '.join(map(show, arguments))})")
    for path in shortest_paths(start, _asking(mind, through), _asking(mind, goal)):
        yield (*arguments[:4], ("cell", *path[-1][:2]), _as_act(path[:-1], turns), len(path) - 1)


def _nearest(turns: Turns, mind: Asker, arguments: Compound) -> Iterator[Compound]:
    return islice(_routes(turns, mind, arguments), 1)


def _asking(mind: Asker, predicate: str) -> CellTest:
    """Asks the mind about each cell once, and stops a search that no wall bounds."""
    most = 4 * mind.limits.cave_rooms

    @cache
    def holds(x: int, y: int) -> bool:
        if holds.cache_info().currsize > most:
            raise LimitError(
                f"a route was sought among more than {most:,} cells; {how_to_raise('cave_rooms')}"
            )
        return mind.holds((predicate, ("cell", x, y)), {})

    return holds


def _as_act(path: list[Pose], turns: Turns) -> Term:
    acts = [turns[(after[2] - before[2]) % 4] for before, after in pairwise(path)]
    return ("snsequence", *acts) if acts else ("noop",)
