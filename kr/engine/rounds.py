"""Finds the rules that build terms and feed themselves, and gives each cycle of them its turn."""

from __future__ import annotations

from collections.abc import Hashable

from kr.engine.budget import DEEP_WEIGHT, Allowance, Budget, allowance_of
from kr.engine.cycles import Cycle, Drop, RuleBudget, spend
from kr.engine.feeding import Feeding, Kind, Outline, outline_of
from kr.engine.hypothesis import Hypothesis
from kr.engine.instances import ENDLESS, ActiveRule
from kr.engine.recipes import Recipe
from kr.engine.rules import Rule
from kr.limits import Limits, how_to_raise

# The rules that a hypothesis is specialised into share a budget, if they have one outline.
Builder = tuple[Hypothesis, Outline]
# A question may suppose many things in turn, so each gets only this part of the limit.
_SUPPOSITION_SHARE = 50


class Rounds:
    """Rules are outlined only once one that builds terms has something to do.

    Those that are `freed` no longer feed themselves, and must catch up with what they passed over.
    """

    def __init__(self, limits: Limits, drop: Drop) -> None:
        self.cycles: list[Cycle] = []
        self.freed: list[ActiveRule] = []
        self._limit = limits.built_terms
        self._drop = drop
        self._feeding = Feeding()
        self._unread: dict[object, tuple[Recipe | Rule, Hashable | None]] = {}
        self._outlines: dict[object, Outline] = {}
        self._builders: dict[Builder, dict[ActiveRule, None]] = {}
        self._budgets: dict[Builder, RuleBudget] = {}
        self._is_wanted = self._has_lost_rules = False
        self._supposition: RuleBudget | None = None
        self._is_supposing = False

    def enter(self, held: object, source: Recipe | Rule, root: Hashable | None) -> None:
        """Take note of a rule at work, or of the constraint of a rule without variables."""
        self._unread[held] = (source, root)
        # One that waits for more than beliefs may first have work when something is supposed.
        if isinstance(source, Recipe) and source.builds:
            self._is_wanted |= len(source.triggers) > len(source.awaited)

    def leave(self, held: object) -> None:
        if self._unread.pop(held, None) is None and held in self._outlines:
            outline = self._outlines.pop(held)
            self._feeding.remove(outline)
            self._has_lost_rules = True
            if isinstance(held, ActiveRule) and outline.builds:
                del self._builders[held.origin, outline][held]

    def budget_of(self, builder: ActiveRule) -> RuleBudget | None:
        """What a rule that builds terms must queue its instances with, if it can feed itself."""
        self._is_wanted = True
        if self._is_supposing:
            return self._budget_in_supposition(builder)
        if self._unread:
            self.review(may_forget=False)
        return builder.budget

    def review(self, may_forget: bool) -> None:
        """Bring the cycles up to date with the rules.

        Only a change of hypotheses `may_forget` a rule, since rounds take away specialised rules
        that they will make again.
        """
        if not self._is_wanted or not (self._unread or self._has_lost_rules):
            return
        has_shrunk = may_forget and self._has_lost_rules and self._forget()
        new = self._read() if self._unread else ()
        if self.cycles:
            if new or has_shrunk:
                self._plan()
        elif len(new) > len(self._builders) or any(map(self._is_circular, new)):
            self._plan()

    def _forget(self) -> bool:
        self._has_lost_rules = False
        before = len(self._builders)
        self._builders = {builder: rules for builder, rules in self._builders.items() if rules}
        return self._feeding.purge() or len(self._builders) < before

    def _read(self) -> list[Outline]:
        unread, self._unread = self._unread, {}
        new = []
        for held, (source, root) in unread.items():
            outline = self._outlines[held] = outline_of(source, root)
            is_new = self._feeding.add(outline)
            if isinstance(held, ActiveRule) and outline.builds:
                builder = (held.origin, outline)
                is_new |= builder not in self._builders
                self._builders.setdefault(builder, {})[held] = None
                held.budget = self._budgets.get(builder)
            if is_new:
                new.append(outline)
        return new

    def _is_circular(self, outline: Outline) -> bool:
        return outline in self._feeding.downstream(outline.conclusions()).outlines

    def _plan(self) -> None:
        feeding = self._feeding
        allowances = {
            builder: allowance
            for builder in self._builders
            if (allowance := allowance_of(builder[1], feeding, self._limit))
        }
        old, self._budgets = self._budgets, {}
        kept = {frozenset(cycle.budgets): cycle for cycle in self.cycles}
        self.cycles = []
        for group, upstream in self._groups(list(allowances)):
            same = (old[b] for b in group if b in old and old[b].allowance == allowances[b])
            cycle = kept.get(frozenset(same))
            if cycle is None or len(cycle.budgets) < len(group):
                budgets = {each: Budget[ActiveRule](allowances[each]) for each in group}
                cycle = Cycle({budgets[each]: self._builders[each] for each in group}, self._limit)
            else:
                budgets = {each: old[each] for each in group}
            cycle.upstream = upstream
            self.cycles.append(cycle)
            self._budgets.update(budgets)
        for builder, rules in self._builders.items():
            for rule in rules:
                was_held_back, rule.budget = rule.budget, self._budgets.get(builder)
                if was_held_back and not rule.budget:
                    self.freed.append(rule)

    def _groups(self, builders: list[Builder]) -> list[tuple[list[Builder], set[Kind]]]:
        """The builders that must keep in step, since one feeds another, and what bears on them."""
        groups: list[tuple[list[Builder], set[Kind], set[Kind]]] = []
        for builder in builders:
            members, given = [builder], builder[1].conclusions()
            upstream = self._feeding.upstream(builder[1])
            for group in [each for each in groups if each[1] & given or each[2] & upstream]:
                groups.remove(group)
                members, upstream, given = group[0] + members, group[1] | upstream, group[2] | given
            groups.append((members, upstream, given))
        return [(members, upstream) for members, upstream, _ in groups]

    def disturb(self, kinds: set[Kind], is_loss: bool) -> None:
        """Take note that the hypotheses say more, or less, of these."""
        for cycle in self.cycles:
            if not kinds.isdisjoint(cycle.upstream):
                cycle.disturb(is_loss)

    def advance(self, after_cases: bool) -> bool:
        """Take one step in each cycle. False if none has any, short of cases unless after them."""
        steps = [cycle.advance(self._drop, after_cases) for cycle in self.cycles]
        return any(steps)

    def begin_supposing(self) -> None:
        """Until `end_supposing`, what might feed itself draws on one small budget of its own."""
        self._is_supposing = True

    def _budget_in_supposition(self, builder: ActiveRule) -> RuleBudget | None:
        if builder.budget and builder.budget.is_closed:
            return builder.budget
        has_new_rules = any(root or each.variables for each, root in self._unread.values())
        if not (builder.budget or has_new_rules):
            return None
        if self._supposition is None:
            most = max(self._limit // _SUPPOSITION_SHARE, 2 * DEEP_WEIGHT)
            self._supposition = Budget(Allowance(most))
            self._supposition.reset(is_closed=False)
            self._supposition.widest = self._limit
        return self._supposition

    def advance_supposition(self) -> bool:
        budget = self._supposition
        if budget is None or not budget.waiting:
            return False
        rules = dict.fromkeys(rule for rule, _ in budget.waiting)
        if budget.has_overflowed or not spend(budget, budget.allowance.most):
            budget.reset(is_closed=True)
            for rule in rules:
                rule.warn(f"{ENDLESS} in answering a question; {how_to_raise('built_terms')}")
        return True

    def end_supposing(self) -> None:
        self._is_supposing, self._supposition = False, None
        for budget in self._budgets.values():
            budget.has_lost = False
