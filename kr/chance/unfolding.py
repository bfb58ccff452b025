"""Rows with atoms that only need to have *some* value, as a diagram over the atoms that are drawn.

The drawn atoms are tried one after another. A state is what is left of the rows met so far, so
two histories that leave the same go on as one.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Container, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from kr.chance.budget import Budget
from kr.chance.resolution import eliminate
from kr.chance.rows import assume, atoms_of, groups, is_plainly_impossible, renumbered
from kr.chance.sweep import levels_of
from kr.chance.variables import Variable
from kr.engine.problems import Row
from kr.engine.solver import find_model
from kr.limits import Limits

_STEPS_A_CASE = 8
_ROWS_A_STEP = 16
_SOLVER_CASES = 60
# Resolution makes more states alike, and is too slow for those with more rows than this.
_FEW_ROWS = 24

# The numbers of the rows that are left, and the literals known of atoms that are still to be met.
_State = tuple[frozenset[int], frozenset[int]]


class Layer(NamedTuple):
    """For each state, the next one if the first atom is true, or the second, and so on, and last
    if none is. None is a dead end."""

    atoms: list[int]
    moves: list[tuple[int | None, ...]]


def clusters(rows: Sequence[Row], drawn: Container[int]) -> Iterator[list[Row]]:
    """The rows that have other atoms than the drawn, in groups that share none of those."""
    scopes = [[abs(each) for each, _ in terms if abs(each) not in drawn] for _, terms in rows]
    return ([rows[position] for position in group] for group in groups(scopes))


def unfold(
    rows: Sequence[Row], drawn: Mapping[int, Variable], limits: Limits, budget: Budget
) -> list[Layer] | None:
    """The layers from first to last; each starts from its state 0. None if no draw will do."""
    if not any(atom in drawn for atom in atoms_of(rows)):
        return [] if _is_satisfiable(rows, limits, budget) else None
    residues = _Residues(set(atoms_of(rows)), budget)
    states: dict[_State, int] = {(frozenset(), frozenset()): 0}
    layers = []
    for level in levels_of(rows, drawn):
        residues.unfinished -= level.finished
        following: dict[_State, int] = {}
        moves = [
            [
                None if state is None else following.setdefault(state, len(following))
                for state in residues.advance(states, literals, level.rows)
            ]
            for literals in _outcomes(level.atoms, drawn[level.atoms[0]])
        ]
        layers.append(Layer(level.atoms, list(zip(*moves, strict=True))))
        states = following
    ends = [_is_satisfiable(residues.rows_of(left), limits, budget) for left, _ in states]
    return _reduced(layers, [0 if is_alive else None for is_alive in ends])


def _outcomes(atoms: list[int], variable: Variable) -> Iterator[list[int]]:
    """The literals for each move. That none is true is a contradiction where it has no chance."""
    for true in atoms:
        yield [atom if atom == true else -atom for atom in atoms]
    may_be_none = len(atoms) < len(variable.atoms) or any(e.weights[-1] for e in variable.cases)
    yield [-atom for atom in atoms] if may_be_none else [atoms[0], -atoms[0]]


class _Residues:
    """Rows by number, and what a literal leaves of each, so that a step costs what it touches."""

    def __init__(self, unfinished: set[int], budget: Budget) -> None:
        self.unfinished = unfinished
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

    def rows_of(self, numbers: Iterable[int]) -> list[Row]:
        return [self._rows[number] for number in sorted(numbers)]

    def advance(
        self, states: Collection[_State], literals: list[int], rows: Sequence[Row]
    ) -> list[_State | None]:
        """What becomes of each state with these rows and literals."""
        outcome = assume(rows, literals)
        if outcome is None:
            return [None] * len(states)
        new, forced = frozenset(map(self._number, outcome[0])), outcome[1]
        met = {sign * atom for atom in atoms_of(outcome[0]) for sign in (1, -1)}
        return [
            self._settle({*left, *new}, set(known), [*forced, *known & met])
            for left, known in states
        ]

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
            left = set(map(self._number, eliminate(self.rows_of(left), self.unfinished)))
        return frozenset(left), frozenset([each for each in known if abs(each) in self.unfinished])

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


def _is_satisfiable(rows: Sequence[Row], limits: Limits, budget: Budget) -> bool:
    outcome = assume(rows, ())
    if outcome is None or not outcome[0]:
        return outcome is not None
    rows = outcome[0]
    for sign in (1, -1):
        if all(sum([n for each, n in terms if each * sign > 0]) <= most for most, terms in rows):
            return True
    budget.spend(_SOLVER_CASES)
    return not is_plainly_impossible(rows) and find_model(renumbered(rows), limits) is not None


def _reduced(layers: list[Layer], classes: list[int | None]) -> list[Layer] | None:
    """With the states that have the same future made one, and those that have none dropped."""
    reduced = []
    for atoms, moves in reversed(layers):
        futures: dict[tuple[int | None, ...], int] = {}
        after, classes = classes, []
        for move in moves:
            future = tuple([None if each is None else after[each] for each in move])
            is_dead = all(each is None for each in future)
            classes.append(None if is_dead else futures.setdefault(future, len(futures)))
        if not futures:
            return None
        reduced.append(Layer(atoms, list(futures)))
    return reduced[::-1]
