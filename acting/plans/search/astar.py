"""A* with LM-cut. A state inherits its parent's cuts, and looks for more when its turn comes."""

from __future__ import annotations

from heapq import heappop, heappush
from itertools import count

from acting.plans.search.lmcut import Cut, LandmarkCut
from acting.plans.search.relaxation import Relaxation
from acting.plans.search.space import Parents, StateSpace, path
from acting.plans.task import Effort


def cheaper_plan(
    space: StateSpace, graph: Relaxation, bound: int, effort: Effort
) -> list[int] | None:
    """A cheapest plan, if any costs less than `bound`."""
    heuristic = LandmarkCut(graph, space.costs, space.meter)
    parents: Parents = {space.initial: None}
    paid = {space.initial: 0}
    order = count(0, -1)
    # The total, the estimate, a tie-break, the state, its cuts, and whether those are all.
    queue: list[tuple[int, int, int, int, list[Cut], bool]]
    queue = [(0, 0, next(order), space.initial, [], False)]
    while queue:
        total, estimate, _, state, cuts, is_evaluated = heappop(queue)
        cost = total - estimate
        if cost > paid[state] or (facts := space.facts(state)) is None:
            continue
        if space.is_goal(facts):
            return path(parents, state)
        space.meter.pay(effort)
        if not is_evaluated:
            more = heuristic.cuts(graph.nodes(facts), cuts)
            if more is None:
                paid[state] = -1
                continue
            if len(more) > len(cuts):
                estimate = sum(cut.cost for cut in more)
                if cost + estimate < bound:
                    heappush(queue, (cost + estimate, estimate, next(order), state, more, True))
                continue
        for number in space.applicable(facts):
            after, so_far = space.after(number, state, facts), cost + space.costs[number]
            if so_far < paid.get(after, bound):
                # What is kept of a successor is charged for, to bound the memory.
                space.meter.ticks += 300 + 4 * len(cuts) + after.bit_length() // 8
                paid[after], parents[after] = so_far, (state, number)
                kept = [cut for cut in cuts if number not in cut.operators]
                left = sum([cut.cost for cut in kept])
                if so_far + left < bound:
                    heappush(queue, (so_far + left, left, next(order), after, kept, False))
    return None
