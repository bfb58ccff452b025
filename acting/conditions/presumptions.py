"""Where conditions meet defaults: `certain`, and the conditions that a default tests."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from acting.conditions.solver import Conditions
from acting.form import Slot
from kr.formulas import atoms_in
from kr.knowledge import Reading
from kr.terms import (
    ANDOR,
    CONNECTIVES,
    TESTS,
    Bindings,
    Term,
    TermSet,
    Var,
    free_variables,
    functor_of,
    members_of,
    negate,
    parts_of,
    row_of,
    split_sign,
)

# These read the hypotheses alone.
_BLIND_TO_PRESUMPTIONS = ("certain", "Chance", "Solution", "Best")


def certain(conditions: Conditions, bindings: Bindings, condition: Term) -> list[Bindings]:
    """All at once, since what comes after it counts presumptions again."""
    return conditions.kb.defaults.leaving_out(lambda: list(conditions.solve(condition, bindings)))


def presumed_among(conditions: Conditions, beliefs: Iterable[Term]) -> list[Term] | None:
    """Those that would not hold without the defaults; None in a mind that has none."""
    defaults = conditions.kb.defaults
    if not defaults.held:
        return None

    def sift() -> list[Term]:
        return [each for each in beliefs if not conditions.holds(each, {})]

    return conditions.on_asked.during(None, lambda: defaults.leaving_out(sift))


class ConditionTester:
    """No `ifdo` fires for a test."""

    def __init__(self, conditions: Conditions) -> None:
        self._conditions = conditions

    def is_test(self, atom: Term) -> bool:
        return self._conditions.is_special(atom) and not self._conditions.could_be_a_fact(atom)

    def is_built_in(self, name: Term) -> bool:
        return name in self._conditions.forms

    def solve(self, test: Term, bindings: Bindings) -> list[Bindings]:
        conditions = self._conditions
        return conditions.on_asked.during(None, lambda: list(conditions.solve(test, bindings)))

    def instance(self, test: Term, bindings: Bindings) -> Term:
        return self._conditions.instance(test, bindings)

    def setting(self) -> object:
        return self._conditions.setting()

    def reading(self, test: Term) -> Reading:
        conditions = self._conditions
        literals: list[Term] = []
        reads_more = calls_out = False
        parts, seen = [test], set()
        for part in parts:
            if part in seen:
                continue
            seen.add(part)
            atom = split_sign(part)[0]
            row, form = row_of(atom), conditions.form_of(atom)
            if type(atom) is TermSet or row[0] in CONNECTIVES:
                parts += _members(part)
            elif (form and form.name in _BLIND_TO_PRESUMPTIONS) or (
                form and form.name in ("Plan", "BestPlan")
            ):
                reads_more = True
            elif form and form.name == "unknown":
                parts += [row[1], negate(row[1])]
            elif form:
                parts += self._arguments(atom, Slot.CONDITION, Slot.PROBE)
            elif definitions := conditions.named.get((row[0], len(row))):
                parts += [each.body for each in definitions]
            elif row[0] in conditions.attached:
                calls_out = True
            elif row[0] not in TESTS:
                literals.append(part)
        return Reading(tuple(literals), frozenset(self._bound_by(test)), reads_more, calls_out)

    def _arguments(self, call: Term, *slots: Slot) -> list[Term]:
        form, arguments = self._conditions.form_of(call), parts_of(call)[1:]
        assert form is not None
        last = len(form.slots) - 1
        return [each for i, each in enumerate(arguments) if form.slots[min(i, last)] in slots]

    def _bound_by(self, test: Term) -> Iterator[Var]:
        if type(test) is TermSet or functor_of(test) is ANDOR:
            parts = _members(test)
        elif self._conditions.form_of(test):
            parts = self._arguments(test, Slot.CONDITION, Slot.RESULT, Slot.WEIGHED)
        else:
            yield from free_variables(test) if split_sign(test)[1] else ()
            return
        for part in parts:
            yield from self._bound_by(part)


def _members(formula: Term) -> list[Term]:
    """The parts of a compound, each with every sign that could make the whole believed."""
    body, affirmed = split_sign(formula)
    if type(body) is TermSet:
        return list(members_of(body))
    row = row_of(body)
    if row[0] is ANDOR and row[2] >= len(row) - 3:
        return [each if affirmed else negate(each) for each in row[3:]]
    return [each for atom in atoms_in(body) for each in (atom, negate(atom))]
