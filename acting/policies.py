"""Which policies a change of belief fires."""

from __future__ import annotations

from bisect import insort
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from acting.knowhow import Entry
from acting.triggers import Firing, Policy, TriggerIndex
from kr.engine.hypothesis import Hypothesis
from kr.journal import Table
from kr.matching import substitute
from kr.schemas import POLICIES
from kr.terms import Bindings, Term, functor_of, sort_key, split_sign

if TYPE_CHECKING:
    from acting.core import Core

Found = tuple[Policy, Bindings]
_ON_BELIEF = ("whendo", "wheneverdo")


class Policies:
    """`firings` wait for the executive. `spent` has the instances that each `whendo` has had.

    A policy is `unarmed` from its adoption until the next act or question, by when the conditions
    that its trigger names have been defined.
    """

    def __init__(self, core: Core) -> None:
        self.core = core
        self.firings: list[Firing] = []
        self.spent: Table[tuple[Term, Term], Term] = Table(core.journal)
        self.adopted: dict[Hypothesis, list[Policy]] = {}
        self.ifdos: list[Policy] = []
        self.unarmed: dict[Policy, None] = {}
        self._index = TriggerIndex(core)
        self._conditional: dict[Policy, None] = {}

    def file(self, hypothesis: Hypothesis, held: bool) -> None:
        if not held:
            for policy in self.adopted.pop(hypothesis, ()):
                self._disarm(policy)
            return
        for position, schema in enumerate(hypothesis.schemas):
            if schema.head[0] in POLICIES:
                policy = Policy(Entry(schema, hypothesis, position), hypothesis)
                self.adopted.setdefault(hypothesis, []).append(policy)
                self.unarmed[policy] = None

    def _disarm(self, policy: Policy) -> None:
        self._conditional.pop(policy, None)
        self.unarmed.pop(policy, None)
        self._index.remove(policy)
        if policy in self.ifdos:
            self.ifdos.remove(policy)

    def reconsider(self, name: Term) -> None:
        """A predicate has become a condition, so triggers that use it must be filed anew."""
        for policies in self.adopted.values():
            for policy in policies:
                if any(functor_of(split_sign(each)[0]) == name for each in policy.literals):
                    self._disarm(policy)
                    self.unarmed[policy] = None

    def arm(self) -> None:
        for policy in self.unarmed:
            if policy.kind == "ifdo":
                insort(self.ifdos, policy, key=lambda each: each.entry.order())
            else:
                self._index.add(policy)
            if policy.kind in _ON_BELIEF and policy.entry.condition is not None:
                self._conditional[policy] = None
        self.unarmed.clear()

    def refresh(self, hypothesis: Hypothesis) -> None:
        """Let the hypothesis's `whendo`s fire again, should it come back."""
        keys = [policy.key for policy in self.adopted.get(hypothesis, ())]
        for spent in [each for each in self.spent if each[0] in keys] if keys else ():
            self.spent.put(spent, None)

    def overlook(self) -> None:
        """Take the present beliefs as old news."""
        for policy in self._index.general:
            self._poll(policy)

    def notice(
        self,
        gained: Iterable[Term],
        asserted: Sequence[Hypothesis],
        lost: Iterable[Term],
        begun: Iterable[Found],
    ) -> None:
        """Queue the firings for what is newly believed, was asserted, or was lost to a revision,
        and for the applications of policies that have `begun`."""
        found = list(begun)
        for formula in dict.fromkeys([*gained, *(each.formula for each in asserted)]):
            for policy, seed in self._index.woken_by(formula):
                if policy.kind != "whendropped":
                    found += (
                        [(policy, seed)] if policy.is_one_literal else self._solve(policy, seed)
                    )
        for formula in dict.fromkeys(lost):
            for policy, seed in self._index.woken_by(formula):
                if policy.kind == "whendropped":
                    found += [(policy, each) for each in self.applying(policy, seed)]
        for policy in self._index.general:
            found += self._poll(policy)
        for hypothesis in asserted:
            for policy in self.adopted.get(hypothesis, ()):
                if policy.kind in _ON_BELIEF:
                    found += self._solve(policy, {})
        if found:
            self._queue(found)

    def _queue(self, found: list[Found]) -> None:
        firings = {(policy, substitute(policy.condition, each)): each for policy, each in found}
        ordered = sorted(firings, key=_firing_order) if len(firings) > 1 else firings
        for policy, instance in ordered:
            if policy.kind == "whendo":
                if (policy.key, instance) in self.spent:
                    continue
                self.spent.put((policy.key, instance), policy.entry.head)
            self.firings.append(Firing(policy, instance, firings[policy, instance]))

    def applications(self) -> dict[tuple[Policy, Term], Found]:
        """Where a policy that a rule gives has both that rule's antecedents and its trigger."""
        return {
            (policy, substitute(policy.condition, bindings)): (policy, bindings)
            for policy in self._conditional
            for _, bindings in self._solve(policy, {})
        }

    def applying(self, policy: Policy, seed: Bindings) -> Iterable[Bindings]:
        """The ways that the antecedents of the rule that gives the policy hold."""
        condition = policy.entry.condition
        return [seed] if condition is None else self.core.conditions.solve(condition, seed)

    def _solve(self, policy: Policy, seed: Bindings) -> list[Found]:
        return [(policy, each) for each in self.core.conditions.solve(policy.condition, seed)]

    def _poll(self, policy: Policy) -> list[Found]:
        """The solutions of a trigger that were not there when it was last looked at."""
        if policy.kind == "whendropped":
            return []
        now = {substitute(policy.condition, each[1]): each for each in self._solve(policy, {})}
        before, policy.polled = policy.polled, set(now)
        return [each for instance, each in now.items() if instance not in before]


def _firing_order(found: tuple[Policy, Term]) -> tuple[object, ...]:
    return found[0].entry.order(), sort_key(found[1])
