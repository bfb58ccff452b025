"""The order in which to try the drawn atoms of some rows, one after another."""

from __future__ import annotations

import heapq
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import count

from kr.chance.rows import atoms_of
from kr.chance.variables import MOST_VALUES, RandomVariable
from kr.engine.problems import Row
from kr.records import NamedTuple

_SHORT_ROW = 8


class Level(NamedTuple):
    """Drawn atoms of which at most one is true, the rows first met with them, and the atoms that
    matter no more afterward."""

    atoms: list[int]
    rows: list[Row]
    finished: set[int]


def levels_of(rows: Sequence[Row], drawn: Mapping[int, RandomVariable]) -> list[Level]:
    sweeps = [_Sweep(rows, drawn, *manner) for manner in ((1, 1), (1, _SHORT_ROW), (-1, 1))]
    return min(sweeps, key=lambda sweep: sweep.breadth).levels


class _Sweep:
    """An order of the drawn atoms that keeps few atoms in view. `breadth` measures how few.

    It takes the atom that brings the fewest others into view, counting no further than `greed`.
    Among equals it takes the oldest, as suits a grid, or with a `direction` of -1 the newest, as
    suits a tree.
    """

    def __init__(
        self, rows: Sequence[Row], drawn: Mapping[int, RandomVariable], direction: int, greed: int
    ) -> None:
        self._greed = greed
        self._rows, self._drawn = rows, drawn
        self._atoms = [list(atoms_of([row])) for row in rows]
        self._users: defaultdict[int, list[int]] = defaultdict(list)
        for position, atoms in enumerate(self._atoms):
            for atom in atoms:
                self._users[atom].append(position)
        self._unmet = dict.fromkeys(range(len(rows)))
        self._unseen = [len(atoms) for atoms in self._atoms]
        self._seen: set[int] = set()
        self._untried = dict.fromkeys(atom for atom in self._users if atom in drawn)
        self._queue: list[tuple[int, int, int]] = []
        self._clock = count(direction, direction)
        self.levels: list[Level] = []
        self.breadth = 0
        self._run()

    def _run(self) -> None:
        starts = iter(list(self._untried))
        remaining = Counter({atom: len(users) for atom, users in self._users.items()})
        finished = 0
        while self._untried:
            atom = heapq.heappop(self._queue)[2] if self._queue else next(starts)
            if atom not in self._untried:
                continue
            rivals = self._drawn[atom].atoms
            atoms = (
                [a for a in rivals if a in self._untried] if len(rivals) <= MOST_VALUES else [atom]
            )
            for each in atoms:
                del self._untried[each]
            theirs = [position for each in atoms for position in self._users[each]]
            met = self._meet(theirs if self._untried else list(self._unmet))
            touched = [each for position in met for each in self._atoms[position]]
            remaining.subtract(touched)
            done = {a for a in touched if not remaining[a] and a not in self._untried} | {*atoms}
            finished += len(done)
            self.levels.append(Level(atoms, [self._rows[position] for position in met], done))
            self.breadth += (len(self._seen) - finished) ** 2

    def _meet(self, positions: list[int]) -> list[int]:
        """These rows, and those without drawn atoms that can then force something."""
        met = []
        for position in positions:
            if self._unmet.pop(position, True):
                continue
            met.append(position)
            for atom in self._atoms[position]:
                if atom not in self._seen:
                    positions += self._see(atom)
        return met

    def _see(self, atom: int) -> Iterator[int]:
        self._seen.add(atom)
        self._propose(atom)
        for position in self._users[atom]:
            self._unseen[position] -= 1
            atoms = self._atoms[position]
            if len(atoms) <= _SHORT_ROW or self._unseen[position] in (1, len(atoms) - 1):
                drawn = [each for each in atoms if each in self._drawn]
                for each in drawn:
                    self._propose(each)
                if not drawn and self._unseen[position] <= 1:
                    yield position

    def _propose(self, atom: int) -> None:
        if atom in self._untried:
            rows = self._users[atom][:_SHORT_ROW]
            near = {each for position in rows for each in self._atoms[position][:_SHORT_ROW]}
            new = len(near - self._seen - {atom})
            heapq.heappush(self._queue, (min(new, self._greed), next(self._clock), atom))
