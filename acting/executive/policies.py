"""Which policies a change of belief fires."""

from __future__ import annotations

from bisect import insort
from collections.abc import Iterable

from acting.conditions.solver import Conditions
from acting.executive.triggers import Policy, TriggerIndex
from kr.errors import InputError
from kr.journal import Cell, Journal, Scratch, Table
from kr.knowledge import Change, Hypothesis
from kr.matching import substitute
from kr.records import NamedTuple
from kr.schema_index import HeldSchema
from kr.schemas import POLICIES
from kr.terms import Bindings, Term, sort_key

Found = tuple[Policy, Bindings]
_ON_BELIEF = ("whendo", "wheneverdo")


class Firing(NamedTuple):
    """The act of the policy that `origin` states, due because `instance` has come to hold."""

    act: Term
    origin: Hypothesis
    instance: Term
    bindings: Bindings


class Policies:
    """`firings` wait for the executive. `spent` has the instances that each `whendo` has had.

    A policy is unarmed from its adoption until the next act or question, by when the conditions
    that its trigger names have been defined.
    """

    def __init__(self, journal: Journal, conditions: Conditions) -> None:
        self.conditions = conditions
        self.firings: Cell[tuple[Firing, ...]] = Cell(journal, ())
        self.spent: Table[tuple[Term, Term], Term] = Table(journal)
        #: The `ifdo`s whose acts are under way, each with what it is to find out.
        self.consulting = Scratch(journal, frozenset[tuple[Policy, Term]]())
        hooks = conditions.kb.hooks
        hooks.file, hooks.prepare, hooks.overlook = self._file, self._arm, self._overlook
        self.rebuild()
        journal.views.append(self)

    def rebuild(self) -> None:
        self.adopted: dict[Hypothesis, list[Policy]] = {}
        self._definitions = self.conditions.definitions
        self.ifdos: list[Policy] = []
        self._unarmed: dict[Policy, None] = {}
        self._index = TriggerIndex(self.conditions)
        self._conditional: dict[Policy, None] = {}
        for hypothesis in self.conditions.kb.in_order():
            self._file(hypothesis, True)

    def has_ifdos(self) -> bool:
        self._arm()
        return bool(self.ifdos)

    def _file(self, hypothesis: Hypothesis, held: bool) -> None:
        if not held:
            for policy in self.adopted.pop(hypothesis, ()):
                self._disarm(policy)
            return
        for position, schema in enumerate(hypothesis.schemas):
            if schema.head[0] in POLICIES:
                policy = Policy(HeldSchema(schema, hypothesis, position), hypothesis)
                self.adopted.setdefault(hypothesis, []).append(policy)
                self._unarmed[policy] = None

    def _disarm(self, policy: Policy) -> None:
        self._conditional.pop(policy, None)
        self._unarmed.pop(policy, None)
        self._index.remove(policy)
        if policy in self.ifdos:
            self.ifdos.remove(policy)

    def _refile(self) -> None:
        """A predicate may have become a condition, or ceased to be one."""
        self._definitions = self.conditions.definitions
        for policy in [each for filed in self.adopted.values() for each in filed]:
            if policy.kind != "ifdo" and policy.literals != self._index.literals_of(policy):
                self._disarm(policy)
                self._unarmed[policy] = None

    def _arm(self) -> None:
        if self._definitions is not self.conditions.definitions:
            self._refile()
        if not self._unarmed:
            return
        for policy in self._unarmed:
            if policy.kind == "ifdo":
                insort(self.ifdos, policy, key=lambda each: each.schema.order())
            else:
                self._index.add(policy)
            if policy.kind in _ON_BELIEF and policy.schema.condition is not None:
                self._conditional[policy] = None
        self._unarmed.clear()

    def refresh(self, hypotheses: Iterable[Hypothesis]) -> None:
        """Let the `whendo`s of these fire again, should they come back."""
        keys = [policy.key for each in hypotheses for policy in self.adopted.get(each, ())]
        for spent in [each for each in self.spent if each[0] in keys] if keys else ():
            self.spent.put(spent, None)

    def _overlook(self) -> None:
        """Take the present beliefs as old news."""
        for policy in self._polled():
            self._poll(policy)

    def _polled(self) -> Iterable[Policy]:
        """The policies whose triggers can come to hold with no news of it."""
        kb, general = self.conditions.kb, self._index.general
        if not kb.waits_for_questions:
            return general
        adopted = (policy for filed in self.adopted.values() for policy in filed)
        return [p for p in adopted if p in general or any(map(kb.makes_no_news, p.literals))]

    def react(self, change: Change, begun: Iterable[Found] = ()) -> None:
        """Queue the firings for what is newly believed, was asserted, was lost to a revision or
        has lapsed, and for the applications of policies that have `begun`."""
        if not self.adopted:
            return
        held, index, found = self.conditions.kb.hypotheses, self._index, list(begun)
        gained: dict[Term, None] = {}
        lost = [loss.hypothesis.formula for loss in change.losses] if change.losses else []
        for formula, is_new in change.news.items():
            if is_new:
                gained[formula] = None
            elif change.losses:
                lost.append(formula)
        lost += change.lapsed
        asserted = []
        for each in change.asserted:
            if hypothesis := held.get(each.key):
                asserted.append(hypothesis)
                gained[hypothesis.formula] = None
        for formula in gained:
            for policy, seed in index.woken_by(formula):
                if policy.kind != "whendropped":
                    is_sure = policy.is_one_literal and policy not in index.general
                    found += [(policy, seed)] if is_sure else self._solve(policy, seed)
        for formula in dict.fromkeys(lost):
            for policy, seed in self._index.woken_by(formula):
                if policy.kind == "whendropped":
                    found += [(policy, each) for each in self.applying(policy, seed)]
        for policy in self._polled():
            found += self._poll(policy)
        for hypothesis in asserted:
            for policy in self.adopted.get(hypothesis, ()):
                if policy.kind in _ON_BELIEF:
                    found += self._solve(policy, {})
        if found:
            self._queue(found)

    def _queue(self, found: list[Found]) -> None:
        firings = {(policy, substitute(policy.condition, each)): each for policy, each in found}
        ordered = list(firings)
        if len(ordered) > 1:
            if len({policy for policy, _ in ordered}) < len(ordered):
                ordered.sort(key=lambda each: sort_key(each[1]))
            ordered.sort(key=lambda each: each[0].schema.order())
        queued = list(self.firings.value)
        for policy, instance in ordered:
            if policy.kind == "whendo":
                if (policy.key, instance) in self.spent:
                    continue
                self.spent.put((policy.key, instance), policy.schema.head)
            queued.append(Firing(policy.act, policy.origin, instance, firings[policy, instance]))
        self.firings.set(tuple(queued))

    def applications(self) -> dict[tuple[Policy, Term], Found]:
        """Where a policy that a rule gives has both that rule's antecedents and its trigger."""
        return {
            (policy, substitute(policy.condition, bindings)): (policy, bindings)
            for policy in self._conditional
            for _, bindings in self._solve(policy, {})
        }

    def applying(self, policy: Policy, seed: Bindings) -> Iterable[Bindings]:
        """The ways that the antecedents of the rule that gives the policy hold."""
        condition = policy.schema.condition
        return [seed] if condition is None else self.conditions.solve(condition, seed)

    def _solve(self, policy: Policy, seed: Bindings) -> list[Found]:
        try:
            return [(policy, each) for each in self.conditions.solve(policy.condition, seed)]
        except InputError as error:
            raise error.at(policy.origin.place) from None

    def _poll(self, policy: Policy) -> list[Found]:
        """The solutions of a trigger that were not there when it was last looked at."""
        if policy.kind == "whendropped":
            return []
        now = {substitute(policy.condition, each[1]): each for each in self._solve(policy, {})}
        before, policy.polled = policy.polled, set(now)
        return [each for instance, each in now.items() if instance not in before]
