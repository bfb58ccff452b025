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
# Looking ahead gives the longest plans, so it joins in last.
_HANDICAPS = (0, SECOND // 10, 2 * SECOND)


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


def complete_searches(space: StateSpace, graph: Relaxation, facts: set[int]) -> list[Search]:
    """Searches from the initial facts, or none if two goals exclude each other."""
    orders = {}
    if len(space.task.goal) > 1 and (pairs := companions(space)):
        if not can_hold(space.task.goal, pairs):
            return []
        orders = goal_orders(space, pairs)
    landmarks = Landmarks(graph, graph.nodes(facts), orders, space.meter)
    parts = space, graph, RelaxedPlanner(graph, space.meter), landmarks
    return [greedy(*parts, looks_ahead=False), by_width(*parts), greedy(*parts, looks_ahead=True)]


def _take_turns(searches: list[Search], meter: Meter, effort: Effort) -> list[int] | None:
    """Always go on with the search that has had the fewest ticks, until one of them ends."""
    ticks = list(_HANDICAPS)
    while True:
        turn = ticks.index(min(ticks))
        before = meter.ticks
        try:
            while meter.ticks < before + _TURN:
                next(searches[turn])
                meter.pay(effort)
        except StopIteration as end:
            plan: list[int] | None = end.value
            return plan
        ticks[turn] += meter.ticks - before
