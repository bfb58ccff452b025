"""Landmarks: what every plan makes so at some time. The heuristic counts those still to come."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable

from acting.plans.search.meter import Meter
from acting.plans.search.relaxation import Relaxation
from acting.plans.search.space import bits_of, mask

_WIDEST_DISJUNCTION = 4


class Landmarks:
    """A landmark is a set of nodes, of which one must be reached. Each has a bit in the masks."""

    def __init__(
        self, graph: Relaxation, start: list[int], orders: dict[int, int], meter: Meter
    ) -> None:
        self._meter = meter
        labels = _labels(graph, start, meter)
        at_start = set(start)
        numbers: dict[frozenset[int], int] = {}
        found: list[frozenset[int]] = []

        def bit(*nodes: int) -> int:
            landmark = frozenset(nodes)
            if landmark not in numbers:
                numbers[landmark] = len(found)
                found.append(landmark)
            return 1 << numbers[landmark]

        self._goals = sum(bit(node) for node in graph.needs[0])
        for node in bits_of(labels[graph.goal]):
            if node not in at_start and node != graph.goal and node not in graph.joints:
                bit(node)
        single = {node for landmark in found for node in landmark}
        # For each landmark, those that must hold just before it first does.
        before: dict[int, int] = {}
        for number, landmark in enumerate(found):
            if not at_start.isdisjoint(landmark):
                continue
            own = mask(landmark)
            ways = [
                graph.needs[action]
                for node in landmark
                for action in graph.givers[node]
                if all(labels[need] and not labels[need] & own for need in graph.needs[action])
            ]
            shared = set(ways[0]).intersection(*ways) if ways else set()
            before[number] = sum(bit(node) for node in sorted(shared - graph.joints))
            single |= shared
            # The ways of one schema list their needs in one order, so a column is of one kind.
            rest = [[node for node in way if node not in shared] for way in ways]
            for column in map(set, zip(*rest, strict=False)):
                if len(column) <= _WIDEST_DISJUNCTION and not any(
                    node in at_start or node in single or node in graph.joints for node in column
                ):
                    before[number] |= bit(*column)
        self._all = (1 << len(found)) - 1
        self._bits = [0] * graph.size
        enables = [0] * len(found)
        for number, landmark in enumerate(found):
            for node in landmark:
                self._bits[node] |= 1 << number
            for other in bits_of(before.get(number, 0)):
                enables[other] |= 1 << number
        self._enables = [(1 << number, bits) for number, bits in enumerate(enables) if bits]
        self._waits = [
            (bit(goal), sum(bit(other) for other in bits_of(earlier)))
            for goal, earlier in orders.items()
            if earlier
        ]
        self._again: dict[int, int] = {}

    def true(self, nodes: Iterable[int]) -> int:
        true = 0
        for bits in filter(None, map(self._bits.__getitem__, nodes)):
            true |= bits
        return true

    def progress(self, past: int, nodes: list[int]) -> tuple[int, int]:
        """The landmarks that a path has passed once it is at these nodes, and how many remain."""
        true = self.true(nodes)
        past |= true
        ahead = self._all & ~past
        if past not in self._again:
            self._meter.ticks += len(self._enables)
            self._again[past] = self._goals | sum(b for b, later in self._enables if later & ahead)
        ahead |= self._again[past] & ~true
        unmet = self._goals & ~true
        for goal, earlier in self._waits:
            if earlier & unmet:
                ahead |= goal
        self._meter.ticks += len(nodes) + len(self._waits)
        return past, ahead.bit_count()


def _labels(graph: Relaxation, start: list[int], meter: Meter) -> list[int]:
    """For each node, a mask of the nodes that every way to it passes. 0 if there is no way."""
    labels = [0] * graph.size
    lacking = list(map(len, graph.needs))
    for node in start:
        labels[node] = 1 << node
    queue, queued, counted = deque(start), set(start), set()
    while queue:
        node = queue.popleft()
        queued.remove(node)
        is_new = node not in counted
        counted.add(node)
        meter.ticks += 10 * len(graph.users[node])
        for action in graph.users[node]:
            lacking[action] -= is_new
            if lacking[action]:
                continue
            passed = 0
            for need in graph.needs[action]:
                passed |= labels[need]
            for given in graph.gives[action]:
                old = labels[given]
                new = (passed | 1 << given) & (old or -1)
                if new != old:
                    labels[given] = new
                    if given not in queued:
                        queued.add(given)
                        queue.append(given)
    return labels
