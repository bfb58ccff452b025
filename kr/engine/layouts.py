"""The rows of a join, and the steps that take their terms apart and test them.

A partial solution is a row: a tuple of the rule's constants followed by each matched atom. A
variable is a position in that row, so keys and terms are built by `itemgetter`, in C.
"""

from __future__ import annotations

from collections.abc import Callable, Container, Iterator, Sequence
from itertools import count
from operator import itemgetter
from typing import Protocol, cast

from kr.arithmetic import COMPARISONS, NUMBERS, CalculationError, calculate, is_arithmetic, passes
from kr.engine.equations import sides
from kr.engine.indexes import Position
from kr.matching import is_ground, is_plain, matches, solve_test, substitute
from kr.terms import (
    Bindings,
    Compound,
    Op,
    Term,
    TermSet,
    Var,
    free_variables,
    parts_of,
)


class Overseer(Protocol):
    """Who hears of a join's troubles. Steps are given one as they run, so minds can share them."""

    def check_size(self, more: int) -> None: ...
    def warn(self, problem: str) -> None: ...


Rows = list[Compound]
Step = Callable[[Rows, Overseer], Rows]
Builder = Callable[[Compound], Term]
_Solver = Callable[[Compound, Bindings], list[Bindings]]

_SMALL = 2**29


class Layout:
    """Where each constant and each variable with a value stands in a row."""

    def __init__(self, constants: Sequence[Term], variables: Sequence[Term] = ()) -> None:
        self.slots: dict[Term, int] = dict(zip((*constants, *variables), count(), strict=False))
        self.width = len(self.slots)

    def knows(self, term: Term) -> bool:
        return term in self.slots or all(map(self.slots.__contains__, free_variables(term)))

    def copy(self) -> Layout:
        twin = Layout(())
        twin.slots, twin.width = self.slots.copy(), self.width
        return twin

    def widen(self, more: int) -> int:
        """Make room at the end of the row, and say where it starts."""
        self.width += more
        return self.width - more

    def builder(self, term: Term) -> Builder:
        """A function from a row to the term with that row's values in it."""
        if term in self.slots:
            return itemgetter(self.slots[term])
        if type(term) is tuple and is_plain(term):
            return self.tuple_builder(term)
        if type(term) not in (tuple, TermSet):
            return lambda _row: term
        read = self.reader(term)
        if type(term) is tuple and is_arithmetic(term):
            operator, build = term[0], self.tuple_builder(term[1:])

            def calculated(row: Compound) -> Term:
                operands = cast("Compound", build(row))
                if NUMBERS.issuperset(map(type, operands)):
                    return calculate(operator, operands)
                return substitute(term, read(row))

            if operator in (Op.PLUS, Op.MINUS) and term[1] in self.slots and type(term[2]) is int:
                step = term[2] if operator is Op.PLUS else -term[2]
                return _stepping(self.slots[term[1]], step, calculated)
            return calculated
        return lambda row: substitute(term, read(row))

    def tuple_builder(self, terms: Compound) -> Builder:
        if len(terms) > 1 and None not in (slots := [*map(self.slots.get, terms)]):
            return itemgetter(*slots)
        builders = [self.builder(term) for term in terms]
        # Spelling out the usual sizes saves a frame for each term that is built.
        if len(builders) == 2:
            first, second = builders
            return lambda row: (first(row), second(row))
        if len(builders) == 3:
            first, second, third = builders
            return lambda row: (first(row), second(row), third(row))
        if len(builders) == 4:
            first, second, third, fourth = builders
            return lambda row: (first(row), second(row), third(row), fourth(row))
        return lambda row: tuple([build(row) for build in builders])

    def reader(self, term: Term) -> Callable[[Compound], Bindings]:
        known = [(each, self.slots[each]) for each in free_variables(term) if each in self.slots]
        return lambda row: {variable: row[slot] for variable, slot in known}


def _stepping(slot: int, step: int, otherwise: Builder) -> Builder:
    """The commonest calculation, as in `x + 1`, with no checks while the numbers are small."""

    def stepped(row: Compound) -> Term:
        value = row[slot]
        return value + step if type(value) is int and abs(value) < _SMALL else otherwise(row)

    return stepped if abs(step) < _SMALL else otherwise


