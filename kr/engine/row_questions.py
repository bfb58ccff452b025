"""The questions that a least model answers by itself. Any other is passed on to the network."""

from __future__ import annotations

from collections.abc import Container, Iterable
from functools import cached_property
from typing import TYPE_CHECKING

from kr.engine.anatomy import Test, anatomy_of, bound_by_rows, given_positions
from kr.engine.definite import is_plain_atom
from kr.engine.indexes import picker
from kr.engine.least_model import LeastModel
from kr.engine.reasoner import Reasoner
from kr.matching import substitute
from kr.terms import CONNECTIVES, NOT, Bindings, Compound, Term, Var, conjuncts, functor_of

if TYPE_CHECKING:
    from kr.engine.questions import Questions

# The first of several answers is the example that an explanation shows, and the network finds
# derived ones in an order of its own. Up to this size it is quickly built, and so decides.
_SMALL = 500


class RowQuestions:
    """It has the methods of `Questions`, for a settled reasoner that has rows."""

    def __init__(self, reasoner: Reasoner) -> None:
        self._reasoner = reasoner

    @cached_property
    def of_the_network(self) -> Questions:
        # A program that needs no network starts without it.
        from kr.engine.questions import Questions

        return Questions(self._reasoner)

    @property
    def _model(self) -> LeastModel:
        assert self._reasoner.rows is not None
        return self._reasoner.rows

    def solutions(self, pattern: Term, bindings: Bindings) -> list[Bindings]:
        found = _solutions(self._model, substitute(pattern, bindings), bindings)
        return self.of_the_network.solutions(pattern, bindings) if found is None else found

    def denials(self, pattern: Term) -> list[Bindings]:
        return [] if _is_positive(pattern) else self.of_the_network.denials(pattern)

    def forced_like(self, pattern: Term) -> Iterable[Compound]:
        return extent.supports if (extent := self._model.find(pattern)) else ()

    def may_hold_of_strangers(self, formula: Term) -> bool:
        return functor_of(formula) in CONNECTIVES

    def test_for(self, literal: Term, bound: Container[Var]) -> Test | None:
        if type(literal) is not tuple or (known := given_positions(literal, bound)) is None:
            return None
        if (extent := self._model.find(literal)) is None:
            return None
        find, key = extent.filed(known).get, picker(known)
        return lambda bindings: bool(find(key(tuple(map(bindings.get, literal, literal)))))


def _solutions(model: LeastModel, pattern: Term, bindings: Bindings) -> list[Bindings] | None:
    """None if rows cannot say."""
    if type(pattern) is not tuple:
        return ([bindings] if model.has(pattern) else []) if type(pattern) is str else None
    if type(pattern[0]) is not str:
        return [] if pattern[0] is NOT and _is_positive(pattern[1]) else None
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


def _is_positive(formula: Term) -> bool:
    """Whether it only joins atoms. Definite clauses allow all to be true, so they never deny it."""
    return all(map(is_plain_atom, conjuncts(formula)))
