"""Which policies a change of belief fires."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from acting.conditions import given_by
from acting.knowhow import Entry
from kr.engine.hypothesis import Hypothesis, key_of
from kr.engine.individuals import atoms_in
from kr.engine.recipes import row_of
from kr.engine.rules import signature
from kr.engine.schemas import POLICIES, is_about_acts
from kr.journal import Table
from kr.matching import canonical, is_ground, matches, substitute
from kr.terms import (
    CONNECTIVES,
    TESTS,
    Bindings,
    Term,
    TermSet,
    Var,
    conjunction,
    conjuncts,
    free_variables,
    functor_of,
    negate,
    sort_key,
    split_sign,
)

if TYPE_CHECKING:
    from acting.core import Core


class Policy:
    """A trigger made of literals and tests is found from the news; any other is `polled`."""

    def __init__(self, entry: Entry, origin: Hypothesis) -> None:
        self.entry = entry
        self.origin = origin
        self.kind, self.trigger, self.act = entry.head
        self.condition = self.trigger
        if entry.condition is not None:
            # An open negation is cheap only once the policy's own conditions have bound it.
            parts = [self.trigger, entry.condition]
            self.condition = conjunction(parts if split_sign(self.trigger)[1] else parts[::-1])
        self.polled: set[Term] | None = None
        self.is_one_literal = self.condition is self.trigger and len(conjuncts(self.trigger)) == 1

    @cached_property
    def key(self) -> Term:
        return canonical(self.entry.head)


class Firing(NamedTuple):
    policy: Policy
    instance: Term
    bindings: Bindings


class Wondering(Exception):
    """Breaks off a condition so that an `ifdo` can act, after which it is tested again."""

    def __init__(self, firing: Firing) -> None:
        self.firing = firing


class Policies:
    """`firings` wait for the executive. `spent` has the instances that each `whendo` has had."""

    def __init__(self, core: Core) -> None:
        self.core = core
        self.firings: list[Firing] = []
        self.spent: Table[tuple[Term, Term], Term] = Table(core.journal)
        self.ifdos: list[Policy] = []
        self.stale = False
        self._held: dict[Hypothesis, list[Policy]] = {}
        self._by_literal: dict[tuple[Term, bool], list[tuple[Policy, Term]]] = {}
        self._general: list[Policy] = []
        self._offered: dict[Term, None] = {}

    def file(self, hypothesis: Hypothesis, held: bool) -> None:
        entries = [Entry(schema, hypothesis, i) for i, schema in enumerate(hypothesis.schemas)]
        policies = [Policy(entry, hypothesis) for entry in entries if entry.head[0] in POLICIES]
        if policies and held:
            self._held[hypothesis] = policies
        elif policies:
            del self._held[hypothesis]
        self.stale |= bool(policies)

    @property
    def any_adopted(self) -> bool:
        return bool(self._held)

    def refresh(self, hypothesis: Hypothesis) -> None:
        """Let the hypothesis's `whendo`s fire again, should it come back."""
        keys = [policy.key for policy in self._held.get(hypothesis, ())]
        for spent in [each for each in self.spent if each[0] in keys] if keys else ():
            self.spent.put(spent, None)

    def arm(self) -> None:
        """Index the policies by their triggers, and have the reasoner watch those."""
        self.stale = False
        self._by_literal, self._general, self.ifdos = {}, [], []
        offered, self._offered = self._offered, {}
        for policies in self._held.values():
            for policy in policies:
                if policy.kind == "ifdo":
                    self.ifdos.append(policy)
                else:
                    self._arm(policy)
        for atom in offered:
            if atom not in self._offered:
                self.core.reasoner.withdraw_offer(atom, self)
        self.ifdos.sort(key=lambda policy: policy.entry.order())

    def _arm(self, policy: Policy) -> None:
        reasoner = self.core.reasoner
        general = False
        for part in conjuncts(policy.trigger):
            atom, positive = split_sign(part)
            if functor_of(atom) in TESTS:
                continue
            if not self._is_plain(atom):
                general = True
                continue
            reasoner.watch(atom, positive)
            if is_ground(atom):
                reasoner.offer(atom, self)
                self._offered[atom] = None
            self._by_literal.setdefault((signature(atom), positive), []).append((policy, part))
        if general:
            self._general.append(policy)
            if policy.polled is None and policy.kind != "whendropped":
                policy.polled = set()

    def _is_plain(self, atom: Term) -> bool:
        row = row_of(atom)
        if type(row[0]) is Var or row[0] in CONNECTIVES or TermSet in map(type, row):
            return False
        return not self.core.conditions.is_special(atom) and not is_about_acts(atom)

    def overlook(self) -> None:
        """Take the present beliefs as old news."""
        for policy in self._general:
            self._poll(policy)

    def notice(
        self, gained: Iterable[Term], asserted: Sequence[Hypothesis], lost: Iterable[Term]
    ) -> None:
        """Queue the firings for what is newly believed, was asserted, or was lost to a revision."""
        found: dict[tuple[Policy, Term], Bindings] = {}
        for literal in dict.fromkeys([*gained, *(each.formula for each in asserted)]):
            for policy, seed in self._seeds(literal, on_drop=False):
                solutions = [seed] if policy.is_one_literal else self._solve(policy, seed)
                self._collect(policy, solutions, found)
        for literal in dict.fromkeys(lost):
            for policy, seed in self._seeds(literal, on_drop=True):
                self._collect(policy, self._guarded(policy, seed), found)
        for policy in self._general:
            self._collect(policy, self._poll(policy), found)
        for hypothesis in asserted:
            for policy in self._held.get(hypothesis, ()):
                if policy.kind in ("whendo", "wheneverdo"):
                    self._collect(policy, self._solve(policy, {}), found)
        ordered = sorted(found, key=_firing_order) if len(found) > 1 else found
        for policy, instance in ordered:
            if policy.kind == "whendo":
                if (policy.key, instance) in self.spent:
                    continue
                self.spent.put((policy.key, instance), policy.entry.head)
            self.firings.append(Firing(policy, instance, found[policy, instance]))

    def _seeds(self, formula: Term, on_drop: bool) -> list[tuple[Policy, Bindings]]:
        atom, positive = split_sign(formula)
        waiting = self._by_literal.get((signature(atom), positive), [])
        if self._general:
            waiting = [*waiting, *((policy, policy.trigger) for policy in self._general)]
        elif not waiting:
            return []
        return [
            (policy, seed)
            for policy, part in waiting
            if (policy.kind == "whendropped") == on_drop
            for seed in matches(part, formula, {})
            or ([{}] if policy in self._general and key_of(part) == key_of(formula) else ())
        ]

    def _solve(self, policy: Policy, seed: Bindings) -> Iterable[Bindings]:
        return self.core.conditions.solve(policy.condition, seed)

    def _guarded(self, policy: Policy, seed: Bindings) -> Iterable[Bindings]:
        condition = policy.entry.condition
        return [seed] if condition is None else self.core.conditions.solve(condition, seed)

    def _poll(self, policy: Policy) -> list[Bindings]:
        """The solutions of a trigger that were not there when it was last looked at."""
        if policy.polled is None:
            return []
        solutions = self._solve(policy, {})
        now = {substitute(policy.condition, each): each for each in solutions}
        before, policy.polled = policy.polled, set(now)
        return [each for instance, each in now.items() if instance not in before]

    @staticmethod
    def _collect(
        policy: Policy, solutions: Iterable[Bindings], found: dict[tuple[Policy, Term], Bindings]
    ) -> None:
        for bindings in solutions:
            found.setdefault((policy, substitute(policy.condition, bindings)), bindings)

    def wonder(self, question: Term, tried: set[tuple[Policy, Term]]) -> None:
        """Raise `Wondering` for an untried `ifdo` on something unknown in the question."""
        for asked in dict.fromkeys([question, *atoms_in(question)]):
            for policy in self.ifdos:
                for bindings in self._unified(policy, asked):
                    instance = substitute(policy.trigger, bindings)
                    if (policy, instance) not in tried and self._is_unknown(instance):
                        open_ends = set(free_variables(instance))
                        if not open_ends.intersection(free_variables(policy.act)):
                            raise Wondering(Firing(policy, instance, bindings))

    def _unified(self, policy: Policy, asked: Term) -> list[Bindings]:
        trigger = policy.trigger
        if is_ground(asked):
            seeds = matches(trigger, asked, {}) or matches(trigger, negate(asked), {})
        elif signature(trigger) == signature(asked):
            seeds = given_by(asked, trigger)
        else:
            return []
        conditions = self.core.conditions
        on_asked, conditions.on_asked = conditions.on_asked, None
        try:
            return [each for seed in seeds for each in self._guarded(policy, seed)]
        finally:
            conditions.on_asked = on_asked

    def _is_unknown(self, instance: Term) -> bool:
        questions = self.core.questions
        if questions.solutions(instance, {}):
            return False
        return not is_ground(instance) or not questions.denials(instance)


def _firing_order(found: tuple[Policy, Term]) -> tuple[object, ...]:
    return found[0].entry.order(), sort_key(found[1])
