"""Filing atoms under their parts, at any depth, or under values worked out from them.

>>> ground_parts(("Record", ("born", "ann", Var("year")), "york"))
{(1, 0): 'born', (1, 1): 'ann', 2: 'york'}
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Hashable, Sequence
from functools import partial
from itertools import repeat
from operator import itemgetter
from typing import Any, Generic, TypeVar

from kr.arithmetic import CalculationError
from kr.errors import LimitError
from kr.matching import is_ground, is_structure, matches, solve_test, substitute
from kr.records import dataclass
from kr.terms import Compound, Term, Var, members_of

# An argument, or the path down to a part of one.
Position = int | tuple[int, ...]
Positions = tuple[Position, ...]
Picker = Callable[[Compound], Hashable]
T = TypeVar("T")

FAULTY = Var("#faulty")
_NO_KEY = itemgetter(slice(0))


def part_at(position: Position, row: Compound) -> Term | None:
    """None if the row has nothing there."""
    if isinstance(position, int):
        position = (position,)
    part: Term = row
    for step in position:
        if type(part) is not tuple or step >= len(part):
            return None
        part = part[step]
    return part


def picker(positions: Positions) -> Picker:
    """A function from a row to a key made of these positions."""
    if len(positions) == 1 and type(positions[0]) is tuple:
        return partial(part_at, positions[0])
    if tuple in map(type, positions):
        return lambda row: tuple(map(part_at, positions, repeat(row)))
    return itemgetter(*positions) if positions else _NO_KEY


def ground_parts(
    pattern: Compound, knows: Callable[[Term], bool] = is_ground
) -> dict[Position, Term]:
    """The largest parts of the arguments that have values already, by their positions."""
    found: dict[Position, Term] = {}
    for position in range(1, len(pattern)):
        part = pattern[position]
        if type(part) is str or type(part) is int or knows(part):
            found[position] = part
        elif type(part) is tuple and is_structure(part):
            for inner, value in ground_parts(("", *part), knows).items():
                first, *rest = (inner,) if isinstance(inner, int) else inner
                found[position, first - 1, *rest] = value
    return found


@dataclass(frozen=True, slots=True)
class Selection:
    """Files the atoms that match a pattern and pass some tests under the values of `key`."""

    pattern: Compound
    tests: tuple[Term, ...]
    key: Compound

    def keys(self, row: Compound) -> Sequence[Hashable]:
        solutions = matches(self.pattern, row, {})
        for test in self.tests:
            solutions = [new for old in solutions for new in solve_test(test, old) or ()]
        return [tuple([substitute(term, each) for term in self.key]) for each in solutions]


@dataclass(frozen=True, slots=True)
class Members:
    """Files an atom under each member of one argument."""

    position: int

    def keys(self, row: Compound) -> Sequence[Hashable]:
        return members_of(row[self.position])


Filing = Positions | Selection | Members


class Index(Generic[T]):
    """Things with their rows, filed under the values at some positions, in the order of filing."""

    __slots__ = ("buckets", "key")

    def __init__(self, positions: Positions) -> None:
        self.key = picker(positions)
        self.buckets: dict[Hashable, dict[T, Compound]] = {}

    def add(self, row: Compound, thing: T) -> None:
        if bucket := self.buckets.get(key := self.key(row)):
            bucket[thing] = row
        else:
            self.buckets[key] = {thing: row}

    def remove(self, row: Compound, thing: T) -> None:
        key = self.key(row)
        del self.buckets[key][thing]
        if not self.buckets[key]:
            del self.buckets[key]


class MultiIndex(Index[T]):
    """Things filed under any number of keys, or under `FAULTY` if a calculation fails."""

    __slots__ = ("_filing",)

    def __init__(self, filing: Selection | Members) -> None:
        super().__init__(())
        self._filing = filing

    def add(self, row: Compound, thing: T) -> None:
        for key in self._keys(row):
            self.buckets.setdefault(key, {})[thing] = row

    def remove(self, row: Compound, thing: T) -> None:
        for key in self._keys(row):
            del self.buckets[key][thing]
            if not self.buckets[key]:
                del self.buckets[key]

    def _keys(self, row: Compound) -> Collection[Hashable]:
        try:
            return dict.fromkeys(self._filing.keys(row))
        except (CalculationError, LimitError):
            return (FAULTY,)


def new_index(filing: Filing) -> Index[Any]:
    return Index(filing) if isinstance(filing, tuple) else MultiIndex(filing)
