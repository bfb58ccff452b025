"""Counting by search, for rows that are too tangled for tables and yet rule most draws out.

It tries both values of one drawn atom, splits what is left into independent groups, and remembers
each group's weight. Whether a group with no drawn atom has a model is left to clingo.
"""

from __future__ import annotations

from collections.abc import Generator, Iterable, Sequence
from fractions import Fraction
from math import prod

from kr.chance.budget import CaseBudget
from kr.chance.rows import assume, atoms_of, exactly_one, groups, is_plainly_impossible, renumbered
from kr.chance.variables import NewAtom, RandomVariable
from kr.engine.problems import Row
from kr.engine.solver import find_model
from kr.limits import Limits

Rows = tuple[Row, ...]
# Yields each group whose weight it needs, so that depth is no matter for Python's stack.
Weighing = Generator[Rows, int, int]

_GROUPS_REMEMBERED = 20_000
_SOLVER_CASES = 60
_TERMS_A_CASE = 3


def is_satisfiable(rows: Sequence[Row], limits: Limits, budget: CaseBudget) -> bool:
    outcome = assume(rows, ())
    if outcome is None or not outcome[0]:
        return outcome is not None
    rows = outcome[0]
    for sign in (1, -1):
        if all(sum([n for each, n in terms if each * sign > 0]) <= most for most, terms in rows):
            return True
    budget.spend(_SOLVER_CASES)
    return not is_plainly_impossible(rows) and find_model(renumbered(rows), limits) is not None


class Brancher:
    """Over independent variables. What it has weighed serves the next question too."""

    def __init__(
        self, variables: Sequence[RandomVariable], new_atom: NewAtom, limits: Limits
    ) -> None:
        self._limits = limits
        self._weights: dict[int, int] = {}
        self._rows: list[Row] = []
        self._known: dict[Rows, int] = {}
        self._divisor = prod([variable.cases[0].total for variable in variables])
        for variable in variables:
            *weights, spare = variable.cases[0].weights
            if len(weights) == 1:
                self._weights |= {variable.atoms[0]: weights[0], -variable.atoms[0]: spare}
                continue
            members = dict(zip(variable.atoms, weights, strict=True))
            members |= {new_atom(): spare} if spare else {}
            self._weights |= members | {-atom: 1 for atom in members}
            self._rows += exactly_one(list(members))

    def weigh(self, rows: Sequence[Row], budget: CaseBudget) -> Fraction:
        """The chance of a draw that some model of the rows extends."""
        if len(self._known) > _GROUPS_REMEMBERED:
            self._known.clear()
        drawn = [literal for literal in self._weights if literal > 0]
        stack: list[tuple[Rows | None, Weighing]] = [
            (None, self._given([*rows, *self._rows], (), drawn))
        ]
        weight: int | None = None
        while True:
            whole, weighing = stack[-1]
            try:
                group = next(weighing) if weight is None else weighing.send(weight)
            except StopIteration as done:
                if whole is None:
                    return Fraction(done.value, self._divisor)
                weight = self._known[whole] = done.value
                stack.pop()
            else:
                if (weight := self._known.get(group)) is None:
                    stack.append((group, self._cases_of(group, budget)))

    def _cases_of(self, group: Rows, budget: CaseBudget) -> Weighing:
        # Atoms in many short rows force the most.
        urgency: dict[int, float] = {}
        for _, terms in group:
            for literal, _ in terms:
                if literal in self._weights:
                    urgency[abs(literal)] = urgency.get(abs(literal), 0) + 1 / len(terms) ** 3
        if not urgency:
            return int(is_satisfiable(group, self._limits, budget))
        budget.spend(1 + sum([len(terms) for _, terms in group]) // _TERMS_A_CASE)
        atom = max(urgency, key=urgency.__getitem__)
        if_true = yield from self._given(group, (atom,), urgency)
        return if_true + (yield from self._given(group, (-atom,), urgency))

    def _given(
        self, rows: Sequence[Row], literals: Sequence[int], drawn: Iterable[int]
    ) -> Weighing:
        weights = self._weights
        true: set[int] = set()
        while True:
            outcome = assume(rows, literals)
            if outcome is None:
                return 0
            rows = outcome[0]
            true.update(outcome[1])
            used = {literal: None for _, terms in rows for literal, _ in terms}
            # An atom that is not drawn takes the value that burdens no row, if it has one.
            literals = [-each for each in used if each not in weights and -each not in used]
            if not literals:
                break
        weight = 1
        for atom in drawn:
            if atom in true or -atom in true:
                weight *= weights[atom if atom in true else -atom]
            elif atom not in used and -atom not in used:
                weight *= weights[atom] + weights[-atom]
        for group in groups([atoms_of([row]) for row in rows]):
            weight = weight and weight * (yield tuple(sorted({rows[each] for each in group})))
        return weight
