"""How tabled conditions came to hold."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import islice

from acting.conditions.definitions import CompiledClause
from acting.conditions.solver import Conditions
from acting.conditions.tabling import Tabling
from kr.errors import Place, ThinkaloudError
from kr.terms import Bindings, Compound, Term, conjuncts


class Derivations:
    """Keeps the first way that each call, or choice of cases, held. That rests only on what held
    before it, so no proof goes round in a circle. All questions share one set of tables."""

    def __init__(self, conditions: Conditions) -> None:
        self._conditions = conditions
        self._tabling: Tabling | None = None
        self._first: dict[Term, tuple[Term, Bindings, Place]] = {}

    def solve(self, condition: Term, bindings: Bindings, most: int | None = None) -> list[Bindings]:
        conditions = self._conditions
        solutions: Iterable[Bindings]
        if conditions.named and conditions.analysis().query(condition).is_tabled:
            self._tabling = self._tabling or Tabling(conditions, conditions.analysis(), self._note)
            solutions = self._tabling.solve(condition, bindings)
        else:
            solutions = conditions.solve(condition, bindings)
        try:
            return list(islice(solutions, most))
        except ThinkaloudError:
            self._tabling = None
            raise

    def of(self, formula: Term) -> tuple[tuple[Term, ...], Place] | None:
        """The premises of something that has held, and where its definition is."""
        if formula not in self._first:
            return None
        reason, values, place = self._first[formula]
        return tuple(dict.fromkeys(conjuncts(self._conditions.instance(reason, values)))), place

    def _note(self, clause: CompiledClause, values: Bindings, choices: Compound) -> None:
        place, head, body = clause.source
        for whole, reason in (*choices, (head, body)):
            instance = self._conditions.instance(whole, values)
            self._first.setdefault(instance, (reason, values, place))
