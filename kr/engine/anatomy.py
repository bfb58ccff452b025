"""How an open atom is looked up, and how the rows that are found give values to its variables."""

from __future__ import annotations

from collections.abc import Callable, Container, Iterable
from functools import lru_cache

from kr.engine.indexes import Positions, ground_parts
from kr.matching import matches
from kr.terms import Bindings, Compound, TermSet, Var

Test = Callable[[Bindings], bool]
# Where the ground parts are, how many are whole arguments, and where the variables are.
Anatomy = tuple[Positions, int, tuple[tuple[Var, int], ...]]


@lru_cache(maxsize=1024)
def anatomy_of(pattern: Compound) -> Anatomy | None:
    """None for a pattern with a set among its arguments."""
    if TermSet in map(type, pattern):
        return None
    known = tuple(ground_parts(pattern))
    slots = {part: i for i, part in enumerate(pattern) if type(part) is Var}
    return known, [*map(type, known)].count(int), tuple(slots.items())


def bound_by_rows(
    pattern: Compound, anatomy: Anatomy, rows: Iterable[Compound], bindings: Bindings
) -> list[Bindings]:
    """The bindings extended by each of some rows that have the pattern's ground parts."""
    _, fixed, slots = anatomy
    solutions = []
    if len(slots) + fixed < len(pattern) - 1:
        for row in rows:
            solutions += matches(pattern, row, bindings)
        return solutions
    for row in rows:
        found = bindings.copy()
        for variable, position in slots:
            found[variable] = row[position]
        solutions.append(found)
    return solutions


def given_positions(atom: Compound, bound: Container[Var]) -> tuple[int, ...] | None:
    """The arguments that have values once these variables do. None unless an index on them alone
    would decide the atom."""
    free = [part for part in atom if type(part) is Var and part not in bound]
    is_flat = all(type(part) in (Var, str, int) for part in atom) and type(atom[0]) is str
    if not is_flat or len(set(free)) < len(free):
        return None
    return tuple(i for i, part in enumerate(atom) if i and part not in free)
