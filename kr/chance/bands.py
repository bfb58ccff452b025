"""Long rows that only count, such as "exactly one of these rooms" or "40 of these squares".

Such a band may be all that ties many pieces together. Each piece is then weighed alone, once for
each number that it could add to the count, so the cost grows with the band's length and no faster.
"""

from __future__ import annotations

from collections.abc import Container, Sequence
from typing import NamedTuple

from kr.chance.rows import at_most, atoms_of, independent
from kr.engine.solver import Row

# Trying the members of a shorter row one by one costs less than looking for pieces.
_LONG = 8


class Piece(NamedTuple):
    rows: tuple[Row, ...]
    members: list[int]


class Band(NamedTuple):
    """From `least` to `most` members are true. Counts past `ceiling` need not be told apart."""

    least: int
    most: int
    ceiling: int
    pieces: list[Piece]

    def shares(self, piece: Piece) -> list[list[Row]]:
        """The piece's rows with none of its members true, with one true, and so on."""
        size = len(piece.members)
        return [
            [*piece.rows, *_between(k, size if k == self.ceiling else k, piece.members)]
            for k in range(min(size, self.most, self.ceiling) + 1)
        ]

    def total(self, weights_by_count: Sequence[Sequence[int]]) -> int:
        """The weight of the whole, from the weight of each piece for each count."""
        totals = [1]
        for weights in weights_by_count:
            merged = [0] * min(len(totals) + len(weights) - 1, self.ceiling + 1)
            for added, weight in enumerate(weights):
                for count, total in enumerate(totals if weight else (), added):
                    merged[min(count, self.ceiling)] += total * weight
            totals = merged
        return sum(totals[self.least : self.most + 1])


def band_in(rows: Sequence[Row], weighted: Container[int]) -> Band | None:
    """The longest row and those with the same members, if the rest fall apart without them."""
    terms = max([terms for _, terms in rows], key=len)
    size = len(terms)
    if size < _LONG or terms[0][1] != 1 or not all(each in weighted for each, _ in terms):
        return None
    opposite = tuple([(-literal, 1) for literal, _ in reversed(terms)])
    others = [row for row in rows if row[1] != terms and row[1] != opposite]
    most = min([capacity for capacity, each in rows if each == terms])
    least = size - min([capacity for capacity, each in rows if each == opposite], default=size)
    ceiling = most + 1
    # Counting the false members instead may take fewer numbers.
    if (flipped := size - least + 1 if least else size - most) < ceiling:
        terms, least, most, ceiling = opposite, size - most, size - least, flipped
    members = {abs(literal): literal for literal, _ in terms}
    pieces = [
        Piece(group, [members.pop(atom) for atom in atoms_of(group) if atom in members])
        for group in independent(others)
    ]
    pieces += [Piece((), [literal]) for literal in members.values()]
    return Band(least, most, ceiling, pieces) if len(pieces) > 1 else None


def _between(least: int, most: int, literals: Sequence[int]) -> list[Row]:
    upper = at_most(most, [(literal, 1) for literal in literals])
    return upper + at_most(len(literals) - least, [(-literal, 1) for literal in literals])
