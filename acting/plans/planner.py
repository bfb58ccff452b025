"""From what is believed and a goal, to a plan. Nothing is done, and no belief changes.

The acts are grounded into a task of integers, which is searched, and the plan is tried out in the
mind. Where the task cannot say all that the mind would believe, the mind itself is searched.
"""

from __future__ import annotations

from collections.abc import Collection, Container
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, partial

from acting.conditions.solver import Conditions
from acting.plans.encoding import Encoding
from acting.plans.exploring import MindSearch
from acting.plans.grounding import Grounding
from acting.plans.operators import Operators
from acting.plans.search.solve import solve
from acting.plans.simulation import Forecast, Obstacle, Simulator
from acting.plans.steps import Failure, PlanStep, Purpose
from acting.plans.task import Effort, GaveUpError
from acting.plans.translating import UnmodelledError, members
from kr.errors import InputError
from kr.matching import is_ground, matches
from kr.records import NamedTuple
from kr.terms import Number, Term, free_variables, replaced, split_sign

# The share of the limit for a search that another can stand in for.
_SHARE = 20
_DEEPEST_REGRESSION = 6


class Plan(NamedTuple):
    """There is a forecast for each step, and one for the goal.

    A cheapest plan is `unproven` if the search for a cheaper one was given up.
    """

    steps: list[PlanStep]
    forecasts: list[Forecast]
    unproven: bool = False

    @property
    def cost(self) -> Number:
        return sum(each.cost for each in self.forecasts)


class Planner:
    """For one goal, on the beliefs as they are. No `ifdo` fires for what it asks."""

    def __init__(self, conditions: Conditions, goal: Term) -> None:
        self._conditions = conditions
        self._kb = conditions.kb
        self._goal = goal
        self._simulator = Simulator(conditions)
        self._effort = self._new_effort()
        self._grounding: Grounding | None = None
        #: Why the mind itself had to be searched.
        self._unmodelled = "rules here may need reasoning by cases, or revise more than a fact"

    def _new_effort(self, share: int = 1) -> Effort:
        limits = self._kb.limits
        allowed = replace(limits, plan_states=max(1, limits.plan_states // share))
        return Effort(allowed, self._kb.hooks.searching)

    def plan(self, is_best: bool = False, failures: Collection[Failure] = ()) -> Plan | None:
        """None if there is no plan. Acts that have failed are done without, if they can be."""
        kb = self._kb
        kb.settle()
        if kb.is_planning.value:
            raise InputError("what is planned with cannot itself depend on `Plan` or `BestPlan`")
        work = partial(kb.is_planning.during, True, partial(self._plan, is_best, failures))
        return self._conditions.on_asked.during(None, work)

    def _plan(self, is_best: bool, failures: Collection[Failure]) -> Plan | None:
        self._operators = Operators(self._conditions)
        if self._conditions.holds(self._goal, {}):
            return self._tried([])
        if failures:
            with suppress(GaveUpError):
                shunned = {each.act for each in failures}
                if plan := self._find(is_best, shunned, [], self._new_effort(_SHARE)):
                    return plan
        return self._find(is_best, (), [*filter(self._still_bears, failures)], self._effort)

    def _still_bears(self, failure: Failure) -> bool:
        """It does not if something has been learnt since, beyond what acts change."""
        if failure.may_retry or self._encoding is None or self._grounding is None:
            return not failure.may_retry
        changed = failure.after.symmetric_difference(self._kb.hypotheses)
        return all(map(self._grounding.is_volatile, changed))

    @cached_property
    def _encoding(self) -> Encoding | None:
        try:
            self._grounding = Grounding(self._conditions, self._operators, self._goal, self._effort)
            return Encoding(self._grounding, lambda each: self._conditions.holds(each, {}))
        except UnmodelledError as error:
            self._unmodelled = str(error)
            return None

    def _find(
        self, is_best: bool, shunned: Container[Term], failures: list[Failure], effort: Effort
    ) -> Plan | None:
        encoding, plan = self._encoding, None
        can_hope = (
            encoding.has_hopes if encoding else any(True for _ in self._kb.schemas["Reveals"])
        )
        attempts = [(False, self._new_effort(_SHARE))] * can_hope + [(can_hope, effort)]
        is_exact = encoding is not None and encoding.is_exact
        for hoping, allowed in attempts if encoding else ():
            assert encoding is not None
            task, as_steps = encoding.task(hoping, shunned, failures)
            with suppress(*[GaveUpError] * (allowed is not effort)):
                found = solve(task, allowed, is_best, self._kb.settings["planner"], hoping)
                if found is not None:
                    if plan := self._tried(as_steps(found)):
                        break
                    is_exact = False
        if is_exact or (plan and (not is_best or any(each.hopes for each in plan.steps))):
            return plan
        explorer = MindSearch(self._conditions, self._operators, self._goal)
        if plan:
            attempts = [(False, self._new_effort(_SHARE))]
        try:
            for hoping, allowed in attempts:
                with suppress(*[GaveUpError] * (allowed is not attempts[-1][1])):
                    steps = explorer.search(allowed, is_best, hoping, shunned, failures)
                    if steps is not None:
                        return self._tried(steps)
        except GaveUpError as error:
            if plan:
                return plan._replace(unproven=True)
            raise GaveUpError(
                f"{error.message}\nThe search was slow, as {self._unmodelled}"
            ) from None
        return None

    def _tried(self, steps: list[PlanStep]) -> Plan | None:
        forecasts = self._simulator.forecast(steps, self._goal)
        return None if isinstance(forecasts, Obstacle) else Plan(steps, forecasts)

    def out_of_reach(self) -> list[Purpose]:
        """A part of the goal that nothing can bring about, what the act for it lacks, and so on.

        It is empty if each part could be had alone.
        """
        chain: list[Purpose] = []
        wanted: list[Purpose] = [Purpose(each, None) for each in members(self._goal)]
        while len(chain) < _DEEPEST_REGRESSION:
            lacking = (e for e in wanted if not self._could_hold(e.need) and e not in chain)
            if (purpose := next(lacking, None)) is None:
                break
            chain.append(purpose)
            wanted = self._needs_for(purpose.need)
        return chain

    def _could_hold(self, need: Term) -> bool:
        conditions, grounding = self._conditions, self._grounding
        with suppress(InputError):
            if not conditions.holds(need, {}):
                if conditions.is_worked_out(split_sign(need)[0]) or grounding is None:
                    return grounding is None or not grounding.translator.is_fixed(need)
                return self._encoding is None or grounding.may_come_to_hold(need)
        return True

    def _needs_for(self, need: Term) -> list[Purpose]:
        """The preconditions of the one act that would give it, if there is just one."""
        acts = {
            replaced(schema.head[1], found): None
            for schema in (self._kb.schemas["Effect"] if is_ground(need) else ())
            for part in members(schema.head[2])
            for found in matches(part, need, {})
        }
        if len(acts) != 1:
            return []
        (act,) = acts
        return [
            Purpose(part, act)
            for schema in self._operators.about("Precondition", act)
            for found in (matches(schema.head[1], act, {}) if schema.condition is None else ())
            for part in members(replaced(schema.head[2], found))
            if not self._conditions.is_worked_out(split_sign(part)[0]) or not free_variables(part)
        ]
