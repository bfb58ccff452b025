"""Lazy greedy search that takes turns between the FF heuristic and the count of landmarks.

Each has a second queue for preferred operators, which is favoured after any progress.
"""

from __future__ import annotations

from heapq import heappop, heappush

from acting.plans.search.ff import RelaxedPlanner
from acting.plans.search.landmarks import Landmarks
from acting.plans.search.lookahead import gentlest_first, look_ahead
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
    space: StateSpace,
    graph: Relaxation,
    relaxed: RelaxedPlanner,
    landmarks: Landmarks,
    looks_ahead: bool,
) -> Search:
    parents: Parents = {space.initial: None}
    evaluated: set[int] = set()
    queues = [_Queue(space) for _ in range(4)]
    least = [graph.size + len(graph.needs)] * 2
    # A state that was found by looking ahead goes before any that is queued.
    pending = [(space.initial, 0)]
    while pending or queues[0].heap:
        was_ahead = bool(pending)
        if pending:
            state, past = pending.pop()
        else:
            queue = min([each for each in queues if each.heap], key=lambda each: each.turns)
            parent, past, number = queue.pop()
            space.meter.ticks += 40
            if number is None or (after := space.step(number, parent)) is None:
                continue
            state = after
            parents.setdefault(state, (parent, number))
        if state in evaluated:
            continue
        evaluated.add(state)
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
        preferred = gentlest_first(space, facts, hints)
        is_progress = False
        for kind, estimate in enumerate((len(hints), ahead)):
            entry = estimate, len(evaluated), state, past
            heappush(queues[2 * kind].heap, (*entry, None))
            if preferred:
                heappush(queues[2 * kind + 1].heap, (*entry, preferred))
            if estimate < least[kind]:
                least[kind], is_progress = estimate, True
                queues[1].turns -= _BOOST
                queues[3].turns -= _BOOST
        # Looking ahead goes on from where it stopped only while that pays.
        if looks_ahead and (is_progress or not was_ahead):
            for number, after in look_ahead(space, graph, state, hints):
                parents.setdefault(after, (state, number))
                state = after
                past |= landmarks.true(space.facts(state) or ())
            pending.append((state, past))
    return None
