"""Variable elimination: the total weight of some factors, and each value's part in it.

The joins form a tree. Going back down it gives every marginal for the price of the total.
"""

from __future__ import annotations

import heapq
from collections.abc import Mapping, Sequence
from math import log2, prod

from kr.chance.budget import PRODUCTS_A_CASE, CaseBudget
from kr.chance.ordering import Order, elimination_order
from kr.chance.tables import ONE, Bound, SumProduct, WeightTable, memory
from kr.limits import Limits
from kr.records import NamedTuple

Entries = tuple[tuple[tuple[int, ...], int], ...]

# A count is refused untried only if it seems to be this many times too large.
_DOUBT = 3


class Factor(NamedTuple):
    """A weight for some values of the variables in `scope`. Other values weigh nothing."""

    scope: tuple[int, ...]
    entries: Entries


class Summation(NamedTuple):
    """What factors give a tally as its value is added up, and must come to within these bounds.

    With no upper bound, sums from `least` up need not be told apart.
    """

    least: int
    most: int | None

    @property
    def ceiling(self) -> int:
        return self.least if self.most is None else self.most


class _Step:
    """A table at its place in the tree. `outside` is the weight of all else, by its keys."""

    __slots__ = ("inputs", "operation", "outside", "parent", "scope", "table")

    def __init__(
        self,
        table: WeightTable,
        scope: set[int],
        operation: SumProduct | Bound | None = None,
        inputs: Sequence[_Step] = (),
    ) -> None:
        self.table = table
        self.scope = scope
        self.operation = operation
        self.inputs = inputs
        # A position, not a reference, so that a tree is freed without the cycle collector.
        self.parent = -1
        self.outside: WeightTable | None = None


