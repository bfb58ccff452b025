"""`pursue`: plan, do the steps, and plan again when the rest of the plan would no longer do."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Generator
from contextlib import suppress
from functools import partial
from typing import TypeVar

from acting.causes import ActFailedError, Cause
from acting.conditions.solver import Conditions
from acting.events import Said
from acting.executive.context import ActContext, Steps
from acting.explaining.conditions import ConditionEnglish
from acting.explaining.plans import PlanEnglish
from acting.planned import Planned, Pursued
from acting.plans.planner import Plan, Planner
from acting.plans.simulation import Forecast, Obstacle, Simulator
from acting.plans.steps import Failure, PlanStep, Purpose
from acting.plans.task import GaveUpError
from kr.errors import InputError, ThinkaloudError
from kr.formulas import fact_of
from kr.knowledge import sort_of
from kr.terms import Term, negate

T = TypeVar("T")

# Policies, which no plan foresees, may undo each step for ever.
_MOST_RETURNS = 20
# A step that comes to nothing, as on ice, may work the next time.
_MOST_IDLE_TRIES = 10


def english_for(conditions: Conditions) -> PlanEnglish:
    def holds(formula: Term) -> bool:
        try:
            return conditions.on_asked.during(None, lambda: conditions.holds(formula, {}))
        except InputError:
            return False

    return PlanEnglish(ConditionEnglish(conditions), holds)


def planned(conditions: Conditions, goal: Term, is_best: bool) -> Planned:
    """What `plan` shows."""
    planner, english = Planner(conditions, goal), english_for(conditions)
    plan = planner.plan(is_best)
    if plan is None:
        return Planned(goal, None, obstacle=f"{english.no_plan(goal, planner.out_of_reach())}.")
    purposes = Simulator(conditions).purposes(plan.steps, goal, plan.forecasts)
    reasons = [english.reason(*each) for each in zip(plan.steps, purposes, strict=True)]
    acts, hopes = [each.act for each in plan.steps], [each.hopes for each in plan.steps]
    return Planned(goal, acts, plan.cost, reasons, hopes, proven=not plan.unproven)


def _in_english(
    goal: Term, plan: Plan, conditions: Conditions, is_new: bool
) -> tuple[str, list[tuple[str, str]]]:
    english, name = english_for(conditions), ConditionEnglish(conditions).name
    purposes: list[Purpose | None] = [None] * len(plan.steps)
    if is_new:
        with suppress(ThinkaloudError):
            purposes = Simulator(conditions).purposes(plan.steps, goal, plan.forecasts)
    steps = zip(plan.steps, purposes, strict=True)
    return english.intention(goal), [(name(s.act), english.reason(s, p)) for s, p in steps]


class Pursuit:
    def __init__(self, context: ActContext, goal: Term, is_best: bool) -> None:
        self._context = context
        self._runtime = runtime = context.runtime
        self._goal = goal
        self._is_best = is_best
        self._simulator = Simulator(runtime.conditions)
        self._english = english_for(runtime.conditions)
        self._cause = Cause("goal", goal, context.cause)
        self._failures: list[Failure] = []
        self._starts: Counter[int] = Counter()
        self._done = 0

    def steps(self) -> Steps:
        while not (yield from self._is_reached()):
            plan, self._done = self._plan(), 0
            news = partial(Pursued, partial(_in_english, self._goal, plan))
            trouble = yield from self._follow(plan, news)
            if trouble and (yield from self._is_reached()):
                trouble = None
            if trouble:
                self._say(f"That didn't work, because {trouble}.")
            self._runtime.listeners.emit(news(self._done, True, trouble))
        return None

    def _is_reached(self) -> Generator[ActContext, None, bool]:
        return self._context.asking(lambda: self._runtime.conditions.holds(self._goal, {}))

    def _say(self, text: str) -> None:
        """It is no line of the program's own, so `expect said` does not count it."""
        if self._runtime.is_heard("acts"):
            self._runtime.listeners.emit(Said(text))

    def _quietly(self, ask: Callable[[], T]) -> T:
        return self._runtime.conditions.on_asked.during(None, ask)

    def _state(self) -> frozenset[Term]:
        return frozenset(self._runtime.kb.hypotheses)

    def _plan(self) -> Plan:
        english, is_new = self._english, bool(self._starts)
        if not is_new:
            self._say(english.intention(self._goal))
        self._starts[start := hash(self._state())] += 1
        if self._starts[start] > _MOST_RETURNS + len(self._failures):
            raise ActFailedError("my plans keep bringing me back to where I was")
        planner = Planner(self._runtime.conditions, self._goal)
        try:
            plan = planner.plan(self._is_best, self._failures)
        except GaveUpError as error:
            raise ActFailedError(error.message) from None
        if plan is None:
            failed = list(dict.fromkeys(each.act for each in self._failures))[-3:]
            chain = self._quietly(planner.out_of_reach)
            raise ActFailedError(english.no_plan(self._goal, chain, failed))
        if self._runtime.is_heard("acts"):
            self._say(
                english.outline(plan.steps, is_new, self._quietly(lambda: self._hoped_for(plan)))
            )
        return plan

    def _hoped_for(self, plan: Plan) -> Obstacle | None:
        """What would be lacking if the first hope were left out."""
        steps = list(plan.steps)
        for position in [i for i, each in enumerate(steps) if each.hopes][:1]:
            steps[position] = PlanStep(steps[position].act)
            if isinstance(obstacle := self._simulator.forecast(steps, self._goal), Obstacle):
                return obstacle
        return None

    def _follow(
        self, plan: Plan, news: Callable[[int], Pursued]
    ) -> Generator[ActContext, None, str | None]:
        """Do steps for as long as the rest would reach the goal. Gives what stopped that."""
        kb, steps, forecasts = self._runtime.kb, plan.steps, plan.forecasts
        while steps:
            self._runtime.listeners.emit(news(self._done))
            step, cause = steps[0], self._cause_of(steps, forecasts)
            before, version = self._state(), kb.version
            try:
                yield ActContext(self._runtime, step.act, {}, cause)
            except ActFailedError as failure:
                self._failures.append(Failure(step.act, before, self._state()))
                return failure.reason.rstrip(".")
            self._done += 1
            if (yield from self._is_reached()):
                return None
            movement = kb.version - version, len(kb.hypotheses) - len(before)
            steps = steps[1:]
            rest = self._quietly(partial(self._rest, steps, forecasts, movement))
            if isinstance(rest, Obstacle):
                if self._state() == before:
                    idle = Failure(step.act, before, before, may_retry=True)
                    may_retry = not step.hopes and self._failures.count(idle) + 1 < _MOST_IDLE_TRIES
                    self._failures.append(idle._replace(may_retry=may_retry))
                return self._trouble(step, forecasts, rest, before)
            forecasts = rest
        return None

    def _rest(
        self, steps: list[PlanStep], forecasts: list[Forecast], movement: tuple[int, int]
    ) -> list[Forecast] | Obstacle:
        """If just what was foreseen has changed, the rest need not be tried out again."""
        held, last = self._runtime.kb.hypotheses, forecasts[0]
        is_as_foreseen = movement == last.movement and all(each in held for each in last.gains)
        if is_as_foreseen and steps and self._simulator.unmet(steps[0].act) is None:
            return forecasts[1:]
        return self._simulator.forecast(steps, self._goal)

    def _trouble(
        self, step: PlanStep, forecasts: list[Forecast], obstacle: Obstacle, before: frozenset[Term]
    ) -> str:
        """Best of all, something that the step was to give, and whose opposite is now believed."""
        holds, foreseen = self._runtime.conditions.holds, forecasts[0]
        gains = [*step.hopes, *filter(fact_of, foreseen.gains)]
        dashed = self._quietly(lambda: [each for each in gains if holds(negate(each), {})])
        topics = {sort_of(e)[0] for each in forecasts for e in (*each.needs, *each.gains)}
        news = (each for each in self._runtime.kb.hypotheses if each not in before)
        surprises = [each for each in news if each not in gains and sort_of(each)[0] in topics]
        return self._english.trouble(dashed[0] if dashed else obstacle.lack, surprises)

    def _cause_of(self, steps: list[PlanStep], forecasts: list[Forecast]) -> Cause:
        purpose = self._quietly(lambda: self._simulator.purpose(steps, self._goal, forecasts))
        if purpose is None:
            return self._cause
        later = () if purpose.later is None else (purpose.later,)
        return Cause("step", ("need", purpose.need, *later), self._cause)
