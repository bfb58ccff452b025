"""The door to the search."""

from __future__ import annotations

from acting.plans.search.astar import cheaper_plan
from acting.plans.search.downward import downward_plan, executable
from acting.plans.search.ff import RelaxedPlanner
from acting.plans.search.greedy import greedy
from acting.plans.search.improve import drop_needless, improve
from acting.plans.search.landmarks import Landmarks
from acting.plans.search.meter import SECOND, Meter
from acting.plans.search.mutexes import can_hold, companions, goal_orders
from acting.plans.search.relaxation import Relaxation
from acting.plans.search.simplify import simplify
from acting.plans.search.space import Search, StateSpace
from acting.plans.search.width import by_width
from acting.plans.task import Effort, Task
from kr.errors import InputError

PLANNERS = ("built-in", "fast-downward")
_TURN = SECOND // 100
_PATIENCE = 2 * SECOND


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
        searches = complete_searches(space, graph, facts)
        plan = _take_turns(searches, space.meter, effort) if searches else None
        if plan is not None:
            plan, is_cheapest = improve(space, plan, is_provisional)
            if optimal and not is_cheapest:
                plan = cheaper_plan(space, graph, space.cost(plan), effort) or plan
    return plan and [simplified.origins[number] for number in plan]


def complete_searches(
    space: StateSpace, graph: Relaxation, facts: set[int]
) -> list[tuple[Search, int]]:
    """Searches, each with the ticks that it waits. None at all if there is plainly no plan."""
    relaxed, nodes = RelaxedPlanner(graph, space.meter), graph.nodes(facts)
    hints = relaxed.plan(nodes)
    if hints is None:
        return []
    orders = {}
    if len(space.task.goal) > 1 and (pairs := companions(space)):
        if not can_hold(space.task.goal, pairs):
            return []
        orders = goal_orders(space, pairs)
    parts = space, graph, relaxed, Landmarks(graph, nodes, orders, space.meter)
    # Looking ahead gives the longest plans. It leads only where the others would take too long.
    is_large = len(hints) * graph.weight > _PATIENCE
    return [
        (greedy(*parts, looks_ahead=False), _PATIENCE * is_large),
        (by_width(*parts), _PATIENCE * is_large + SECOND // 10),
        (greedy(*parts, looks_ahead=True), _PATIENCE * (not is_large)),
    ]


def _take_turns(
    searches: list[tuple[Search, int]], meter: Meter, effort: Effort
) -> list[int] | None:
    """Always go on with the search that has had the fewest ticks, until one of them ends."""
    ticks = [wait for _, wait in searches]
    while True:
        turn = ticks.index(min(ticks))
        before = meter.ticks
        try:
            while meter.ticks < before + _TURN:
                next(searches[turn][0])
                meter.pay(effort)
        except StopIteration as end:
            plan: list[int] | None = end.value
            return plan
        ticks[turn] += meter.ticks - before
