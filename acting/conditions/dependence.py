"""Which beliefs a condition reads, as far as its text tells."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import count

from acting.conditions.aggregates import Aggregate, own_variables
from acting.conditions.definitions import DEEPEST_DIRECT
from acting.conditions.solver import Conditions
from acting.form import Slot
from kr.matching import bindable_variables
from kr.records import NamedTuple
from kr.schemas import is_about_acts
from kr.terms import (
    TESTS,
    Bindings,
    Term,
    TermSet,
    Var,
    conjuncts,
    free_variables,
    members_of,
    negate,
    parts_of,
    replaced,
    row_of,
    split_sign,
    subterms,
)


class Dependence(NamedTuple):
    """A condition's solutions change only when belief in an instance of its `literals` does.

    Its `generated` variables get their values from a belief before anything else looks at them,
    so to give one a value beforehand only narrows the solutions.
    """

    literals: list[Term]
    generated: set[Var]


class _OpaqueError(Exception):
    """The condition depends on more than the belief in some literals."""


def dependence_of(condition: Term, conditions: Conditions) -> Dependence | None:
    try:
        return _Reader(conditions).all_of(condition)
    except _OpaqueError:
        return None


class _Reader:
    def __init__(self, conditions: Conditions) -> None:
        self._conditions = conditions
        self._unfolding: list[Term] = []
        self._serial = count()

    def all_of(self, condition: Term) -> Dependence:
        whole, seen = Dependence([], set()), set[Var]()
        for member in (part for each in members_of(condition) for part in conjuncts(each)):
            literals, generated = self._member(member)
            whole.literals.extend(literals)
            whole.generated.update(generated - seen)
            seen.update(free_variables(member))
        return whole

    def _member(self, member: Term) -> Dependence:
        atom, affirmed = split_sign(member)
        row = row_of(atom)
        if row[0] in TESTS or self._conditions.is_binding_test(atom):
            return Dependence([], set())
        if self._conditions.is_special(atom):
            literals, generated = self._special(atom)
            return Dependence(literals, generated if affirmed else set())
        if type(row[0]) is not str or TermSet in map(type, row) or is_about_acts(atom):
            raise _OpaqueError
        return Dependence([member], set(bindable_variables(atom)))

    def _special(self, atom: Term) -> Dependence:
        row, form = row_of(atom), self._conditions.form_of(atom)
        if form is None:
            return self._named(atom)
        if form.name == "either":
            return _any_of(self.all_of(case) for part in row[1:] for case in members_of(part))
        if form.name == "unknown":
            return Dependence(
                [*self._member(row[1]).literals, *self._member(negate(row[1])).literals], set()
            )
        if Slot.PROBE not in form.slots or form.name in ("Plan", "BestPlan"):
            raise _OpaqueError
        hidden = self._renamed(own_variables(row[1]) if isinstance(form.run, Aggregate) else ())
        probed = self.all_of(row[1 + form.slots.index(Slot.PROBE)]).literals
        return Dependence([replaced(literal, hidden) for literal in probed], set())

    def _named(self, call: Term) -> Dependence:
        row = row_of(call)
        definitions = self._conditions.named.get((row[0], len(row)))
        if not definitions or row[0] in self._unfolding or TermSet in map(type, row):
            raise _OpaqueError
        if len(self._unfolding) > DEEPEST_DIRECT:
            raise _OpaqueError
        self._unfolding.append(row[0])
        parts = list(subterms(call))
        lone = {each for each in parts if type(each) is Var and parts.count(each) == 1}
        cases = []
        for _, head, body in definitions:
            literals, generated = self.all_of(body)
            pairs = zip(parts_of(head), row, strict=False)
            given = {name: value for name, value in pairs if type(name) is Var}
            names = self._renamed(free_variables(body)) | given
            passed = (value for name, value in given.items() if name in generated)
            literals = [replaced(literal, names) for literal in literals]
            cases.append(Dependence(literals, lone.intersection(passed)))
        self._unfolding.pop()
        return _any_of(cases)

    def _renamed(self, local: Iterable[Var]) -> Bindings:
        """Names that no other variable has."""
        return {variable: Var(f"#{next(self._serial)}") for variable in local}


def _any_of(cases: Iterable[Dependence]) -> Dependence:
    listed = list(cases) or [Dependence([], set())]
    literals = [literal for case in listed for literal in case.literals]
    return Dependence(literals, set.intersection(*(case.generated for case in listed)))
