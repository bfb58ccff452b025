"""Lazy greedy search that takes turns between the FF heuristic and the count of landmarks.

Each has a second queue for preferred operators, which is favoured after any progress.
"""

from __future__ import annotations

from collections.abc import Iterator
from heapq import heappop, heappush

from acting.plans.search.ff import RelaxedPlanner
from acting.plans.search.landmarks import Landmarks
from acting.plans.search.relaxation import Relaxation
from acting.plans.search.space import Parents, Search, StateSpace, path

_BOOST = 1000


class _Queue:
    """States by estimate, oldest first. A state's operators are listed only when it is first."""

    def __init__(self, space: StateSpace) -> None:
        self.heap: list[tuple[int, int, int, int, list[int] | None]] = []
        self.turns = 0
        self._space = space
        self._begun: dict[int, list[int]] = {}

    def pop(self) -> tuple[int, int, int | None]:
        """A state, the landmarks that it has passed, and its next operator if it has one."""
        self.turns += 1
        _, age, state, past, preferred = self.heap[0]
        left = self._begun.get(age)
        if left is None:
            if preferred is None:
                preferred = self._space.applicable(self._space.facts(state) or set())
            left = self._begun[age] = preferred[::-1]
        number = left.pop() if left else None
        if not left:
            heappop(self.heap)
            del self._begun[age]
        return state, past, number


def greedy(
    space: StateSpace, graph: Relaxation, relaxed: RelaxedPlanner, landmarks: Landmarks
) -> Search:
    parents: Parents = {space.initial: None}
    queues = [_Queue(space) for _ in range(4)]
    least = [graph.size + len(graph.needs)] * 2

    def successors() -> Iterator[tuple[int, int]]:
        yield space.initial, 0
        while queues[0].heap:
            queue = min([each for each in queues if each.heap], key=lambda each: each.turns)
            parent, past, number = queue.pop()
            space.meter.ticks += 40
            if number is not None:
                state = space.step(number, parent)
                if state is not None and state not in parents:
                    parents[state] = parent, number
                    yield state, past

    for state, past in successors():
        yield
        facts = space.facts(state)
        if facts is None:
            continue
        if space.is_goal(facts):
            return path(parents, state)
        nodes = graph.nodes(facts)
        hints = relaxed.plan(nodes)
        if hints is None:
            continue
        past, ahead = landmarks.progress(past, nodes)
        preferred = [number for number in hints if space.applies(number, facts)]
        for kind, estimate in enumerate((len(hints), ahead)):
            heappush(queues[2 * kind].heap, (estimate, len(parents), state, past, None))
            if preferred:
                heappush(
                    queues[2 * kind + 1].heap, (estimate, len(parents), state, past, preferred)
                )
            if estimate < least[kind]:
                least[kind] = estimate
                queues[1].turns -= _BOOST
                queues[3].turns -= _BOOST
    return None
