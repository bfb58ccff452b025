"""States of an unfolding as truth tables over the few atoms in view, which are exact and quick.

A table is a whole number with a bit for each way to give values to the atoms in its slots.
"""

from __future__ import annotations

from collections.abc import Collection, Sequence
from functools import lru_cache, reduce
from itertools import count
from operator import and_

from kr.chance.budget import CaseBudget
from kr.chance.rows import assume, atoms_of, is_clause
from kr.chance.sweep import Level
from kr.engine.problems import Row

_MOST_SLOTS = 18
_BITS_A_STEP = 1 << 11
_STEPS_A_CASE = 8


class TruthTables:
    def __init__(self, slots: dict[int, int], budget: CaseBudget) -> None:
        self._slots, self._budget = slots, budget
        width = 1 + max(slots.values(), default=0)
        self._columns = _columns(width)
        self._steps = 1 + (1 << width) // _BITS_A_STEP
        self.start: int = (1 << (1 << width)) - 1

    @classmethod
    def fitting(cls, levels: Sequence[Level], budget: CaseBudget) -> TruthTables | None:
        """None if too many atoms are in view at once. A finished atom's slot is used again."""
        slots: dict[int, int] = {}
        taken: set[int] = set()
        for level in levels:
            for atom in atoms_of(level.rows):
                if atom not in slots and atom not in level.atoms:
                    slots[atom] = next(slot for slot in count() if slot not in taken)
                    taken.add(slots[atom])
                    if len(taken) > _MOST_SLOTS:
                        return None
            taken -= {slots[atom] for atom in level.finished if atom in slots}
        return cls(slots, budget)

    def advance(
        self, states: Collection[int], literals: list[int], level: Level
    ) -> list[int | None]:
        outcome = assume(level.rows, literals)
        if outcome is None:
            return [None] * len(states)
        self._budget.spend(1 + (len(states) + len(outcome[0])) * self._steps // _STEPS_A_CASE)
        forced = [self._column(each) for each in outcome[1] if abs(each) in self._slots]
        allowed = reduce(and_, [*map(self._table, outcome[0]), *forced], self.start)
        tables = [state & allowed for state in states]
        for atom in sorted(level.finished & self._slots.keys()):
            false, distance = self._column(-atom), 1 << self._slots[atom]
            halves = [(table | table >> distance) & false for table in tables]
            tables = [half | half << distance for half in halves]
        return [table or None for table in tables]

    def is_alive(self, state: int) -> bool:
        return state != 0

    def _column(self, literal: int) -> int:
        column = self._columns[self._slots[abs(literal)]]
        return column if literal > 0 else self.start ^ column

    def _table(self, row: Row) -> int:
        capacity, terms = row
        if is_clause(row):
            return self.start ^ reduce(and_, [self._column(literal) for literal, _ in terms])
        within = [self.start] * (capacity + 1)
        for literal, weight in terms:
            true, false = self._column(literal), self._column(-literal)
            lighter = [0] * weight + within
            within = [old & false | less & true for old, less in zip(within, lighter, strict=False)]
        return within[capacity]


@lru_cache(maxsize=_MOST_SLOTS)
def _columns(width: int) -> list[int]:
    """For each slot, the table that is true just where its atom is."""
    if not width:
        return []
    half = 1 << width - 1
    return [column | column << half for column in _columns(width - 1)] + [(1 << half) - 1 << half]