def constants_of(atoms: Sequence[Term]) -> Compound:
    """The ground parts of some atoms. The first is only there to keep every row a tuple."""
    found: list[Term] = [""]
    for atom in atoms:
        for part in parts_of(atom) or (atom,):
            if type(part) is str:
                found.append(part)
            elif type(part) is not Var:
                found += _constants(part)
    return tuple(dict.fromkeys(found))


def _constants(term: Term) -> Iterator[Term]:
    if is_ground(term):
        yield term
    elif type(term) is tuple and is_plain(term):
        yield from (each for part in term for each in _constants(part) if type(each) is not tuple)


class Steps(list[Step]):
    """Each method adds steps, and notes in the layout what they leave in the rows."""

    def __init__(self, layout: Layout) -> None:
        self._layout = layout

    def take(self, pattern: Compound, checked: Container[Position] = ()) -> None:
        """Match the end of each row with the pattern, but for positions known to agree."""
        layout = self._layout
        start = layout.widen(len(pattern))
        slots, unchecked = layout.slots, []
        for position, part in enumerate(pattern):
            if position in checked:
                continue
            if type(part) is Var and part not in slots:
                slots[part] = start + position
            else:
                unchecked.append((start + position, part))
        for slot, part in unchecked:
            if slots.get(part) != slot:
                self._match(part, slot)

    def _match(self, pattern: Term, slot: int) -> None:
        if not _is_simple(pattern):
            self._solve(pattern, lambda _: lambda row, known: matches(pattern, row[slot], known))
        elif type(pattern) is not tuple or self._layout.knows(pattern):
            build = self._layout.builder(pattern)
            self.append(lambda rows, _: [row for row in rows if row[slot] == build(row)])
        else:
            size = len(pattern)
            self.append(
                lambda rows, _: [
                    row + term
                    for row in rows
                    if type(term := row[slot]) is tuple
                    and len(term) == size
                    and TermSet not in map(type, term)
                ]
            )
            self.take(pattern)

    def test(self, test: Term) -> None:
        """Apply a test that has the values that it needs."""
        if type(test) is tuple and test[0] in COMPARISONS and self._layout.knows(test):
            self._compare(*test)
            return
        pair = sides(test, self._layout.slots)
        if pair and _is_simple(pair[1]):
            self._assign(*pair)
            return

        def solver(overseer: Overseer) -> _Solver:
            size = 0

            def add_up(more: int) -> None:
                nonlocal size
                overseer.check_size(size := size + more)

            def attempt(_row: Compound, bindings: Bindings) -> list[Bindings]:
                try:
                    return solve_test(test, bindings, add_up) or []
                except CalculationError as error:
                    overseer.warn(error.message)
                    return []

            return attempt

        self._solve(test, solver)

    def _assign(self, value: Term, pattern: Term) -> None:
        build = self._layout.builder(value)

        def step(rows: Rows, overseer: Overseer) -> Rows:
            extended = []
            for row in rows:
                try:
                    if type(built := build(row)) is not TermSet:
                        extended.append((*row, built))
                except CalculationError as error:
                    overseer.warn(error.message)
            return extended

        self.append(step)
        self.take((pattern,))

    def _compare(self, functor: Term, one: Term, other: Term) -> None:
        left, right = self._layout.builder(one), self._layout.builder(other)

        def step(rows: Rows, overseer: Overseer) -> Rows:
            passing = []
            for row in rows:
                try:
                    if passes((functor, left(row), right(row))):
                        passing.append(row)
                except CalculationError as error:
                    overseer.warn(error.message)
            return passing

        self.append(step)

    def _solve(self, term: Term, solver: Callable[[Overseer], _Solver]) -> None:
        """Extend each row with the values that a solver finds in the term."""
        layout = self._layout
        read = layout.reader(term)
        new = [each for each in free_variables(term) if each not in layout.slots]
        layout.slots.update((each, slot) for slot, each in enumerate(new, layout.widen(len(new))))

        def step(rows: Rows, overseer: Overseer) -> Rows:
            solve = solver(overseer)
            return [
                row + tuple([found[each] for each in new])
                for row in rows
                for found in solve(row, read(row))
            ]

        self.append(step)


def _is_simple(pattern: Term) -> bool:
    """Whether it has no set, negation, calculation or binder, and so matches as it is written."""
    if type(pattern) is tuple:
        return is_plain(pattern) and all(map(_is_simple, pattern))
    return type(pattern) is not TermSet
