"""The door to the search."""

from __future__ import annotations

from heapq import heappop, heappush

from acting.plans.search.ff import RelaxedPlanner
from acting.plans.search.relaxation import Relaxation
from acting.plans.search.simplify import simplify
from acting.plans.search.space import StateSpace
from acting.plans.task import Effort, Task


def solve(
    task: Task, effort: Effort, optimal: bool = False, planner: str = "built-in"
) -> list[int] | None:
    """A plan, as places in `task.operators`. None only if there is none."""
    simplified = simplify(task)
    if simplified is None:
        return None
    space = StateSpace(simplified.task, simplified.forbidden)
    graph = Relaxation(simplified.task)
    relaxed = RelaxedPlanner(graph)
    queue: list[tuple[int, int, int, int, int]] = [(0, 0, space.initial, -1, -1)]
    parents: dict[int, tuple[int, int]] = {}
    pushed = 0
    while queue:
        value, _, state, parent, last = heappop(queue)
        if state in parents:
            continue
        parents[state] = parent, last
        effort.spend()
        facts = space.facts(state)
        if facts is None:
            continue
        if space.is_goal(facts):
            plan = []
            while state != space.initial:
                state, last = parents[state]
                plan.append(simplified.origins[last])
            return plan[::-1]
        hints = [] if optimal else relaxed.plan(graph.nodes(facts))
        if hints is None:
            continue
        for number in space.applicable(facts):
            key = value + space.costs[number] if optimal else len(hints) - (number in hints)
            pushed += 1
            heappush(queue, (key, pushed, space.after(number, state, facts), state, number))
    return None
