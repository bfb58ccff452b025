"""What the solver is given, and how to make it smaller where many atoms are alike.

A problem is a number of freely chosen atoms, counted from 1, and rows. A row `(capacity, terms)`
says that the weights of its true `(literal, weight)` terms add up to at most the capacity; a
negative literal is a negated atom.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping

from kr.records import NamedTuple

Row = tuple[int, tuple[tuple[int, int], ...]]

# Trying every way to choose among this many things is still quick.
FEW = 8


class Problem(NamedTuple):
    atoms: int
    rows: tuple[Row, ...]


class Lumped:
    """A problem in which each large set of atoms that no row tells apart is one binary number.

    A solver that counts such atoms one by one tries each way to choose them. `lumps` has each set,
    even of one, with the place value of each of its digits. The rows keep their places.

    >>> lumped = Lumped(Problem(10, ((4, tuple((atom, 1) for atom in range(1, 11))),)))
    >>> lumped.problem
    Problem(atoms=4, rows=((4, ((1, 1), (2, 2), (3, 4), (4, 3))),))
    >>> lumped.atoms_for([2])
    (1, 2)
    """

    def __init__(self, problem: Problem) -> None:
        large = _alike(problem)
        members = {atom for lump in large for atom in lump}
        singles = [atom for atom in range(1, problem.atoms + 1) if atom not in members]
        self.lumps = [([atom], {digit: 1}) for digit, atom in enumerate(singles, 1)]
        size = len(singles)
        for lump in large:
            digits = dict(enumerate(_place_values(len(lump)), size + 1))
            self.lumps.append((lump, digits))
            size += len(digits)
        self.large_digits = range(len(singles) + 1, size + 1)
        self.problem = Problem(size, tuple(self._rewritten(problem.rows))) if large else problem

    def _rewritten(self, rows: tuple[Row, ...]) -> Iterator[Row]:
        digits = {lump[0]: own.items() for lump, own in self.lumps}
        for capacity, terms in rows:
            rewritten = [
                (digit if literal > 0 else -digit, weight * value)
                for literal, weight in terms
                for digit, value in digits.get(abs(literal), ())
            ]
            yield capacity, tuple(rewritten)

    def atoms_for(self, model: Iterable[int]) -> tuple[int, ...]:
        """The true atoms of a model of the first problem, from those of a model of this one."""
        true, atoms = set(model), []
        for lump, digits in self.lumps:
            atoms += lump[: sum([digits[digit] for digit in true.intersection(digits)])]
        return tuple(atoms)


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


def alternatives(problem: Problem, weights: Mapping[int, int]) -> Iterator[list[int]]:
    """The atoms with weights, in sets of which at most one can be true.

    Rows with many different weights are taken first.

    >>> list(alternatives(Problem(3, ((1, ((1, 1), (3, 1))),)), {1: 5, 2: 5, 3: 7}))
    [[1, 3], [2]]
    """
    exclusive = (
        [literal for literal, weight in terms if literal in weights and 2 * weight > capacity]
        for capacity, terms in problem.rows
    )
    left = dict(weights)
    for row in sorted(exclusive, key=lambda row: -len({weights[atom] for atom in row})):
        if len({left[atom] for atom in row if atom in left}) > 1:
            yield [atom for atom in row if left.pop(atom, None)]
    yield from ([atom] for atom in left)
