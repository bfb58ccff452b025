"""What the solver is given, and how to make it smaller where many atoms are alike.

A problem is a number of freely chosen atoms, counted from 1, and rows. A row `(capacity, terms)`
says that the weights of its true `(literal, weight)` terms add up to at most the capacity; a
negative literal is a negated atom.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterator
from typing import NamedTuple

Row = tuple[int, tuple[tuple[int, int], ...]]

# Trying every way to choose among this many things is still quick.
FEW = 8


class Problem(NamedTuple):
    atoms: int
    rows: tuple[Row, ...]


class Lumped:
    """A problem in which each large set of atoms that no row tells apart is one binary number.

    A solver that counts such atoms one by one tries each way to choose them. The rows keep their
    places, and the `digits` of the numbers are the last atoms.

    >>> lumped = Lumped(Problem(10, ((4, tuple((atom, 1) for atom in range(1, 11))),)))
    >>> lumped.problem
    Problem(atoms=4, rows=((4, ((1, 1), (2, 2), (3, 4), (4, 3))),))
    >>> lumped.any_way([2]), lumped.every_way([2])
    ((1, 2), ())
    """

    def __init__(self, problem: Problem) -> None:
        lumps = _alike(problem)
        members = {atom for lump in lumps for atom in lump}
        self._singles = [atom for atom in range(1, problem.atoms + 1) if atom not in members]
        self._lumps: list[tuple[list[int], dict[int, int]]] = []
        size = len(self._singles)
        for lump in lumps:
            digits = dict(enumerate(_place_values(len(lump)), size + 1))
            self._lumps.append((lump, digits))
            size += len(digits)
        self.digits = range(len(self._singles) + 1, size + 1)
        self.problem = Problem(size, self._rewritten(problem.rows)) if lumps else problem

    def _rewritten(self, rows: tuple[Row, ...]) -> tuple[Row, ...]:
        instead = {old: {new: 1} for new, old in enumerate(self._singles, 1)}
        instead.update((lump[0], digits) for lump, digits in self._lumps)

        def rewrite(terms: tuple[tuple[int, int], ...]) -> Iterator[tuple[int, int]]:
            for literal, weight in terms:
                if (atom := abs(literal)) in instead:
                    for new, value in instead[atom].items():
                        yield new if literal > 0 else -new, weight * value

        return tuple([(capacity, tuple(rewrite(terms))) for capacity, terms in rows])

    def any_way(self, true: Collection[int]) -> tuple[int, ...]:
        """The true atoms of a model of the first problem, from those of a model of this one."""
        atoms = self._single(true)
        for lump, digits in self._lumps:
            atoms += lump[: sum(value for digit, value in digits.items() if digit in true)]
        return tuple(atoms)

    def every_way(self, fixed: Collection[int]) -> tuple[int, ...]:
        """The atoms that have some value in every model, from those of this problem that do."""
        atoms = self._single(fixed)
        for lump, digits in self._lumps:
            atoms += lump if all(digit in fixed for digit in digits) else ()
        return tuple(atoms)

    def _single(self, atoms: Collection[int]) -> list[int]:
        return [self._singles[atom - 1] for atom in atoms if atom < self.digits.start]


def _alike(problem: Problem) -> list[list[int]]:
    """The sets of more than a few atoms that stand in the same rows, in the same way."""
    short = {abs(each) for _, terms in problem.rows if len(terms) <= FEW for each, _ in terms}
    roles: defaultdict[int, list[int]] = defaultdict(list)
    for position, (_, terms) in enumerate(problem.rows):
        for literal, weight in terms if len(terms) > FEW else ():
            if (atom := abs(literal)) not in short:
                roles[atom] += (position, weight if literal > 0 else -weight)
    alike: defaultdict[tuple[int, ...], list[int]] = defaultdict(list)
    for atom, role in roles.items():
        alike[tuple(role)].append(atom)
    return [atoms for atoms in alike.values() if len(atoms) > FEW]


def _place_values(most: int) -> Iterator[int]:
    """1, 2, 4 and so on, and what is left. Their sums are the numbers from 0 to `most`."""
    value = 1
    while most:
        yield min(value, most)
        most -= min(value, most)
        value *= 2
