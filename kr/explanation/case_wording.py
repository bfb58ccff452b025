"""Cases in English: why one of them must hold, and then a line for each."""

from __future__ import annotations

from collections.abc import Callable, Container, Iterator, Sequence

from kr.engine.rules import ABSURD
from kr.errors import Place
from kr.explanation.applied import rule_instance
from kr.explanation.casework import FEW_STAGES, Split, Supposition
from kr.explanation.english import English
from kr.explanation.reasons import Reason
from kr.explanation.steps import Step
from kr.formulas import predicate_of
from kr.terms import ANDOR, Term, functor_of, parts_of

# Among more cases than this, those that go the same way share a line.
_FEW_CASES = 2


class CaseWording:
    """`telling` are the premises that are no background."""

    def __init__(
        self, english: English, telling: Container[Term], place_of: Callable[[Term], Place | None]
    ) -> None:
        self._english = english
        self._telling = telling
        self._place_of = place_of

    def reasons(self, split: Split) -> Iterator[Reason]:
        for step in split.cover:
            is_choice = functor_of(step.formula) is ANDOR
            members = parts_of(step.formula)[3:] if is_choice else (step.formula,)
            clause = self._english.together(members, "or") + self._since([step], members)
            text = self._english.sentence(clause, step.formula)
            stages = self._stages(split.otherwise, "Otherwise")
            under = tuple(stages) if stages[1:] else ()
            yield Reason("rule", text, (*members, *step.premises), self._cited(step), under=under)
        alike: dict[object, list[Supposition]] = {}
        for case in split.cases:
            is_apart = case.split or len(split.cases) <= _FEW_CASES
            alike.setdefault(case.supposed if is_apart else self._way_of(case), []).append(case)
        for cases in alike.values():
            yield self._shared(cases) if cases[1:] else self._case(cases[0])

    def _way_of(self, case: Supposition) -> object:
        rules = frozenset(rule for step in case.steps for rule in step.rules)
        given = frozenset(self._conditions(case.steps, [case.supposed]))
        return rules, given, case.steps[-1].formula

    def _shared(self, cases: Sequence[Supposition]) -> Reason:
        supposed, steps = [each.supposed for each in cases], cases[0].steps
        outcome = self._outcome(steps, [steps[-1].formula], supposed[0])
        text = f"If {self._english.together(supposed, 'or')}, then {outcome}."
        under = tuple(map(self._case, cases)) if steps[1:] else ()
        return Reason("note", text, tuple(supposed), self._cited(steps[-1]), under=under)

    def _case(self, case: Supposition) -> Reason:
        supposed, stages = self._english.member(case.supposed), case.stages()
        about = (case.supposed, *(each.formula for each in case.steps if each.formula != ABSURD))
        if case.split is None and len(stages) <= FEW_STAGES:
            outcomes = (self._outcome(each, _conclusions(each), case.supposed) for each in stages)
            text = f"If {supposed}, then {'; so '.join(outcomes)}."
            return Reason("case", text, about, self._cited(case.steps[-1]))
        under = (*self._stages(case, "Then"), *(self.reasons(case.split) if case.split else ()))
        return Reason("case", f"Suppose that {supposed}.", about, under=under)

    def _stages(self, case: Supposition, opening: str) -> list[Reason]:
        return [
            Reason(
                "rule",
                f"{'Then' if n else opening} {self._outcome(e, _conclusions(e), case.supposed)}.",
                e[0].premises,
                self._cited(e[0]),
            )
            for n, e in enumerate(case.stages())
        ]

    def _outcome(self, steps: Sequence[Step], conclusions: Sequence[Term], supposed: Term) -> str:
        if ABSURD in conclusions:
            broken = rule_instance(steps[-1])
            rule = "" if broken is None else f": {self._english.clause(broken)}"
            return f"I have a contradiction{self._since(steps, [supposed]) or rule}"
        return self._english.together(conclusions) + self._since(steps, conclusions)

    def _since(self, steps: Sequence[Step], counted: Sequence[Term]) -> str:
        conditions = self._conditions(steps, counted)
        return f", since {self._english.together(conditions)}" if conditions else ""

    def _conditions(self, steps: Sequence[Step], counted: Sequence[Term]) -> list[Term]:
        """What the steps take as known. Others of the kind that they count are listed later."""
        kinds = set(map(predicate_of, counted))
        given = dict.fromkeys(e for step in steps for e in step.premises if e in self._telling)
        return [each for each in given if predicate_of(each) not in kinds] or list(given)

    def _cited(self, step: Step) -> Place | None:
        return self._place_of(step.rules[0]) if step.rules else None


def _conclusions(stage: Sequence[Step]) -> list[Term]:
    return [each.formula for each in stage]
