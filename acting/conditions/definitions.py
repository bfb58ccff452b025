"""What the text of the named conditions says about how each must be solved."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from itertools import chain

from acting.conditions.goals import (
    AllOf,
    AnyOf,
    Belief,
    Call,
    Equation,
    Goal,
    Indirect,
    Lookup,
    Probe,
    TestGoal,
    goal_of,
    goals_in,
)
from acting.conditions.lexicon import Lexicon
from kr.formulas import arithmetic_in, atoms_in
from kr.lists import is_list
from kr.matching import bindable_variables, is_ground
from kr.records import NamedTuple
from kr.schemas import is_about_acts
from kr.statements import NamedCondition
from kr.terms import Compound, Term, TermSet, Var, free_variables, parts_of, row_of

# Conditions that call one another no deeper than this are left to Python's own stack.
DEEPEST_DIRECT = 50
_QUERIES_KEPT = 512
_ANALYSES_KEPT = 16
_analyses: dict[Hashable, Definitions] = {}


class CompiledClause(NamedTuple):
    """`late` are the positions in the head that can be matched only once the body has held."""

    source: NamedCondition
    head: Compound
    body: Goal
    late: tuple[int, ...]


class CompiledQuery(NamedTuple):
    goal: Goal
    is_tabled: bool
    is_eager: bool

    @property
    def movable(self) -> AllOf | None:
        """The goal, if it is a conjunction in which a test may have to go earlier."""
        return self.goal if type(self.goal) is AllOf and self.goal.tested else None


class Definitions:
    """Those that are `tabled` recur, unify, or call one that does. The rest are solved directly.

    In a `sequential` one, something such as `unless` can tell whether a variable has a value yet.
    Its equations therefore wait, as tests do, and unify only when nothing else is left. Any other,
    and any that works on lists, is `eager`: it unifies at once, and takes in partial arguments.
    """

    def __init__(self, lexicon: Lexicon, distinct_variables: bool) -> None:
        self.lexicon = lexicon
        self.distinct_variables = distinct_variables
        self._queries: dict[int, CompiledQuery] = {}
        self.clauses = {
            key: [self._clause(each) for each in listed] for key, listed in lexicon.named.items()
        }
        self._goals = {
            key: [goal for clause in clauses for goal in goals_in(clause.body)]
            for key, clauses in self.clauses.items()
        }
        self._callers: defaultdict[Compound, set[Compound]] = defaultdict(set)
        for key, goals in self._goals.items():
            for callee in _callees(goals):
                self._callers[callee].add(key)
        self.tabled = self.clauses.keys() - self._direct()
        self.sequential = self._with_callers(
            key for key, goals in self._goals.items() if any(map(self._sees_order, goals))
        )
        self._on_lists = self._with_callers(
            key
            for key, clauses in self.clauses.items()
            if any(_has_list((each.head, each.body.term)) for each in clauses)
        )
        self.eager = self._on_lists | (
            set() if distinct_variables else self.clauses.keys() - self.sequential
        )
        self.with_sets = {
            key
            for key, clauses in self.clauses.items()
            if any(TermSet in map(type, each.head) for each in clauses)
        }

    def query(self, condition: Term) -> CompiledQuery:
        """Kept by identity, since equal sets may list their members in different orders."""
        query = self._queries.get(id(condition))
        if query is None:
            if len(self._queries) > _QUERIES_KEPT:
                self._queries.clear()
            goal = goal_of(condition, self.lexicon)
            callees = _callees(goals_in(goal))
            on_lists = _has_list(condition) or not callees.isdisjoint(self._on_lists)
            is_eager = on_lists or not (self.distinct_variables or self.is_sequential(goal))
            query = CompiledQuery(goal, not callees.isdisjoint(self.tabled), is_eager)
            self._queries[id(condition)] = query
        return query

    def is_sequential(self, goal: Goal) -> bool:
        goals = list(goals_in(goal))
        return any(map(self._sees_order, goals)) or not _callees(goals).isdisjoint(self.sequential)

    def tested_beliefs(self, whole: AllOf) -> list[Term]:
        """Those under the members that have a variable which a later test could bind."""
        if whole.tested_beliefs is None:
            tested = set(whole.tested)
            members = (each for each in whole.members if tested & set(free_variables(each.term)))
            whole.tested_beliefs = [term for each in members for term in self.beliefs_under(each)]
        return whole.tested_beliefs

    def beliefs_under(self, goal: Goal) -> Iterator[Term]:
        """What it may ask the knowledge base, itself or through the conditions that it calls."""
        goals, called = list(goals_in(goal)), set[Compound]()
        for each in goals:
            if isinstance(each, Call) and each.key not in called:
                called.add(each.key)
                goals += self._goals[each.key]
            elif type(each) in (Goal, Lookup, Belief):
                yield each.term

    def _sees_order(self, goal: Goal) -> bool:
        if isinstance(goal, Probe | Indirect):
            return True
        if isinstance(goal, AllOf | AnyOf | Call | TestGoal):
            return False
        atoms = atoms_in(goal.term)
        return any(self.lexicon.is_worked_out(atom) or is_about_acts(atom) for atom in atoms)

    def _clause(self, definition: NamedCondition) -> CompiledClause:
        head = row_of(definition.head)
        late = tuple([i for i, parameter in enumerate(head) if arithmetic_in(parameter)])
        return CompiledClause(definition, head, goal_of(definition.body, self.lexicon), late)

    def _direct(self) -> Iterator[Compound]:
        """Level by level, from those that call no other. A cycle is never reached."""
        waiting = {
            key: _callees(goals)
            for key, goals in self._goals.items()
            if all(_is_flat(each.head) and not _may_unify(each.body) for each in self.clauses[key])
        }
        level = [key for key, callees in waiting.items() if not callees]
        for _ in range(DEEPEST_DIRECT):
            yield from level
            done, level = level, []
            for key in done:
                for caller in self._callers[key] & waiting.keys():
                    waiting[caller].remove(key)
                    level += [] if waiting[caller] else [caller]

    def _with_callers(self, keys: Iterable[Compound]) -> set[Compound]:
        pending = list(keys)
        found = set(pending)
        for key in pending:
            pending += self._callers[key] - found
            found |= self._callers[key]
        return found


def definitions_of(
    lexicon: Lexicon, attached: Iterable[Term], distinct_variables: bool
) -> Definitions:
    """Minds that have loaded the same program share them, as the games of a series do."""
    texts, names = chain.from_iterable(lexicon.named.values()), frozenset(attached)
    key = tuple(map(id, texts)), names, tuple(lexicon.forms), distinct_variables
    if (definitions := _analyses.get(key)) is None:
        if len(_analyses) >= _ANALYSES_KEPT:
            _analyses.clear()
        own = Lexicon(lexicon.forms, dict(lexicon.named), names)
        definitions = _analyses[key] = Definitions(own, distinct_variables)
    return definitions


def _callees(goals: Iterable[Goal]) -> set[Compound]:
    return {goal.key for goal in goals if isinstance(goal, Call)}


def _may_unify(goal: Goal, given: frozenset[Var] = frozenset()) -> bool:
    """Whether it may come to an equation with something to bind on each side."""
    if isinstance(goal, Equation):
        return not any(given.issuperset(bindable_variables(s)) for s in (goal.left, goal.right))
    if isinstance(goal, AllOf):
        facts = (each.term for each in goal.members if isinstance(each, Lookup))
        given = given.union(*map(bindable_variables, facts))
    if isinstance(goal, AllOf | AnyOf):
        return any(_may_unify(member, given) for member in goal.members)
    if isinstance(goal, Probe):
        return _may_unify(goal.inner, given - set(goal.hidden))
    return isinstance(goal, Indirect)


def _is_flat(head: Compound) -> bool:
    open_parts = [part for part in head if not is_ground(part)]
    return all(type(part) is Var for part in open_parts) and len(set(open_parts)) == len(open_parts)


def _has_list(term: Term) -> bool:
    return is_list(term) or any(map(_has_list, parts_of(term)))
