"""The undecided part of the network around some atoms, as a problem for the solver."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from math import inf
from typing import TypeVar

from kr.engine.network import Atom, Constraint, Literal
from kr.engine.solver import Problem, Row, SolverTimeoutError
from kr.engine.tallies import Tally

T = TypeVar("T")


class Region:
    """The live, unforced atoms that open constraints connect to the seeds.

    Solver atom i + 1 is true when `atoms[i]` departs from its default, and row i comes from
    `constraints[i]`. Nothing outside `adjacent` bears on the region. With `whole`, forced
    atoms are left open too, which gives all that is connected whatever the hypotheses kept. A walk
    that finds more than `most` atoms stops there, and what it gives is of no use to the solver.
    """

    def __init__(self, seeds: Iterable[Atom], whole: bool = False, most: float = inf) -> None:
        self.numbers: dict[Atom, int] = {}
        self.atoms: list[Atom] = []
        self.constraints: list[Constraint] = []
        self.adjacent: dict[Constraint, bool] = {}
        self._whole = whole
        self._rows: list[Row] = []
        for atom in seeds:
            if self._is_open(atom):
                self._number(atom)
        for atom in self.atoms:
            if len(self.atoms) > most:
                break
            self._walk(atom.yes)
            self._walk(atom.no)
        self.problem = Problem(len(self.atoms), tuple(self._rows))

    def _is_open(self, atom: Atom) -> bool:
        return atom.source is not None and (self._whole or atom.reason is None)

    def _number(self, atom: Atom) -> int:
        if atom not in self.numbers:
            self.atoms.append(atom)
            self.numbers[atom] = len(self.atoms)
        return self.numbers[atom]

    def _code(self, literal: Literal) -> int:
        return -self._number(literal.atom) if literal.usual else self._number(literal.atom)

    def _walk(self, literal: Literal) -> None:
        for constraint, weight in literal.occurs.items():
            if weight > constraint.slack and not self._whole:
                # A wide constraint rules this literal out, whatever its other members are.
                self.adjacent.setdefault(constraint, False)
                self._add(constraint, 0, [(literal, 1)])
            elif not self.adjacent.get(constraint):
                self.adjacent[constraint] = True
                if constraint.needed:
                    self._add_if_open(constraint)

    def _add_if_open(self, constraint: Constraint) -> None:
        members = dict.fromkeys(each for each in constraint.literals if self._is_open(each.atom))
        if isinstance(constraint, Tally) and not self._whole:
            members = dict.fromkeys(filter(self._could_count, members))
        terms = [(each, each.occurs[constraint]) for each in members]
        capacity = constraint.capacity if self._whole else constraint.slack
        if sum([weight for _, weight in terms]) > capacity:
            self._add(constraint, capacity, terms)

    def _could_count(self, member: Literal) -> bool:
        """False for a thing known not to be among those counted, which only bloats a region."""
        if member.guessed or member.atom in self.numbers:
            return True
        for definition in member.opposite.occurs:
            self.adjacent.setdefault(definition, False)
            if definition.needed and not any(each.opposite.forced for each in definition.literals):
                return True
        return False

    def _add(self, constraint: Constraint, capacity: int, terms: list[tuple[Literal, int]]) -> None:
        self.constraints.append(constraint)
        self._rows.append((capacity, tuple([(self._code(each), weight) for each, weight in terms])))

    def solve(self, ask: Callable[[Problem], T]) -> T:
        """Put a question to the solver, and if it takes too long say which rules made it hard."""
        try:
            return ask(self.problem)
        except SolverTimeoutError as error:
            origins = dict.fromkeys(each.origin for each in self.constraints if each.origin)
            culprits = sorted(origins, key=lambda hypothesis: -hypothesis.age)[:3]
            listed = "".join(f"\n  {hypothesis}" for hypothesis in culprits)
            message = f"{error.message}\nIt was reasoning by cases from:{listed}"
            raise SolverTimeoutError(message, culprits[0].place if culprits else None) from None
