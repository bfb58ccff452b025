"""Proofs and English for what only conditions can say, and for beliefs about acts."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from functools import cache, cached_property
from typing import TYPE_CHECKING

from acting.conditions.aggregates import Aggregate
from acting.conditions.solver import Conditions
from acting.explaining.solutions import solution_clause
from kr.errors import InputError
from kr.explanation.english import English, listed
from kr.explanation.prominence import Prominence
from kr.explanation.prover import Prover
from kr.explanation.steps import By, Step
from kr.explanation.tutor import Tutor
from kr.explanation.variables import named, names_for
from kr.formulas import atoms_in, has_quantifier, unify
from kr.matching import is_ground, matches, substitute
from kr.schemas import is_about_acts
from kr.syntax import show
from kr.terms import (
    CONNECTIVES,
    Bindings,
    Compound,
    Term,
    Var,
    bound_by,
    conjunction,
    conjuncts,
    functor_of,
    members_of,
    row_of,
    split_given,
    split_sign,
)

if TYPE_CHECKING:
    from pathlib import Path

    from acting.explaining.derivations import Derivations

_ANY = Var("any")
_FEWEST_OF_A_TYPE = 3


def prover_of(conditions: Conditions) -> Prover:
    return conditions.kb.prover(_ConditionProofs(conditions))


def tutor_of(conditions: Conditions, steps: Mapping[Term, Step], english: English) -> Tutor:
    kb = conditions.kb

    def source_of(formula: Term) -> Term | None:
        found = kb.solutions(("HasSource", formula, _ANY), {}) if is_ground(formula) else ()
        return found[0][_ANY] if found else None

    @cache
    def is_type(predicate: Term) -> bool:
        return kb.holds_of_many(predicate, _FEWEST_OF_A_TYPE)

    return Tutor(steps, english, Prominence(kb.fluents, kb.glossary.prominence, is_type), source_of)


class _ConditionProofs:
    def __init__(self, conditions: Conditions) -> None:
        self._conditions = conditions

    @cached_property
    def _derivations(self) -> Derivations:
        from acting.explaining.derivations import Derivations

        return Derivations(self._conditions)

    def holds(self, formula: Term) -> bool:
        try:
            return bool(self._derivations.solve(formula, {}, most=1))
        except InputError:
            # What was only tried, such as the denial of a quantifier, may be no question at all.
            return False

    def derive(self, formula: Term, prover: Prover) -> Step | None:
        atom, affirmed = split_sign(formula)
        if step := self._as_tabled(formula):
            return step
        if self._conditions.is_special(atom):
            return (self._worked_out(atom) if affirmed else None) or Step(formula, By.CHECK)
        if is_about_acts(formula) and (step := next(self._from_schemas(row_of(formula)), None)):
            return step
        if not is_ground(formula) and not self._needs_conditions(formula):
            return Step(formula, By.CHECK)
        if functor_of(atom) in CONNECTIVES and self._needs_conditions(formula):
            parts = tuple(conjuncts(formula))
            if parts != (formula,):
                return Step(formula, By.PARTS, parts)
            if not _is_settled_by_parts(formula, prover):
                return Step(formula, By.CHECK)
        return None

    def _as_tabled(self, call: Term) -> Step | None:
        row = row_of(call)
        if not self._conditions.named:
            return None
        derivations = self._derivations
        if not derivations.has(call):
            if (row[0], len(row)) not in self._conditions.analysis().tabled:
                return None
            self.holds(call)
        return derivations.step(call) if derivations.has(call) else Step(call, By.CHECK)

    def _needs_conditions(self, formula: Term) -> bool:
        return any(map(self._conditions.is_special, atoms_in(formula)))

    def _worked_out(self, call: Term) -> Step | None:
        row, form = row_of(call), self._conditions.form_of(call)
        if form and form.name == "either":
            for case in self._conditions.cases(call):
                for premises in self._as_it_holds(case, {}):
                    return Step(call, By.PARTS, premises)
        if (
            form
            and form.name == "certain"
            and is_ground(call)
            and not self._needs_conditions(row[1])
        ):
            return Step(call, By.PARTS, tuple(conjuncts(row[1])))
        if form and isinstance(form.run, Aggregate):
            cases = self._conditions.cases(row[2])
            ways = (way for case in cases for way in self._as_it_holds(case, {}, None))
            counted = (premise for way in ways for premise in way)
            if premises := tuple(dict.fromkeys(counted)):
                return Step(call, By.PARTS, premises)
        for definition in self._conditions.named.get((row[0], len(row)), ()):
            for given in unify(definition.head, call):
                for premises in self._as_it_holds(definition.body, given):
                    return Step(call, By.DEFINITION, premises, place=definition.place)
        return None

    def _as_it_holds(
        self, condition: Term, bindings: Bindings, most: int | None = 1
    ) -> Iterator[tuple[Term, ...]]:
        for found in self._derivations.solve(condition, bindings, most):
            yield tuple(dict.fromkeys(conjuncts(self._conditions.as_tested(condition, found))))

    def _from_schemas(self, belief: Compound) -> Iterator[Step]:
        for schema in self._conditions.kb.schemas[belief[0]].like(belief[1]):
            if schema.origin is None or len(schema.head) != len(belief):
                continue
            condition = conjunction(()) if schema.condition is None else schema.condition
            # Arithmetic in the head matches only once the condition has bound its variables.
            for given in unify(schema.head, belief) or unify(schema.head[:2], belief[:2]):
                for found in self._conditions.solve(condition, given):
                    if matches(substitute(schema.head, found), belief, {}):
                        premises = tuple(conjuncts(self._conditions.as_tested(condition, found)))
                        yield Step(belief, By.RULE, premises, (schema.origin.formula,))


def _is_settled_by_parts(formula: Term, prover: Prover) -> bool:
    body, affirmed = split_sign(formula)
    return not has_quantifier(body) and bool(prover.deciding_parts(row_of(body), affirmed))


class ConditionEnglish(English):
    def __init__(self, conditions: Conditions, library: Sequence[Path] = ()) -> None:
        super().__init__(conditions.kb.glossary, library)
        self._conditions = conditions

    def with_names(self, formula: Term) -> Term:
        forms = map(self._conditions.form_of, atoms_in(formula))
        is_worded = any(form and form.name in ("unless", "either") for form in forms)
        return formula if is_worded else super().with_names(formula)

    def atom(self, atom: Compound) -> str:
        form = self._conditions.form_of(atom)
        match form and form.name:
            case "either":
                return self.joined(self._conditions.cases(atom), "or")
            case "unless" if not is_ground(atom):
                return self.no_case(atom[1])
            case "unless":
                return f"I do not believe that {self.member(atom[1])}"
            case "certain":
                return f"it is certain that {self.member(atom[1])}"
            case "unknown":
                return f"I do not know whether {self.member(atom[1])}"
            case "count":
                names = names_for(bound_by(atom), atom, None)
                counted = listed([show(named(each, names)) for each in members_of(atom[1])])
                where = self.member(named(atom[2], names))
                return f"the number of {counted} such that {where} is {show(atom[3])}"
            case "sum":
                names = names_for(bound_by(atom), atom, None)
                _, _, condition, key, total = (named(each, names) for each in atom)
                return f"the sum of {show(key)} where {self.member(condition)} is {show(total)}"
            case "collect":
                _, subject, condition, values = atom
                where = self.member(condition)
                return f"the values of {show(subject)} such that {where} are {show(values)}"
            case "least" | "most":
                name, key, condition, value = atom
                word = "smallest" if name == "least" else "largest"
                return f"the {word} {show(key)} such that {self.member(condition)} is {show(value)}"
            case "Solution" | "Best":
                return solution_clause(self, atom)
            case "Chance":
                bounds = [self.glossary.phrase(("percent", each)) for each in atom[2:]]
                amount = " to ".join(dict.fromkeys(bounds))
                subject, evidence = split_given(atom[1])
                given = "" if evidence is None else f", given that {self.member(evidence)},"
                return f"the chance that {self.member(subject)}{given} is {amount}"
        return super().atom(atom)
