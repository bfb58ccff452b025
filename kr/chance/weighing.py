"""The bounds on a claim about some parts: by tables, or where those are too large, by search."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from fractions import Fraction
from math import prod

from kr.chance.budget import CaseBudget, TooManyCasesError
from kr.chance.model import WeightedModel
from kr.chance.parts import Component
from kr.chance.search import Brancher
from kr.chance.variables import NewAtom
from kr.chance.working import Bounds
from kr.engine.problems import Row
from kr.limits import Limits


class Weigher:
    """Remembers the parts for which tables have failed, and what a search of them has found."""

    def __init__(self, new_atom: NewAtom, limits: Limits) -> None:
        self._new_atom, self._limits = new_atom, limits
        self._searches: dict[tuple[Component, ...], tuple[Brancher, str]] = {}

    def bounds(
        self, parts: Sequence[Component], claims: Sequence[list[Row]], literal: int | None = None
    ) -> Bounds | None:
        """`claims` are the rows for a formula and, unless each draw settles it, for its negation.

        The formula may be a `literal`. There are no bounds if what is believed has no chance.
        """
        key = tuple(parts)
        if key not in self._searches:
            try:
                return self._by_tables(parts, claims, literal)
            except TooManyCasesError as error:
                variables = [variable for part in parts for variable in part.variables]
                if any(variable.parents for variable in variables):
                    raise
                self._searches[key] = Brancher(variables, self._new_atom, self._limits), error.cause
        search, cause = self._searches[key]
        rows, budget = [row for part in parts for row in part.rows], CaseBudget(self._limits, cause)
        total = search.weigh(rows, budget)
        return _shares(total, claims, lambda claim: search.weigh(rows + claim, budget))

    def _by_tables(
        self, parts: Sequence[Component], claims: Sequence[list[Row]], literal: int | None
    ) -> Bounds | None:
        if literal is not None:
            model = parts[0].model_for(abs(literal))
            if not model.is_possible:
                return None
            if model.decides(abs(literal)):
                chance = model.chance(literal) if literal > 0 else 1 - model.chance(-literal)
                return Bounds(chance, chance)
        variables = [variable for part in parts for variable in part.variables]
        rows = [row for part in parts for row in part.rows]
        total = prod([part.weight for part in parts], start=Fraction(1))
        return _shares(
            total,
            claims,
            lambda claim: WeightedModel(variables, rows + claim, (), self._limits).weight,
        )


def _shares(
    total: Fraction, claims: Sequence[list[Row]], weigh: Callable[[list[Row]], Fraction]
) -> Bounds | None:
    if not total:
        return None
    high, *doubts = [weigh(claim) / total for claim in claims]
    return Bounds(1 - doubts[0] if doubts else high, high)
