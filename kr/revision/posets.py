"""A partial order of terms, and the order that it gives to sets of them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Sequence
from graphlib import TopologicalSorter
from heapq import heappop, heappush

from kr.terms import Term

Standing = frozenset[Term]


class Poset:
    """Some terms and all above them, through chains. The terms of a cycle are on one level.

    A standing is below another if each of its terms is below one of the other's.

    >>> poset = Poset("abc", {"a": "c", "b": "a", "c": ""}.__getitem__)
    >>> list(poset.in_order([frozenset("c"), frozenset("ab"), frozenset("b")]))
    [2, 1, 0]
    """

    def __init__(self, terms: Iterable[Term], above: Callable[[Term], Iterable[Term]]) -> None:
        graph: dict[Term, list[Term]] = {}
        pending = list(given := dict.fromkeys(terms))
        for term in pending:
            if term not in graph:
                graph[term] = list(above(term))
                pending += graph[term]
        self.is_flat = not any(graph.values())
        self._level: dict[Term, int] = {}
        self._next: dict[int, set[int]] = {}
        self._reached: dict[int, set[int]] = {}
        for level, peers in enumerate(_levels(graph)):
            higher = self._levels_of(each for term in peers for each in graph[term])
            # A level that leads to none of the given terms cannot order them.
            if higher or any(term in given for term in peers):
                self._level.update(dict.fromkeys(peers, level))
                self._next[level] = higher

    def _levels_of(self, terms: Iterable[Term]) -> set[int]:
        return {self._level[term] for term in terms if term in self._level}

    def _above(self, level: int) -> set[int]:
        if level not in self._reached:
            reached = self._reached[level] = set()
            pending = [level]
            while pending:
                new = self._next[pending.pop()] - reached
                reached |= new
                pending += new
        return self._reached[level]

    def is_below(self, one: Standing, other: Standing) -> bool:
        levels = self._levels_of(other)
        return not any(levels.isdisjoint(self._above(level)) for level in self._levels_of(one))

    def in_order(self, standings: Sequence[Standing]) -> Iterator[int]:
        """Their positions, each time the first that has none of the rest below it."""
        sorter = self._sorter(standings)
        sorter.prepare()
        free: list[int] = []
        while sorter.is_active():
            while ready := sorter.get_ready():
                for node in ready:
                    if isinstance(node, int):
                        heappush(free, node)
                    else:
                        sorter.done(node)
            if free:
                yield free[0]
                sorter.done(heappop(free))

    def _sorter(self, standings: Sequence[Standing]) -> TopologicalSorter[Hashable]:
        """Positions wait on milestones, such as the end of a level, and not on each other."""
        sorter: TopologicalSorter[Hashable] = TopologicalSorter()
        for level, higher in self._next.items():
            sorter.add(("after", level), ("before", level))
            for each in higher:
                sorter.add(("before", each), ("after", level))
        for position, standing in enumerate(standings):
            sorter.add(position, ("before", standing))
            sorter.add(("after", standing), position)
        distinct = {standing: self._levels_of(standing) for standing in standings}
        having: defaultdict[int, list[Standing]] = defaultdict(list)
        for standing, levels in distinct.items():
            for level in levels:
                having[level].append(standing)
                sorter.add(("before", standing), ("before", level))
        for standing, (level, *others) in distinct.items():
            if not others:
                sorter.add(("after", level), ("after", standing))
                continue
            nearest = min(map(self._above, (level, *others)), key=len)
            for other in {each for higher in nearest for each in having[higher]}:
                if self.is_below(standing, other):
                    sorter.add(("before", other), ("after", standing))
        return sorter


def _levels(graph: dict[Term, list[Term]]) -> Iterable[Collection[Term]]:
    """The strongly connected components, from the top down, as Tarjan's search finds them."""
    if not any(graph[higher] for each in graph.values() for higher in each):
        # With no chain there is no cycle, and no need of a slow import.
        return [[term] for term in sorted(graph, key=lambda term: bool(graph[term]))]
    import networkx

    digraph: networkx.DiGraph[Term] = networkx.DiGraph()
    digraph.add_nodes_from(graph)
    digraph.add_edges_from((term, higher) for term in graph for higher in graph[term])
    return networkx.strongly_connected_components(digraph)
