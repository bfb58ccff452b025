"""A proof in a sentence or two: the last step, and then what its premises came from.

Rules go without saying, and so does bookkeeping. Where a proof rests on *evidence*, which is to
say on fluents, bookkeeping is whatever positive belief it has that no evidence bears on and no
act took on. Such a belief is mentioned only if it links the evidence to the conclusion.
"""

from __future__ import annotations

from collections.abc import Container, Sequence

from kr.engine.hypothesis import fact_of
from kr.engine.quantified import has_quantifier
from kr.explanation.english import English, listed
from kr.explanation.steps import By, Proof, Step
from kr.terms import Term, functor_of, parts_of, split_sign

_MOST_LISTED = 8
# The second sentence goes further back only while it has no more clauses than this.
_SHORT = 3
_VERBS = {By.TOLD: "was told", By.TAKEN: "accepted"}


class Summary:
    def __init__(self, proof: Proof, english: English, fluents: Container[Term]) -> None:
        self._steps = proof.steps
        self._english = english
        self._evident: set[Term] = set()
        for formula, step in proof.steps.items():
            is_evidence = step.is_hypothesis and functor_of(split_sign(formula)[0]) in fluents
            if is_evidence or not self._evident.isdisjoint(step.premises):
                self._evident.add(formula)

    def of_belief(self, formula: Term) -> str:
        step = self._steps[formula]
        if not step.grounds:
            return self.reasons_for(formula)
        opening = "I worked out by cases" if step.by is By.CASES else "I know"
        return (
            f"{opening} that {self._english.clause(formula)}, because {self.reasons_for(formula)}"
        )

    def reasons_for(self, formula: Term) -> str:
        """What follows "because", to the end of the last sentence."""
        step = self._steps[formula]
        if not step.grounds:
            return f"I {_VERBS.get(step.by, 'checked')} that {self._english.clause(formula)}."
        level = self._worth_saying(step)
        first, said = self._list(level), set(level)
        further: list[str] = []
        clauses = 0
        while behind := [each for each in self._behind(level) if each not in said]:
            clauses += len(behind)
            if further and clauses > _SHORT:
                break
            by_cases = all(self._steps[each].by is By.CASES for each in level)
            further.append(
                f"{'follows by cases, since' if by_cases else 'is because'} {self._list(behind)}"
            )
            said.update(level := behind)
        return f"{first}. That {', and that '.join(further)}." if further else f"{first}."

    def _behind(self, level: Sequence[Term]) -> list[Term]:
        steps = [self._steps[formula] for formula in level if not self._is_bookkeeping(formula)]
        reasons = (
            each for step in steps if step.by is not By.SET for each in self._worth_saying(step)
        )
        return list(dict.fromkeys(reasons))

    def _worth_saying(self, step: Step) -> list[Term]:
        if step.by is By.CASES or step.by is By.SUPPOSITION:
            # These list hypotheses, most of which may serve only the bookkeeping.
            evidence = [each for each in step.premises if each in self._evident]
            particular = [each for each in step.grounds if not has_quantifier(each)]
            return evidence or particular or list(step.grounds)
        telling = [each for each in step.premises if not self._is_bookkeeping(each)]
        if not telling:
            return list(step.premises or step.rules)
        given = {thing for each in telling for thing in _things(each)}
        concluded = _things(step.formula) - given
        return [
            each
            for each in step.premises
            if each in telling or (_things(each) & given and _things(each) & concluded)
        ]

    def _is_bookkeeping(self, formula: Term) -> bool:
        if not self._evident or formula in self._evident:
            return False
        fact = fact_of(formula)
        return fact is not None and fact[1] and self._steps[formula].by is not By.TAKEN

    def _list(self, formulas: Sequence[Term]) -> str:
        shown = formulas if len(formulas) <= _MOST_LISTED else formulas[: _MOST_LISTED - 1]
        rest = [f"{len(formulas) - len(shown)} more such things"] * (shown is not formulas)
        return (
            listed([*map(self._english.member, shown), *rest])
            if rest
            else self._english.joined(shown)
        )


def _things(formula: Term) -> set[Term]:
    return set(parts_of(split_sign(formula)[0])[1:])
