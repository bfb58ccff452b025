"""The questions that a least model answers by itself."""

from __future__ import annotations

from collections.abc import Callable

from kr.engine.anatomy import anatomy_of, bound_by_rows
from kr.engine.definite import is_plain_atom
from kr.engine.indexes import Positions, picker
from kr.engine.least_model import LeastModel
from kr.terms import NOT, Bindings, Compound, Term, conjuncts

# The first of several answers is the example that an explanation shows, and the network finds
# derived ones in an order of its own. Up to this size it is quickly built, and so decides.
_SMALL = 500


def solutions(model: LeastModel, pattern: Term, bindings: Bindings) -> list[Bindings] | None:
    """Each way to extend the bindings so that the pattern is believed. None if rows cannot say."""
    if type(pattern) is not tuple:
        return ([bindings] if model.has(pattern) else []) if type(pattern) is str else None
    if type(pattern[0]) is not str:
        return [] if pattern[0] is NOT and is_positive(pattern[1]) else None
    extent = model.find(pattern)
    if extent is not None and pattern in extent.supports:
        return [bindings]
    if (anatomy := anatomy_of(pattern)) is None:
        return None
    known, fixed, _ = anatomy
    if extent is None or fixed == len(pattern) - 1:
        return []
    rows = extent.like(pattern, known)
    if len(rows) > 1 and model.size < _SMALL and model.is_derived(extent):
        return None
    return bound_by_rows(pattern, anatomy, rows, bindings)


def is_positive(formula: Term) -> bool:
    """Whether it only joins atoms. Definite clauses allow all to be true, so they never deny it."""
    return all(map(is_plain_atom, conjuncts(formula)))


def test_for(
    model: LeastModel, pattern: Compound, known: Positions
) -> Callable[[Bindings], bool] | None:
    """Whether a flat atom has an instance, given values for the variables at these positions."""
    if (extent := model.find(pattern)) is None:
        return None
    find, key = extent.filed(known).get, picker(known)
    return lambda bindings: bool(find(key(tuple(map(bindings.get, pattern, pattern)))))
