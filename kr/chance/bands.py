"""Long rows that only count, such as "exactly one of these rooms" or "40 of these squares".

A few such bands may be all that ties many pieces together. Each piece is then weighed alone, once
for each number that it could add to the counts, so the cost grows with their length and no faster.
"""

from __future__ import annotations

from collections.abc import Container, Iterator, Sequence
from itertools import product
from typing import NamedTuple

from kr.chance.rows import at_most, atoms_of, independent
from kr.engine.problems import Row

# How long the first, second and third band must be. Shorter rows cost less to try member by member.
_LONG = (8, 12, 12)

# How many members of each band are true.
Counts = tuple[int, ...]


class Band(NamedTuple):
    """From `least` to `most` of the members, literals by their atoms, are true.

    Counts from `ceiling` up need not be told apart.
    """

    members: dict[int, int]
    least: int
    most: int
    ceiling: int

    def shares(self, atoms: Sequence[int]) -> Iterator[tuple[int, list[Row]]]:
        """Each count that these atoms could add, with the rows that hold them to it."""
        own = [self.members[atom] for atom in atoms if atom in self.members]
        for count in range(min(len(own), self.most, self.ceiling) + 1):
            upper = at_most(count, [(each, 1) for each in own]) if count < self.ceiling else []
            yield count, upper + at_most(len(own) - count, [(-each, 1) for each in own])


class Piece(NamedTuple):
    rows: tuple[Row, ...]
    atoms: list[int]


class Bundle(NamedTuple):
    """Pieces that share no atom, and the bands round them."""

    bands: list[Band]
    pieces: list[Piece]

    def shares(self, piece: Piece) -> Iterator[tuple[Counts, list[Row]]]:
        for chosen in product(*[band.shares(piece.atoms) for band in self.bands]):
            counts = tuple([count for count, _ in chosen])
            yield counts, [*piece.rows, *(row for _, rows in chosen for row in rows)]

    def combined(self, one: dict[Counts, int], other: dict[Counts, int]) -> dict[Counts, int]:
        """The weights by counts of two sets of pieces together."""
        merged: dict[Counts, int] = {}
        for (these, weight), (those, factor) in product(one.items(), other.items()):
            sums = zip(these, those, self.bands, strict=True)
            counts = tuple([min(this + that, band.ceiling) for this, that, band in sums])
            merged[counts] = merged.get(counts, 0) + weight * factor
        return merged

    def allows(self, counts: Counts) -> bool:
        return all(each.least <= n <= each.most for n, each in zip(counts, self.bands, strict=True))


def bundle_in(rows: Sequence[Row], weighted: Container[int]) -> Bundle | None:
    """The longest rows as bands, if the others fall apart without them."""
    bands: list[Band] = []
    for length in _LONG:
        terms = max([terms for _, terms in rows], key=len, default=())
        if (
            len(terms) < length
            or terms[0][1] != 1
            or not all(each in weighted for each, _ in terms)
        ):
            break
        band, rows = _take_band(terms, rows)
        bands.append(band)
        pieces = [Piece(group, list(atoms_of(group))) for group in independent(rows)]
        tied = atoms_of(rows)
        loose = {atom: None for each in bands for atom in each.members if atom not in tied}
        pieces += [Piece((), [atom]) for atom in loose]
        # While another band holds most pieces together, a few loose ends are no gain.
        if len(pieces) > 1 and all(len(each) < _LONG[-1] for _, each in rows):
            return Bundle(bands, pieces)
    return None


def _take_band(terms: tuple[tuple[int, int], ...], rows: Sequence[Row]) -> tuple[Band, list[Row]]:
    """The band made of the rows with these members or their opposites, and the other rows."""
    size = len(terms)
    opposite = tuple([(-literal, 1) for literal, _ in reversed(terms)])
    others = [row for row in rows if row[1] != terms and row[1] != opposite]
    most = min([capacity for capacity, each in rows if each == terms])
    least = size - min([capacity for capacity, each in rows if each == opposite], default=size)
    ceiling = most + 1
    # Counting the false members instead may take fewer numbers.
    if (flipped := size - least + 1 if least else size - most) < ceiling:
        terms, least, most, ceiling = opposite, size - most, size - least, flipped
    return Band({abs(each): each for each, _ in terms}, least, most, ceiling), others
