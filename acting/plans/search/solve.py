"""The door to the search."""

from __future__ import annotations

from acting.plans.search.astar import cheaper_plan
from acting.plans.search.ff import RelaxedPlanner
from acting.plans.search.greedy import greedy
from acting.plans.search.improve import improve
from acting.plans.search.landmarks import Landmarks
from acting.plans.search.mutexes import can_hold, companions, goal_orders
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
    plan = _any_plan(space, graph, effort)
    if plan is None:
        return None
    plan, is_cheapest = improve(space, plan)
    if optimal and not is_cheapest:
        plan = cheaper_plan(space, graph, space.cost(plan), effort) or plan
    return [simplified.origins[number] for number in plan]


def _any_plan(space: StateSpace, graph: Relaxation, effort: Effort) -> list[int] | None:
    facts = space.facts(space.initial)
    if facts is None:
        return None
    orders = {}
    if len(space.task.goal) > 1 and (pairs := companions(space)):
        if not can_hold(space.task.goal, pairs):
            return None
        orders = goal_orders(space, pairs)
    landmarks = Landmarks(graph, graph.nodes(facts), orders, space.meter)
    search = greedy(space, graph, RelaxedPlanner(graph, space.meter), landmarks)
    try:
        while True:
            next(search)
            space.meter.pay(effort)
    except StopIteration as end:
        plan: list[int] | None = end.value
        return plan
