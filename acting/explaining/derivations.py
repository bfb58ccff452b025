"""How tabled conditions came to hold."""

from __future__ import annotations

from collections.abc import Iterator

from acting.conditions.definitions import CompiledClause
from acting.conditions.sharing import SharedTables
from acting.conditions.solver import Conditions
from kr.explanation.steps import By, Step
from kr.terms import (
    EQUAL,
    Bindings,
    Compound,
    Term,
    TermList,
    TermSet,
    conjuncts,
    parts_of,
    row_of,
    split_sign,
    subterms,
)

# To spell out each step along a longer list would take the square of its length.
_LONGEST_FOLLOWED = 50


class Derivations:
    """Keeps the first way that each call held. That rests only on what held before it, so no
    proof goes round in a circle."""

    def __init__(self, conditions: Conditions) -> None:
        self._conditions = conditions
        self.solve = SharedTables(conditions, self._note).solve
        self._first: dict[Term, tuple[CompiledClause, Bindings, Compound]] = {}

    def has(self, call: Term) -> bool:
        return call in self._first

    def step(self, call: Term) -> Step:
        """The step to a call that has held."""
        premises = self._beneath(call) if _is_long(call) else self._premises(call)
        place = self._first[call][0].source.place
        return Step(call, By.DEFINITION, tuple(dict.fromkeys(premises)), place=place)

    def _premises(self, call: Term) -> Iterator[Term]:
        """The parts of the cases that were taken, but for equations that now say nothing."""
        clause, values, choices = self._first[call]
        taken = {id(whole): case for whole, case in map(parts_of, choices)}
        pending = [clause.source.body]
        while pending:
            part = pending.pop()
            if id(part) in taken:
                pending.append(taken[id(part)])
            elif type(part) is TermSet or conjuncts(part) != [part]:
                pending += reversed(part.members if type(part) is TermSet else conjuncts(part))
            else:
                premise = self._conditions.as_tested(part, values)
                if (row := row_of(premise))[0] is not EQUAL or row[1] != row[2]:
                    yield premise

    def _beneath(self, call: Term) -> Iterator[Term]:
        """All that it rests on, without the calls and tests on the way."""
        calls, seen = [call], {call}
        for each in calls:
            for premise in self._premises(each):
                atom = split_sign(premise)[0]
                if premise not in self._first:
                    if not self._conditions.is_test(atom):
                        yield premise
                elif premise not in seen:
                    seen.add(premise)
                    calls.append(premise)

    def _note(self, clause: CompiledClause, values: Bindings, choices: Compound) -> None:
        call = self._conditions.instance(clause.source.head, values)
        self._first.setdefault(call, (clause, values, choices))


def _is_long(term: Term) -> bool:
    return any(type(part) is TermList and part.size > _LONGEST_FOLLOWED for part in subterms(term))
