"""The FF heuristic: a plan for the relaxation, by the additive heuristic's choices."""

from __future__ import annotations

from heapq import heappop, heappush

from acting.plans.search.meter import Meter
from acting.plans.search.relaxation import NO_OPERATOR, Relaxation

_UNIT = 1 << 24
_LAST_RESORT = 1000


class RelaxedPlanner:
    def __init__(self, graph: Relaxation, meter: Meter) -> None:
        self._graph, self._meter = graph, meter
        # One number counts an action's missing needs, in units, and sums the costs of the rest.
        self._tallies = [
            (operator != NO_OPERATOR) - len(needs) * _UNIT
            for needs, operator in zip(graph.needs, graph.operator, strict=True)
        ]
        for action in graph.last_resorts:
            self._tallies[action] += _LAST_RESORT
        self._ceiling = _UNIT // (max(map(len, graph.needs)) + 1)

    def plan(self, nodes: list[int]) -> list[int] | None:
        """The operators of a relaxed plan from here, nearest first. None at a dead end."""
        graph = self._graph
        self._meter.ticks += graph.weight
        users, gives, goal, ceiling = graph.users, graph.gives, graph.goal, self._ceiling
        tallies, costs, giver = self._tallies[:], [_UNIT] * graph.size, [-1] * graph.size
        for node in nodes:
            costs[node] = 0
        buckets, levels = {0: nodes[:]}, [0]
        while levels and giver[goal] < 0:
            level = heappop(levels)
            step = _UNIT + min(level, ceiling)
            for node in buckets[level]:
                if costs[node] < level:
                    continue
                for action in users[node]:
                    cost = tallies[action] = tallies[action] + step
                    if cost >= 0:
                        for given in gives[action]:
                            if cost < costs[given]:
                                costs[given] = cost
                                giver[given] = action
                                if cost in buckets:
                                    buckets[cost].append(given)
                                else:
                                    buckets[cost] = [given]
                                    heappush(levels, cost)
        if giver[goal] < 0:
            return None
        actions = [giver[goal]]
        seen = {-1}
        for action in actions:
            for node in graph.needs[action]:
                if giver[node] not in seen:
                    seen.add(giver[node])
                    actions.append(giver[node])
        actions.sort(key=tallies.__getitem__)
        operators = dict.fromkeys([graph.operator[action] for action in actions])
        operators.pop(NO_OPERATOR)
        return list(operators)
