"""The LM-cut heuristic, which never overestimates.

An operator has one cost for all its conditional effects, and axioms are free.
"""

from __future__ import annotations

from collections.abc import Sequence
from heapq import heappop, heappush

from acting.plans.search.meter import Meter
from acting.plans.search.relaxation import Relaxation
from kr.records import NamedTuple

_UNREACHED = -1


class Cut(NamedTuple):
    """Every plan uses one of these operators. Each has `cost` of its own cost set aside for it."""

    operators: frozenset[int]
    cost: int


class LandmarkCut:
    def __init__(self, graph: Relaxation, costs: Sequence[int], meter: Meter) -> None:
        self._graph, self._meter = graph, meter
        # The last entry is that of NO_OPERATOR.
        self._costs = [*costs, 0]
        self._never = sum(self._costs[operator] for operator in graph.operator) + 1
        self._counts = list(map(len, graph.needs))
        self._actions: list[list[int]] = [[] for _ in self._costs]
        for action, operator in enumerate(graph.operator):
            self._actions[operator].append(action)

    def cuts(self, nodes: list[int], known: list[Cut]) -> list[Cut] | None:
        """The `known` cuts and as many more as the costs allow. None at a dead end."""
        graph, costs, cuts = self._graph, self._costs[:], known[:]
        for operators, cost in known:
            self._meter.ticks += len(operators)
            for operator in operators:
                costs[operator] -= cost
        heights, dearest = self._explore(nodes, costs)
        if heights[graph.goal] == self._never:
            return None
        while heights[graph.goal]:
            operators = self._cut(costs, dearest)
            cost = min(map(costs.__getitem__, operators))
            cuts.append(Cut(operators, cost))
            for operator in operators:
                costs[operator] -= cost
            self._lower(operators, costs, heights, dearest)
        return cuts

    def _explore(self, nodes: list[int], costs: list[int]) -> tuple[list[int], list[int]]:
        """The h-max value of each node, and the dearest need of each action."""
        users, gives, operator = self._graph.users, self._graph.gives, self._graph.operator
        self._meter.ticks += self._graph.weight
        heights, lacking = [self._never] * len(users), self._counts[:]
        dearest = [_UNREACHED] * len(lacking)
        for node in nodes:
            heights[node] = 0
        buckets, levels = {0: nodes[:]}, [0]
        while levels:
            level = heappop(levels)
            for node in buckets[level]:
                if heights[node] < level:
                    continue
                for action in users[node]:
                    left = lacking[action] = lacking[action] - 1
                    if not left:
                        dearest[action] = node
                        height = level + costs[operator[action]]
                        for given in gives[action]:
                            if height < heights[given]:
                                heights[given] = height
                                if height in buckets:
                                    buckets[height].append(given)
                                else:
                                    buckets[height] = [given]
                                    heappush(levels, height)
        return heights, dearest

    def _cut(self, costs: list[int], dearest: list[int]) -> frozenset[int]:
        """The operators that lead into the zone from which the goal is free."""
        givers, operator = self._graph.givers, self._graph.operator
        zone, inside, entering = [self._graph.goal], {self._graph.goal}, []
        for node in zone:
            self._meter.ticks += 3 + 2 * len(givers[node])
            for action in givers[node]:
                need = dearest[action]
                if need == _UNREACHED or need in inside:
                    continue
                if costs[operator[action]]:
                    entering.append(action)
                else:
                    inside.add(need)
                    zone.append(need)
        return frozenset([operator[each] for each in entering if dearest[each] not in inside])

    def _lower(
        self, cheaper: frozenset[int], costs: list[int], heights: list[int], dearest: list[int]
    ) -> None:
        """Bring the h-max values up to date."""
        graph, height_of = self._graph, heights.__getitem__
        queue: list[tuple[int, int]] = []
        actions = [a for each in cheaper for a in self._actions[each] if dearest[a] != _UNREACHED]
        while True:
            self._meter.ticks += 10 + 8 * len(actions)
            for action in actions:
                need = dearest[action] = max(graph.needs[action], key=height_of)
                height = heights[need] + costs[graph.operator[action]]
                for given in graph.gives[action]:
                    if height < heights[given]:
                        heights[given] = height
                        heappush(queue, (height, given))
            while queue and heights[queue[0][1]] < queue[0][0]:
                heappop(queue)
            if not queue:
                return
            _, node = heappop(queue)
            actions = [action for action in graph.users[node] if dearest[action] == node]
