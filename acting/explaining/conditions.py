"""Proofs and English for what only conditions can say, and for beliefs about acts."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from acting.condition_forms import FORMS
from kr.errors import InputError
from kr.explanation.english import English, listed
from kr.explanation.prover import Prover
from kr.explanation.steps import By, Step
from kr.formulas import atoms_in, has_quantifier, unify
from kr.matching import is_ground, matches, substitute
from kr.schemas import is_about_acts
from kr.syntax import show
from kr.terms import (
    CONNECTIVES,
    Bindings,
    Compound,
    Term,
    conjunction,
    conjuncts,
    functor_of,
    members_of,
    parts_of,
    row_of,
    split_sign,
)

if TYPE_CHECKING:
    from acting.core import Core


def _form_of(term: Term) -> Term | None:
    name = functor_of(term)
    return name if type(term) is tuple and name in FORMS and FORMS[name].fits(term) else None


class ConditionProver(Prover):
    """The mind's beliefs must have been caught up."""

    def __init__(self, core: Core) -> None:
        super().__init__(core.reasoner)
        self._core = core
        self._conditions = core.conditions

    def believes(self, formula: Term) -> bool:
        try:
            return self._conditions.holds(formula, {})
        except InputError:
            # What was only tried, such as the denial of a quantifier, may be no question at all.
            return False

    def is_worked_out(self, formula: Term) -> bool:
        """Whether it is a test or a condition, which just holds or does not."""
        return self._conditions.is_worked_out(split_sign(formula)[0])

    def derive(self, formula: Term) -> Step:
        atom, affirmed = split_sign(formula)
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
            if not self._is_settled_by_parts(formula):
                return Step(formula, By.CHECK)
        return super().derive(formula)

    def _needs_conditions(self, formula: Term) -> bool:
        return any(map(self._conditions.is_special, atoms_in(formula)))

    def _is_settled_by_parts(self, formula: Term) -> bool:
        body, affirmed = split_sign(formula)
        return not has_quantifier(body) and bool(self.deciding_parts(row_of(body), affirmed))

    def _worked_out(self, call: Term) -> Step | None:
        row = row_of(call)
        if _form_of(call) == "either":
            for case in (member for part in row[1:] for member in members_of(part)):
                for premises in self._as_it_holds(case, {}):
                    return Step(call, By.PARTS, premises)
        if _form_of(call) in ("count", "sum"):
            counted = (premise for each in self._as_it_holds(row[2], {}) for premise in each)
            if premises := tuple(dict.fromkeys(counted)):
                return Step(call, By.PARTS, premises)
        for definition in self._conditions.named.get((row[0], len(row)), ()):
            for given in unify(definition.head, call):
                for premises in self._as_it_holds(definition.body, given):
                    return Step(call, By.DEFINITION, premises, place=definition.place)
        return None

    def _as_it_holds(self, condition: Term, bindings: Bindings) -> Iterator[tuple[Term, ...]]:
        for found in self._conditions.solve(condition, bindings):
            yield tuple(dict.fromkeys(conjuncts(substitute(condition, found))))

    def _from_schemas(self, belief: Compound) -> Iterator[Step]:
        shelf = self._core.knowhow[belief[0]]
        for entry in shelf.about(belief[1]) if is_ground(belief[1]) else shelf:
            if entry.origin is None or len(entry.head) != len(belief):
                continue
            condition = conjunction(()) if entry.condition is None else entry.condition
            # Arithmetic in the head matches only once the condition has bound its variables.
            for given in unify(entry.head, belief) or unify(entry.head[:2], belief[:2]):
                for found in self._conditions.solve(condition, given):
                    if matches(substitute(entry.head, found), belief, {}):
                        premises = tuple(conjuncts(substitute(condition, found)))
                        yield Step(belief, By.RULE, premises, (entry.origin.formula,))


class ConditionEnglish(English):
    def atom(self, atom: Compound) -> str:
        match _form_of(atom):
            case "either":
                cases = [member for part in atom[1:] for member in members_of(part)]
                return self.joined(cases, "or")
            case "unless":
                return f"I do not believe that {self.member(atom[1])}"
            case "unknown":
                return f"I do not know whether {self.member(atom[1])}"
            case "count":
                names = listed([show(each) for each in members_of(atom[1])])
                return f"the number of {names} such that {self.member(atom[2])} is {show(atom[3])}"
            case "sum":
                _, _, condition, key, total = parts_of(atom)
                return f"the sum of {show(key)} where {self.member(condition)} is {show(total)}"
            case "Chance":
                bounds = [self.glossary.phrase(("percent", each)) for each in atom[2:]]
                amount = " to ".join(dict.fromkeys(bounds))
                return f"the chance that {self.member(atom[1])} is {amount}"
        return super().atom(atom)
