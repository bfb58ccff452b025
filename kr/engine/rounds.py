"""Finds the rules that build terms and feed themselves, and gives each cycle of them its turn."""

from __future__ import annotations

from collections.abc import Hashable

from kr.engine.budget import DEEP_WEIGHT, Budget, allowance_of
from kr.engine.cycles import Cycle, Drop, RuleBudget, Visit
from kr.engine.feeding import Feeding, Kind, Outline, outline_of
from kr.engine.hypothesis import Hypothesis
from kr.engine.instances import ActiveRule
from kr.engine.recipes import Recipe
from kr.engine.rules import Rule
from kr.limits import Limits

# The rules that a hypothesis is specialised into share a budget, if they have one outline.
Builder = tuple[Hypothesis, Outline]
# A question may suppose many things in turn. The limit must do for so many.
_VISITS = 50


class Rounds:
    """Rules are outlined only once it `has_builders`: rules that build terms.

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
        self.has_builders = self._has_lost_rules = False
        self._visit: Visit | None = None
        self._set_aside: list[tuple[list[Cycle], Visit | None, bool]] = []

    @property
    def has_cycles(self) -> bool:
        """Those that are set aside count too."""
        return bool(self._budgets)

    def enter(self, held: object, source: Recipe | Rule, root: Hashable | None) -> None:
        """Take note of a rule at work, or of the constraint of a rule without variables."""
        self._unread[held] = (source, root)
        self.has_builders |= isinstance(source, Recipe) and bool(source.builds)

    def leave(self, held: object) -> None:
        if self._unread.pop(held, None) is None and held in self._outlines:
            outline = self._outlines.pop(held)
            self._feeding.remove(outline)
            self._has_lost_rules = True
            if isinstance(held, ActiveRule) and outline.builds:
                del self._builders[held.origin, outline][held]

    def budget_of(self, builder: ActiveRule) -> RuleBudget | None:
        """What a rule that builds terms must queue its instances with, if it can feed itself."""
        if self._set_aside:
            return self._visitors_budget(builder)
        if self._unread:
            self.review(may_forget=False)
        return builder.budget

    def review(self, may_forget: bool) -> None:
        """Bring the cycles up to date with the rules.

        Only a change of hypotheses `may_forget` a rule, since rounds take away specialised rules
        that they will make again.
        """
        if self._set_aside or not self.has_builders or not (self._unread or self._has_lost_rules):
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

    def clear(self) -> bool:
        """Drop the instances of the cycles that must begin again, and say if there were any."""
        steps = [cycle.clear(self._drop) for cycle in self.cycles]
        return any(steps)

    def advance(self, after_cases: bool) -> bool:
        """Take one step in each cycle. False if none has any, short of cases unless after them."""
        steps = [cycle.advance(after_cases) for cycle in self.cycles]
        return any(steps)

    def begin_visit(self, is_brief: bool) -> None:
        """Set the cycles aside while something is supposed, so that it begins none again."""
        self._set_aside.append((self.cycles, self._visit, is_brief))
        self.cycles, self._visit = [], None

    def _visitors_budget(self, builder: ActiveRule) -> RuleBudget | None:
        has_new_rules = any(root or each.variables for each, root in self._unread.values())
        if not (builder.budget or has_new_rules):
            return None
        if self._visit is None:
            most = min(
                (each.allowance.most for each in self._budgets.values()), default=self._limit
            )
            cycles, is_brief = self._set_aside[0][0], self._set_aside[-1][2]
            if is_brief or any(cycle.is_cut for cycle in cycles):
                most = min(most, max(self._limit // _VISITS, 2 * DEEP_WEIGHT))
            self._visit = Visit(most, self._limit)
            self.cycles = [self._visit]
        self._visit.budgets[self._visit.budget][builder] = None
        return self._visit.budget

    def take_back_visit(self) -> None:
        """Drop what was made for the supposition, which is no loss to the cycles."""
        if self._visit is not None:
            unharmed = [budget for budget in self._budgets.values() if not budget.has_lost]
            self._visit.take_back(self._drop)
            for budget in unharmed:
                budget.has_lost = False

    def end_visit(self) -> None:
        self.cycles, self._visit, _ = self._set_aside.pop()
