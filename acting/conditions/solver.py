"""Conditions: formulas tested from left to right, and the forms that only conditions may use."""

from __future__ import annotations

from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from functools import partial
from itertools import filterfalse
from typing import TYPE_CHECKING

from acting.conditions.aggregates import Aggregate, own_variables
from acting.conditions.chances import Chances
from acting.conditions.lexicon import Lexicon
from acting.form import Form, Forms, Slot
from kr.arithmetic import COMPARISONS, CalculationError
from kr.binding_tests import TEST_NAMES, is_waiting, solve_denial
from kr.errors import InputError, LimitError, Place
from kr.excerpts import abridged, unbound
from kr.formulas import as_tested, atoms_in, predicate_of, unify
from kr.journal import Journal, Scratch, Table
from kr.knowledge import KnowledgeBase
from kr.limits import how_to_raise
from kr.matching import canonical, is_ground, matches, solve_test, substitute
from kr.schemas import ABOUT_ACTS, is_about_acts
from kr.statements import NamedCondition
from kr.syntax import show
from kr.terms import (
    ANDOR,
    CONNECTIVES,
    EQUAL,
    GROUP,
    NOT,
    TESTS,
    Bindings,
    Compound,
    Op,
    Term,
    TermSet,
    Var,
    conjunction,
    disjunction,
    free_variables,
    functor_of,
    members_of,
    replaced,
    row_of,
    split_sign,
)

if TYPE_CHECKING:
    from acting.conditions.definitions import Definitions

# Given the arguments, some perhaps with variables, gives the rows of values that it holds of.
Attached = Callable[["Conditions", Compound], Iterable[Sequence[Term]]]
_Way = Callable[[Compound, Bindings], Iterable[Bindings]]

_TRUE, _FALSE = conjunction(()), (ANDOR, 1, 0)
_MAY_BIND = frozenset({EQUAL, ANDOR, "either", *TEST_NAMES})
# So many rows are worth making a test for, to put to each in turn.
_MANY = 12


