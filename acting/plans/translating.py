"""Conditions as Datalog clauses, whose ground instances become the axioms of a task.

A choice, a named condition or what stands under `unless` gets a private predicate. It is worked
out only for the inputs that are asked for, as with magic sets.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from itertools import count

from acting.conditions.solver import Conditions
from acting.plans.reachability import Fixed, Item, Join, Reachability, Reached, builder
from kr.arithmetic import CalculationError, is_arithmetic
from kr.excerpts import abridged
from kr.formulas import arithmetic_in, bound_through
from kr.knowledge import Influence, sort_of
from kr.records import NamedTuple
from kr.schemas import is_about_acts
from kr.terms import (
    ANDOR,
    EQUAL,
    GROUP,
    TESTS,
    Compound,
    Private,
    Term,
    TermSet,
    Var,
    conjuncts,
    free_variables,
    functor_of,
    members_of,
    negate,
    replaced,
    row_of,
    split_sign,
)

Terms = tuple[Term, ...]


class UnmodelledError(Exception):
    """A task of integers cannot say this, so only simulating the mind can."""


class Helper(Private):
    """A predicate for a part of a condition."""

    __slots__ = ()


class Disjunct(NamedTuple):
    """One way that a ground condition holds."""

    needs: Terms
    unless: Terms


class Body:
    """What is joined, and then the literals that are `taken` to be possible or must be `absent`."""

    def __init__(self, items: Iterable[Item] = ()) -> None:
        self.items = list(items)
        self.taken: list[Term] = []
        self.absent: list[Term] = []

    @property
    def bound(self) -> set[Var]:
        return set(Join(self.items).variables)


def members(condition: Term) -> list[Term]:
    """The parts of a condition that must all hold."""
    parts = [part for each in members_of(condition) for part in conjuncts(each)]
    return parts if parts == [condition] else [part for each in parts for part in members(each)]


class Translator:
    """`axioms` has the ways that each ground helper holds, and `read` the literals asked about."""

    def __init__(self, conditions: Conditions, influence: Influence, engine: Reachability) -> None:
        self._conditions = conditions
        self._tester = conditions.kb.defaults.tester
        self._influence = influence
        self._engine = engine
        self.axioms: dict[Term, dict[Disjunct, None]] = {}
        self.read: dict[Term, None] = {}
        self._named: dict[Compound, tuple[Helper, Helper]] = {}
        self._serials = count()

    def fresh(self, variables: Iterable[Var]) -> dict[Var, Term]:
        return {each: Var(f"{each.name}#{next(self._serials)}") for each in variables}

    def is_fixed(self, condition: Term) -> bool:
        reading, influence = self._tester.reading(condition), self._influence
        if any(type(functor_of(split_sign(e)[0])) is not str for e in reading.literals):
            raise UnmodelledError(f"{abridged(condition)} does not name its predicates")
        if reading.reads_more or any(map(is_about_acts, reading.literals)):
            raise UnmodelledError(f"{abridged(condition)} may read anything")
        if not influence.opaque.isdisjoint(sorts := set(map(sort_of, reading.literals))):
            raise UnmodelledError(f"{abridged(condition)} rests on a default that acts bear on")
        return influence.changing.isdisjoint(sorts)

    def body(self, condition: Term, outer: Iterable[Var], given: Sequence[Item] = ()) -> Body:
        """The `outer` variables mean the same throughout, even under an earlier `unless`."""
        body, visible, waiting = Body(given), set(outer), list[tuple[Term, set[Var]]]()
        for written in members(condition):
            binds = self._given_by(written)
            local = [e for e in free_variables(written) if e not in visible and e not in binds]
            part = replaced(written, self.fresh(local))
            if self._is_literal(part) and self._can_generate(part):
                waiting += [(each, set()) for each in self._join(part, body)]
            else:
                waiting.append((part, visible.intersection(free_variables(part))))
            visible |= binds
        while waiting:
            bound = body.bound
            ready = (each for each in waiting if self._is_ready(*each, bound))
            generating = (each for each in waiting if self._may_bind(each[0]))
            if (chosen := next(ready, None) or next(generating, None)) is None:
                raise UnmodelledError(f"nothing binds the variables of {abridged(waiting[0][0])}")
            waiting.remove(chosen)
            self._add(chosen[0], body)
        return body

    def _given_by(self, part: Term) -> set[Var]:
        """The variables that have values after it. A test waits for those that it lacks."""
        is_defined = sort_of(part) in self._influence.definitions
        if is_defined or self._is_literal(part) or self._is_test(part):
            return set(free_variables(part))
        return set(self._tester.reading(part).binds)

    def _is_test(self, part: Term) -> bool:
        return _is_comparison(part) or self._conditions.is_binding_test(split_sign(part)[0])

    def _is_literal(self, part: Term) -> bool:
        atom = split_sign(part)[0]
        is_atom = type(functor_of(atom)) is str and TermSet not in map(type, row_of(atom))
        is_defined = sort_of(part) in self._influence.definitions
        return is_atom and not is_defined and not self._conditions.is_special(atom)

    def _can_generate(self, literal: Term) -> bool:
        """The denials that rules give are too many to list."""
        sort = sort_of(literal)
        return sort[2] or (not self.is_fixed(literal) and sort not in self._influence.derived)

    def _join(self, literal: Term, body: Body) -> list[Term]:
        """Gives equations for the calculations in it, which cannot be matched."""
        equations: list[Term] = []
        literal = self._without_sums(literal, equations)
        variables = tuple(free_variables(literal))
        is_fixed = self.is_fixed(literal)
        body.items.append(Fixed(literal, frozenset(), variables) if is_fixed else Reached(literal))
        return equations

    def _without_sums(self, term: Term, equations: list[Term]) -> Term:
        if is_arithmetic(term):
            (result,) = self.fresh([Var("sum")]).values()
            equations.append((EQUAL, result, term))
            return result
        if type(term) is tuple and arithmetic_in(term):
            return tuple([self._without_sums(part, equations) for part in term])
        return term

    def _is_ready(self, part: Term, shared: set[Var], bound: set[Var]) -> bool:
        if _is_comparison(part):
            return bound_through([part], bound).issuperset(free_variables(part))
        if self._conditions.is_binding_test(split_sign(part)[0]):
            return not self._conditions.is_waiting(part, dict.fromkeys(bound, 0))
        return bound.issuperset(free_variables(part) if self._is_literal(part) else shared)

    def _may_bind(self, part: Term) -> bool:
        if self._is_literal(part):
            return self.is_fixed(part)
        return not self._is_test(part) and bool(self._given_by(part))

    def _add(self, part: Term, body: Body) -> None:
        (atom, affirmed), bound = split_sign(part), body.bound
        row, form = row_of(atom), self._conditions.form_of(atom)
        name, variables = form.name if form else None, free_variables(part)
        if self.is_fixed(part):
            binds = self._given_by(part)
            new = tuple(each for each in variables if each in binds and each not in bound)
            body.items.append(Fixed(part, frozenset(bound.intersection(variables)), new))
        elif self._is_literal(part):
            body.taken.append(part)
        elif not affirmed and self._conditions.is_special(atom):
            self._exclude(atom, body)
        elif name == "unless":
            self._exclude(row[1], body)
        elif name == "unknown" and self._is_literal(row[1]):
            self._exclude(row[1], body)
            self._exclude(negate(row[1]), body)
        elif name == "either":
            self._choose([case for each in row[1:] for case in members_of(each)], body)
        elif affirmed and row[:3] == (ANDOR, 1, len(row) - 3):
            self._choose(row[3:], body)
        elif named := self._conditions.named.get((row[0], len(row))):
            self._call(part, [(head, condition) for _, head, condition in named], body)
        elif definitions := self._influence.definitions.get(sort_of(part)):
            self._call(part, definitions, body)
        else:
            raise UnmodelledError(f"{abridged(part)} reads what acts change")

    def _exclude(self, condition: Term, body: Body) -> None:
        if self.is_fixed(condition):
            self._add(("unless", condition), body)
        elif self._is_literal(condition) and body.bound.issuperset(free_variables(condition)):
            body.absent.append(condition)
        else:
            body.absent.append(self._helper([condition], (), body))

    def _choose(self, cases: Sequence[Term], body: Body) -> None:
        binds = [self._tester.reading(each).binds for each in cases]
        variables, bound = free_variables((GROUP, *cases)), body.bound
        outputs = [e for e in variables if e not in bound and all(e in each for each in binds)]
        body.items.append(Reached(self._helper(cases, outputs, body)))

    def _helper(self, cases: Sequence[Term], outputs: Sequence[Var], body: Body) -> Term:
        bound = body.bound
        inputs = [each for each in free_variables((GROUP, *cases)) if each in bound]
        head, asked = (Helper("holds"), *inputs, *outputs), (Helper("asked"), *inputs)
        self.ask(asked, body)
        for case in cases:
            self.define(head, self.body(case, inputs, [Reached(asked, of_state=False)]))
        return head

    def _call(self, part: Term, definitions: list[tuple[Term, Term]], body: Body) -> None:
        bound, call = body.bound, row_of(split_sign(part)[0])
        given = tuple(i for i in range(1, len(call)) if bound.issuperset(free_variables(call[i])))
        if any(arithmetic_in(call[i]) for i in range(1, len(call)) if i not in given):
            raise UnmodelledError(f"{abridged(call)} lacks a value")
        is_new = (key := (sort_of(part), given)) not in self._named
        holds, asked = self._named.setdefault(key, (Helper("holds"), Helper("asked")))
        self.ask((asked, *(call[i] for i in given)), body)
        if is_new and key[0] in self._influence.definitions:
            # It may also be told, or follow from rules.
            general = (call[0], *(Var(f"#{i}") for i in range(1, len(call))))
            atom = general if type(split_sign(part)[0]) is tuple else call[0]
            self.define((holds, *general[1:]), Body([Reached(atom if key[0][2] else negate(atom))]))
        for head, condition in definitions if is_new else ():
            row = row_of(split_sign(head)[0])
            if arithmetic_in(row):
                raise UnmodelledError(f"{abridged(head)} calculates in its head")
            inputs = (asked, *(row[i] for i in given))
            inner = self.body(condition, free_variables(inputs), [Reached(inputs, of_state=False)])
            self.define((holds, *row[1:]), inner)
        for equation in self._match_call((holds, *call[1:]), body):
            self._add(equation, body)

    def _match_call(self, call: Term, body: Body) -> list[Term]:
        equations: list[Term] = []
        body.items.append(Reached(self._without_sums(call, equations)))
        return equations

    def ask(self, atom: Term, body: Body) -> None:
        """Reach the atom wherever what the body has so far could hold."""
        clause = Join(list(body.items))
        build = builder(atom, clause.variables)

        def fire(rows: list[Compound]) -> None:
            for row in rows:
                with suppress(CalculationError):
                    self._engine.add([build(row)])

        clause.fire = fire
        self._engine.add_clause(clause)

    def define(self, head: Term, body: Body) -> None:
        def note(terms: Terms, way: Disjunct) -> None:
            self.axioms.setdefault(terms[0], {})[way] = None
            self._engine.add(terms)

        self.each_way(body, [head], note)

    def each_way(
        self, body: Body, wanted: Sequence[Term], take: Callable[[Terms, Disjunct], None]
    ) -> None:
        """Give `take` the wanted terms, for each ground way that the body could hold."""
        clause = Join(body.items)
        if missing := set(free_variables((GROUP, *wanted))).difference(clause.variables):
            raise UnmodelledError(f"nothing gives ?{min(e.name for e in missing)} a value")
        matched = [e.literal for e in body.items if isinstance(e, Reached) and e.of_state]
        heads, needs, absent = (
            [builder(each, clause.variables) for each in part]
            for part in (wanted, [*matched, *body.taken], body.absent)
        )
        read, asks_more = self.read, bool(body.taken or body.absent)

        def fire(rows: list[Compound]) -> None:
            for row in rows:
                try:
                    terms = tuple([build(row) for build in heads])
                    way = Disjunct(tuple([b(row) for b in needs]), tuple([b(row) for b in absent]))
                except CalculationError:
                    continue
                if asks_more:
                    read.update(dict.fromkeys((*way.needs[len(matched) :], *way.unless)))
                take(terms, way)

        clause.fire = fire
        self._engine.add_clause(clause)


def _is_comparison(part: Term) -> bool:
    return functor_of(split_sign(part)[0]) in TESTS
