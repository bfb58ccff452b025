"""Adopted policies, filed by the beliefs that fire them."""

from __future__ import annotations

from collections import defaultdict
from functools import cached_property

from acting.conditions.solver import Conditions
from kr.formulas import key_of
from kr.knowledge import Hypothesis
from kr.matching import canonical, is_ground, matches
from kr.schema_index import HeldSchema
from kr.schemas import is_about_acts
from kr.terms import (
    CONNECTIVES,
    NOT,
    TESTS,
    Bindings,
    Term,
    TermSet,
    Var,
    conjunction,
    conjuncts,
    functor_of,
    row_of,
    split_sign,
)


class Policy:
    """A trigger made of `literals` and tests is found from the news. Any other is asked after
    each change, and `polled` has the instances that held the last time."""

    def __init__(self, schema: HeldSchema, origin: Hypothesis) -> None:
        self.schema = schema
        self.origin = origin
        self.kind, self.trigger, self.act = schema.head
        self.condition = self.trigger
        if schema.condition is not None:
            # An open negation is cheap only once the policy's own conditions have bound it.
            parts = [self.trigger, schema.condition]
            self.condition = conjunction(parts if split_sign(self.trigger)[1] else parts[::-1])
        self.is_one_literal = self.condition is self.trigger and len(conjuncts(self.trigger)) == 1
        self.parts = _parts_of(self.trigger)
        self.literals: list[Term] = []
        self.polled: set[Term] = set()

    @cached_property
    def key(self) -> Term:
        return canonical(self.schema.head)


class TriggerIndex:
    """`general` are the policies whose triggers are more than literals and tests."""

    def __init__(self, conditions: Conditions) -> None:
        self._conditions = conditions
        self._waiting: defaultdict[Term, dict[tuple[Policy, Term], None]] = defaultdict(dict)
        self.general: dict[Policy, None] = {}

    def literals_of(self, policy: Policy) -> list[Term]:
        """The parts of its trigger that the news will tell of."""
        return [part for part in policy.parts if self._is_plain(split_sign(part)[0])]

    def add(self, policy: Policy) -> None:
        policy.literals = self.literals_of(policy)
        if policy.literals != policy.parts:
            self.general[policy] = None
        for part in policy.literals:
            self._waiting[_key(part, is_ground(part))][policy, part] = None
            self._conditions.kb.watch(part, policy)

    def remove(self, policy: Policy) -> None:
        self.general.pop(policy, None)
        while policy.literals:
            part = policy.literals.pop()
            key = _key(part, is_ground(part))
            del self._waiting[key][policy, part]
            if not self._waiting[key]:
                del self._waiting[key]
            self._conditions.kb.unwatch(part, policy)

    def _is_plain(self, atom: Term) -> bool:
        row = row_of(atom)
        if type(row[0]) is Var or row[0] in CONNECTIVES or TermSet in map(type, row):
            return False
        return not self._conditions.is_special(atom) and not is_about_acts(atom)

    def woken_by(self, formula: Term) -> list[tuple[Policy, Bindings]]:
        """The policies whose trigger, or a part of it, is this formula, and with what values."""
        woken: list[tuple[Policy, Bindings]] = []
        for policy, _ in self._waiting.get(formula, ()):
            woken.append((policy, {}))
        for policy, part in self._waiting.get(_key(formula, exact=False), ()):
            for found in matches(part, formula, {}):
                woken.append((policy, found))
        for policy in self.general:
            woken += [(policy, found) for found in matches(policy.trigger, formula, {})]
            if is_ground(policy.trigger) and key_of(policy.trigger) == key_of(formula):
                woken.append((policy, {}))
        return woken


def _parts_of(trigger: Term) -> list[Term]:
    parts = dict.fromkeys(conjuncts(trigger))
    return [part for part in parts if functor_of(split_sign(part)[0]) not in TESTS]


def _key(literal: Term, exact: bool) -> Term:
    if exact or type(literal) is not tuple:
        return literal if exact else ()
    if literal[0] is NOT and type(atom := literal[1]) is tuple:
        return (len(atom), atom[0], NOT)
    return (len(literal), literal[0])
