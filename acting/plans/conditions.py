"""The conditions `Plan` and `BestPlan`. The planner is imported only when one is used."""

from __future__ import annotations

from acting.conditions.solver import Conditions
from kr.lists import list_of
from kr.matching import matches, substitute
from kr.terms import Bindings, Term, TermList


def plan(conditions: Conditions, bindings: Bindings, goal: Term, acts: Term) -> list[Bindings]:
    return _planned(conditions, bindings, goal, acts, is_best=False)


def best_plan(conditions: Conditions, bindings: Bindings, goal: Term, acts: Term) -> list[Bindings]:
    return _planned(conditions, bindings, goal, acts, is_best=True)


def _planned(
    conditions: Conditions, bindings: Bindings, goal: Term, acts: Term, is_best: bool
) -> list[Bindings]:
    """A list that is given may be any plan, or any that ties for the best."""
    from acting.plans.planner import Plan, Planner
    from acting.plans.simulation import Obstacle, Simulator
    from acting.plans.steps import PlanStep

    goal, given = substitute(goal, bindings), substitute(acts, bindings)
    tried: Plan | None = None
    if type(given) is TermList:
        steps = [PlanStep(act) for act in given]
        simulate = Simulator(conditions).forecast
        forecasts = conditions.on_asked.during(None, lambda: simulate(steps, goal))
        tried = None if isinstance(forecasts, Obstacle) else Plan(steps, forecasts)
    if tried and not is_best:
        return [bindings]
    found = Planner(conditions, goal).plan(is_best)
    if found is None:
        return []
    if tried:
        return [bindings] if tried.cost <= found.cost else []
    return matches(acts, list_of([each.act for each in found.steps]), bindings)
