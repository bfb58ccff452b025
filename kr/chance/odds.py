"""The chance of a formula, given the priors and the hypotheses.

A draw of the priors counts if some model of the hypotheses extends it. The upper bound is the
share of that weight where some such model has the formula true, and the lower bound the share
where none has it false.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from fractions import Fraction
from itertools import count, filterfalse
from math import prod

from kr.chance.budget import TooManyCasesError
from kr.chance.catalogue import parents_in
from kr.chance.coverage import Coverage
from kr.chance.impossible import impossible
from kr.chance.model import bearing
from kr.chance.parts import Component
from kr.chance.rows import at_most, not_all
from kr.chance.survey import Survey
from kr.chance.walk import Walk
from kr.chance.ways import Worksheet
from kr.chance.weighing import Weigher
from kr.chance.working import Bounds, Working
from kr.engine.compiler import compile_formula
from kr.engine.hypothesis import Hypothesis
from kr.engine.network import support
from kr.engine.problems import Row
from kr.engine.quantified import instantiated
from kr.engine.questions import Questions
from kr.engine.rules import Signed
from kr.errors import InputError, LimitError
from kr.excerpts import abridged
from kr.formulas import fact_of, has_quantifier
from kr.matching import matches
from kr.terms import (
    EQUAL,
    GROUP,
    Term,
    Var,
    conjunction,
    functor_of,
    negate,
    sort_key,
    split_sign,
)

_ANSWERS_REMEMBERED = 100_000
_CERTAIN = {truth: Bounds(Fraction(truth), Fraction(truth)) for truth in (True, False)}


class Odds:
    """Good for one state of the beliefs and the priors, and expects a settled reasoner."""

    def __init__(self, questions: Questions, coverage: Coverage) -> None:
        self._questions = questions
        self._reasoner = questions.reasoner
        self._limits = questions.reasoner.limits
        self._coverage = coverage
        self._forget()

    def _forget(self) -> None:
        self._new_atom = count(1).__next__
        self._weigher = Weigher(self._new_atom, self._limits)
        self._parts: dict[Term, Component] = {}
        self._answers: dict[Term, Bounds] = {}

    def of(self, formula: Term) -> Bounds:
        """The bounds for a formula without free variables."""
        if len(self._answers) >= _ANSWERS_REMEMBERED:
            self._forget()
        return self._answer(formula)

    def _answer(self, formula: Term) -> Bounds:
        bounds = self._answers.get(formula)
        if bounds is None:
            with _refusing(formula):
                bounds = self._answers[formula] = self._work_out(formula)
        return bounds

    def of_each(self, pattern: Term) -> list[tuple[Term, Bounds]]:
        """For each instance of a literal that a prior covers."""
        atom, positive = split_sign(pattern)
        atoms = self._covered(atom)
        undecided = [each for each in atoms if self._decided(each) is None]
        for part, own in self._gather(undecided, self._parts).items():
            part.cover([part.numbers[each] for each in own], self._limits.chance_cases)
        literals = atoms if positive else map(negate, atoms)
        return [(literal, self._answer(literal)) for literal in literals]

    def _covered(self, pattern: Term) -> list[Term]:
        coverage = self._coverage
        is_open = type(functor_of(pattern)) is Var
        atoms = coverage.everything() if is_open else coverage.like(pattern, with_parents=False)
        instances = [each for each in dict.fromkeys(atoms) if matches(pattern, each, {})]
        return sorted(filter(coverage.of, instances), key=sort_key)

    def likeliest(self, patterns: Sequence[Term]) -> tuple[list[Term], Fraction]:
        """The instances that are true in the most probable draw, and the chance of just those."""
        topic = patterns[0] if len(patterns) == 1 else conjunction(patterns)
        covered: dict[Term, None] = {}
        for pattern in patterns:
            if not (instances := self._covered(pattern)):
                raise InputError(f"no prior covers any instance of {abridged(pattern)}")
            covered.update(dict.fromkeys(instances))
        truths = {each: self._decided(each) for each in covered}
        chances = []
        for part, own in self._gather(
            [t for t in truths if truths[t] is None], self._parts
        ).items():
            atoms = {part.numbers[term]: term for term in own}
            with _refusing(topic):
                model = part.model(atoms, best=True)
                if not model.weight:
                    raise impossible(f"the likeliest {abridged(topic)}", [part])
                for atom in filterfalse(model.decides, atoms):
                    causes = bearing(part.variables, [], [atom])[0]
                    raise _unsettled(atoms[atom], part.missing(causes))
                true = model.heaviest()
                facts = [not_all(-atom if atom in true else atom)[0] for atom in atoms]
                chances.append(part.model((), facts).weight / part.weight)
            truths.update({term: atom in true for atom, term in atoms.items()})
        numerator = prod([chance.numerator for chance in chances])
        chance = Fraction(numerator, prod([chance.denominator for chance in chances]))
        return [term for term, truth in truths.items() if truth], chance

    def check_possible(self, evidence: Term) -> None:
        """Refuse a formula that is believed, though the priors of its own atoms rule it out."""
        doubted = [
            term
            for term in ([] if has_quantifier(evidence) else parents_in(evidence))
            if (truth := self._decided(term)) is not None
            and (node := self._coverage.of(term))
            and node.may_rule_out(term, truth)
        ]
        if doubted:
            part = self._walk(doubted)
            if not part.model(()).is_possible:
                raise impossible(f"a chance given {abridged(evidence)}", [part])

    def working(self, formula: Term) -> Working:
        bounds = self.of(formula)
        claim = self._spelled_out(formula) if has_quantifier(formula) else formula
        terms = parents_in(claim)
        undecided = [term for term in terms if self._decided(term) is None]
        if not undecided or self._believed(formula) is not None:
            atoms = filter(None, map(self._reasoner.ground.find, terms))
            reasons = support((), filter(None, [atom.value for atom in atoms]))
            evidence = tuple(sorted(reasons, key=lambda hypothesis: hypothesis.age))
            return Working(bounds, (), evidence, None, Fraction(1), is_decided=True)
        sources: list[tuple[Row, list[Hypothesis]]] = []
        part = self._walk(terms, sources)
        claims = [self._rows_for(each, dict(part.numbers)) for each in (claim, negate(claim))]
        with _refusing(formula):
            sheet = Worksheet(part, [part.numbers[term] for term in terms], claims, self._limits)
            return sheet.working(bounds, sources)

    def _work_out(self, formula: Term) -> Bounds:
        claim = formula
        if has_quantifier(formula):
            if self._questions.believes(formula):
                return _CERTAIN[True]
            claim = self._spelled_out(formula)
        fact = fact_of(claim)
        decided = {term: self._decided(term) for term in ([fact[0]] if fact else parents_in(claim))}
        if fact and decided[fact[0]] is not None:
            return _CERTAIN[decided[fact[0]] == fact[1]]
        undecided = [term for term, truth in decided.items() if truth is None]
        nodes = list(map(self._coverage.of, undecided))
        # A part leaves out the atoms without priors, unless it was gathered to ask about them.
        parts = self._gather(undecided, self._parts if all(nodes) else {})
        numbers = {term: part.numbers[term] for part, own in parts.items() for term in own}
        facts: list[Row] = []
        for term, truth in decided.items():
            if truth is not None:
                numbers[term] = self._new_atom()
                facts += not_all(-numbers[term] if truth else numbers[term])
        is_settled = all(node and node.distributions[0].given is None for node in nodes)
        sides = [claim] if is_settled else [claim, negate(claim)]
        claims = [facts + self._rows_for(side, numbers) for side in sides]
        literal = fact and (numbers[fact[0]] if fact[1] else -numbers[fact[0]])
        if bounds := self._weigher.bounds(list(parts), claims, literal):
            return bounds
        if (truth := self._believed(formula)) is None:
            raise impossible(f"the chance of {abridged(formula)}", list(parts))
        return _CERTAIN[truth]

    def _believed(self, formula: Term) -> bool | None:
        if self._questions.believes(formula):
            return True
        is_denied = not has_quantifier(formula) and self._questions.believes(negate(formula))
        return False if is_denied else None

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

    def _decided(self, term: Term) -> bool | None:
        atom = self._reasoner.ground.find(term)
        return atom.yes.forced if atom and atom.reason else self._concluded(term)

    def _concluded(self, term: Term) -> bool | None:
        questions = self._questions
        if self._reasoner.grounder.on_demand:
            for truth, literal in ((True, term), (False, negate(term))):
                if questions.backward.alone_concludes(literal) and questions.believes(literal):
                    return truth
        return None

    def _gather(
        self, terms: Sequence[Term], parts: dict[Term, Component]
    ) -> dict[Component, list[Term]]:
        """The terms by the parts that they are in, with new parts added to those known."""
        if not all(term in parts for term in terms):
            survey = Survey(self._reasoner, self._coverage, terms)
            with survey.under_way():
                for term in terms:
                    if term not in parts:
                        walk = Walk(survey, self._new_atom, parts, self._concluded)
                        part = walk.part_of([term])
                        parts.update(dict.fromkeys(walk.own, part))
        gathered: dict[Component, list[Term]] = {}
        for term in terms:
            gathered.setdefault(parts[term], []).append(term)
        return gathered

    def _walk(
        self, terms: Sequence[Term], sources: list[tuple[Row, list[Hypothesis]]] | None = None
    ) -> Component:
        """One part for all of these terms, which is not kept."""
        survey = Survey(self._reasoner, self._coverage, terms)
        with survey.under_way():
            return Walk(survey, self._new_atom, {}, self._concluded, sources).part_of(terms)

    def _rows_for(self, formula: Term, numbers: dict[Term, int]) -> list[Row]:
        def code(literal: Signed) -> int:
            if literal.atom not in numbers:
                numbers[literal.atom] = self._new_atom()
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


def _unsettled(term: Term, missing: Sequence[Term]) -> InputError:
    cause = (
        f"{abridged(missing[0])} has no prior. Give it one"
        if missing
        else "in some draws none applies to it. Add a prior for the missing case"
    )
    return InputError(f"the priors do not settle {abridged(term)}: {cause}")


@contextmanager
def _refusing(formula: Term) -> Iterator[None]:
    try:
        yield
    except TooManyCasesError as error:
        raise LimitError(f"the chance of {abridged(formula)} would take {error.message}") from None
