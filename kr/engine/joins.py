"""Joins: from one new atom to the values of a rule's variables, through indexes.

A partial solution is a row: a tuple of the rule's constants followed by each matched atom. A
variable is a position in that row, so keys and terms are built by `itemgetter`, in C.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from operator import itemgetter
from typing import Protocol

from kr.arithmetic import CalculationError
from kr.engine.recipes import Recipe
from kr.engine.relations import Relation, picker
from kr.matching import bindable_variables, is_ground, is_plain, matches, solve_test, substitute
from kr.terms import EQUAL, Bindings, Compound, Term, Var, free_variables, parts_of, row_of

Rows = list[Compound]
Step = Callable[[Rows], Rows]
Builder = Callable[[Compound], Term]


class Owner(Protocol):
    """The rule that a trigger belongs to."""

    recipe: Recipe
    constants: Compound

    def relation_of(self, atom: Term) -> Relation: ...
    def check_size(self, more: int) -> None: ...
    def warn(self, problem: str) -> None: ...
    def fire(self, trigger: Trigger, seeds: Rows) -> None: ...
    def make(self, solutions: Rows, needed: bool) -> None: ...


class Layout:
    """Where each constant and each variable with a value stands in a row."""

    def __init__(self, constants: Sequence[Term], variables: Sequence[Term] = ()) -> None:
        self.slots: dict[Term, int] = {term: i for i, term in enumerate((*constants, *variables))}
        self.width = len(self.slots)

    def knows(self, term: Term) -> bool:
        return term in self.slots or all(each in self.slots for each in free_variables(term))

    def can_bind(self, pattern: Term) -> bool:
        bindable = bindable_variables(pattern)
        return all(each in self.slots or each in bindable for each in free_variables(pattern))

    def builder(self, term: Term) -> Builder:
        """A function from a row to the term with that row's values in it."""
        if term in self.slots:
            return itemgetter(self.slots[term])
        if type(term) is tuple and is_plain(term):
            return self.tuple_builder(term)
        read = self.reader(term)
        return lambda row: substitute(term, read(row))

    def tuple_builder(self, terms: Compound) -> Builder:
        if len(terms) > 1 and all(term in self.slots for term in terms):
            return itemgetter(*[self.slots[term] for term in terms])
        builders = [self.builder(term) for term in terms]
        return lambda row: tuple([build(row) for build in builders])

    def reader(self, term: Term) -> Callable[[Compound], Bindings]:
        known = [(each, self.slots[each]) for each in free_variables(term) if each in self.slots]
        return lambda row: {variable: row[slot] for variable, slot in known}


def constants_of(atoms: Sequence[Term]) -> Compound:
    """The ground parts of some atoms. The first is only there to keep every row a tuple."""
    parts = (part for atom in atoms for part in (parts_of(atom) or (atom,)))
    return tuple(dict.fromkeys(["", *(part for part in parts if is_ground(part))]))


class Trigger:
    """One literal of a rule, waiting for atoms to match. Its join is planned when first needed."""

    __slots__ = ("_steps", "owner", "partners", "row")

    def __init__(self, owner: Owner, pattern: Term | None, partners: Sequence[Term]) -> None:
        self.owner = owner
        self.row = () if pattern is None else row_of(pattern)
        self.partners = partners
        self._steps: list[Step] | None = None

    def solutions(self, seeds: Rows) -> Rows:
        """For each instance that has one of these as the trigger, the values of its variables."""
        if self._steps is None:
            self._steps = _Planner(self.owner).plan(self.row, self.partners)
        constants = self.owner.constants
        rows = [constants + seed for seed in seeds]
        for step in self._steps:
            rows = step(rows)
            if not rows:
                break
        return rows


class _Planner:
    def __init__(self, owner: Owner) -> None:
        self._owner = owner
        self._layout = Layout(owner.constants)
        self._tests = list(owner.recipe.tests)
        self._steps: list[Step] = []

    def plan(self, seed: Compound, partners: Sequence[Term]) -> list[Step]:
        self._take(seed, [i for i, part in enumerate(seed) if is_ground(part)])
        waiting = list(partners)
        while waiting:
            partner = min(waiting, key=self._cost)
            waiting.remove(partner)
            self._look_up(row_of(partner), self._owner.relation_of(partner))
        assert not self._tests
        values = itemgetter(0, *[self._layout.slots[each] for each in self._owner.recipe.variables])
        self._steps.append(lambda rows: list(map(values, rows)))
        return self._steps

    def _cost(self, atom: Term) -> tuple[bool, int, int]:
        """Check what is fully known first, then what shares the most variables."""
        arguments = [each for each in row_of(atom)[1:] if not is_ground(each)]
        known = sum(map(self._layout.knows, arguments))
        return known < len(arguments), -known, len(arguments)

    def _look_up(self, pattern: Compound, relation: Relation) -> None:
        layout, check_size = self._layout, self._owner.check_size
        known = tuple(i for i in range(1, len(pattern)) if layout.knows(pattern[i]))
        buckets = relation.index(known).buckets
        if all(pattern[i] in layout.slots for i in known):
            key = picker(tuple(layout.slots[pattern[i]] for i in known))
        else:
            wanted = tuple(pattern[i] for i in known)
            key = layout.builder(wanted[0]) if len(wanted) == 1 else layout.tuple_builder(wanted)

        def extend(rows: Rows) -> Rows:
            if len(rows) > 1:
                check_size(sum([len(buckets.get(key(row), ())) for row in rows]) // 2)
            return [row + atom.row for row in rows for atom in buckets.get(key(row), ())]

        self._steps.append(extend)
        self._take(pattern, [0, *known])

    def _take(self, pattern: Compound, checked: Sequence[int]) -> None:
        """Account for a matched atom at the end of each row, then apply the tests now ready."""
        layout = self._layout
        start, layout.width = layout.width, layout.width + len(pattern)
        unchecked = [(start + i, part) for i, part in enumerate(pattern) if i not in checked]
        for slot, part in unchecked:
            if type(part) is Var and part not in layout.slots:
                layout.slots[part] = slot
        for slot, part in unchecked:
            if layout.slots.get(part) != slot:
                self._match(part, slot)
        while test := next(filter(self._is_ready, self._tests), None):
            self._tests.remove(test)
            self._test(test)

    def _is_ready(self, test: Term) -> bool:
        if self._layout.knows(test):
            return True
        functor, *sides = parts_of(test)
        return functor is EQUAL and any(
            self._layout.knows(known) and self._layout.can_bind(pattern)
            for known, pattern in (sides, sides[::-1])
        )

    def _match(self, pattern: Term, slot: int) -> None:
        self._solve(pattern, lambda row, bindings: matches(pattern, row[slot], bindings))

    def _test(self, test: Term) -> None:
        warn = self._owner.warn

        def attempt(_row: Compound, bindings: Bindings) -> list[Bindings]:
            try:
                return solve_test(test, bindings) or []
            except CalculationError as error:
                warn(error.message)
                return []

        self._solve(test, attempt)

    def _solve(self, term: Term, solve: Callable[[Compound, Bindings], list[Bindings]]) -> None:
        """Add a step that extends each row with the values that `solve` finds in the term."""
        layout = self._layout
        read = layout.reader(term)
        new = [each for each in free_variables(term) if each not in layout.slots]
        layout.slots.update((each, layout.width + i) for i, each in enumerate(new))
        layout.width += len(new)
        self._steps.append(
            lambda rows: [
                row + tuple([found[each] for each in new])
                for row in rows
                for found in solve(row, read(row))
            ]
        )
