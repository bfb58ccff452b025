"""Sparse tables of whole-number weights, and the two things that are done to them.

A key packs the values of the table's variables into fields of bits. The field of a *tally* holds
how much the variables counted so far add to a sum. Equal work gives the very same table, so what
a new percept leaves unchanged is not counted again.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterator

from kr.chance.budget import PRODUCTS_A_CASE, CaseBudget
from kr.records import NamedTuple

Weights = dict[int, int]

# The memory for tables, in units of about a hundred bytes.
_ROOM = 250_000
_LARGEST = _ROOM // 8
_UNITS_A_TABLE = 6
_BITS_A_UNIT = 800


class WeightTable:
    """`cases` is what it took to make, which is charged again if it is used again."""

    __slots__ = ("cases", "weights")

    def __init__(self, weights: Weights, cases: int = 0) -> None:
        self.weights = weights
        self.cases = cases


class Memory(dict[Hashable, WeightTable]):
    """Tables by how they were made. All are forgotten when they take too much room."""

    used = 0

    def keep(self, recipe: tuple[Hashable, ...], table: WeightTable) -> WeightTable:
        if any(
            type(each) is WeightTable and len(each.weights) > _LARGEST for each in (*recipe, table)
        ):
            return table
        bits = next(iter(table.weights.values()), 0).bit_length()
        size = _UNITS_A_TABLE + len(table.weights) * (1 + bits // _BITS_A_UNIT)
        if self.used + size > _ROOM:
            self.clear()
            self.used = 0
        self.used += size
        self[recipe] = table
        return table


memory = Memory()
ONE = WeightTable({0: 1})


class SumProduct(NamedTuple):
    """Multiply the entries that agree on the `shared` bits, and sum out all but the `kept`.

    Tallies are not shared, and so add up. With `best`, the greatest product replaces the sum.
    """

    shared: int
    kept: int
    best: bool

    def apply(self, large: WeightTable, small: WeightTable, budget: CaseBudget) -> WeightTable:
        table = memory.get((self, large, small))
        if table is None:
            table = memory.keep((self, large, small), self._multiply(large, small, budget))
        budget.spend(table.cases)
        return table

    def _filed(self, small: WeightTable) -> dict[int, list[tuple[int, int, int]]]:
        shared, own = self.shared, self.kept & ~self.shared
        filed: dict[int, list[tuple[int, int, int]]] = {}
        for key, weight in small.weights.items():
            filed.setdefault(key & shared, []).append((key & own, weight, key))
        return filed

    def _multiply(self, large: WeightTable, small: WeightTable, budget: CaseBudget) -> WeightTable:
        shared, kept, best = self
        filed = self._filed(small)
        partners = filed.get
        lengths = set(map(len, filed.values()))
        if len(lengths) == 1:
            products = len(large.weights) * lengths.pop()
        else:
            products = sum([len(partners(key & shared, ())) or 1 for key in large.weights])
        cases = 1 + products // PRODUCTS_A_CASE
        budget.foresee(cases)
        result: Weights = {}
        for key, weight in large.weights.items():
            for own, factor, _ in partners(key & shared, ()):
                joint = (key & kept) + own
                if joint not in result:
                    result[joint] = weight * factor
                elif best:
                    result[joint] = max(result[joint], weight * factor)
                else:
                    result[joint] += weight * factor
        return WeightTable(result, cases)

    def spread(
        self, outside: WeightTable, large: WeightTable, small: WeightTable
    ) -> tuple[WeightTable, WeightTable]:
        """For each of the two, the weight of all else by its keys, given that of their join."""
        recipe = (self, outside, large, small)
        first, second = memory.get((*recipe, 0)), memory.get((*recipe, 1))
        if first is not None and second is not None:
            return first, second
        shared, kept, _ = self
        partners, around = self._filed(small).get, outside.weights.get
        for_large: Weights = {}
        for_small = dict.fromkeys(small.weights, 0)
        for key, weight in large.weights.items():
            total = 0
            for own, factor, other in partners(key & shared, ()):
                if rest := around((key & kept) + own):
                    total += rest * factor
                    for_small[other] += rest * weight
            for_large[key] = total
        return memory.keep((*recipe, 0), WeightTable(for_large)), memory.keep(
            (*recipe, 1), WeightTable(for_small)
        )

    def sources(
        self, joint: int, large: WeightTable, small: WeightTable
    ) -> Iterator[tuple[int, int, int]]:
        """Each product that goes to this key, with the two keys that it comes from."""
        partners = self._filed(small).get
        for key, weight in large.weights.items():
            for own, factor, other in partners(key & self.shared, ()):
                if (key & self.kept) + own == joint:
                    yield weight * factor, key, other


class Bound(NamedTuple):
    """Drop the entries whose tally is not from `least` to `most`; lower the rest to `ceiling`."""

    shift: int
    mask: int
    least: int
    most: int
    ceiling: int
    best: bool

    def moves(self, table: WeightTable) -> Iterator[tuple[int, int, int]]:
        """Each key that stays, with its weight and where it goes."""
        shift, mask, least, most, ceiling, _ = self
        for key, weight in table.weights.items():
            count = (key & mask) >> shift
            if least <= count <= most:
                yield key, weight, key - (count - ceiling << shift) if count > ceiling else key

    def apply(self, table: WeightTable, budget: CaseBudget) -> WeightTable:
        bounded = memory.get((self, table))
        if bounded is None:
            result: Weights = {}
            for _, weight, new in self.moves(table):
                old = result.get(new, 0)
                result[new] = max(old, weight) if self.best else old + weight
            cases = len(table.weights) // PRODUCTS_A_CASE
            bounded = memory.keep((self, table), WeightTable(result, cases))
        budget.spend(bounded.cases)
        return bounded

    def spread(self, outside: WeightTable, table: WeightTable) -> WeightTable:
        recipe, around = (self, outside, table), outside.weights.get
        return memory.get(recipe) or memory.keep(
            recipe, WeightTable({key: around(new, 0) for key, _, new in self.moves(table)})
        )
