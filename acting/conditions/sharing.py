"""Solving many conditions while the beliefs stand still."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import islice

from acting.conditions.solver import Conditions
from acting.conditions.tabling import Tabling, Witness
from kr.errors import ThinkaloudError
from kr.terms import Bindings, Term


class SharedTables:
    """What a recursive condition has worked out for one of them serves the rest."""

    def __init__(self, conditions: Conditions, witness: Witness | None = None) -> None:
        self.conditions = conditions
        self._witness = witness
        self._tabling: Tabling | None = None

    def solve(self, condition: Term, bindings: Bindings, most: int | None = None) -> list[Bindings]:
        conditions = self.conditions
        solutions: Iterable[Bindings]
        if conditions.is_tabled(condition):
            if self._tabling is None:
                self._tabling = Tabling(conditions, conditions.analysis(), self._witness)
            solutions = self._tabling.solve(condition, bindings)
        else:
            solutions = conditions.solve(condition, bindings)
        try:
            return list(islice(solutions, most))
        except ThinkaloudError:
            self._tabling = None
            raise
