"""The one form that calls, or answers, share when only the names of their variables differ."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache
from itertools import count

from kr.errors import LimitError
from kr.limits import Limits, how_to_raise
from kr.matching import substitute
from kr.terms import GROUP, Bindings, Compound, Term, TermList, TermSet, Var, free_variables

_NESTED = frozenset({tuple, TermSet, TermList})
# No text can name a variable that starts so.
_MARK = "$"
# What a term may be, as multiples of `term_depth`. A list is small for its length.
_DEEPEST, _LARGEST, _LARGEST_LIST = 5, 2_000, 100_000
_GROUND_PARTS_AN_ENTRY = 8


@cache
def _standard(position: int) -> Var:
    return Var(f"{_MARK}{position}")


def fresh_variables() -> Iterator[Var]:
    return (Var(f"{_MARK}{_MARK}{serial}") for serial in count())


def variant_of(row: Compound, limits: Limits) -> tuple[Compound, Compound, int]:
    """The row with standard variables, those that they replace, and the entries that it takes."""
    names: Bindings = {}
    parts, entries = [], 1
    for part in row:
        if type(part) is Var:
            part = names.setdefault(part, _standard(len(names)))
        elif type(part) in _NESTED:
            size = _size(part, limits.term_depth)
            if size and (variables := free_variables(part)):
                for variable in variables:
                    names.setdefault(variable, _standard(len(names)))
                part = substitute(part, names)
                entries += size
            entries += size // _GROUND_PARTS_AN_ENTRY
        parts.append(part)
    return tuple(parts), tuple(names), entries


def standard_variables(how_many: int) -> Compound:
    return tuple(map(_standard, range(how_many)))


def _size(term: Term, term_depth: int) -> int:
    """How many parts must be gone through to hash or copy it."""
    level, size, room = [term], 0, _DEEPEST * term_depth
    while level:
        wholes, level = level, []
        for whole in wholes:
            if type(whole) is TermList:
                if whole.depth > room or whole.size > _LARGEST_LIST * term_depth:
                    raise _too_big()
            elif isinstance(whole, tuple | TermSet):
                size += len(whole)
                level += [part for part in whole if type(part) in _NESTED]
        if (room := room - 1) < 0 or size > _LARGEST * term_depth:
            raise _too_big()
    return size


def _too_big() -> LimitError:
    return LimitError(
        "this condition builds a term that is too deep or too large. A list may be long, where "
        f"f(f(...)) may not. If it should end, {how_to_raise('term_depth')}"
    )


def renamed(answer: Compound, variables: Compound, fresh: Iterator[Var]) -> Bindings:
    """An answer that has variables, as values for those of a call."""
    names: Bindings = {}
    for value, variable in zip(answer, variables, strict=True):
        if type(value) is Var:
            names.setdefault(value, variable)
    for variable in free_variables((GROUP, *answer)):
        if variable not in names:
            names[variable] = next(fresh)
    values = [substitute(value, names) for value in answer]
    return {name: value for name, value in zip(variables, values, strict=True) if name is not value}


def as_written(known: Bindings, partial: Bindings, taken: set[Var]) -> Bindings:
    """A solution without tabling's own variables. Those within values become `?_1`, `?_2`, ..."""
    solution = {name: value for name, value in known.items() if name.name[0] != _MARK}
    if not partial:
        return solution
    written = {name: value for name, value in partial.items() if name.name[0] != _MARK}
    names: Bindings = {}
    for name, value in written.items():
        if type(value) is Var and value.name[0] == _MARK:
            names.setdefault(value, name)
    blanks = (each for each in (Var(f"_{n}") for n in count(1)) if each not in taken)
    for variable in free_variables((GROUP, *written.values())):
        if variable.name[0] == _MARK and variable not in names:
            names[variable] = next(blanks)
    values = {name: substitute(value, names) for name, value in written.items()}
    return solution | {name: value for name, value in values.items() if name is not value}
