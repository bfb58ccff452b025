"""Formulas that differ only in their symbols are compiled once, as in a large taxonomy.

The first of a shape is the exemplar, and the others get its rules with their own symbols put in.
"""

from __future__ import annotations

from functools import lru_cache
from itertools import count
from typing import Any, NamedTuple

from kr.arithmetic import ARITHMETIC
from kr.binding_tests import TEST_NAMES
from kr.engine.compiler import compile_formula
from kr.engine.rules import Nested, Rule, Signed
from kr.matching import canonical
from kr.terms import BINDING_FORMS, Compound, Term, TermList, TermSet, functor_of

_MEANINGFUL = ARITHMETIC | BINDING_FORMS | frozenset(TEST_NAMES)
_HIDING_SYMBOLS = frozenset({TermSet, TermList})
_LARGEST = 200


class _Exemplar(NamedTuple):
    symbols: list[str]
    key: Term
    rules: tuple[Rule, ...]


def compiled_by_shape(formula: Compound) -> tuple[Term, tuple[Rule, ...]] | None:
    """Its canonical form and its rules. None if its symbols could bear on how it is compiled."""
    parts: list[Any] = [formula]
    for part in parts:
        if type(part) is tuple:
            parts += part
    symbols = sorted({part for part in parts if type(part) is str})
    is_plain = _MEANINGFUL.isdisjoint(symbols) and _HIDING_SYMBOLS.isdisjoint(map(type, parts))
    if not is_plain or len(parts) > _LARGEST:
        return None
    # A canonical form sorts its members, so the order of the symbols is part of the shape.
    rank = dict(zip(symbols, map(str, count()), strict=False)).get
    found = _exemplars(tuple([(len(p),) if type(p) is tuple else rank(p, p) for p in parts]))
    if found:
        return _like(found[0], symbols)
    key, rules = canonical(formula), compile_formula(formula)
    # A nested formula's predicate belongs to one hypothesis.
    if not any(isinstance(functor_of(e.atom), Nested) for rule in rules for e in rule.literals):
        found.append(_Exemplar(symbols, key, rules))
    return key, rules


@lru_cache(maxsize=512)
def _exemplars(_shape: Compound) -> list[_Exemplar]:
    return []


def _like(exemplar: _Exemplar, symbols: list[str]) -> tuple[Term, tuple[Rule, ...]]:
    names = Renaming(zip(exemplar.symbols, symbols, strict=True))
    key, rules = names[exemplar.key], []
    for old in exemplar.rules:
        tests = old.tests and names[old.tests]
        guards = old.guards and _literals(old.guards, names)
        given = guards if old.antecedents == old.guards else _literals(old.antecedents, names)
        rule = Rule(old.variables, tests, guards, given, _literals(old.members, names), old.bound)
        rule.like = old, exemplar.symbols, symbols
        rules.append(rule)
    return key, tuple(rules)


def _literals(literals: tuple[Signed, ...], names: Renaming) -> tuple[Signed, ...]:
    return tuple([Signed(names[atom], positive) for atom, positive in literals])


class Renaming(dict[Any, Any]):
    """Starts as symbols for symbols, and gives any term with those put in."""

    def __missing__(self, term: Any) -> Any:
        if type(term) is not tuple:
            return term
        renamed = self[term] = tuple(map(self.__getitem__, term))
        return renamed
