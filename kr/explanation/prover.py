"""The reason for each belief, found when it is asked for, at a cost that follows its proof."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Protocol

from kr.engine.backward import Derivation, premises_of
from kr.engine.compiler import quote
from kr.engine.hypothesis import Hypothesis
from kr.engine.questions import Questions
from kr.engine.reasoner import Reasoner
from kr.engine.rules import Signed
from kr.explanation.casework import Split, alternatives, cases_for
from kr.explanation.forced import forcing, literal_in, step_by
from kr.explanation.refuting import set_apart, step_to_compound, steps_to_literal
from kr.explanation.steps import By, Dispute, Proof, Step, held
from kr.formulas import fact_of, has_quantifier, key_of
from kr.terms import (
    ANDOR,
    ENTAILS,
    QUANTIFIERS,
    TESTS,
    THRESH,
    Compound,
    Term,
    conjunction,
    functor_of,
    negate,
    split_sign,
)


class Extension(Protocol):
    """Knows of things that hold although they do not follow from the hypotheses."""

    def holds(self, formula: Term) -> bool: ...

    def derive(self, formula: Term, prover: Prover) -> Step | None:
        """The step to a formula that holds, or None to leave it to logic."""


class Prover:
    """It remembers its steps, so make a new one whenever the hypotheses may have changed."""

    def __init__(
        self, reasoner: Reasoner, extension: Extension | None = None, is_in_a_game: bool = False
    ) -> None:
        self.reasoner = reasoner
        self._is_in_a_game = is_in_a_game
        self._splits: dict[Term, Split] = {}
        self._extension = extension
        self._steps: dict[Term, Step] = {}
        self._found_apart: dict[Term, Step] = {}
        self._derivations: dict[Signed, Derivation] = {}

    def believes(self, formula: Term) -> bool:
        if self._extension:
            return self._extension.holds(formula)
        if functor_of(split_sign(formula)[0]) in QUANTIFIERS and not split_sign(formula)[1]:
            return False
        return Questions(self.reasoner).believes(formula)

    def told(self) -> list[Term]:
        """What proofs start from."""
        return [each.formula for each in self.reasoner.in_order()]

    def disputes(self, goal: Term) -> list[Dispute]:
        """The exceptions and ties that keep defaults from giving a formula."""
        return []

    def proof(self, goals: Iterable[Term]) -> Proof:
        """The proof of believed formulas, down to hypotheses."""
        return Proof(goals, self.step)

    def step(self, formula: Term) -> Step:
        """The immediate reason for a believed formula."""
        step = self._steps.get(formula)
        if step is None:
            step = self._steps[formula] = self._as_hypothesis(formula) or self.derive(formula)
        return step

    def cases(self, step: Step) -> tuple[Split, Proof] | None:
        """The cases of a step by cases, and how its grounds give what those take as known."""
        if split := self._splits.get(step.formula):
            return split, Proof(step.premises, lambda given: Step(given, By.TOLD))
        held = self.reasoner.hypotheses
        grounds = [held.get(key_of(each)) or Hypothesis(each) for each in step.grounds]
        atoms = [split_sign(each)[0] for each in alternatives(step.formula)]
        apart = set_apart(grounds, self.reasoner, atoms) if atoms else None
        if apart is None or (split := cases_for(step.formula, apart)) is None:
            return None
        return split, Prover(apart).proof(split.known())

    def _as_hypothesis(self, formula: Term) -> Step | None:
        hypothesis = self.reasoner.hypotheses.get(key_of(formula))
        return None if hypothesis is None else held(hypothesis)

    def derive(self, formula: Term) -> Step:
        """The step to a believed formula that is no hypothesis."""
        if self._extension and (extended := self._extension.derive(formula, self)):
            return extended
        return self._by_logic(formula)

    def _by_logic(self, formula: Term) -> Step:
        if fact := fact_of(formula):
            return self._counted(formula, fact) or self._chained(formula) or self._refuted(formula)
        body, affirmed = split_sign(formula)
        if functor_of(body) in TESTS:
            return Step(formula, By.CHECK)
        assert type(body) is tuple
        if body[0] in QUANTIFIERS:
            step = self._counted(formula, (quote(body), True))
        elif (parts := self.deciding_parts(body, affirmed)) is not None:
            step = Step(formula, By.PARTS, tuple(dict.fromkeys(parts)))
        else:
            step = None
        return step or self._by_supposing(formula)

    def _by_supposing(self, formula: Term) -> Step:
        return step_to_compound(formula, self.reasoner)

    def _counted(self, formula: Term, fact: tuple[Term, bool]) -> Step | None:
        rows = self.reasoner.rows
        if rows and fact[1] and (only := rows.only_deduction(fact[0])):
            return Step(formula, By.RULE, only.premises, (only.origin.formula,), values=only.values)
        literal = literal_in(self.reasoner, fact)
        if literal is None or (push := forcing(literal)) is None:
            return None
        return step_by(formula, push, forcing)

    def _chained(self, formula: Term) -> Step | None:
        literal, backward = Signed(*split_sign(formula)), Questions(self.reasoner).backward
        if literal not in self._derivations and backward.applies(formula):
            self._derivations = backward.derivations(formula) | self._derivations
        if literal not in self._derivations:
            return None
        premises = tuple(dict.fromkeys(premises_of(literal, self._derivations)))
        return Step(formula, By.RULE, premises, (self._derivations[literal].clause.origin.formula,))

    def _refuted(self, formula: Term) -> Step:
        # The first account of each literal stands, so that two accounts cannot form a circle.
        if formula not in self._found_apart:
            if self._is_in_a_game and (step := self._from_percepts(formula)):
                return step
            steps = steps_to_literal(formula, self.reasoner)
            for step in steps:
                self._found_apart.setdefault(step.formula, step)
            return steps[-1]._replace(formula=formula)
        return self._found_apart[formula]

    def _from_percepts(self, formula: Term) -> Step | None:
        """Cases that use all that is known. The fewest percepts would make for far more cases."""
        if (split := cases_for(formula, self.reasoner)) is None:
            return None
        known = split.known()
        occasions = (each.occasion for each in map(self.reasoner.hypotheses.get, known) if each)
        if not any(each and each.is_percept for each in occasions):
            return None
        self._splits[formula] = split
        rules = dict.fromkeys(rule for each in split.steps() for rule in each.rules)
        return Step(formula, By.CASES, known, tuple(rules))

    def deciding_parts(self, body: Compound, affirmed: bool) -> list[Term] | None:
        """Members, or their negations, that are believed and between them give the formula."""
        if body[0] is ENTAILS:
            _, needed, (_, *antecedents), (_, *consequents) = body
            applies = (ANDOR, needed, len(antecedents), *antecedents)
            outcome = conjunction(consequents)
            if affirmed:
                return self.deciding_parts(outcome, True) or self.deciding_parts(applies, False)
            given, denied = self.deciding_parts(applies, True), self.deciding_parts(outcome, False)
            return given + denied if given and denied else None
        functor, least, most, *members = body
        spare = len(members) - most
        if (functor is THRESH) != affirmed:
            true, false = self._some(members, least), self._some(_denials(members), spare)
            return None if true is None or false is None else true + false
        too_many = self._some(members, most + 1)
        return too_many or self._some(_denials(members), len(members) - least + 1)

    def _some(self, formulas: list[Term], wanted: int) -> list[Term] | None:
        """So many believed ones, if there are that many."""
        if wanted > len(formulas):
            return None
        found: list[Term] = []
        for formula in formulas:
            if len(found) < wanted and self.believes(formula):
                found.append(formula)
        return found if len(found) >= wanted else None


def _denials(members: list[Term]) -> list[Term]:
    return [negate(member) for member in members if not has_quantifier(member)]
