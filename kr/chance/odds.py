"""The chance of a formula, given the priors and the hypotheses.

An assignment to the atoms with priors counts if some model of the hypotheses extends it. The
upper bound is the share of that weight where some such model has the formula true, and the lower
bound the share where none has it false.
"""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction

from kr.chance.counting import ModelCounter, TooManyCasesError
from kr.chance.coverage import Coverage
from kr.chance.parts import Component
from kr.chance.rows import at_most, not_all
from kr.chance.survey import Survey, Walk
from kr.chance.working import Bounds
from kr.engine.compiler import compile_formula
from kr.engine.problems import Row
from kr.engine.quantified import instantiated
from kr.engine.questions import Questions
from kr.engine.rules import Signed
from kr.errors import InputError, LimitError
from kr.excerpts import abridged
from kr.formulas import atoms_in, fact_of, has_quantifier
from kr.terms import EQUAL, GROUP, TESTS, Term, conjunction, functor_of, negate

_ANSWERS_REMEMBERED = 10_000


_CERTAIN = {truth: Bounds(Fraction(truth), Fraction(truth)) for truth in (True, False)}


class Odds:
    """Good for one state of the beliefs and the priors, and expects a settled reasoner."""

    def __init__(self, questions: Questions, coverage: Coverage) -> None:
        self._questions = questions
        self._reasoner = questions.reasoner
        self._coverage = coverage
        self._forget()

    def _forget(self) -> None:
        self._counter = ModelCounter(self._reasoner.limits)
        self._parts: dict[Term, Component] = {}
        self._answers: dict[Term, Bounds] = {}

    def of(self, formula: Term) -> Bounds:
        """The bounds for a formula without free variables."""
        bounds = self._answers.get(formula)
        if bounds is None:
            if len(self._answers) >= _ANSWERS_REMEMBERED:
                self._forget()
            bounds = self._answers[formula] = self._work_out(formula)
        return bounds

    def _work_out(self, formula: Term) -> Bounds:
        if has_quantifier(formula):
            believed = self._questions.believes(formula)
            return _CERTAIN[True] if believed else self._count(self._spelled_out(formula), formula)
        return self._count(formula, formula)

    def _spelled_out(self, formula: Term) -> Term:
        """A quantified formula's instances for strangers, and for each individual with a name."""
        # Naming an individual in a test makes it count, even if only a prior speaks of it.
        things = self._reasoner.grounder.individuals.named_in((GROUP, *self._coverage.everything()))
        named = [(EQUAL, each, each) for each in things]
        instances = next(
            instantiated(conjunction([formula, *named, (EQUAL, 0, 0)]), self._reasoner)
        )
        if has_quantifier(instances):
            raise InputError(f"{abridged(formula)} has no chance: an antecedent has a quantifier")
        return instances

    def _count(self, formula: Term, as_written: Term) -> Bounds:
        terms = [each for each in dict.fromkeys(atoms_in(formula)) if functor_of(each) not in TESTS]
        forced = self._forced(terms)
        if (fact := fact_of(formula)) and forced:
            return _CERTAIN[forced[fact[0]] == fact[1]]
        undecided = [term for term in terms if term not in forced]
        all_have_priors = all(self._coverage.of(term) is not None for term in undecided)
        # A part leaves out the atoms without priors, unless it was gathered to ask about them.
        parts = self._gather(undecided, self._parts if all_have_priors else {})
        numbers = {term: part.numbers[term] for part, own in parts.items() for term in own}
        given = [row for part, own in parts.items() for row in part.rows_about(own)]
        for term, value in forced.items():
            numbers[term] = self._counter.new_atom()
            given += not_all(-numbers[term] if value else numbers[term])
        claims = [formula] if all_have_priors else [formula, negate(formula)]
        alternatives = [given, *(given + self._rows_for(claim, numbers) for claim in claims)]
        try:
            total, possible, *doubtful = self._counter.weigh(alternatives)
        except TooManyCasesError as error:
            raise LimitError(
                f"the chance of {abridged(as_written)} would take {error.message}"
            ) from None
        if total == 0:
            for truth, claim in ((True, formula), (False, negate(formula))):
                if self._questions.believes(claim):
                    return _CERTAIN[truth]
            raise _impossible(as_written, list(parts))
        high = Fraction(possible, total)
        return Bounds(1 - Fraction(doubtful[0], total) if doubtful else high, high)

    def _forced(self, terms: Sequence[Term]) -> dict[Term, bool]:
        atoms = map(self._reasoner.ground.find, terms)
        questions = self._questions
        chained = {
            term: truth
            for term in terms
            for truth, literal in ((True, term), (False, negate(term)))
            if questions.backward.alone_concludes(literal) and questions.believes(literal)
        }
        return chained | {atom.term: atom.yes.forced for atom in atoms if atom and atom.reason}

    def _gather(
        self, terms: Sequence[Term], parts: dict[Term, Component]
    ) -> dict[Component, list[Term]]:
        """The terms by the parts that they are in, with new parts added to those known."""
        if not all(term in parts for term in terms):
            survey = Survey(self._reasoner, self._coverage, terms)
            with survey.under_way():
                for term in terms:
                    if term not in parts:
                        part = Walk(survey, self._counter, parts).part_of(term)
                        parts.update(dict.fromkeys(part.numbers, part))
        gathered: dict[Component, list[Term]] = {}
        for term in terms:
            gathered.setdefault(parts[term], []).append(term)
        return gathered

    def _rows_for(self, formula: Term, numbers: dict[Term, int]) -> list[Row]:
        def code(literal: Signed) -> int:
            if literal.atom not in numbers:
                numbers[literal.atom] = self._counter.new_atom()
            return numbers[literal.atom] if literal.positive else -numbers[literal.atom]

        if fact := fact_of(formula):
            return not_all(-code(Signed(*fact)))
        rows: list[Row] = []
        for rule in compile_formula(formula):
            excess = len(rule.members) - rule.bound
            guards = [(code(guard), excess) for guard in rule.guards]
            members = [(code(member), 1) for member in rule.members]
            rows += at_most(rule.bound + excess * len(guards), guards + members)
        return rows


def _impossible(formula: Term, parts: Sequence[Component]) -> InputError:
    places = [each.prior.place for part in parts for each in part.distributions]
    suspects = [f"the `prior one` at {place}" for place in places[:3]] + ["any prior of 0 or 1"]
    return InputError(
        f"the chance of {abridged(formula)} is undefined: by the priors, what I believe around it "
        f"cannot happen. Check {' and '.join(suspects)}"
    )
