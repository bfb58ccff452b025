"""Steps tried out in the mind itself, which says exactly what they would leave believed."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from acting.conditions.solver import Conditions
from acting.plans.library import PlanLibrary
from acting.plans.steps import PlanStep, Purpose, as_cost
from acting.plans.translating import members
from kr.errors import InputError
from kr.knowledge import IncredibleError
from kr.matching import is_ground, substitute
from kr.records import NamedTuple
from kr.terms import Bindings, Number, Term, conjunction, negate, split_sign


class Obstacle(NamedTuple):
    """What would be lacking at the step in this `position`, which past the last is the goal."""

    position: int
    lack: Term


class Forecast(NamedTuple):
    """What a step would rest on, bring about and cost, and how it would move the hypotheses."""

    needs: list[Term]
    gains: list[Term]
    cost: Number
    movement: tuple[int, int]


class Simulator:
    """Only `forecast` and `purposes` take back what they do: call the rest while imagining."""

    def __init__(self, conditions: Conditions) -> None:
        self._conditions = conditions
        self._kb = conditions.kb
        self._about = PlanLibrary(conditions.kb, conditions).about

    def lack(self, condition: Term) -> Term | None:
        """The first part of a condition that does not hold, with the values of those before it."""
        if self._conditions.holds(condition, {}):
            return None
        found: Bindings = {}
        parts = members(condition)
        for end, part in enumerate(parts, 1):
            # A test may lack a value until a later part gives it one.
            with suppress(InputError):
                alone = part if is_ground(part) else conjunction(parts[:end])
                way = next(iter(self._conditions.solve(alone, {})), None)
                if way is None:
                    return self._conditions.instance(part, found)
                found |= way
        return condition

    def preconditions(self, act: Term) -> list[Term]:
        return [substitute(each.head[2], found) for each, found in self._about("Precondition", act)]

    def unmet(self, act: Term) -> Term | None:
        return next(filter(None, map(self.lack, self.preconditions(act))), None)

    def cost(self, act: Term) -> Number:
        told = (substitute(each.head[2], found) for each, found in self._about("Cost", act))
        return min((as_cost(act, each) for each in told), default=1)

    def revealed(self, act: Term) -> list[Term]:
        shown = (substitute(each.head[2], found) for each, found in self._about("Reveals", act))
        return [split_sign(part)[0] for each in shown for part in members(each)]

    def effects(self, act: Term) -> list[Term]:
        solve = self._conditions.solve
        return [
            part
            for schema, given in self._about("Effect", act)
            for found in (solve(schema.head[3], given) if schema.head[3:] else [given])
            for part in members(substitute(schema.head[2], found))
        ]

    def take(self, effects: Sequence[Term]) -> bool:
        """Believe the effects. False if they contradict each other, so that the act would fail."""
        kb = self._kb
        forgotten = {each: self._conditions.forgotten_by(each) for each in effects}
        dropped = [held for e in filter(None, forgotten.values()) for held in kb.stating_either(e)]
        try:
            taken = kb.prepare([each for each in effects if forgotten[each] is None], None)
            kb.believe(taken, dropping=dropped)
        except IncredibleError:
            return False
        return True

    def hope(self, literal: Term) -> bool:
        """False if the opposite is believed."""
        if self._conditions.holds(negate(literal), {}):
            return False
        return self.take([literal])

    def forecast(self, steps: Sequence[PlanStep], goal: Term) -> list[Forecast] | Obstacle:
        """One for each step, and a last for the goal."""
        return self._kb.imagining(partial(self._forecast, steps, goal))

    def _forecast(self, steps: Sequence[PlanStep], goal: Term) -> list[Forecast] | Obstacle:
        kb, forecasts = self._kb, []
        for position, (act, hopes) in enumerate(steps):
            needs = self._as_they_hold(self.preconditions(act))
            if needs is None:
                return Obstacle(position, self.unmet(act) or act)
            needs += self._triggers(act)
            version, size = kb.version, len(kb.hypotheses)
            effects, cost, revealed = self.effects(act), self.cost(act), self.revealed(act)
            if not self.take(effects):
                return Obstacle(position, conjunction(effects))
            for hope in hopes:
                is_open = split_sign(hope)[0] in revealed and self.hope(hope)
                if not is_open and not self._conditions.holds(hope, {}):
                    return Obstacle(position, hope)
            movement = kb.version - version, len(kb.hypotheses) - size
            forecasts.append(Forecast(needs, [*effects, *hopes], cost, movement))
        if (needs := self._as_they_hold([goal])) is None:
            return Obstacle(len(steps), self.lack(goal) or goal)
        return [*forecasts, Forecast(needs, [], 0, (0, 0))]

    def _triggers(self, act: Term) -> list[Term]:
        """The beliefs that make its conditional effects apply."""
        applying = [(each.condition, found) for each, found in self._about("Effect", act)]
        held = (self._conditions.instance(each, found) for each, found in applying if each)
        return [part for each in held for part in members(each)]

    def _as_they_hold(self, conditions: list[Term]) -> list[Term] | None:
        needs: list[Term] = []
        for condition in conditions:
            found = next(iter(self._conditions.solve(condition, {})), None)
            if found is None:
                return None
            needs += members(self._conditions.instance(condition, found))
        return needs

    def purpose(
        self, steps: Sequence[PlanStep], goal: Term, forecasts: Sequence[Forecast]
    ) -> Purpose | None:
        """What the first step is for: a need that it meets, or else what would fail without it."""
        gains = dict.fromkeys(forecasts[0].gains)
        later = [*(each.act for each in steps[1:]), None]
        for act, forecast in zip(later, forecasts[1:], strict=True):
            for need in filter(gains.__contains__, forecast.needs):
                if not self._conditions.holds(need, {}):
                    return Purpose(need, act)
            for gain in forecast.gains:
                gains.pop(gain, None)
        obstacle = self.forecast(steps[1:], goal)
        if not isinstance(obstacle, Obstacle):
            return None
        return Purpose(obstacle.lack, later[obstacle.position])

    def purposes(
        self, steps: Sequence[PlanStep], goal: Term, forecasts: Sequence[Forecast]
    ) -> list[Purpose | None]:
        def each_in_turn() -> list[Purpose | None]:
            found = []
            for position in range(len(steps)):
                found.append(self.purpose(steps[position:], goal, forecasts[position:]))
                effects = forecasts[position].gains[: -len(steps[position].hopes) or None]
                self.take(effects)
                self.take(steps[position].hopes)
            return found

        return self._kb.imagining(each_in_turn)
