"""Definite clauses, which conclude one atom from others, and their joins on rows.

With facts they are plain Datalog: they cannot conflict, deny nothing, and leave nothing to cases.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping
from functools import lru_cache
from typing import Any, Protocol

from kr.engine.demand import is_on_demand
from kr.engine.extents import Extent
from kr.engine.hypothesis import Hypothesis, too_many_instances
from kr.engine.indexes import Filing
from kr.engine.individuals import Opaque
from kr.engine.joins import JoinPlan, Matches, Trigger
from kr.engine.layouts import Rows
from kr.engine.moulds import mould_of
from kr.engine.recipes import Recipe, usual_recipes
from kr.engine.rules import QUOTED, Rule
from kr.formulas import Signature
from kr.limits import Limits
from kr.matching import matches
from kr.records import NamedTuple
from kr.terms import Compound, Term, TermSet, Var, functor_of, parts_of, row_of

# A recipe whose last literal is the head, and the symbols to put in place of its own.
Definite = tuple[Recipe, dict[Any, Any]]


class BeyondRowsError(Exception):
    """The hypotheses need the network. The rows are of no further use."""


class Deduction(NamedTuple):
    """An atom follows from these premises by a rule, with these values for its variables."""

    origin: Hypothesis
    premises: tuple[Term, ...]
    values: tuple[tuple[Var, Term], ...]


def is_plain_atom(atom: Term) -> bool:
    """Whether its predicate has a name, and no argument is a set."""
    if type(atom) is tuple:
        return type(atom[0]) is str and TermSet not in map(type, atom)
    return type(atom) is str


def definite_rules(hypothesis: Hypothesis, is_opaque: Opaque) -> list[Definite]:
    """Raises `BeyondRowsError` unless every rule is a definite clause."""
    found: list[Definite] = []
    for rule in hypothesis.rules:
        if _only_quotes(rule):
            continue
        if rule.like and (recipe := _flat(rule.like[0])):
            found.append((recipe, dict(zip(rule.like[1], rule.like[2], strict=True))))
        elif recipe := _definite(rule):
            found.append((recipe, {}))
        if recipe is None or any(is_opaque(atom) for atom, _ in rule.literals):
            raise BeyondRowsError
    return found


def _only_quotes(rule: Rule) -> bool:
    """That an `all` is believed matters only to a rule that quotes it, which is not definite."""
    if rule.guards or rule.variables or len(rule.members) != 1:
        return False
    atom, positive = rule.members[0]
    return not positive and functor_of(atom) is QUOTED


@lru_cache(maxsize=1024)
def _definite(rule: Rule) -> Recipe | None:
    literals = rule.literals
    heads = [atom for atom, positive in literals if not positive]
    if len(heads) != 1 or not rule.is_clause or not all(is_plain_atom(e.atom) for e in literals):
        return None
    if is_on_demand(rule):
        return None
    recipe = usual_recipes(rule)[0]
    # A longer recipe ranges over individuals.
    return None if recipe.builds or len(recipe.literals) > len(literals) else recipe


@lru_cache(maxsize=1024)
def _flat(rule: Rule) -> Recipe | None:
    """The joins of a flat rule find all its symbols in their rows, and so can serve for others."""
    parts = (part for atom, _ in rule.literals for part in parts_of(atom))
    return None if rule.tests or tuple in map(type, parts) else _definite(rule)


class Keeper(Protocol):
    """What a clause needs of the model that holds it."""

    limits: Limits
    instance_count: int
    is_growing: bool

    def extent(self, predicate: Signature) -> Extent: ...


class DefiniteClause:
    """A rule at work on rows. `instances` counts those whose antecedents hold."""

    def __init__(self, definite: Definite, origin: Hypothesis, model: Keeper) -> None:
        self._recipe, self._names = recipe, names = definite
        self._mould = mould = mould_of(recipe)
        self._model, self.origin = model, origin
        self._constants = self._renamed(mould.constants)
        self._build_head, predicate, _ = mould.makers[-1]
        assert predicate is not None
        self.head = self._extent(predicate)
        self.triggers: list[tuple[Extent, Trigger[DefiniteClause]]] = []
        for predicate, join in mould.triggers:
            trigger = Trigger(self, join)
            if names:
                trigger.row = self._renamed(join.row)
            self.triggers.append((self._extent(predicate), trigger))
        self.instances = 0

    def _renamed(self, row: Compound) -> Compound:
        return tuple(map(self._names.get, row, row))

    def _extent(self, predicate: Signature) -> Extent:
        return self._model.extent((self._names.get(predicate[0], predicate[0]), predicate[1]))

    @property
    def ground(self) -> DefiniteClause:
        return self

    def filed(self, predicate: Signature, filing: Filing) -> Mapping[Hashable, Matches]:
        return self._extent(predicate).filed(filing)

    def solutions(self, join: JoinPlan, seeds: Rows) -> Rows:
        return join.solutions(seeds, self, self._constants)

    def all_solutions(self) -> Rows:
        for extent, _ in self.triggers:
            if not extent.supports:
                return []
        return self.solutions(self._mould.whole, [()])

    def conclude(self, solutions: Rows, change: int) -> Iterable[Compound]:
        """Count instances that have come (1) or gone (-1), and give their heads."""
        if self._recipe.variables:
            self.check_size(len(solutions))
            self.instances += change * len(solutions)
            self._model.instance_count += change * len(solutions)
        heads: Iterable[Any] = map(self._build_head, map(self._constants.__add__, solutions))
        return map(row_of, heads) if self.head.is_bare else heads

    def deduction(self, atom: Term) -> Deduction | None:
        """One way in which it gives an atom of its head's predicate."""
        mould, row = self._mould, row_of(atom)
        if not matches(self._renamed(mould.backward.row), row, {}):
            return None
        for values in self.solutions(mould.backward, [row]):
            premises = (build(self._constants + values) for build, _, _ in mould.makers[:-1])
            named = tuple(zip(self._recipe.variables, values[1:], strict=True))
            return Deduction(self.origin, tuple(dict.fromkeys(premises)), named)
        return None

    def check_size(self, more: int) -> None:
        model = self._model
        if model.is_growing and model.instance_count + more > model.limits.instances:
            raise too_many_instances(self.origin, model.limits.instances)

    def warn(self, problem: str) -> None:
        raise BeyondRowsError
