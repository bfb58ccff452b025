"""Which rules feed which, by predicate and sign alone.

A rule forbids its literals holding together, so each of them helps to conclude the opposite of
any other. That covers contraposition and reasoning by cases.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Hashable, Iterable, Iterator
from functools import lru_cache

from kr.arithmetic import is_arithmetic
from kr.engine.hypothesis import Hypothesis
from kr.engine.recipes import FEW, INDIVIDUALS, NAMED, PREDICATE, THING, Recipe
from kr.engine.rules import Counted, Nested, Rule, Signed
from kr.matching import matches
from kr.records import NamedTuple
from kr.terms import (
    EQUAL,
    GROUP,
    OPERATORS,
    UNEQUAL,
    Op,
    Term,
    Var,
    free_variables,
    functor_of,
    parts_of,
    row_of,
    subterms,
)

# A predicate, the size of its atoms, and a sign.
Kind = tuple[Hashable, int, bool]
THINGS: Kind = (THING, 2, True)
OF_INDIVIDUALS: set[Kind] = {THINGS, (NAMED, 2, True), (FEW, 2, True), (PREDICATE, 3, True)}
# Stands for whatever a rule with a variable for a predicate or proposition may conclude.
ANYTHING: Kind = (None, 0, True)
_AWAY_FROM: dict[Term | None, Op] = {
    Op.MORE: Op.PLUS,
    Op.AT_LEAST: Op.PLUS,
    Op.LESS: Op.MINUS,
    Op.AT_MOST: Op.MINUS,
}


def kind_of(atom: Term, positive: bool) -> Kind:
    """A tally turns things that are counted into things that are not, so these have one sign."""
    functor = functor_of(atom)
    return functor, len(row_of(atom)), positive or isinstance(functor, Counted)


def conclusions_of(hypothesis: Hypothesis) -> Iterator[Kind]:
    if hypothesis.fact:
        yield kind_of(*hypothesis.fact)
    for rule in hypothesis.rules:
        for atom, positive in rule.literals:
            yield ANYTHING if type(functor_of(atom)) is Var else kind_of(atom, not positive)


class Port(NamedTuple):
    """One literal of a rule: what it takes in, what it can give out, and what a trigger binds."""

    premise: Kind | None
    conclusion: Kind | None
    is_trigger: bool = False
    variables: frozenset[Var] = frozenset()


class Outline(NamedTuple):
    """All that matters here of a rule. One that `is_plain` has no test or pattern to stop it."""

    ports: tuple[Port, ...]
    is_general: bool
    builds: bool = False
    is_plain: bool = False
    takes_any_predicate: bool = False

    def triggers(self) -> set[Kind]:
        return {port.premise for port in self.ports if port.premise and port.is_trigger}

    def conclusions(self) -> set[Kind]:
        return {port.conclusion for port in self.ports if port.conclusion}

    def is_guarded(self, fed: Collection[Kind]) -> bool:
        """Whether it may pass over some of the new terms that it is fed."""
        taken = {v for port in self.ports if port.premise in fed for v in port.variables}
        others = (port for port in self.ports if port.premise not in fed)
        return not self.is_plain or any(taken & port.variables for port in others)

    def degree(self, fed: Collection[Kind]) -> int:
        """With n new terms, it may have about n to this power of instances."""
        bound = [port.variables for port in self.ports if port.premise in fed]
        every = frozenset[Var]().union(*bound)
        return 1 if not every or every in bound else len(every)


@lru_cache(maxsize=1024)
def outline_of(source: Recipe | Rule, root: Hashable | None) -> Outline:
    """`root` is given for a specialised rule, and stands for the private predicates made for it."""
    recipe, rule = (source, source.rule) if isinstance(source, Recipe) else (None, source)

    def kind(atom: Term, positive: bool) -> Kind:
        is_new = root is not None and isinstance(functor_of(atom), Nested)
        return (root, 0, True) if is_new else kind_of(atom, positive)

    def port(literal: Signed, is_awaited: bool) -> Port:
        atom, positive = literal
        is_trigger = positive or is_awaited
        conclusion = None if is_awaited else kind(atom, not positive)
        # The atom of a nested formula holds back nothing in the rules that define it.
        is_defined = isinstance(functor_of(atom), Nested) and literal not in rule.antecedents
        variables = frozenset(free_variables(atom) if is_trigger and not is_defined else ())
        return Port(kind(*literal), conclusion, is_trigger, variables)

    awaited = recipe.awaited if recipe else ()
    ports = [port(literal, literal in awaited) for literal in rule.literals]
    # Two of a kind can feed each other, and more add nothing.
    ports = [each for each, count in Counter(ports).items() for _ in range(min(count, 2))]
    if recipe is None:
        return Outline(tuple(ports), is_general=root is not None, is_plain=True)
    ranging = (each for each in recipe.triggers if functor_of(each) in INDIVIDUALS)
    ports += [port(Signed(each, True), is_awaited=True) for each in ranging]
    if recipe.names_individuals:
        ports.append(Port(None, THINGS))
    return Outline(tuple(ports), True, bool(recipe.builds), _is_plain(recipe), recipe.specialises)


def _is_plain(recipe: Recipe) -> bool:
    rule = recipe.rule
    premises = [each.atom for each in rule.literals if each.positive or each in recipe.awaited]
    concluded = [each.atom for each in rule.members if not each.positive]
    sums = [each for each in subterms((GROUP, *recipe.builds, *rule.tests)) if is_arithmetic(each)]
    is_self_join = len(set(map(functor_of, premises))) == 1 < len(premises)
    harmless = (EQUAL, UNEQUAL) if is_self_join else (EQUAL,)
    return (
        all(_lets_through(premise, concluded) for premise in premises)
        and all(functor_of(test) in harmless or _stays_true(test, sums) for test in rule.tests)
        and OPERATORS.issuperset(map(functor_of, sums))
    )


def _lets_through(premise: Term, concluded: list[Term]) -> bool:
    """Whether a pattern takes anything, or at least whatever its own rule concludes."""
    return all(type(argument) is Var for argument in parts_of(premise)[1:]) or any(
        matches(premise, atom, {}) for atom in concluded
    )


def _stays_true(test: Term, sums: list[Term]) -> bool:
    """Whether a test is like `n > 0`, in a rule that only adds to n."""
    comparison, variable, bound = (*parts_of(test), None)[:3]
    steps = [parts_of(each) for each in sums if variable in parts_of(each)]
    away = (_AWAY_FROM.get(comparison), variable)
    moves = {step[:2] == away and type(step[2]) is int and step[2] > 0 for step in steps}
    return type(bound) is int and moves == {True}


class Reach(NamedTuple):
    kinds: set[Kind]
    outlines: set[Outline]


class Feeding:
    """The outlines of the rules that are held. One that has gone stays until `purge`."""

    def __init__(self) -> None:
        self._counts: dict[Outline, int] = {}
        self._gone: list[Outline] = []
        self._takers: dict[Kind | None, set[tuple[Outline, int]]] = {}
        self._givers: dict[Kind | None, set[tuple[Outline, int]]] = {}

    def add(self, outline: Outline) -> bool:
        """Whether the outline is new."""
        is_new = outline not in self._counts
        self._counts[outline] = self._counts.get(outline, 0) + 1
        for position, port in enumerate(outline.ports if is_new else ()):
            self._takers.setdefault(port.premise, set()).add((outline, position))
            self._givers.setdefault(port.conclusion, set()).add((outline, position))
        return is_new

    def remove(self, outline: Outline) -> None:
        self._counts[outline] -= 1
        if not self._counts[outline]:
            self._gone.append(outline)

    def purge(self) -> bool:
        """Forget the outlines that no rule has, and say if there were any."""
        gone = {outline for outline in self._gone if not self._counts[outline]}
        self._gone.clear()
        for outline in gone:
            del self._counts[outline]
            for position, port in enumerate(outline.ports):
                for index, kind in ((self._takers, port.premise), (self._givers, port.conclusion)):
                    index[kind].remove((outline, position))
                    if not index[kind]:
                        del index[kind]
        return bool(gone)

    def downstream(self, kinds: set[Kind], unguarded_by: Collection[Kind] | None = None) -> Reach:
        """What these lead to, through the general rules or only through the unguarded ones."""
        reach = Reach(set(kinds), set())
        pending = list(reach.kinds)
        entries: Counter[Outline] = Counter()
        while pending:
            for outline, position in self._takers.get(pending.pop(), ()):
                if not outline.is_general or entries[outline] == 2:
                    continue
                if unguarded_by is None or not outline.is_guarded(unguarded_by):
                    entries[outline] += 1
                    reach.outlines.add(outline)
                    pending += _extend(reach, (p.conclusion for p in _others(outline, position)))
        return reach

    def upstream(self, start: Outline) -> set[Kind]:
        """What can lead to an instance of a rule."""
        wild = (outline for outline in self._counts if outline.takes_any_predicate)
        reach = Reach({ANYTHING}, set())
        pending = _extend(reach, (kind for each in (start, *wild) for kind in each.triggers()))
        entries: Counter[Outline] = Counter()
        while pending:
            for outline, position in self._givers.get(pending.pop(), ()):
                entries[outline] += 1
                if entries[outline] <= 2:
                    pending += _extend(reach, (p.premise for p in _others(outline, position)))
        return reach.kinds


def _others(outline: Outline, position: int) -> tuple[Port, ...]:
    return outline.ports[:position] + outline.ports[position + 1 :]


def _extend(reach: Reach, kinds: Iterable[Kind | None]) -> list[Kind]:
    new = {kind for kind in kinds if kind and kind not in reach.kinds}
    reach.kinds.update(new)
    return list(new)
