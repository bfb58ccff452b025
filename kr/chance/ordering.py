"""The order in which to sum the variables out, which decides how large the tables grow."""

from __future__ import annotations

import heapq
from collections.abc import Iterable, Sequence
from math import prod
from typing import NamedTuple

# A variable with more neighbours than this waits, unexamined, until it has fewer.
_HUB = 48
# Tables up to this size are all as good, so that a chain is halved again and again. Its numbers
# then stay short until the last steps, and a change at one place leaves most of the work standing.
_SMALL = 16
# An order with fewer entries than this in all is not worth a second try.
_CHEAP = 50_000


class Order(NamedTuple):
    """Each variable, with the later ones that its table has. `entries` is as if none were 0."""

    steps: list[tuple[int, set[int]]]
    entries: int

    @property
    def width(self) -> int:
        return 1 + max([len(around) for _, around in self.steps], default=0)


def elimination_order(scopes: Sequence[Sequence[int]], sizes: Sequence[int]) -> Order:
    """The better of two greedy orders: by fewest new ties, and by smallest table."""
    order = _greedy(scopes, sizes, by_ties=True)
    if order.entries > _CHEAP + _SMALL * len(order.steps):
        return min(order, _greedy(scopes, sizes, by_ties=False), key=lambda each: each.entries)
    return order


def _graph(scopes: Iterable[Sequence[int]]) -> dict[int, set[int]]:
    neighbours: dict[int, set[int]] = {}
    for scope in scopes:
        for variable in scope:
            neighbours.setdefault(variable, set()).update(scope)
    for variable, around in neighbours.items():
        around.remove(variable)
    return neighbours


def _greedy(scopes: Sequence[Sequence[int]], sizes: Sequence[int], by_ties: bool) -> Order:
    neighbours = _graph(scopes)
    heights = dict.fromkeys(neighbours, 0)

    def cost(variable: int) -> tuple[int, int, int, int]:
        around = neighbours[variable]
        if len(around) > _HUB:
            return _HUB**2, 1 << 64, len(around), variable
        size = sizes[variable] * prod([sizes[each] for each in around])
        if len(around) <= 2 and size <= _SMALL:
            return 0, _SMALL, heights[variable], variable
        ties = sum([len(around - neighbours[each]) - 1 for each in around]) if by_ties else 0
        return ties, max(size, _SMALL), heights[variable], variable

    costs = {variable: cost(variable) for variable in neighbours}
    queue = sorted(costs.values())
    steps: list[tuple[int, set[int]]] = []
    entries = 0
    while queue:
        entry = heapq.heappop(queue)
        variable = entry[-1]
        if costs.get(variable) != entry:
            continue
        del costs[variable]
        around = neighbours.pop(variable)
        steps.append((variable, around))
        entries += sizes[variable] * prod([sizes[each] for each in around])
        if len(around) > _HUB:
            return Order(steps + _all_together(neighbours), entries)
        affected = set(around)
        for each in around:
            theirs = neighbours[each]
            theirs.remove(variable)
            heights[each] = max(heights[each], heights[variable] + 1)
            for other in around - theirs - {each}:
                theirs.add(other)
                if by_ties and each < other:
                    affected |= theirs & neighbours[other]
        for each in affected:
            if costs[each] != (new := cost(each)):
                costs[each] = new
                heapq.heappush(queue, new)
    return Order(steps, entries)


def _all_together(left: Iterable[int]) -> list[tuple[int, set[int]]]:
    """Where every variable is a hub, no order helps. They share one set, which has too many."""
    together = set(left)
    return [(variable, together) for variable in sorted(together)]
