"""Rules as clauses to read backward, and the order in which to work through each."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from kr.arithmetic import is_arithmetic
from kr.engine.demand import is_on_demand
from kr.engine.equations import has_value, solvable
from kr.engine.hypothesis import Hypothesis
from kr.engine.reasoner import Reasoner
from kr.engine.rules import Nested, Rule, Signed
from kr.formulas import Signature, arithmetic_in, signature
from kr.lists import is_list
from kr.matching import bindable_variables, is_ground
from kr.records import NamedTuple
from kr.terms import (
    Private,
    Term,
    free_variables,
    functor_of,
    row_of,
)

Predicate = tuple[Signature, bool]


class Known(NamedTuple):
    """A step that matches the pattern with each list that the hypotheses mention."""

    pattern: Term


class Tested(NamedTuple):
    test: Term


Subgoal = Signed | Tested | Known
_Mode = tuple[Predicate, tuple[int, ...]]
# A chain of rules may be longer than Python's stack.
_DEEPEST_PLANNING = 30
# Whether a literal would have to guess at a list, were it asked with only these variables bound.
_Guesses = Callable[[Signed, set[Term]], bool]


class Schedule(NamedTuple):
    """The positions of a goal to match, and the steps after that."""

    matched: list[int]
    steps: list[Subgoal]
    guesses: bool


class Clause:
    """One way to read a rule: the head holds if the body and the rule's tests do."""

    def __init__(self, origin: Hypothesis, rule: Rule, position: int, is_cut: bool) -> None:
        self.origin, self.rule = origin, rule
        atom, positive = rule.literals[position]
        self.head = Signed(atom, not positive)
        self.body = rule.literals[:position] + rule.literals[position + 1 :]
        self.row = row_of(atom)
        self._structures = {i for i, part in enumerate(self.row) if _is_open_structure(part)}
        self._is_cut = is_cut
        self.is_needed = is_on_demand(rule) or (is_cut and bool(self._structures))

    def plan(self, given: tuple[int, ...], guesses: _Guesses) -> Schedule | None:
        # Unless it takes a term apart, a rule that was cut would only be cut again.
        if self._is_cut and self._structures.isdisjoint(given):
            return None
        matched = [i for i in given if has_value(self.row[i], bindable_variables(self.row[i]))]
        bound: set[Term] = {v for i in matched for v in bindable_variables(self.row[i])}
        ranging: list[Subgoal] = []
        candidates = [*filter(is_list, self.row), *self.rule.variables]
        while True:
            steps, known, must_guess = self._ordered(bound, guesses)
            if not (missing := set(self.rule.variables) - known):
                return Schedule(matched, ranging + steps, must_guess or bool(ranging))
            pattern = next((c for c in candidates if missing & {*bindable_variables(c)}), None)
            if pattern is None or arithmetic_in(pattern):
                return None
            ranging.append(Known(pattern))
            bound.update(bindable_variables(pattern))

    def _ordered(
        self, bound: set[Term], guesses: _Guesses
    ) -> tuple[list[Subgoal], set[Term], bool]:
        """Tests as soon as they can be done, and literals that have their inputs before others."""
        known, tests, body = set(bound), list(self.rule.tests), list(self.body)
        steps: list[Subgoal] = []
        must_guess = False
        while True:
            for test in list(solvable(tests, known)):
                tests.remove(test)
                steps.append(Tested(test))
            ready = [b for b in body if has_value(b.atom, known.union(bindable_variables(b.atom)))]
            if not ready:
                return steps, known, must_guess
            best = min(
                ready, key=lambda b: (guesses(b, known), known.isdisjoint(free_variables(b.atom)))
            )
            must_guess |= guesses(best, known)
            body.remove(best)
            steps.append(best)
            known.update(free_variables(best.atom))


def _is_open_structure(term: Term) -> bool:
    return type(term) is tuple and not is_arithmetic(term) and not is_ground(term)


def predicate_of(literal: Signed) -> Predicate:
    return signature(literal.atom), literal.positive


def _clauses(reasoner: Reasoner) -> Iterator[Clause]:
    grounder = reasoner.grounder
    spent = {budget for cycle in grounder.rounds.cycles if cycle.is_cut for budget in cycle.budgets}
    cut = {active.recipe.rule for active in grounder.rules if active.budget in spent}
    for origin in sorted(reasoner.with_rules, key=lambda hypothesis: hypothesis.age):
        for rule in origin.rules:
            names = [functor_of(literal.atom) for literal in rule.literals]
            if rule.is_clause and all(type(n) is Nested for n in names if isinstance(n, Private)):
                for position, literal in enumerate(rule.literals):
                    if literal not in rule.antecedents:
                        yield Clause(origin, rule, position, rule in cut)


def chained_clauses(reasoner: Reasoner) -> dict[Predicate, list[Clause]]:
    """The clauses of each predicate that instances alone may leave incomplete."""
    clauses = list(_clauses(reasoner))
    heads: dict[Predicate, list[Clause]] = {}
    users: dict[Predicate, list[Clause]] = {}
    for clause in clauses:
        heads.setdefault(predicate_of(clause.head), []).append(clause)
        for literal in clause.body:
            users.setdefault(predicate_of(literal), []).append(clause)
    chained: dict[Predicate, list[Clause]] = {}
    pending = [predicate_of(clause.head) for clause in clauses if clause.is_needed]
    for predicate in pending:
        if predicate not in chained:
            chained[predicate] = heads.get(predicate, [])
            pending += [predicate_of(clause.head) for clause in users.get(predicate, ())]
            inner = (literal for clause in chained[predicate] for literal in clause.body)
            pending += [
                predicate_of(each) for each in inner if type(functor_of(each.atom)) is Nested
            ]
    return chained


class Modes:
    """A mode is a predicate with the positions that have values."""

    def __init__(self, chained: dict[Predicate, list[Clause]]) -> None:
        self._chained = chained
        self._plans: dict[_Mode, list[tuple[Clause, Schedule]]] = {}
        self._guessing: dict[_Mode, bool] = {}
        self._depth = 0

    def plans(self, mode: _Mode) -> list[tuple[Clause, Schedule]]:
        if mode not in self._plans:
            # While it is being planned, it is taken to need no guess.
            self._guessing[mode] = False
            clauses = self._chained.get(mode[0], ())
            found = [(clause, clause.plan(mode[1], self._guesses)) for clause in clauses]
            self._guessing[mode] = any(plan and plan.guesses for _, plan in found)
            self._plans[mode] = [(clause, plan) for clause, plan in found if plan]
        return self._plans[mode]

    def _guesses(self, literal: Signed, known: set[Term]) -> bool:
        row = row_of(literal.atom)
        given = tuple([i for i, part in enumerate(row) if known.issuperset(free_variables(part))])
        mode = predicate_of(literal), given
        if mode not in self._guessing:
            if self._depth == _DEEPEST_PLANNING:
                return False
            self._depth += 1
            self.plans(mode)
            self._depth -= 1
        return self._guessing[mode]
