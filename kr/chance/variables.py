"""Random variables over the solver's atoms, and the conditions of their priors."""

from __future__ import annotations

from collections.abc import Callable, Container, Iterator, Sequence
from typing import TypeAlias

from kr.arithmetic import passes
from kr.chance.rows import at_most, not_all
from kr.engine.problems import Row
from kr.records import NamedTuple
from kr.terms import ANDOR, ENTAILS, NOT, TESTS, Op, Term


class Gate(NamedTuple):
    """That from `least` to `most` of the members are true; or unless `inside`, that this fails."""

    least: int
    most: int
    members: tuple[Guard, ...]
    inside: bool = True


# A literal, or a gate over such.
Guard: TypeAlias = int | Gate
ALWAYS = Gate(0, 0, ())
NewAtom = Callable[[], int]
# The atoms of a variable with more than these are taken one by one, lest each table have them all.
MOST_VALUES = 32


class GuardedWeights(NamedTuple):
    """Where the guard holds, each value has its weight out of the total."""

    guard: Guard
    weights: tuple[int, ...]
    total: int


class RandomVariable:
    """Its values are that the first atom is true, or the second and so on, and last that none is.

    The first case whose guard holds is the one that counts. `parents` are the guards' atoms.
    """

    __slots__ = ("atoms", "cases", "parents")

    def __init__(self, atoms: Sequence[int], cases: Sequence[GuardedWeights]) -> None:
        self.atoms = tuple(atoms)
        self.cases = cases
        self.parents = tuple({atom: None for case in cases for atom in atoms_under(case.guard)})

    @property
    def is_independent(self) -> bool:
        return self.cases[0].guard == ALWAYS

    def literals(self, value: int) -> list[int]:
        """What it takes for the variable to have this value."""
        return [atom if i == value else -atom for i, atom in enumerate(self.atoms)]

    def values(self, settled: Container[int]) -> list[int]:
        """Those that some case gives a chance, and that these literals allow."""
        true = [i for i, atom in enumerate(self.atoms) if atom in settled]
        unsettled = [i for i, atom in enumerate(self.atoms) if -atom not in settled]
        allowed = [] if true[1:] else true or [*unsettled, len(self.atoms)]
        return [value for value in allowed if any(case.weights[value] for case in self.cases)]


def defined(atoms: Sequence[int], weights: Sequence[int] = (1, 1)) -> RandomVariable:
    """A variable whose value the others decide, so that it weighs nothing of its own."""
    return RandomVariable(atoms, [GuardedWeights(ALWAYS, tuple(weights), 1)])


def guard_of(formula: Term, number: Callable[[Term], int]) -> Guard:
    """A ground formula without quantifiers, over the numbers of its atoms."""
    if type(formula) is not tuple or type(functor := formula[0]) is not Op:
        return number(formula)
    if functor is NOT:
        return negation(guard_of(formula[1], number))
    if functor is ENTAILS:
        antecedents, consequents = ([guard_of(e, number) for e in side[1:]] for side in formula[2:])
        too_few = Gate(formula[1], len(antecedents), tuple(antecedents), inside=False)
        return any_of(too_few, all_of(*consequents))
    if functor in TESTS:
        return ALWAYS if passes(formula) else negation(ALWAYS)
    members = tuple([guard_of(member, number) for member in formula[3:]])
    return Gate(formula[1], formula[2], members, inside=functor is ANDOR)


def negation(guard: Guard) -> Guard:
    return -guard if isinstance(guard, int) else guard._replace(inside=not guard.inside)


def all_of(*members: Guard) -> Gate:
    return Gate(len(members), len(members), members)


def any_of(*members: Guard) -> Gate:
    return Gate(1, len(members), members)


def atoms_under(guard: Guard) -> Iterator[int]:
    if isinstance(guard, int):
        yield abs(guard)
    else:
        for member in guard.members:
            yield from atoms_under(member)


def holds(guard: Guard, true: Container[int]) -> bool:
    """Whether it holds when just these atoms do."""
    if isinstance(guard, int):
        return (abs(guard) in true) == (guard > 0)
    count = sum([holds(member, true) for member in guard.members])
    return (guard.least <= count <= guard.most) == guard.inside


def name(guard: Guard, rows: list[Row], new_atom: NewAtom) -> int:
    """A literal that is true just when the guard is, by definitions that are added to the rows."""
    if isinstance(guard, int):
        return guard
    members = [name(member, rows, new_atom) for member in guard.members]
    size = len(members)
    tests = [_name_at_most(guard.most, members, rows, new_atom)] if guard.most < size else []
    if guard.least > 0:
        tests.append(_name_at_most(size - guard.least, [-m for m in members], rows, new_atom))
    both = tests[0] if len(tests) == 1 else _name_at_most(0, [-t for t in tests], rows, new_atom)
    return both if guard.inside else -both


def _name_at_most(bound: int, members: list[int], rows: list[Row], new_atom: NewAtom) -> int:
    atom, size = new_atom(), len(members)
    if not 0 <= bound < size:
        rows += not_all(atom if bound < 0 else -atom)
        return atom
    rows += at_most(size, [(atom, size - bound), *[(each, 1) for each in members]])
    rows += at_most(size, [(-atom, bound + 1), *[(-each, 1) for each in members]])
    return atom


def spelled_out(
    variable: RandomVariable, new_atom: NewAtom, best: bool
) -> tuple[list[RandomVariable], list[Row]]:
    """A conditional variable as a hidden draw for each case, and rows that say when that counts.

    For the `best` assignment, a draw that does not count may stay unmade, and cost nothing.
    """
    draws: list[RandomVariable] = []
    rows: list[Row] = []
    earlier: Guard | None = None
    for guard, weights, total in variable.cases:
        applies = name(guard, rows, new_atom)
        counts = [applies] if earlier is None else [applies, -name(earlier, rows, new_atom)]
        earlier = applies if earlier is None else any_of(applies, -counts[1])
        hidden = [new_atom() for _ in variable.atoms]
        for atom, drawn in zip(variable.atoms, hidden, strict=True):
            rows += not_all(*counts, atom, -drawn) + not_all(*counts, -atom, drawn)
        if best:
            hidden.append(new_atom())
            weights = (*weights[:-1], total, weights[-1])
            rows += not_all(*counts, hidden[-1])
        draws.append(RandomVariable(hidden, [GuardedWeights(ALWAYS, weights, total)]))
    return draws, rows
