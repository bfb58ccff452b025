"""Formulas that differ only in their symbols are compiled once, as in a large taxonomy.

The first of a shape is the exemplar, and the others get its rules with their own symbols put in.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property, lru_cache
from typing import Any

from kr.arithmetic import ARITHMETIC
from kr.binding_tests import TEST_NAMES
from kr.engine.compiler import compile_formula
from kr.engine.rules import Nested, Rule
from kr.matching import canonical
from kr.terms import BINDING_FORMS, Compound, Term, TermList, TermSet, functor_of, tuple_picker

_MEANINGFUL = ARITHMETIC | BINDING_FORMS | frozenset(TEST_NAMES)
_HIDING_SYMBOLS = frozenset({TermSet, TermList})
_LARGEST = 200
_RANKS = [*map(str, range(_LARGEST))]


class _Exemplar:
    def __init__(self, symbols: list[str], key: Term, rules: tuple[Rule, ...]) -> None:
        self._symbols, self._key, self._rules = symbols, key, rules

    @cached_property
    def _renamer(self) -> _Renamer:
        parts = [(each.tests, each.guards, each.antecedents, each.members) for each in self._rules]
        return _Renamer((self._key, *parts), self._symbols)

    def with_symbols(self, symbols: list[str]) -> tuple[Term, tuple[Rule, ...]]:
        key, *parts = self._renamer.with_symbols(symbols)
        rules = []
        for old, (tests, guards, antecedents, members) in zip(self._rules, parts, strict=True):
            rules.append(
                rule := Rule(old.variables, tests, guards, antecedents, members, old.bound)
            )
            rule.like = old, self._symbols, symbols
        return key, tuple(rules)


def compiled_by_shape(formula: Compound) -> tuple[Term, tuple[Rule, ...]] | None:
    """Its canonical form and its rules. None if its symbols could bear on how it is compiled."""
    wholes, sizes = [formula], []
    leaves: list[Any] = []
    for whole in wholes:
        sizes.append(len(whole))
        for part in whole:
            if type(part) is tuple:
                wholes.append(part)
                leaves.append(None)
            else:
                leaves.append(part)
    symbols = sorted({part for part in leaves if type(part) is str})
    is_plain = _MEANINGFUL.isdisjoint(symbols) and _HIDING_SYMBOLS.isdisjoint(map(type, leaves))
    if not is_plain or len(leaves) > _LARGEST:
        return None
    # A canonical form sorts its members, so the order of the symbols is part of the shape.
    rank = dict(zip(symbols, _RANKS, strict=False)).get
    found = _exemplars((tuple(sizes), *map(rank, leaves, leaves)))
    if found:
        return found[0].with_symbols(symbols)
    key, rules = canonical(formula), compile_formula(formula)
    # A nested formula's predicate belongs to one hypothesis.
    if not any(isinstance(functor_of(e.atom), Nested) for rule in rules for e in rule.literals):
        found.append(_Exemplar(symbols, key, rules))
    return key, rules


@lru_cache(maxsize=512)
def _exemplars(_shape: Compound) -> list[_Exemplar]:
    return []


class _Renamer:
    """Makes nested tuples again from the inside out, each by picking from what is made so far."""

    def __init__(self, whole: Compound, symbols: list[str]) -> None:
        parts: list[Any] = [whole]
        for part in parts:
            parts += part if isinstance(part, tuple) else ()
        # With their types, since True equals 1, and a `Signed` a plain pair.
        places: dict[Any, int] = {(str, symbol): place for place, symbol in enumerate(symbols)}
        for part in parts:
            if not isinstance(part, tuple):
                places.setdefault((type(part), part), len(places))
        self._others = [part for _, part in places][len(symbols) :]
        self._steps: list[tuple[Any, Callable[[list[Any]], Compound]]] = []
        for part in reversed(parts):
            if (type(part), part) not in places:
                pick = tuple_picker([places[type(each), each] for each in part])
                self._steps.append((type(part), pick))
                places[type(part), part] = len(places)

    def with_symbols(self, symbols: list[str]) -> Any:
        made: list[Any] = [*symbols, *self._others]
        for kind, pick in self._steps:
            made.append(pick(made) if kind is tuple else tuple.__new__(kind, pick(made)))
        return made[-1]
