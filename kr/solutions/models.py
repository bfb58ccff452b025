"""The instances of some patterns that a model could make true, found in a network of their own.

The mind's own network bears the marks of its history, which would steer the solver to other
solutions first. This one is built afresh, from the hypotheses that matter, in a fixed order.
Dead atoms can be false in any model, so only live ones can be in a solution or add to a least cost.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from copy import copy

from kr.engine.demand import is_on_demand
from kr.engine.hypothesis import Hypothesis, mention
from kr.engine.individuals import is_of_someone
from kr.engine.network import Atom
from kr.engine.questions import Questions
from kr.engine.reasoner import Reasoner
from kr.engine.recipes import builds_terms
from kr.engine.rules import QUOTED, Rule
from kr.formulas import arithmetic_in, atoms_in, bound_through, signature
from kr.matching import bindable_variables, matches, substitute
from kr.records import NamedTuple, replace
from kr.revision.conflicts import minimal_conflict
from kr.solutions.costs import NoModelError
from kr.terms import (
    ENTAILS,
    GROUP,
    Bindings,
    Private,
    Term,
    TermSet,
    Var,
    free_variables,
    functor_of,
    row_of,
    sort_key,
    split_sign,
)


class Match(NamedTuple):
    """The formula is the pattern with these bindings."""

    formula: Term
    pattern: Term
    bindings: Bindings


class Models:
    """A pattern that is more than one atom gets a private atom, which a rule derives from it."""

    def __init__(self, reasoner: Reasoner, patterns: Collection[Term]) -> None:
        patterns = sorted(set(patterns), key=sort_key)
        relevant = _bearing_on(patterns, reasoner)
        self._own = own = reasoner.apart(())
        own.on_warning = reasoner.on_warning
        self._marks: dict[Term, Term] = {}
        self._hold(relevant)
        self._hold(_found_backward(patterns, relevant, reasoner))
        own.welcome(mention((GROUP, *patterns)))
        for pattern in patterns:
            if not is_one_atom(pattern):
                self._mark(pattern)
        self._settle()
        if own.grounder.ranging_rules:
            # Any hypothesis may name an individual to range over.
            self._hold(each for each in reasoner.hypotheses.values() if each not in relevant)
            self._settle()
        while unusual := list(filter(self._is_true_by_default, patterns)):
            for pattern in unusual:
                self._mark(pattern)
            self._settle()

    def _hold(self, hypotheses: Iterable[Hypothesis]) -> None:
        for held in sorted(hypotheses, key=lambda each: sort_key(each.key)):
            hypothesis = copy(held)
            hypothesis.rules = tuple(map(_without_waiting, held.rules))
            self._own.add(hypothesis)

    def _mark(self, pattern: Term) -> None:
        mark = self._marks[pattern] = (Private("instance"), *free_variables(pattern))
        rule = Hypothesis((ENTAILS, 1, (GROUP, pattern), (GROUP, mark)))
        rule.formula, rule.rules = pattern, tuple(map(_without_waiting, rule.rules))
        self._own.welcome(rule)

    def _is_true_by_default(self, pattern: Term) -> bool:
        return pattern not in self._marks and signature(pattern) in self._own.ground.true_by_default

    def _settle(self) -> None:
        if (conflict := self._own.settle()) is not None:
            told = [each for each in conflict if self._own.hypotheses.get(each.key) is each]
            listed = "".join(f"\n  {each}" for each in minimal_conflict(told, self._own))
            raise NoModelError(f"there is no solution, since these cannot all be true:{listed}")

    def instances(self, pattern: Term) -> Iterator[tuple[Match, Atom]]:
        """Each instance that may be true, with an atom that must be true if it is."""
        sought = self._marks.get(pattern, pattern)
        relation = self._own.ground.relations.get(signature(sought))
        for atom in relation.like(row_of(sought), live=True) if relation else ():
            if not atom.no.forced and not is_of_someone(atom.row):
                for found in matches(sought, atom.term, {}):
                    formula = atom.term if sought is pattern else substitute(pattern, found)
                    yield Match(formula, pattern, found), atom


def is_one_atom(pattern: Term) -> bool:
    """Whether its instances are just the atoms that match it."""
    row = row_of(pattern)
    return type(row[0]) is str and TermSet not in map(type, row) and not arithmetic_in(pattern)


def _without_waiting(rule: Rule) -> Rule:
    """A rule that builds terms waits until its antecedents are believed. Here, possible will do."""
    if not builds_terms(rule) or any(type(functor_of(each.atom)) is Var for each in rule.literals):
        return rule
    matched = (each.atom for each in rule.antecedents if each.positive)
    bound = bound_through(rule.tests, set(bindable_variables((GROUP, *matched))))
    binding = (each for each in rule.antecedents if not bound.issuperset(free_variables(each.atom)))
    return replace(rule, antecedents=tuple(binding))


def _found_backward(
    patterns: Iterable[Term], relevant: Iterable[Hypothesis], reasoner: Reasoner
) -> list[Hypothesis]:
    """As facts, the beliefs that these need and that only a rule read backward gives."""
    if not reasoner.grounder.on_demand:
        return []
    backward = Questions(reasoner).backward
    rules = (rule for held in relevant for rule in held.rules if not is_on_demand(rule))
    wanted = {each.formula for rule in rules for each in rule.literals}
    wanted.update(atom for pattern in patterns for atom in atoms_in(pattern))
    facts = {
        substitute(literal, found)
        for literal in sorted(wanted, key=sort_key)
        if type(functor_of(split_sign(literal)[0])) is str and backward.alone_concludes(literal)
        for found in backward.solutions(literal)
    }
    return [Hypothesis(fact) for fact in facts if fact not in reasoner.hypotheses]


def _bearing_on(patterns: Iterable[Term], reasoner: Reasoner) -> set[Hypothesis]:
    """The hypotheses that rules connect to the patterns, going by the names of predicates."""
    having: defaultdict[Term | None, list[Hypothesis]] = defaultdict(list)
    names_in: dict[Hypothesis, set[Term | None]] = {}
    is_quoted = False
    for held in reasoner.hypotheses.values():
        if held.fact:
            having[row_of(held.fact[0])[0]].append(held)
        elif literals := [each for rule in held.rules for each in rule.literals]:
            is_quoted |= any(each.positive and functor_of(each.atom) is QUOTED for each in literals)
            names_in[held] = {row_of(each.atom)[0] for each in literals}
            for name in names_in[held]:
                having[name].append(held)
    if not is_quoted:
        having.pop(QUOTED, None)
    pending: list[Term | None] = [row_of(atom)[0] for each in patterns for atom in atoms_in(each)]
    if Var in map(type, (*having, *pending)):
        return set(reasoner.hypotheses.values())
    found: set[Hypothesis] = set()
    while pending:
        for held in having.pop(pending.pop(), ()):
            found.add(held)
            pending += names_in.pop(held, ())
    return found
