"""Rules read backward, for the terms that a question mentions and that no instance has built.

This is tabled resolution over ground answers. A goal is a predicate with some of its arguments. It
is worked on once, and gives each answer to all that wait for it, so recursion ends with no stack.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterator

from kr.arithmetic import CalculationError
from kr.engine.clauses import (
    Clause,
    Known,
    Modes,
    Predicate,
    Subgoal,
    Tested,
    chained_clauses,
    predicate_of,
)
from kr.engine.hypothesis import Hypothesis
from kr.engine.reasoner import Reasoner
from kr.engine.rules import Nested, Signed
from kr.errors import LimitError
from kr.excerpts import abridged
from kr.limits import how_to_raise
from kr.matching import is_ground, is_too_big, matches, solve_test, substitute
from kr.records import NamedTuple
from kr.terms import (
    GROUP,
    Bindings,
    Compound,
    Term,
    TermList,
    Var,
    functor_of,
    row_of,
    split_sign,
)

# The believed instances of a literal. Told that rules will be chained for it, it may do less.
LookUp = Callable[[Term, bool], list[Bindings]]


class Derivation(NamedTuple):
    clause: Clause
    bindings: Bindings


class Backward:
    """Expects a settled reasoner. It `applies` to nothing while it is itself looking things up."""

    def __init__(self, reasoner: Reasoner, look_up: LookUp) -> None:
        self.reasoner = reasoner
        self.look_up = look_up
        self.chained: dict[Predicate, list[Clause]] = {}
        self.modes = Modes(self.chained)
        self._state: object = None
        self._is_busy = False
        self._warned: set[Hypothesis] = set()

    def concludes(self, literal: Term) -> bool:
        """Whether some instance of the literal may hold although no rule has made it."""
        reasoner = self.reasoner
        grounder = reasoner.grounder
        if self._is_busy or not grounder.is_incomplete():
            return False
        cuts = [cycle.is_cut for cycle in grounder.rounds.cycles]
        state = grounder, list(reasoner.with_rules), cuts
        if state != self._state:
            self._state, self.chained = state, chained_clauses(reasoner)
            self.modes = Modes(self.chained)
        return predicate_of(Signed(*split_sign(literal))) in self.chained

    def alone_concludes(self, literal: Term) -> bool:
        """Whether it may rest on a rule that has no instances, so the network cannot know it."""
        return bool(self.reasoner.grounder.on_demand) and self.concludes(literal)

    def applies(self, literal: Term) -> bool:
        grounder = self.reasoner.grounder
        if not grounder.is_incomplete():
            return False
        row = row_of(split_sign(literal)[0])
        mentions = any(type(part) in (tuple, TermList) and is_ground(part) for part in row)
        return (mentions or bool(grounder.on_demand)) and self.concludes(literal)

    def solutions(self, literal: Term) -> list[Bindings]:
        goal = Signed(*split_sign(literal))
        answers = self._search(goal).answers
        return [found for atom in answers for found in matches(goal.atom, atom, {})]

    def derivations(self, literal: Term) -> dict[Signed, Derivation]:
        """How each literal on the way to this one was first derived."""
        return self._search(Signed(*split_sign(literal))).derivations

    def _search(self, goal: Signed) -> _Search:
        self._is_busy = True
        try:
            return _Search(self, goal)
        finally:
            self._is_busy = False

    def warn(self, origin: Hypothesis, problem: str) -> None:
        if origin not in self._warned:
            self._warned.add(origin)
            message = f"the rule {abridged(origin.formula)} was not applied in full: {problem}"
            self.reasoner.on_warning(message, origin.place)


class _Goal:
    """`values` are the arguments at the `given` positions. `room` is for answers from rules."""

    __slots__ = ("answers", "given", "is_ground", "room", "values", "waiting")

    def __init__(self, given: tuple[int, ...], values: Compound, size: int, room: int) -> None:
        self.given, self.values, self.room = given, values, room
        self.is_ground = len(given) == size
        self.answers: dict[Term, None] = {}
        self.waiting: list[tuple[Term, _Task]] = []


# A clause, its steps, how many of them are done, the values so far, and whom it is for.
_Task = tuple[Clause, list[Subgoal], int, Bindings, _Goal]


class _Search:
    """Breadth first, so that a rule that never ends does not starve the others."""

    def __init__(self, backward: Backward, literal: Signed) -> None:
        self.derivations: dict[Signed, Derivation] = {}
        self._backward = backward
        self._reasoner = backward.reasoner
        self._limits = backward.reasoner.limits
        self._asked = literal.formula
        self._goals: dict[Compound, _Goal] = {}
        self._tasks: deque[_Task] = deque()
        self._lists: list[Term] | None = None
        self._made = 0
        top = self._goal(literal)
        self.answers = top.answers
        while self._tasks and not (top.is_ground and top.answers):
            task = self._tasks.popleft()
            try:
                self._check_size(0)
                self._advance(*task)
            except LimitError as error:
                raise error.at(task[0].origin.place) from None
            except CalculationError as error:
                backward.warn(task[0].origin, error.message)

    def _check_size(self, more: int) -> None:
        if self._made + more > self._limits.instances:
            raise LimitError(
                f"{abridged(self._asked)} needs more than {self._limits.instances} instances. "
                f"See that this rule comes to an end, or {how_to_raise('instances')}"
            )

    def _goal(self, literal: Signed) -> _Goal:
        row = row_of(literal.atom)
        given = tuple([i for i, part in enumerate(row) if is_ground(part)])
        values = tuple([row[i] for i in given])
        key = (literal.positive, len(row), type(literal.atom), given, values)
        if (goal := self._goals.get(key)) is not None:
            return goal
        goal = self._goals[key] = _Goal(given, values, len(row), self._limits.built_terms)
        self._made += 1
        if type(row[0]) is str:
            general = tuple([p if i in given else Var(f"#{i}") for i, p in enumerate(row)])
            atom = general if type(literal.atom) is tuple else literal.atom
            for found in self._backward.look_up(Signed(atom, literal.positive).formula, True):
                goal.answers[substitute(atom, found)] = None
        for clause, plan in self._backward.modes.plans((predicate_of(literal), given)):
            wanted = (GROUP, *[clause.row[i] for i in plan.matched])
            for found in matches(wanted, (GROUP, *[row[i] for i in plan.matched]), {}):
                self._tasks.append((clause, plan.steps, 0, found, goal))
        return goal

    def _advance(
        self, clause: Clause, steps: list[Subgoal], done: int, bindings: Bindings, goal: _Goal
    ) -> None:
        if goal.is_ground and goal.answers:
            return
        if done == len(steps):
            self._conclude(clause, bindings, goal)
            return
        step = steps[done]
        if isinstance(step, Tested):
            solutions = solve_test(step.test, bindings, self._check_size) or []
        elif isinstance(step, Known):
            solutions = [
                new for each in self._known() for new in matches(step.pattern, each, bindings)
            ]
        else:
            literal = Signed(substitute(step.atom, bindings), step.positive)
            if predicate_of(literal) not in self._backward.chained:
                found = self._backward.look_up(literal.formula, False)
                solutions = [bindings | each for each in found]
            elif self._fits(literal.atom, clause):
                inner = self._goal(literal)
                inner.waiting.append((literal.atom, (clause, steps, done + 1, bindings, goal)))
                solutions = [
                    new for a in inner.answers for new in matches(literal.atom, a, bindings)
                ]
            else:
                return
        self._made += max(0, len(solutions) - 1)
        self._tasks += [(clause, steps, done + 1, each, goal) for each in solutions]

    def _known(self) -> list[Term]:
        if self._lists is None:
            known = self._reasoner.grounder.individuals.known()
            self._lists = [each for each in known if type(each) is TermList]
        return self._lists

    def _fits(self, atom: Term, clause: Clause) -> bool:
        if is_too_big(atom, depth := self._limits.term_depth):
            problem = f"it was cut at terms {depth} deep; {how_to_raise('term_depth')}"
            self._backward.warn(clause.origin, problem)
            return False
        return True

    def _conclude(self, clause: Clause, bindings: Bindings, goal: _Goal) -> None:
        self._made += 1
        atom, positive = substitute(clause.head.atom, bindings), clause.head.positive
        row = row_of(atom)
        if atom in goal.answers or tuple([row[i] for i in goal.given]) != goal.values:
            return
        if self._reasoner.distinct_variables and len(set(bindings.values())) < len(bindings):
            return
        if not self._fits(atom, clause) or not self._is_allowed(Signed(atom, positive), clause):
            return
        if not goal.room:
            problem = f"it was cut after {self._limits.built_terms} answers"
            self._backward.warn(clause.origin, f"{problem}; {how_to_raise('built_terms')}")
            return
        # An answer that has taken a term apart is one of a finite number.
        goal.room -= not any(type(each) in (tuple, TermList) for each in goal.values)
        goal.answers[atom] = None
        self.derivations.setdefault(Signed(atom, positive), Derivation(clause, bindings))
        for pattern, (caller, steps, done, so_far, wanted) in goal.waiting:
            for found in matches(pattern, atom, so_far):
                self._tasks.append((caller, steps, done, found, wanted))

    def _is_allowed(self, literal: Signed, clause: Clause) -> bool:
        """What is found here revises nothing, so it must give way to what is believed."""
        atom = self._reasoner.ground.find(literal.atom)
        if atom is None or not (atom.no if literal.positive else atom.yes).forced:
            return True
        if not atom.relation.private:
            problem = f"it gives {abridged(literal.formula)}, which is believed false"
            self._backward.warn(clause.origin, problem)
        return False


def premises_of(literal: Signed, derivations: dict[Signed, Derivation]) -> Iterator[Term]:
    """What a derived literal rests on, seen through the atoms that stand for nested formulas."""
    clause, bindings = derivations[literal]
    for atom, positive in clause.body:
        premise = Signed(substitute(atom, bindings), positive)
        if type(functor_of(atom)) is Nested:
            yield from premises_of(premise, derivations)
        else:
            yield premise.formula
