"""The order in which to sum the variables out, which decides how large the tables grow."""

from __future__ import annotations

import heapq
from collections.abc import Callable, Iterable, Sequence
from math import prod

from kr.records import NamedTuple

# A variable with more neighbours than this waits, unexamined, until it has fewer.
_HUB = 48
# Tables up to this size are all as good, so that a chain is halved again and again. Its numbers
# then stay short until the last steps, and a change at one place leaves most of the work standing.
_SMALL = 16
# Another order is tried while the best has this many entries for each step of the tries so far.
_ENTRIES_A_STEP = 400
# With this many entries for each step, no other order would bring the count within reach.
_HOPELESS = 10**10


class Order(NamedTuple):
    """Each variable, with the later ones that its table has. `entries` is as if none were 0."""

    steps: list[tuple[int, set[int]]]
    entries: int

    @property
    def width(self) -> int:
        return 1 + max([len(around) for _, around in self.steps], default=0)


class _Graph:
    """Which variables share a table, as more and more of them are summed out."""

    def __init__(self, scopes: Iterable[Sequence[int]], sizes: Sequence[int]) -> None:
        self.sizes = sizes
        self.neighbours: dict[int, set[int]] = {}
        for scope in scopes:
            for variable in scope:
                self.neighbours.setdefault(variable, set()).update(scope)
        for variable, around in self.neighbours.items():
            around.remove(variable)
        self.heights = dict.fromkeys(self.neighbours, 0)

    def size(self, variable: int) -> int:
        sizes = self.sizes
        return sizes[variable] * prod([sizes[each] for each in self.neighbours[variable]])

    def new_ties(self, variable: int) -> int:
        neighbours, around = self.neighbours, self.neighbours[variable]
        return sum([len(around - neighbours[each]) - 1 for each in around])

    def remove(self, variable: int) -> set[int]:
        """Tie its neighbours together, and give the variables whose prospects that changes."""
        neighbours, around = self.neighbours, self.neighbours.pop(variable)
        affected = set(around)
        for each in around:
            theirs = neighbours[each]
            theirs.remove(variable)
            self.heights[each] = max(self.heights[each], self.heights[variable] + 1)
            for other in around - theirs - {each}:
                theirs.add(other)
                if each < other:
                    affected |= theirs & neighbours[other]
        return affected


Rank = Callable[[_Graph, int], tuple[int, ...]]


def _fewest_ties(graph: _Graph, variable: int) -> tuple[int, ...]:
    size = graph.size(variable)
    if size <= _SMALL and len(graph.neighbours[variable]) <= 2:
        return 0, _SMALL, graph.heights[variable]
    return graph.new_ties(variable), max(size, _SMALL), graph.heights[variable]


def _one_front(graph: _Graph, variable: int) -> tuple[int, ...]:
    """Sweeps across a grid, where many fronts would meet in one that is twice as wide."""
    return not graph.heights[variable], graph.size(variable), graph.heights[variable]


def _smallest(graph: _Graph, variable: int) -> tuple[int, ...]:
    return graph.size(variable), graph.new_ties(variable)


def elimination_order(scopes: Sequence[Sequence[int]], sizes: Sequence[int]) -> Order:
    """The best of some greedy orders: the more there is to gain, the more are tried."""
    best = _greedy(_Graph(scopes, sizes), _fewest_ties)
    for tries, rank in enumerate((_one_front, _smallest), 1):
        if tries * _ENTRIES_A_STEP < best.entries // len(best.steps) < _HOPELESS:
            best = min(best, _greedy(_Graph(scopes, sizes), rank), key=lambda each: each.entries)
    return best


def _greedy(graph: _Graph, rank: Rank) -> Order:
    def cost(variable: int) -> tuple[int, ...]:
        if (degree := len(graph.neighbours[variable])) > _HUB:
            return 1, degree, variable
        return 0, *rank(graph, variable), variable

    costs = {variable: cost(variable) for variable in graph.neighbours}
    queue = sorted(costs.values())
    steps: list[tuple[int, set[int]]] = []
    entries = 0
    while queue:
        entry = heapq.heappop(queue)
        variable = entry[-1]
        if costs.get(variable) != entry:
            continue
        entries += graph.size(variable)
        if len(graph.neighbours[variable]) > _HUB:
            # Where every variable is a hub, no order helps.
            together = set(costs)
            return Order(steps + [(each, together) for each in sorted(together)], entries)
        del costs[variable]
        steps.append((variable, graph.neighbours[variable]))
        for each in graph.remove(variable):
            if costs[each] != (new := cost(each)):
                costs[each] = new
                heapq.heappush(queue, new)
    return Order(steps, entries)
