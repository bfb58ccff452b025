"""Beliefs that the network has not forced, explained in a small reasoner of their own.

Supposing the opposite gives hypotheses that are enough. Among those alone it is cheap to see
which steps counting can take, and which take cases.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from functools import cached_property

from kr.engine.hypothesis import Hypothesis
from kr.engine.network import Constraint, Literal, support
from kr.engine.quantified import instantiated
from kr.engine.questions import Questions
from kr.engine.reasoner import Reasoner
from kr.engine.solver import SolverLimitError
from kr.explanation.forced import Push, forcing, is_hidden, literal_in, step_by, unfolded, values_in
from kr.explanation.steps import By, Step
from kr.formulas import atoms_in, fact_of, has_quantifier
from kr.records import replace
from kr.revision.conflicts import minimal_conflict
from kr.terms import ANDOR, Term, functor_of, negate, split_sign

# Each leap is a search among all the instances. With few of those, a few leaps are compared to
# find the simplest; with many, as in a puzzle, a proof that needs more than a few takes just one.
_FEW_INSTANCES = 200
_FEW_LEAPS = 4
_SHARE_FOR_SHRINKING = 10
_MANY_OBSERVATIONS = 12


def set_apart(hypotheses: Iterable[Hypothesis], like: Reasoner, about: Iterable[Term]) -> Reasoner:
    """A reasoner with only these hypotheses, and every instance that bears on some atoms."""
    apart = like.apart(hypotheses)
    for atom in about:
        apart.offer(atom)
    apart.settle()
    return apart


def enough_for(formula: Term, reasoner: Reasoner, minimal: bool) -> list[Hypothesis]:
    """Hypotheses from which a believed formula without quantifiers follows, from old to new."""
    denial = Hypothesis(negate(formula))
    with reasoner.meeting(formula):
        conflict = reasoner.conflict_with(denial) or []
    if minimal:
        # Under a total, showing that each is needed can be far harder than the belief itself.
        effort = max(1, reasoner.limits.solver_conflicts // _SHARE_FOR_SHRINKING)
        with suppress(SolverLimitError):
            limits = replace(reasoner.limits, solver_conflicts=effort)
            conflict = minimal_conflict(conflict, reasoner, limits)
    return sorted((each for each in conflict if each is not denial), key=lambda each: each.age)


def _nearest_grounds(formula: Term, reasoner: Reasoner) -> list[Hypothesis]:
    """Hypotheses that are enough; or if many were observed, the rules and lemmas at hand.

    So cases late in a long game build on what was proved before, and do not prove it again.
    """
    denial = Hypothesis(negate(formula))

    def blame(constraints: Collection[Constraint], literals: Iterable[Literal]) -> list[Hypothesis]:
        given = list(literals)
        hypotheses = support(constraints, given)
        if sum(each.is_of_a_game for each in hypotheses) <= _MANY_OBSERVATIONS:
            return hypotheses
        supposed = set(reasoner.grounder.network.forced)
        pushes = [Push(each, given if n == 0 else ()) for n, each in enumerate(constraints)]
        lemmas, rules = unfolded(pushes, forcing, lambda e: not (e in supposed or is_hidden(e)))
        return [*rules, *map(_as_hypothesis, lemmas)]

    with reasoner.meeting(formula):
        conflict = reasoner.conflict_with(denial, blame) or []
    return sorted((each for each in conflict if each is not denial), key=lambda each: each.age)


def _as_hypothesis(lemma: Literal) -> Hypothesis:
    hypothesis = Hypothesis(lemma.formula)
    hypothesis.age = lemma.atom.stamp
    return hypothesis


def _resting_on(formula: Term, by: By, hypotheses: Sequence[Hypothesis]) -> Step:
    facts = tuple(each.formula for each in hypotheses if each.fact)
    return Step(formula, by, facts, tuple(each.formula for each in hypotheses if not each.fact))


def steps_to_literal(formula: Term, reasoner: Reasoner) -> list[Step]:
    """Steps for the literals that a believed literal may rest on, and last of all its own."""
    fact = split_sign(formula)
    enough = _nearest_grounds(formula, reasoner)
    apart = set_apart(enough, reasoner, [fact[0]])
    goal = literal_in(apart, fact)
    if goal is None or not Questions(apart).believes_literal(goal):
        return [_resting_on(formula, By.CASES, enough_for(formula, reasoner, minimal=True))]
    counted = [
        step_by(literal.formula, push, forcing)
        for literal in _forced_in(apart)
        if (push := forcing(literal)) and not is_hidden(literal)
    ]
    return counted + _Derivation(goal, apart).steps()


def _forced_in(reasoner: Reasoner) -> list[Literal]:
    relations = reasoner.ground.relations.values()
    return [atom.value for relation in relations for atom in relation.atoms.values() if atom.value]


class _Derivation:
    """The ways that believed literals give each other, back from a goal.

    A literal that no one constraint gives takes a *leap*, which is usually by cases. So does one
    of any that only give each other in a circle.
    """

    def __init__(self, goal: Literal, reasoner: Reasoner) -> None:
        self._goal = goal
        self._reasoner = reasoner
        self._believes = Questions(reasoner).believes_literal
        self._ways: dict[Literal, list[Push]] = {}
        self._users: defaultdict[Literal, list[tuple[Literal, Push]]] = defaultdict(list)
        self._lacking: dict[tuple[Literal, Constraint], int] = {}
        self._settled: dict[Literal, Push | None] = {}
        self._leaps: dict[Literal, Step] = {}

    def steps(self) -> list[Step]:
        self._explore()
        for literal, ways in self._ways.items():
            if not ways and not is_hidden(literal):
                self._settle(literal, None)
            for push in ways:
                if not push.given:
                    self._settle(literal, push)
        is_small = self._reasoner.grounder.instance_count <= _FEW_INSTANCES
        if is_small and self._goal not in self._settled:
            stuck = [each for each in self._ways if not (each in self._settled or is_hidden(each))]
            rivals = dict.fromkeys([self._goal, *stuck[-_FEW_LEAPS:]])
            self._settle(min(rivals, key=self._awkwardness), None)
        while self._goal not in self._settled:
            self._settle(self._edge_of_tangle(), None)
        used = [literal for literal in self._used() if not is_hidden(literal)]
        if not is_small and sum(self._settled[each] is None for each in used) > _FEW_LEAPS:
            return [self._leap_to(self._goal)]
        return [self._step(literal) for literal in used]

    def _edge_of_tangle(self) -> Literal:
        """Back from the goal, through what is not settled, for as long as there is just one way."""
        path = {self._goal: None}
        ways = self._ways[self._goal]
        while len(ways) == 1:
            earlier = next(each for each in ways[0].given if each not in self._settled)
            if earlier in path:
                break
            path[earlier] = None
            ways = self._ways[earlier]
        return next(literal for literal in reversed(path) if not is_hidden(literal))

    def _explore(self) -> None:
        reached = [self._goal]
        self._ways[self._goal] = []
        for literal in reached:
            self._ways[literal] = self._ways_to(literal)
            for push in self._ways[literal]:
                self._lacking[literal, push.constraint] = len(push.given)
                for premise in push.given:
                    self._users[premise].append((literal, push))
                    if premise not in self._ways:
                        self._ways[premise] = []
                        reached.append(premise)

    def _ways_to(self, literal: Literal) -> list[Push]:
        if push := forcing(literal):
            return [push]
        ways = []
        for constraint, weight in list(literal.opposite.occurs.items()):
            others = dict.fromkeys(e for e in constraint.literals if e.atom is not literal.atom)
            given = [each for each in others if self._holds(each)]
            if sum(each.occurs[constraint] for each in given) + weight > constraint.capacity:
                ways.append(Push(constraint, given))
        return ways

    def _holds(self, literal: Literal) -> bool:
        # Asking about a dead atom would rewire the network under us.
        if literal.atom.source is None:
            return forcing(literal) is not None
        return self._believes(literal)

    def _settle(self, literal: Literal, push: Push | None) -> None:
        """Fix how a literal is got, and then how to get all that was only waiting for it."""
        ready = [(literal, push)]
        for each, way in ready:
            if each not in self._settled:
                self._settled[each] = way
                for user, waiting in self._users[each]:
                    self._lacking[user, waiting.constraint] -= 1
                    if not self._lacking[user, waiting.constraint]:
                        ready.append((user, waiting))

    def _used(self) -> list[Literal]:
        used = {self._goal}
        for literal, push in reversed(self._settled.items()):
            if push and literal in used:
                used.update(push.given)
        return [literal for literal in self._settled if literal in used]

    @cached_property
    def _twin(self) -> Reasoner:
        """A copy to suppose things in, which may change the reasons that have been read."""
        return set_apart(self._reasoner.in_order(), self._reasoner, [self._goal.atom.term])

    def _leap_to(self, literal: Literal) -> Step:
        if literal not in self._leaps:
            enough = enough_for(literal.formula, self._twin, minimal=True)
            step = _by_supposing(literal.formula, enough, self._twin)
            if step.by is not By.RULE or not all(map(self._is_counted, step.premises)):
                step = _resting_on(literal.formula, By.CASES, enough)
            self._leaps[literal] = step
        return self._leaps[literal]

    def _is_counted(self, formula: Term) -> bool:
        literal = literal_in(self._reasoner, split_sign(formula))
        return literal is not None and literal.forced

    def _awkwardness(self, literal: Literal) -> tuple[bool, int]:
        step = self._leap_to(literal)
        return step.by is By.CASES, len(step.grounds)

    def _step(self, literal: Literal) -> Step:
        push = self._settled[literal]
        return step_by(literal.formula, push, self._settled.get) if push else self._leap_to(literal)


def step_to_compound(formula: Term, reasoner: Reasoner) -> Step:
    """The step to a believed formula whose parts do not settle it."""
    if has_quantifier(formula):
        return _resting_on(formula, By.SUPPOSITION, enough_in_general(formula, reasoner))
    return _by_supposing(formula, enough_for(formula, reasoner, minimal=True), reasoner)


def _by_supposing(formula: Term, enough: Sequence[Hypothesis], like: Reasoner) -> Step:
    """If denying the formula breaks a rule with nothing new concluded on the way, as it does for
    `nexists` read backwards, then that rule gives the formula in one step."""
    atoms = dict.fromkeys(filter(fact_of, atoms_in(formula)))
    apart = set_apart(enough, like, atoms)
    known = {literal.formula for literal in _forced_in(apart)}
    denial = apart.add(Hypothesis(negate(formula)))
    apart.settle()
    broken = apart.grounder.network.broken()
    if broken is None:
        return _resting_on(formula, By.CASES, enough)
    push = Push(broken, broken.true_literals())
    met, origins = unfolded(
        [push],
        forcing,
        lambda each: not is_hidden(each) and (each.formula in known or each.atom.term not in atoms),
    )
    given = tuple(each.formula for each in met)
    rules = tuple(origin.formula for origin in origins if origin is not denial)
    if len(rules) == 1 and known.issuperset(given):
        return Step(formula, By.RULE, given, rules, values=values_in(push))
    takes_cases = bool(enough) and functor_of(formula) is ANDOR
    return _resting_on(formula, By.CASES if takes_cases else By.SUPPOSITION, enough)


def enough_in_general(formula: Term, reasoner: Reasoner, minimal: bool = True) -> list[Hypothesis]:
    """What it takes to show a quantified formula of strangers, and of those who are known."""
    found: dict[Hypothesis, None] = {}
    pending = [formula]
    with reasoner.meeting(formula):
        while pending:
            case = pending.pop()
            if has_quantifier(case):
                pending += list(instantiated(case, reasoner))
            else:
                found.update(dict.fromkeys(enough_for(case, reasoner, minimal)))
    return sorted(found, key=lambda hypothesis: hypothesis.age)
