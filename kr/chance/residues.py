"""States of an unfolding as what is left of the rows: for many atoms, most of them forced."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence

from kr.chance.budget import CaseBudget
from kr.chance.resolution import eliminate
from kr.chance.rows import assume, atoms_of
from kr.chance.search import is_satisfiable
from kr.chance.sweep import Level
from kr.engine.problems import Row
from kr.limits import Limits

_STEPS_A_CASE = 8
_ROWS_A_STEP = 16
# Resolution makes more states alike, and is too slow for those with more rows than this.
_FEW_ROWS = 24

# The numbers of the rows that are left, and the literals known of atoms that are still to be met.
_State = tuple[frozenset[int], frozenset[int]]


class Residues:
    """Rows by number, and what a literal leaves of each, so that a step costs what it touches."""

    start: _State = (frozenset(), frozenset())

    def __init__(self, rows: Sequence[Row], limits: Limits, budget: CaseBudget) -> None:
        self._unfinished = set(atoms_of(rows))
        self._limits = limits
        self._budget = budget
        self._rows: list[Row] = []
        self._numbers: dict[Row, int] = {}
        self._users: defaultdict[int, set[int]] = defaultdict(set)
        self._outcomes: dict[tuple[int, int], tuple[list[int], list[int]] | None] = {}

    def _number(self, row: Row) -> int:
        if row not in self._numbers:
            self._numbers[row] = len(self._rows)
            for literal, _ in row[1]:
                self._users[abs(literal)].add(len(self._rows))
            self._rows.append(row)
        return self._numbers[row]

    def _rows_of(self, numbers: Iterable[int]) -> list[Row]:
        return [self._rows[number] for number in sorted(numbers)]

    def advance(
        self, states: Collection[_State], literals: list[int], level: Level
    ) -> list[_State | None]:
        self._unfinished -= level.finished
        outcome = assume(level.rows, literals)
        if outcome is None:
            return [None] * len(states)
        new, forced = frozenset(map(self._number, outcome[0])), outcome[1]
        met = {sign * atom for atom in atoms_of(outcome[0]) for sign in (1, -1)}
        return [
            self._settle({*left, *new}, set(known), [*forced, *known & met])
            for left, known in states
        ]

    def is_alive(self, state: _State) -> bool:
        return is_satisfiable(self._rows_of(state[0]), self._limits, self._budget)

    def _settle(self, left: set[int], known: set[int], literals: list[int]) -> _State | None:
        work = len(left) // _ROWS_A_STEP
        for literal in literals:
            if -literal in known:
                return None
            known.add(literal)
            for number in self._users[abs(literal)] & left:
                work += 1
                if (outcome := self._outcome(number, literal)) is None:
                    self._budget.spend(1 + work // _STEPS_A_CASE)
                    return None
                left.remove(number)
                left.update(outcome[0])
                literals += outcome[1]
        self._budget.spend(1 + work // _STEPS_A_CASE)
        if 0 < len(left) <= _FEW_ROWS:
            self._budget.spend(len(left) // 2)
            left = set(map(self._number, eliminate(self._rows_of(left), self._unfinished)))
        return frozenset(left), frozenset([each for each in known if abs(each) in self._unfinished])

    def _outcome(self, number: int, literal: int) -> tuple[list[int], list[int]] | None:
        if (number, literal) not in self._outcomes:
            row = self._rows[number]
            self._budget.spend(len(row[1]) // _STEPS_A_CASE)
            outcome = assume([row], [literal])
            self._outcomes[number, literal] = outcome and (
                list(map(self._number, outcome[0])),
                [each for each in outcome[1] if each != literal],
            )
        return self._outcomes[number, literal]
