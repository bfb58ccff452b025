"""The door to the search."""

from __future__ import annotations

from acting.plans.search.astar import cheaper_plan
from acting.plans.search.downward import downward_plan, executable
from acting.plans.search.ff import RelaxedPlanner
from acting.plans.search.greedy import greedy
from acting.plans.search.improve import drop_needless, improve
from acting.plans.search.landmarks import Landmarks
from acting.plans.search.mutexes import can_hold, companions, goal_orders
from acting.plans.search.relaxation import Relaxation
from acting.plans.search.simplify import simplify
from acting.plans.search.space import StateSpace
from acting.plans.task import Effort, Task
from kr.errors import InputError

PLANNERS = ("built-in", "fast-downward")


def solve(
    task: Task,
    effort: Effort,
    optimal: bool = False,
    planner: str = "built-in",
    is_provisional: bool = False,
) -> list[int] | None:
    """A plan, as places in `task.operators`. None only if there is none.

    Less time goes into improving one that `is_provisional`, as it may soon be replaced.
    """
    if planner not in PLANNERS:
        raise InputError(f"there is no planner {planner}: use {' or '.join(PLANNERS)}")
    if planner == "fast-downward":
        executable()
    simplified = simplify(task)
    if simplified is None:
        return None
    space = StateSpace(simplified.task, simplified.forbidden)
    facts = space.facts(space.initial)
    if facts is None:
        return None
    if space.is_goal(facts):
        return []
    if planner == "fast-downward":
        plan = downward_plan(simplified.whole(), effort, optimal)
        plan = plan and drop_needless(space, plan)
    else:
        graph = Relaxation(simplified.task)
        plan = _any_plan(space, graph, facts, effort)
        if plan is not None:
            plan, is_cheapest = improve(space, plan, is_provisional)
            if optimal and not is_cheapest:
                plan = cheaper_plan(space, graph, space.cost(plan), effort) or plan
    return plan and [simplified.origins[number] for number in plan]


def _any_plan(
    space: StateSpace, graph: Relaxation, facts: set[int], effort: Effort
) -> list[int] | None:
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