class Count:
    """Of factors that hang together. `sizes` says how many values each variable has.

    With `best`, the total is the weight of the heaviest assignment instead.
    """

    def __init__(
        self,
        factors: Sequence[Factor],
        sizes: Sequence[int],
        tallies: Mapping[int, Summation],
        limits: Limits,
        best: bool = False,
    ) -> None:
        self._sizes, self._tallies, self._best = sizes, tallies, best
        order = elimination_order([factor.scope for factor in factors], sizes)
        self.budget = CaseBudget(
            limits,
            f"{len(order.steps)} uncertain things bear on it, and {order.width} of them must be "
            "weighed together",
        )
        if all(is_full(factor, sizes, tallies) for factor in factors):
            self.budget.foresee(order.entries // PRODUCTS_A_CASE)
        elif order.entries > limits.chance_cases and tallies.keys().isdisjoint(dict(order.steps)):
            self.budget.foresee(_likely_entries(factors, sizes, order) // _DOUBT // PRODUCTS_A_CASE)
        self._shifts: dict[int, int] = {}
        self._masks: dict[int, int] = {}
        self._lay_out(order)
        self._steps: list[_Step] = []
        self._homes: dict[int, _Step] = {}
        self._root = self._eliminate(order, [self._leaf(factor) for factor in factors])
        self._root.outside = ONE
        self.total = self._root.table.weights.get(0, 0)

    def _lay_out(self, order: Order) -> None:
        """Give each variable the lowest bits that none in a table with it has."""
        masks = self._masks
        for variable, around in reversed(order.steps):
            self.budget.spend(len(around) // PRODUCTS_A_CASE)
            taken = sum([masks.get(each, 0) for each in around])
            # A tally holds the sum of two until it is bounded.
            bits = (self._sizes[variable] - 1).bit_length() + (variable in self._tallies)
            mask, shift = (1 << bits) - 1, 0
            while overlap := taken & mask << shift:
                shift = overlap.bit_length()
            self._shifts[variable], masks[variable] = shift, mask << shift

    def _leaf(self, factor: Factor) -> _Step:
        shifts = tuple([self._shifts[variable] for variable in factor.scope])
        recipe = (shifts, factor.entries)
        table = memory.get(recipe)
        if table is None:
            packed = {sum(map(int.__lshift__, key, shifts)): n for key, n in factor.entries}
            table = memory.keep(recipe, WeightTable(packed))
        leaf = _Step(table, set(factor.scope))
        for variable in factor.scope:
            self._homes.setdefault(variable, leaf)
        return leaf

    def _eliminate(self, order: Order, leaves: list[_Step]) -> _Step:
        position = {variable: i for i, (variable, _) in enumerate(order.steps)}
        buckets: list[list[_Step]] = [[] for _ in order.steps]
        for leaf in leaves:
            buckets[min(map(position.__getitem__, leaf.scope))].append(leaf)
        for (variable, _), bucket in zip(order.steps, buckets, strict=True):
            step = self._sum_out(variable, bucket)
            if step.scope:
                buckets[min(map(position.__getitem__, step.scope))].append(step)
        return step

    def _sum_out(self, variable: int, bucket: list[_Step]) -> _Step:
        queue = sorted([(len(step.table.weights), i, step) for i, step in enumerate(bucket)])
        serial = len(queue)
        tally = self._tallies.get(variable)
        while len(queue) > (1 if tally else 2):
            small, large = heapq.heappop(queue)[2], heapq.heappop(queue)[2]
            step = self._join(large, small)
            heapq.heappush(queue, (len(step.table.weights), serial, step))
            serial += 1
        if tally:
            return self._bound(queue[0][2], variable, is_complete=True)
        small = queue[0][2] if queue[1:] else _Step(ONE, set())
        return self._join(queue[-1][2], small, variable)

    def _join(self, large: _Step, small: _Step, dropped: int | None = None) -> _Step:
        masks, tallies = self._masks, self._tallies
        common = large.scope & small.scope
        shared = sum([masks[each] for each in common if each not in tallies])
        join = SumProduct(shared, -1 if dropped is None else ~masks[dropped], self._best)
        table = join.apply(large.table, small.table, self.budget)
        scope = large.scope | small.scope
        scope.discard(dropped)
        step = self._add(_Step(table, scope, join, (large, small)))
        for tally in sorted(common & tallies.keys()) if tallies else ():
            step = self._bound(step, tally, is_complete=False)
        return step

    def _bound(self, step: _Step, variable: int, is_complete: bool) -> _Step:
        tally, mask = self._tallies[variable], self._masks[variable]
        least, ceiling = (tally.least, 0) if is_complete else (0, tally.ceiling)
        most = mask if tally.most is None else tally.most
        bound = Bound(self._shifts[variable], mask, least, most, ceiling, self._best)
        scope = step.scope - {variable} if is_complete else step.scope
        return self._add(_Step(bound.apply(step.table, self.budget), scope, bound, (step,)))

    def _add(self, step: _Step) -> _Step:
        for each in step.inputs:
            each.parent = len(self._steps)
        self._steps.append(step)
        return step

    def marginal(self, variable: int) -> list[int]:
        """The part of the total that each value of a variable has."""
        home = self._homes[variable]
        around = self._outside(home).weights.get
        shift, mask = self._shifts[variable], self._masks[variable]
        parts = [0] * self._sizes[variable]
        for key, weight in home.table.weights.items():
            parts[(key & mask) >> shift] += weight * around(key, 0)
        return parts

    def _outside(self, step: _Step) -> WeightTable:
        path = [step]
        while path[-1].outside is None:
            path.append(self._steps[path[-1].parent])
        for above in reversed(path[1:]):
            assert above.outside is not None
            if isinstance(above.operation, SumProduct):
                large, small = above.inputs
                spread = above.operation.spread(above.outside, large.table, small.table)
                large.outside, small.outside = spread
            elif above.operation is not None:
                [only] = above.inputs
                only.outside = above.operation.spread(above.outside, only.table)
        assert step.outside is not None
        return step.outside

    def heaviest(self) -> dict[int, int]:
        """Each variable's value in the heaviest assignment, of a count made for the `best`."""
        values: dict[int, int] = {}
        pending = [(self._root, 0)]
        for step, key in pending:
            operation, inputs = step.operation, step.inputs
            if isinstance(operation, SumProduct):
                sources = operation.sources(key, inputs[0].table, inputs[1].table)
                pending += zip(inputs, max(sources)[1:], strict=True)
            elif operation is not None:
                moves = operation.moves(inputs[0].table)
                pending.append((inputs[0], max((n, old) for old, n, new in moves if new == key)[1]))
            else:
                for variable in step.scope:
                    values[variable] = (key & self._masks[variable]) >> self._shifts[variable]
        return values


def _likely_entries(factors: Sequence[Factor], sizes: Sequence[int], order: Order) -> int:
    """The size of all the tables, if what each factor rules out were a matter of luck."""
    position = {variable: i for i, (variable, _) in enumerate(order.steps)}
    # The logarithm of the share of its entries that each step's table will have.
    filled = [0.0] * len(order.steps)
    for scope, entries in factors:
        whole = prod([sizes[variable] for variable in scope])
        filled[min(map(position.__getitem__, scope))] += log2(len(entries)) - log2(whole)
    total = 0
    for i, (variable, around) in enumerate(order.steps):
        bits = filled[i] + sum([log2(sizes[each]) for each in {variable, *around}])
        total += 1 << max(round(bits), 0)
        if later := [position[each] for each in around if position[each] > i]:
            filled[min(later)] += min(filled[i] + log2(sizes[variable]), 0)
    return total


def is_full(factor: Factor, sizes: Sequence[int], tallies: Mapping[int, Summation]) -> bool:
    """Whether the factor rules nothing out."""
    full = len(factor.entries) == prod([sizes[variable] for variable in factor.scope])
    return full and not any(variable in tallies for variable in factor.scope)
