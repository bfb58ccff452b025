"""The sets of instances that a problem does not let be kept together.

An atom that `drops` an instance appears in the rows only negated. Every other atom is eliminated
by resolution where that is cheap, which leaves the conflicts themselves. For what remains, clingo
lists the minimal sets to drop, and the conflicts are the minimal sets that meet them all.

>>> rows = ((1, ((-1, 1), (3, 1))), (1, ((-2, 1), (-3, 1))))
>>> [sorted(members) for members, _ in conflicts_in(dict(enumerate(rows)), {1, 2}, Limits())]
[[1, 2]]
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Container, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import TypeAlias

from kr.engine.problems import Problem, Row
from kr.engine.solver import Allowance, Projection
from kr.errors import LimitError
from kr.limits import Limits, how_to_raise

# The position of a row, or the two rows that were resolved.
_Source: TypeAlias = "int | tuple[_Source, _Source]"
# How many more rows than it removes an elimination may make.
_GROWTH = 2
# clingo lists sets this many times faster than conflicts can be put in the network.
_EASE_OF_LISTING = 10


class TangleError(LimitError):
    """There are too many conflicts in one place."""


class _Row:
    __slots__ = ("capacity", "source", "terms", "total")

    def __init__(self, capacity: int, terms: dict[int, int], source: _Source) -> None:
        self.capacity, self.terms, self.source = capacity, terms, source
        self.total = sum(terms.values())

    def as_clause(self) -> bool:
        """Whether it only forbids all of its literals together. If so, each now weighs 1."""
        if self.total == len(self.terms):
            return self.capacity == self.total - 1
        if self.total - min(self.terms.values()) > self.capacity:
            return False
        self.terms = dict.fromkeys(self.terms, 1)
        self.total, self.capacity = len(self.terms), len(self.terms) - 1
        return True


class _Elimination:
    def __init__(self, rows: Mapping[int, Row], drops: Container[int]) -> None:
        self.rows: dict[_Row, None] = {}
        self.occurs: defaultdict[int, dict[_Row, None]] = defaultdict(dict)
        self._pending: dict[int, None] = {}
        for position, (capacity, terms) in rows.items():
            weights: dict[int, int] = {}
            for literal, weight in terms:
                weights[literal] = weights.get(literal, 0) + weight
            if sum(weights.values()) > capacity:
                self._add(_Row(capacity, weights, position))
        while self._pending:
            if (atom := self._pending.popitem()[0]) not in drops:
                self._eliminate(atom)

    def _add(self, row: _Row) -> _Row:
        self.rows[row] = None
        for literal in row.terms:
            self.occurs[literal][row] = self._pending[abs(literal)] = None
        return row

    def _remove(self, row: _Row) -> None:
        del self.rows[row]
        for literal in row.terms:
            del self.occurs[literal][row]
            self._pending[abs(literal)] = None

    def _strike(self, row: _Row, literal: int) -> None:
        row.total -= row.terms.pop(literal)
        del self.occurs[literal][row]

    def _eliminate(self, atom: int) -> None:
        size, opposed = len(self.occurs[atom]), len(self.occurs[-atom])
        if not size or not opposed:
            literal = atom if size else -atom
            for row in list(self.occurs[literal]):
                self._strike(row, literal)
                if row.total <= row.capacity:
                    self._remove(row)
        elif size * opposed <= size + opposed + _GROWTH:
            sides = {literal: list(self.occurs[literal]) for literal in (atom, -atom)}
            rows = [*sides[atom], *sides[-atom]]
            if len(set(rows)) == len(rows) and all(row.as_clause() for row in rows):
                # The longer clause is changed in place, so that it is not copied for each member.
                literal = max(sides, key=lambda each: (len(sides[each]), sides[each][0].total))
                self._resolve(sides[literal], sides[-literal], literal)

    def _resolve(self, rows: list[_Row], opposed: list[_Row], literal: int) -> None:
        for other in opposed:
            self._remove(other)
        for row in rows:
            self._strike(row, literal)
            for other in opposed[1:]:
                self._merge(self._add(_Row(0, row.terms.copy(), row.source)), other, -literal)
            self._merge(row, opposed[0], -literal)

    def _merge(self, row: _Row, other: _Row, without: int) -> None:
        for literal in other.terms:
            if literal != without:
                if -literal in row.terms:
                    self._remove(row)
                    return
                row.terms[literal] = 1
                self.occurs[literal][row] = None
        row.total, row.capacity = len(row.terms), len(row.terms) - 1
        row.source = (row.source, other.source)


def conflicts_in(
    rows: Mapping[int, Row], drops: Container[int], limits: Limits
) -> Iterator[tuple[list[int], list[int]]]:
    """Every minimal conflict and perhaps others, each with the rows that it follows from."""
    left = _Elimination(rows, drops)
    for part in _parts(left, drops):
        atoms = list(dict.fromkeys(abs(literal) for row in part for literal in row.terms))
        if len(part) == 1 and all(each in drops for each in atoms) and part[0].as_clause():
            yield atoms, _positions(part)
            continue
        numbers = {atom: number for number, atom in enumerate(atoms, start=1)}
        numbers |= {-atom: -number for atom, number in numbers.items()}
        renumbered = tuple(
            (row.capacity, tuple((numbers[each], weight) for each, weight in row.terms.items()))
            for row in part
        )
        shown = tuple(numbers[atom] for atom in atoms if atom in drops)
        positions = _positions(part)
        for conflict in _minimal_conflicts(Problem(len(atoms), renumbered), shown, limits):
            yield [atoms[number - 1] for number in conflict], positions


def _parts(left: _Elimination, drops: Container[int]) -> Iterator[list[_Row]]:
    """Rows that share no atom, once it is settled what is dropped, have no conflict in common."""
    seen: set[_Row | int] = set()
    for first in left.rows:
        if first not in seen:
            seen.add(first)
            part = [first]
            for atom in (abs(literal) for row in part for literal in row.terms):
                if atom not in drops and atom not in seen:
                    fellows = left.occurs[atom] | left.occurs[-atom]
                    part += [row for row in fellows if row not in seen]
                    seen.update(fellows, [atom])
            yield part


def _positions(rows: list[_Row]) -> list[int]:
    pending, seen = [row.source for row in rows], set()
    positions: set[int] = set()
    while pending:
        if isinstance(source := pending.pop(), int):
            positions.add(source)
        elif id(source) not in seen:
            seen.add(id(source))
            pending += source
    return sorted(positions)


@lru_cache(maxsize=64)
def _minimal_conflicts(problem: Problem, drops: tuple[int, ...], limits: Limits) -> list[list[int]]:
    most = limits.default_conflicts
    remedies = _minimal_sets(problem, drops, most * _EASE_OF_LISTING, limits)
    if not remedies or not remedies[0]:
        return [] if remedies else [[]]
    met = tuple((len(each) - 1, tuple((-atom, 1) for atom in each)) for each in remedies)
    return _minimal_sets(Problem(problem.atoms, met), drops, most, limits)


def _minimal_sets(
    problem: Problem, shown: Sequence[int], most: int, limits: Limits
) -> list[list[int]]:
    allowance = Allowance(problem, limits)
    found: list[list[int]] = []

    def take(atoms: list[int], _weight: int) -> bool:
        found.append(sorted(atoms))
        return len(found) <= most

    is_all = Projection(problem, allowance, shown).visit(allowance.conflicts, take)
    if len(found) > most:
        raise too_many_conflicts(limits)
    if not is_all:
        raise allowance.spent()
    return sorted(found)


def too_many_conflicts(limits: Limits) -> TangleError:
    return TangleError(
        f"the instances of these defaults conflict in more than {limits.default_conflicts} ways. "
        f"Use `solutions` to list what could be so, or {how_to_raise('default_conflicts')}"
    )
