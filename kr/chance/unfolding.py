"""Rows with atoms that only need to have *some* value, as a diagram over the atoms that are drawn.

The drawn atoms are tried one after another. A state is what the rows met so far still ask of the
atoms to come, so two histories that ask the same go on as one.
"""

from __future__ import annotations

from collections.abc import Collection, Container, Hashable, Iterator, Mapping, Sequence
from typing import Protocol, TypeVar

from kr.chance.budget import CaseBudget
from kr.chance.residues import Residues
from kr.chance.rows import atoms_of, groups
from kr.chance.search import is_satisfiable
from kr.chance.sweep import Level, levels_of
from kr.chance.truth_tables import TruthTables
from kr.chance.variables import RandomVariable
from kr.engine.problems import Row
from kr.limits import Limits
from kr.records import NamedTuple

State = TypeVar("State", bound=Hashable)


class _Memory(Protocol[State]):
    """A way to hold states."""

    start: State

    def advance(
        self, states: Collection[State], literals: list[int], level: Level
    ) -> list[State | None]:
        """What becomes of each state with these literals, and the level's rows."""

    def is_alive(self, state: State) -> bool:
        """Whether a state after the last level can be met."""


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
    rows: Sequence[Row], drawn: Mapping[int, RandomVariable], limits: Limits, budget: CaseBudget
) -> list[Layer] | None:
    """The layers from first to last; each starts from its state 0. None if no draw will do."""
    if not any(atom in drawn for atom in atoms_of(rows)):
        return [] if is_satisfiable(rows, limits, budget) else None
    levels = levels_of(rows, drawn)
    tables = TruthTables.fitting(levels, budget)
    return (
        _diagram(levels, drawn, tables)
        if tables
        else _diagram(levels, drawn, Residues(rows, limits, budget))
    )


def _diagram(
    levels: Sequence[Level], drawn: Mapping[int, RandomVariable], memory: _Memory[State]
) -> list[Layer] | None:
    states = {memory.start: 0}
    layers = []
    for level in levels:
        following: dict[State, int] = {}
        moves = [
            [
                None if state is None else following.setdefault(state, len(following))
                for state in memory.advance(states, literals, level)
            ]
            for literals in _outcomes(level.atoms, drawn[level.atoms[0]])
        ]
        layers.append(Layer(level.atoms, list(zip(*moves, strict=True))))
        states = following
    return _reduced(layers, [0 if memory.is_alive(state) else None for state in states])


def _outcomes(atoms: list[int], variable: RandomVariable) -> Iterator[list[int]]:
    """The literals for each move. That none is true is a contradiction where it has no chance."""
    for true in atoms:
        yield [atom if atom == true else -atom for atom in atoms]
    may_be_none = len(atoms) < len(variable.atoms) or any(e.weights[-1] for e in variable.cases)
    yield [-atom for atom in atoms] if may_be_none else [atoms[0], -atoms[0]]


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