class Conditions(Lexicon):
    """`on_asked` hears of each proposition that is asked, while an `ifdo` might answer it."""

    def __init__(self, journal: Journal, kb: KnowledgeBase, forms: Forms) -> None:
        self.kb = kb
        self.limits = kb.limits
        self.named: Table[Compound, tuple[NamedCondition, ...]] = Table(
            journal, on_change=self._redefined
        )
        self.attached: Table[Term, Attached] = Table(journal, on_change=self._redefined)
        self.on_asked: Scratch[Callable[[Term], None] | None] = Scratch(journal, None)
        self._built_in = forms
        self.chances = Chances(journal, self)
        kb.hooks.vet = self._refuse_as_belief
        kb.hooks.give_way = self._redefined
        kb.reserve(name for name, form in forms.items() if form.gives_way)
        self.rebuild()
        journal.views.append(self)

    def rebuild(self) -> None:
        #: A measure of the work done so far.
        self.beliefs_read = 0
        self._redefined()

    def _redefined(self) -> None:
        #: A new object after each change of the named conditions or attached predicates.
        self.definitions = object()
        self._analysis: Definitions | None = None
        self._ways: dict[tuple[Term, int], _Way] = {}
        self.forms = Forms(each for each in self._built_in.items() if not self.kb.tells(each[0]))

    def setting(self) -> object:
        """Changes with anything but beliefs and Python that a condition's meaning depends on."""
        return self.definitions, self.kb.distinct_variables

    def analysis(self) -> Definitions:
        analysis, distinct = self._analysis, self.kb.distinct_variables
        if analysis is None or analysis.distinct_variables != distinct:
            # Here and below, a program that needs none of this starts without it.
            from acting.conditions.definitions import definitions_of

            analysis = self._analysis = definitions_of(self, self.attached, distinct)
        return analysis

    def is_tabled(self, condition: Term) -> bool:
        if not self.named:
            return False
        analysis = self.analysis()
        return bool(analysis.tabled) and analysis.query(condition).is_tabled

    def cases(self, condition: Term) -> list[Term]:
        """The alternatives of an `either`. Any other condition is its own one case."""
        form = self.form_of(condition)
        if not form or form.name != "either":
            return [condition]
        return [case for part in row_of(condition)[1:] for case in members_of(part)]

    def define(self, definition: NamedCondition) -> None:
        row = row_of(definition.head)
        key, head = (row[0], len(row)), canonical(definition.head)
        others = [old for old in self.named.get(key, ()) if canonical(old.head) != head]
        self.named.put(key, (*others, definition))
        self.kb.claim(row[0])
        self.kb.read(definition.body)

    def attach(self, name: str, predicate: Attached) -> None:
        self.attached.put(name, predicate)
        self.kb.claim(name)

    def holds(self, condition: Term, bindings: Bindings) -> bool:
        for _ in self.solve(condition, bindings):
            return True
        return False

    def solve(self, condition: Term, bindings: Bindings) -> Iterable[Bindings]:
        """Each way to extend the bindings so that the condition holds, found as it is needed."""
        if type(condition) is not tuple:
            return self._solve_bare(condition, bindings)
        way = self._ways.get((condition[0], len(condition))) or self._way_of(condition)
        return way(condition, bindings)

    def _way_of(self, condition: Compound) -> _Way:
        """How to solve any condition with this functor and this many arguments."""
        functor, size = key = condition[0], len(condition)
        way: _Way = self.ask
        if type(functor) is not str and type(functor) is not Op:
            return self._solve_indirect
        if functor in TESTS:
            way = self._solve_test
        elif functor in CONNECTIVES:
            way = self._solve_not if functor is NOT else self._solve_connective
        elif key in self.named:
            way = self._way_of_named(key)
        elif functor in self.attached:
            way = self._solve_attached
        elif is_about_acts(condition):
            way = self._solve_about_acts
        if (form := self.forms.get(functor)) and form.takes(size - 1):
            may_not_fit = form.shape or form.slots[0] is Slot.NAMES
            way = partial(self._solve_form, form, way if may_not_fit else None)
        self._ways[key] = way
        return way

    def _way_of_named(self, key: Compound) -> Callable[..., Iterable[Bindings]]:
        if key in self.analysis().tabled:
            return self._solve_tabled
        from acting.conditions.calls import caller

        return caller(self.solve, self.named[key])

    def _solve_form(
        self, form: Form, otherwise: _Way | None, condition: Compound, bindings: Bindings
    ) -> Iterable[Bindings]:
        if otherwise and not form.fits(condition):
            return otherwise(condition, bindings)
        solutions: Iterable[Bindings] = form.run(self, bindings, *condition[1:])
        return solutions

    def _solve_indirect(self, condition: Compound, bindings: Bindings) -> Iterable[Bindings]:
        if type(name := bindings.get(condition[0])) is str:
            return self.solve((name, *condition[1:]), bindings)
        return self.ask(condition, bindings)

    def instance(self, condition: Term, bindings: Bindings) -> Term:
        """The condition as it held, to show or to explain."""
        scoped = self.scoped(condition, bindings)
        try:
            return substitute(scoped, bindings)
        except CalculationError:
            # It is in a case that was not taken.
            return replaced(scoped, bindings)

    def as_tested(self, condition: Term, bindings: Bindings) -> Term:
        """The same, with the sums of its comparisons left undone."""
        try:
            return as_tested(self.scoped(condition, bindings), bindings)
        except CalculationError:
            return self.instance(condition, bindings)

    def scoped(self, condition: Term, bound: Container[Var]) -> Term:
        """With new names for those of an aggregate's own variables that have values outside it.

        `count` and `sum` need none, since all terms of those names bind their variables.
        """
        if type(condition) is TermSet:
            return TermSet([self.scoped(member, bound) for member in condition.members])
        form = self.form_of(condition)
        if type(condition) is not tuple or not (form or condition[0] in CONNECTIVES):
            return condition
        parts = [self.scoped(part, bound) for part in condition]
        if form and form.gives_way and isinstance(form.run, Aggregate):
            names = {old: Var(f"{old.name}_") for old in own_variables(parts[1]) if old in bound}
            parts[1:3] = [replaced(part, names) for part in parts[1:3]]
        return tuple(parts)

    def _refuse_as_belief(self, atom: Term, place: Place | None) -> None:
        if self.is_special(atom) and not self.could_be_a_fact(atom):
            raise InputError(
                f"{show(atom)} is a condition, which cannot be believed. An act can test it, and "
                "so can the antecedents of a default or of a rule that is told as a statement. "
                "For what is known to be false, write ~P",
                place,
            )

    def could_be_a_fact(self, atom: Term) -> bool:
        """`unknown(x)`, `count(x, y, z)` and `most(x, y, z)` may be a program's own predicates."""
        row, form = row_of(atom), self.form_of(atom)
        is_common = row[0] in ("unknown", "either", "count", "sum") or bool(form and form.gives_way)
        return self.is_binding_test(atom) or (is_common and tuple not in map(type, row))

    def forgotten_by(self, effect: Term) -> Term | None:
        """The P of an effect `unknown(P)`. With a bare name for P, that is a plain fact."""
        is_forgetting = type(effect) is tuple and effect[0] == "unknown" and self.form_of(effect)
        return row_of(effect)[1] if is_forgetting and not self.could_be_a_fact(effect) else None

    def is_test(self, atom: Term) -> bool:
        return functor_of(atom) in TESTS or self.is_binding_test(atom)

    def is_waiting(self, literal: Term, bindings: Bindings) -> bool:
        """Whether it is a test that binds, and still lacks a value that it needs."""
        return self.is_binding_test(split_sign(literal)[0]) and is_waiting(literal, bindings)

    def ask(self, formula: Term, bindings: Bindings) -> list[Bindings]:
        """The believed instances of a formula that has nothing to work out."""
        if self.on_asked.value is not None:
            self.on_asked.value(substitute(formula, bindings))
        found = self.kb.solutions(formula, bindings)
        self.beliefs_read += len(found)
        if self.kb.distinct_variables:
            return [each for each in found if self.keeps_apart((formula,), each)]
        return found

    def keeps_apart(self, formulas: Compound, bindings: Bindings) -> bool:
        """Whether the variables that beliefs have bound all differ, as `uvbr on` demands."""
        if not self.kb.distinct_variables:
            return True
        atoms = [atom for atom in atoms_in((GROUP, *formulas)) if not self.is_worked_out(atom)]
        values = [bindings.get(name, name) for name in free_variables((GROUP, *atoms))]
        return len(set(values)) == len(values)

    def _solve_bare(self, condition: Term, bindings: Bindings) -> Iterable[Bindings]:
        if type(condition) is TermSet:
            return self._solve_and(condition, condition.members, bindings)
        if type(condition) is Var and condition in bindings:
            return [bindings] if self.holds(bindings[condition], {}) else []
        if (condition, 1) in self.named:
            return self._way_of_named((condition, 1))(condition, bindings)
        return self.ask(condition, bindings)

    def _solve_test(self, test: Compound, bindings: Bindings) -> list[Bindings]:
        left, right = bindings.get(test[1], test[1]), bindings.get(test[2], test[2])
        if type(left) is int and type(right) is int:
            return [bindings] if COMPARISONS[test[0]](left, right) else []
        found = solve_test(test, bindings)
        if found is None:
            raise unbound(substitute(test, bindings), "in the test")
        return found

    def _solve_not(self, formula: Compound, bindings: Bindings) -> Iterable[Bindings]:
        denied = formula[1]
        if type(denied) is tuple:
            way = self._ways.get((denied[0], len(denied))) or self._way_of(denied)
            if way == self.ask:
                return self.ask(formula, bindings)
        if type(denied) is Var and denied in bindings:
            return [bindings] if self.holds(substitute(formula, bindings), {}) else []
        if (functor := functor_of(denied)) in TESTS or self.is_special(denied):
            if not self.is_binding_test(denied):
                return [] if self.holds(denied, bindings) else [bindings]
            found = solve_denial(denied, bindings, self.limits.answers)
            return self.ask(formula, bindings) if found is None else found
        if functor in CONNECTIVES:
            return self.ask(self._worked_out(formula, bindings), bindings)
        return self.ask(formula, bindings)

    def _solve_connective(self, formula: Compound, bindings: Bindings) -> Iterable[Bindings]:
        if formula[0] is ANDOR and formula[1] == len(formula) - 3:
            return self._solve_and(formula, formula[3:], bindings)
        if formula[0] is ANDOR and formula[1:3] == (1, len(formula) - 3):
            return self._solve_or(formula[3:], bindings)
        return self.ask(self._worked_out(formula, bindings), bindings)

    def _solve_and(self, whole: Term, members: Compound, bindings: Bindings) -> Iterator[Bindings]:
        if self.named and (self._analysis or self.analysis()).tabled and self.is_tabled(whole):
            return self._solve_tabled(whole, bindings)
        for member in members[1:]:
            if type(member) is tuple and member[0] in _MAY_BIND:
                return self._solve_all(self.reordered(whole, bindings) or members, bindings)
        return self._solve_all(members, bindings)

    def reordered(self, condition: Term, bindings: Bindings) -> Compound | None:
        """The members of a conjunction, if they may be tried in another order than as written."""
        analysis = self.analysis()
        if (goal := analysis.query(condition).movable) is None:
            return None
        from acting.conditions.arranging import arranged

        members = arranged(goal, bindings, analysis, self.kb, unifies=False)
        return None if members is goal.members else tuple([member.term for member in members])

    def _solve_all(self, members: Compound, bindings: Bindings) -> Iterator[Bindings]:
        """Depth first, with a stack of its own so that a long `and` needs no recursion."""
        stack: list[tuple[Iterator[Bindings], Compound]] = []
        room, found, rest = self.limits.answers, bindings, members
        while True:
            if not rest:
                if not self.kb.distinct_variables or self.keeps_apart(members, found):
                    if (room := room - 1) < 0:
                        raise self.too_many(conjunction(members))
                    yield found
            else:
                first = rest[0]
                if type(first) is tuple and type(first[0]) is str and first[0] not in TEST_NAMES:
                    way = self._ways.get((first[0], len(first))) or self._way_of(first)
                    rows, rest = way(first, found), rest[1:]
                    if type(rows) is list and len(rows) >= _MANY and rest:
                        rows, rest = self._filtered(first, rows, rest)
                else:
                    rows, rest = self._next_member(rest, found)
                if type(rows) is not list or len(rows) > 1:
                    stack.append((iter(rows), rest))
                elif rows:
                    found = rows[0]
                    continue
            while stack:
                untried, rest = stack[-1]
                if (following := next(untried, None)) is not None:
                    found = following
                    break
                stack.pop()
            else:
                return

    def too_many(self, condition: Term) -> LimitError:
        return LimitError(
            f"{abridged(condition)} has more than {self.limits.answers:,} solutions. Narrow it, "
            f"ask for the first few, as in P?(10), or {how_to_raise('answers')}"
        )

    def _next_member(
        self, members: Compound, found: Bindings
    ) -> tuple[Iterable[Bindings], Compound]:
        """Start the first member, letting a test wait until a later one has bound its variables."""
        for i, member in enumerate(members):
            functor = predicate_of(member) if i + 1 < len(members) else None
            if functor in TESTS:
                solutions: Iterable[Bindings] | None = solve_test(member, found)
            elif functor in TEST_NAMES and self.is_waiting(member, found):
                solutions = None
            else:
                solutions = self.solve(member, found)
            if solutions is not None:
                break
        return solutions or (), members[:i] + members[i + 1 :]

    def _filtered(
        self, first: Compound, rows: list[Bindings], members: Compound
    ) -> tuple[Iterator[Bindings], Compound]:
        """The rows of a belief that pass the next members, for as long as those bind nothing."""
        passing, given = iter(rows), rows[0]
        is_watched = self.on_asked.value is not None or self.kb.distinct_variables
        if is_watched or self.is_special(first) or not all(map(is_ground, given.values())):
            return passing, members
        for position, member in enumerate(members):
            is_unless = functor_of(member) == "unless" and self.form_of(member) is not None
            literal = row_of(member)[1] if is_unless else member
            atom = split_sign(literal)[0]
            is_belief = not (self.is_worked_out(atom) or functor_of(atom) in ABOUT_ACTS)
            binds = not is_unless and any(each not in given for each in free_variables(member))
            test = self.kb.test_for(literal, given) if is_belief and not binds else None
            if test is None:
                return passing, members[position:]
            passing = filterfalse(test, passing) if is_unless else filter(test, passing)
        return passing, ()

    def _solve_or(self, members: Compound, bindings: Bindings) -> Iterator[Bindings]:
        """Members that are worked out hold one by one; the rest hold as a believed disjunction."""
        beliefs = []
        for member in members:
            if any(map(self.is_worked_out, atoms_in(member))):
                yield from self.solve(member, bindings)
            else:
                beliefs.append(member)
        if beliefs:
            yield from self.ask(disjunction(beliefs) if beliefs[1:] else beliefs[0], bindings)

    def _worked_out(self, formula: Term, bindings: Bindings) -> Term:
        """The formula with truth or falsehood in place of each part that is worked out."""
        if type(formula) is tuple and (formula[0] in CONNECTIVES or formula[0] is GROUP):
            return tuple([self._worked_out(part, bindings) for part in formula])
        if self.is_special(formula):
            return _TRUE if self.holds(formula, bindings) else _FALSE
        return formula

    def _solve_tabled(self, condition: Term, bindings: Bindings) -> Iterator[Bindings]:
        from acting.conditions.tabling import Tabling

        return Tabling(self, self.analysis()).solve(condition, bindings)

    def _solve_attached(self, call: Compound, bindings: Bindings) -> Iterator[Bindings]:
        from acting.conditions.calls import after_answer

        arguments = tuple([substitute(argument, bindings) for argument in call[1:]])
        for row in self.attached[call[0]](self, arguments):
            yield from after_answer((GROUP, *arguments), (GROUP, *row), bindings)

    def _solve_about_acts(self, question: Compound, bindings: Bindings) -> Iterator[Bindings]:
        asked = tuple([substitute(part, bindings) for part in question])
        heads = [
            substitute(schema.head, found)
            for schema in self.kb.schemas[asked[0]].like(asked[1])
            if len(schema.head) == len(asked)
            for given in unify(schema.head, asked)
            for found in (
                [given] if schema.condition is None else self.solve(schema.condition, given)
            )
        ]
        heads += self.kb.concluded(asked, self.holds)
        for head in dict.fromkeys(heads):
            yield from matches(asked, head, bindings)
