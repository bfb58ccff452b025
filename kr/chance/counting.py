"""The total weight of the assignments to the weighted atoms that some model of the rows extends.

The count tries both values of one weighted atom, splits what is left into independent groups, and
remembers each group's weight. Whether a group with no weighted atom has a model is left to clingo.
"""

from __future__ import annotations

from collections.abc import Generator, Hashable, Iterable, Sequence
from itertools import count

from kr.chance.bands import Bundle, bundle_in
from kr.chance.ordering import cutting_ranks, urgency
from kr.chance.rows import assume, atoms_of, independent
from kr.engine.problems import Problem, Row
from kr.engine.solver import find_model
from kr.errors import LimitError
from kr.limits import Limits, how_to_raise

Rows = tuple[Row, ...]
# Yields each group whose weight it needs, so that depth is no matter for Python's stack.
Weighing = Generator[Rows, int, int]

_GROUPS_REMEMBERED = 20_000
_SHAPES_REMEMBERED = 2048
_LARGEST_SHAPE = 60
_FEW_ROWS = 5
# A case is about as much work as looking at one short row, and other work is counted in them.
_SOLVER_CASES = 60
_PRODUCTS_A_CASE = 5

# Small groups recur with other names for their atoms, from room to room and game to game.
_by_shape: dict[Hashable, int] = {}


class TooManyCasesError(LimitError):
    """The count would pass `chance_cases`."""


class ModelCounter:
    """Hands out atoms, and weighs rows over them. Weights are whole numbers, for speed."""

    def __init__(self, limits: Limits) -> None:
        self.weights: dict[int, int] = {}
        self._limits = limits
        self._atoms = count(1)
        self._known: dict[Rows, int] = {}
        self._ranks: dict[int, int] = {}
        self._cases = 0

    def new_atom(self) -> int:
        return next(self._atoms)

    def load(self, atom: int, if_true: int, if_false: int = 1) -> int:
        """Make an atom a weighted one."""
        self.weights[atom], self.weights[-atom] = if_true, if_false
        return atom

    def prepare(self, rows: Sequence[Row]) -> None:
        """Fix one order for rows that will be weighed often, so that the counts share their work.

        An atom with no weight cannot be tried, so no cut can pass through it.
        """
        if len(rows) > _FEW_ROWS and all(atom in self.weights for atom in atoms_of(rows)):
            self._ranks.update(cutting_ranks(rows))

    def weigh(self, alternatives: Sequence[Sequence[Row]]) -> list[int]:
        """The weight of each set of rows, over the atoms of them all."""
        self._cases = 0
        if len(self._known) > _GROUPS_REMEMBERED:
            self._known.clear()
        atoms = atoms_of(row for rows in alternatives for row in rows)
        weighted = [atom for atom in atoms if atom in self.weights]
        totals = []
        for rows in alternatives:
            total, groups = self._split(rows, (), weighted)
            for group in groups:
                total = total and total * self._weigh_by_shape(group)
            totals.append(total)
        return totals

    def _weigh_by_shape(self, group: Rows) -> int:
        if group in self._known or len(group) > _LARGEST_SHAPE:
            return self._weigh(group)
        atoms = sorted(atoms_of(group))
        loads = tuple([(self.weights.get(atom), self.weights.get(-atom)) for atom in atoms])
        shape = (_renumbered(group, atoms), loads)
        weight = _by_shape.get(shape)
        if weight is None:
            if len(_by_shape) >= _SHAPES_REMEMBERED:
                _by_shape.clear()
            weight = _by_shape[shape] = self._weigh(group)
        self._known[group] = weight
        return weight

    def _weigh(self, group: Rows) -> int:
        stack: list[tuple[Rows, Weighing]] = []
        weight = self._known.get(group)
        while weight is None or stack:
            if weight is None:
                stack.append((group, self._cases_of(group)))
            whole, weighing = stack[-1]
            try:
                group = next(weighing) if weight is None else weighing.send(weight)
                weight = self._known.get(group)
            except StopIteration as done:
                weight = self._known[whole] = done.value
                stack.pop()
        return weight

    def _cases_of(self, group: Rows) -> Weighing:
        scores = urgency(group, self.weights)
        self._spend(sum([len(terms) for _, terms in group]) // 3 if scores else _SOLVER_CASES)
        if not scores:
            problem = _renumbered(group, sorted(atoms_of(group)))
            return int(find_model(problem, self._limits) is not None)
        if bundle := bundle_in(group, self.weights):
            return (yield from self._by_pieces(bundle))
        ranked = all(atom in self._ranks for atom in scores)
        atom = max(scores, key=self._ranks.__getitem__ if ranked else scores.__getitem__)
        if_true = yield from self._given(group, (atom,), scores)
        return if_true + (yield from self._given(group, (-atom,), scores))

    def _by_pieces(self, bundle: Bundle) -> Weighing:
        totals = {(0,) * len(bundle.bands): 1}
        for piece in bundle.pieces:
            weighted = [atom for atom in piece.atoms if atom in self.weights]
            by_counts = {}
            for counts, rows in bundle.shares(piece):
                self._spend(len(rows) // 2)
                if weight := (yield from self._given(rows, (), weighted)):
                    by_counts[counts] = weight
            self._spend(len(totals) * len(by_counts) // _PRODUCTS_A_CASE)
            totals = bundle.combined(totals, by_counts)
        return sum([weight for counts, weight in totals.items() if bundle.allows(counts)])

    def _given(
        self, rows: Sequence[Row], literals: Sequence[int], weighted: Iterable[int]
    ) -> Weighing:
        weight, groups = self._split(rows, literals, weighted)
        for group in groups:
            weight = weight and weight * (yield group)
        return weight

    def _split(
        self, rows: Sequence[Row], literals: Sequence[int], weighted: Iterable[int]
    ) -> tuple[int, list[Rows]]:
        """The groups that the literals leave, and the weight of the atoms that are in none."""
        weights = self.weights
        true: set[int] = set()
        while True:
            outcome = assume(rows, literals)
            if outcome is None:
                return 0, []
            rows = outcome[0]
            true.update(outcome[1])
            used = {literal: None for _, terms in rows for literal, _ in terms}
            # An atom with no weight takes the value that burdens no row, if it has one.
            literals = [-each for each in used if each not in weights and -each not in used]
            if not literals:
                break
        weight = 1
        for atom in weighted:
            if atom in true or -atom in true:
                weight *= weights[atom if atom in true else -atom]
            elif atom not in used and -atom not in used:
                weight *= weights[atom] + weights[-atom]
        return weight, independent(rows) if weight else []

    def _spend(self, cases: int) -> None:
        self._cases += cases + 1
        if self._cases > self._limits.chance_cases:
            raise TooManyCasesError(
                f"more than {self._limits.chance_cases} cases; {how_to_raise('chance_cases')}"
            )


def _renumbered(rows: Rows, atoms: Sequence[int]) -> Problem:
    numbers = {sign * atom: sign * i for i, atom in enumerate(atoms, 1) for sign in (1, -1)}
    renumbered = [
        (capacity, tuple([(numbers[literal], weight) for literal, weight in terms]))
        for capacity, terms in rows
    ]
    return Problem(len(atoms), tuple(renumbered))
