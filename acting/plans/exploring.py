"""Search in the mind itself, for what a task of integers cannot say. It is exact, and slow."""

from __future__ import annotations

from collections.abc import Collection, Container, Iterator
from functools import partial
from heapq import heappop, heappush
from itertools import count

from acting.conditions.solver import Conditions
from acting.plans.operators import Operators
from acting.plans.simulation import Simulator
from acting.plans.steps import Failure, PlanStep
from acting.plans.task import Effort
from acting.plans.translating import members
from kr.matching import is_ground, substitute
from kr.terms import (
    EQUAL,
    TESTS,
    Number,
    Term,
    conjunction,
    functor_of,
    negate,
    sort_key,
    split_sign,
)

# A state of the mind takes as long as this many of a task.
_WEIGHT = 25

_Path = tuple[PlanStep, ...]
# The hypotheses that differ from those at the start, and what the last act has still to reveal.
_State = tuple[frozenset[Term], tuple[Term, ...]]


class MindSearch:
    def __init__(self, conditions: Conditions, operators: Operators, goal: Term) -> None:
        self._conditions = conditions
        self._kb = conditions.kb
        self._simulator = Simulator(conditions)
        self._goal = goal
        self._sources = [(each.act, self._binding(each.parts)) for each in operators.generators]

    def _binding(self, parts: tuple[Term, ...]) -> Term:
        """The parts that give values, with the literals first, since the act has none as yet."""
        conditions, reading = self._conditions, self._kb.defaults.tester.reading
        literals = [each for each in parts if not conditions.is_worked_out(split_sign(each)[0])]
        literals.sort(key=lambda each: not split_sign(each)[1])
        others = [
            each
            for each in parts
            if each not in literals
            and (
                functor_of(each) is EQUAL or (functor_of(each) not in TESTS and reading(each).binds)
            )
        ]
        affirmed = [each for each in literals if split_sign(each)[1]]
        return conjunction([*affirmed, *others, *literals[len(affirmed) :]])

    def search(
        self,
        effort: Effort,
        is_best: bool,
        hoping: bool,
        shunned: Container[Term] = (),
        failures: Collection[Failure] = (),
    ) -> list[PlanStep] | None:
        """Cheapest first if `is_best`, and otherwise where the least of the goal is unmet."""
        start, serials = frozenset(self._kb.hypotheses), count()
        barred = {(each.act, each.state ^ start) for each in failures}
        first: _State = frozenset(), ()
        costs: dict[_State, Number] = {first: 0}
        queue: list[tuple[Number, int, Number, bool, _State, _Path]] = [
            (0, next(serials), 0, self._conditions.holds(self._goal, {}), first, ())
        ]

        def expand(state: _State, path: _Path, cost: Number) -> None:
            self._follow(path)
            acts = [e for e in self._acts() if e not in shunned and (e, state[0]) not in barred]
            moves = [(*path, PlanStep(act)) for act in acts]
            for atom in state[1]:
                hoped = (PlanStep(path[-1].act, (*path[-1].hopes, e)) for e in (atom, negate(atom)))
                moves += [(*path[:-1], each) for each in hoped]
            for longer in moves:
                effort.spend(_WEIGHT)
                self._kb.imagining(partial(visit, state, longer, len(longer) > len(path), cost))

        def visit(before: _State, path: _Path, is_act: bool, cost: Number) -> None:
            simulator, (act, hopes), shown = self._simulator, path[-1], before[1]
            if is_act:
                cost += simulator.cost(act)
                shown = tuple(simulator.revealed(act)) if hoping else ()
            if not (
                simulator.take(simulator.effects(act)) if is_act else simulator.hope(hopes[-1])
            ):
                return
            state = (
                start.symmetric_difference(self._kb.hypotheses),
                tuple(filter(self._is_unknown, shown)),
            )
            if state not in costs or (is_best and cost < costs[state]):
                costs[state] = cost
                is_goal = self._conditions.holds(self._goal, {})
                rank = cost if is_best else 0 if is_goal else 1 + self._distance()
                heappush(queue, (rank, next(serials), cost, is_goal, state, path))

        while queue:
            _, _, cost, is_goal, state, path = heappop(queue)
            if is_goal:
                return list(path)
            if cost == costs[state]:
                effort.spend(_WEIGHT * len(path) // 2)
                self._kb.imagining(partial(expand, state, path, cost))
        return None

    def _follow(self, path: _Path) -> None:
        for act, hopes in path:
            self._simulator.take(self._simulator.effects(act))
            for hope in hopes:
                self._simulator.hope(hope)

    def _acts(self) -> Iterator[Term]:
        solve = self._conditions.solve
        found = {
            substitute(act, each) for act, source in self._sources for each in solve(source, {})
        }
        for act in sorted(filter(is_ground, found), key=sort_key):
            if all(self._conditions.holds(e, {}) for e in self._simulator.preconditions(act)):
                yield act

    def _is_unknown(self, atom: Term) -> bool:
        return not (self._conditions.holds(atom, {}) or self._conditions.holds(negate(atom), {}))

    def _distance(self) -> int:
        parts = filter(is_ground, members(self._goal))
        return sum(not self._conditions.holds(each, {}) for each in parts)
