"""Installs hypotheses, and makes and drops instances until the forced beliefs are current."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import groupby, starmap
from operator import attrgetter

from kr.engine.budget import Budget
from kr.engine.compiler import specialise
from kr.engine.demand import is_on_demand
from kr.engine.feeding import OF_INDIVIDUALS, Kind, conclusions_of, kind_of
from kr.engine.ground import Ground
from kr.engine.hypothesis import Hypothesis
from kr.engine.individuals import Individuals, Opaque
from kr.engine.instances import ActiveRule, Instance
from kr.engine.joins import Trigger
from kr.engine.layouts import Rows
from kr.engine.network import Atom, Constraint, Network
from kr.engine.recipes import (
    INDIVIDUALS,
    matches_compounds,
    naming_recipes,
    recipes_for,
    usual_recipes,
)
from kr.engine.rounds import Rounds
from kr.engine.rules import Rule
from kr.engine.subsets import Link
from kr.errors import InputError, LimitError
from kr.formulas import Signature, signature
from kr.limits import Limits, how_to_raise
from kr.terms import Term, functor_of

Holding = Sequence[Constraint | ActiveRule]
_relation_of, _row_of = attrgetter("relation"), attrgetter("row")


class Grounder:
    def __init__(
        self,
        limits: Limits,
        distinct_variables: bool,
        true_by_default: Collection[Signature],
        is_opaque: Opaque,
    ) -> None:
        self.limits = limits
        self.distinct_variables = distinct_variables
        self.network = Network()
        self.ground = Ground(self.network, true_by_default)
        self.individuals = Individuals(self.ground, is_opaque)
        self.rounds = Rounds(limits, self._drop)
        self._is_opaque = is_opaque
        self.rules: dict[ActiveRule, None] = {}
        self.ranging_rules: dict[ActiveRule, None] = {}
        self.on_demand: set[Hypothesis | Instance] = set()
        self.awaited: list[tuple[Signature, bool]] = []
        self.warnings: dict[Hypothesis, str] = {}
        self.instance_count = 0
        self.has_opaque_rules = self.has_other_rules = False
        self._holdings: dict[Hypothesis | Instance, Holding] = {}
        self._facts: dict[Hypothesis | Instance, Constraint] = {}
        self._namers: dict[tuple[Rule, Hypothesis, Term], ActiveRule] = {}
        self._with_patterns: dict[Hypothesis, list[Rule]] = {}
        self._starting: list[ActiveRule] = []

    def change(self, leaving: Collection[Hypothesis], arriving: Collection[Hypothesis]) -> None:
        version = self.individuals.version
        for hypothesis in leaving:
            self.uninstall(hypothesis)
        for hypothesis in arriving:
            self.install(hypothesis)
        if self.rounds.cycles:
            stated = (each for held in (*leaving, *arriving) for each in conclusions_of(held))
            self._disturb(set(stated), version, is_loss=bool(leaving))

    def _disturb(self, kinds: set[Kind], version: int, is_loss: bool) -> None:
        if version != self.individuals.version:
            kinds |= OF_INDIVIDUALS
        self.rounds.disturb(kinds, is_loss)

    def offer(self, atom: Term, is_naming: bool = True) -> Constraint:
        """Keep an atom live, and its individuals known."""
        offer, version = self.ground.offer(atom), self.individuals.version
        if is_naming:
            self.individuals.enter(offer, atom)
        self._disturb({kind_of(atom, True)}, version, is_loss=False)
        return offer

    def withdraw_offer(self, offer: Constraint) -> None:
        version = self.individuals.version
        self.individuals.leave(offer)
        self.ground.discard(offer)
        self._disturb({kind_of(each.atom.term, True) for each in offer.literals}, version, True)

    def suppose(self, hypothesis: Hypothesis) -> None:
        """Settle with a hypothesis that will be taken back before anything else is done."""
        self.rounds.begin_visit(is_brief=True)
        self.install(hypothesis)
        self.settle()
        while not self.network.broken() and self.rounds.advance(after_cases=True):
            self.settle()

    def unsuppose(self, hypothesis: Hypothesis) -> None:
        self.rounds.take_back_visit()
        self.uninstall(hypothesis)
        self.settle()
        self.rounds.end_visit()

    def install(self, hypothesis: Hypothesis) -> None:
        if (fact := hypothesis.fact) is not None:
            self._facts[hypothesis] = self.ground.state(fact[0], fact[1], hypothesis)
        else:
            self._holdings[hypothesis] = self._hold(hypothesis.rules, hypothesis)
            if general := [rule for rule in hypothesis.rules if rule.variables]:
                self._with_patterns[hypothesis] = list(filter(matches_compounds, general))
                self.has_other_rules = True
        if hypothesis.logic is not None:
            self.individuals.enter(hypothesis, hypothesis.logic)

    def uninstall(self, owner: Hypothesis | Instance) -> None:
        self.individuals.leave(owner)
        if self.on_demand:
            self.on_demand.discard(owner)
        if (fact := self._facts.pop(owner, None)) is not None:
            self.ground.discard(fact)
            return
        if isinstance(owner, Hypothesis) and self._with_patterns.pop(owner, None) is not None:
            self.has_other_rules = True
        for held in self._holdings.pop(owner, ()):
            self.rounds.leave(held)
            if isinstance(held, Constraint):
                self.ground.discard(held)
            else:
                self._deactivate(held)

    def _deactivate(self, active: ActiveRule) -> None:
        active.stop()
        del self.rules[active]
        self.ranging_rules.pop(active, None)
        for instance in list(active.instances.values()):
            self._drop(instance)

    def name_wanted_terms(self, is_open: Callable[[Term], bool]) -> None:
        """Make known the terms in those antecedents that could hold of strangers."""
        self.has_other_rules = False
        wanted = {
            (rule, origin, recipe.builds): recipe
            for origin, rules in self._with_patterns.items()
            if self.ranging_rules
            for rule in rules
            for recipe in naming_recipes(rule, is_open, self.default_of)
        }
        if wanted.keys() != self._namers.keys():
            self.rounds.disturb(OF_INDIVIDUALS, is_loss=True)
        for key in [key for key in self._namers if key not in wanted]:
            self.rounds.leave(self._namers[key])
            self._deactivate(self._namers.pop(key))
        for key, recipe in wanted.items():
            if key not in self._namers:
                self._namers[key] = self._activate(ActiveRule(recipe, key[1], self))
                self.rounds.enter(self._namers[key], recipe, None)

    def constraints_of(self, owner: Hypothesis | Instance) -> Iterator[Constraint]:
        if owner in self._facts:
            yield self._facts[owner]
        for held in self._holdings.get(owner, ()):
            if isinstance(held, Constraint):
                yield held
                continue
            for instance in held.instances.values():
                yield instance
                yield from self.constraints_of(instance)

    def specialise(self, instance: Instance) -> None:
        """Add the rule that an instance names, now that its predicates have values."""
        active, bindings = instance.rule, instance.bindings
        atoms = (literal.atom for literal in active.recipe.rule.literals)
        names = (bindings.get(atom[0], "") for atom in atoms if type(atom) is tuple)
        if all(type(name) is str for name in names):
            try:
                rules = specialise(active.recipe.rule, bindings)
            except InputError as error:
                active.warn(error.message)
            else:
                self._holdings[instance] = self._hold(rules, active.origin, specialised=True)

    def default_of(self, atom: Term) -> bool:
        return bool(self.ground.true_by_default) and signature(atom) in self.ground.true_by_default

    def _hold(
        self, rules: Sequence[Rule], origin: Hypothesis, specialised: bool = False
    ) -> Holding:
        held: list[Constraint | ActiveRule] = []
        root = origin if specialised else None
        for rule in rules:
            literals = rule.literals
            for atom, _ in literals:
                self.has_opaque_rules |= self._is_opaque(atom)
            if rule.variables and not specialised and is_on_demand(rule):
                self.on_demand.add(origin)
                continue
            if rule.variables:
                unusual = self.ground.true_by_default
                recipes = recipes_for(rule, self.default_of) if unusual else usual_recipes(rule)
                for recipe in recipes:
                    held.append(self._activate(ActiveRule(recipe, origin, self)))
                    self.rounds.enter(held[-1], recipe, root)
                continue
            members = tuple(starmap(self.ground.literal, literals))
            guards, bound = (
                (0, len(members) - 1) if rule.is_clause else (len(rule.guards), rule.bound)
            )
            held.append(self.ground.impose(Constraint(members, bound, origin, guards)))
            self.rounds.enter(held[-1], rule, root)
        return held

    def _activate(self, active: ActiveRule) -> ActiveRule:
        self.rules[active] = None
        self._starting.append(active)
        for atom, positive in active.recipe.awaited:
            self.awaited.append((signature(atom), positive))
        for trigger in active.recipe.triggers:
            if functor_of(trigger) in INDIVIDUALS:
                self.individuals.track(trigger)
                self.ranging_rules[active] = None
        return active

    def _drop(self, constraint: Constraint) -> None:
        self.ground.discard(constraint)
        if isinstance(constraint, Instance):
            del constraint.rule.instances[constraint.values]
            self.instance_count -= 1
            if constraint.rule.budget:
                constraint.rule.budget.has_lost = True
            self.uninstall(constraint)
        elif isinstance(constraint, Link):
            self.ground.subsets.forget(constraint)

    def settle(self) -> None:
        """Reach the point where no instance is missing or spare, and nothing more is forced."""
        ground, network, subsets = self.ground, self.network, self.ground.subsets
        while True:
            if (ground.awakened or ground.faded) and (woken := ground.wake()):
                self._trigger(woken)
            elif self._starting:
                self._start_rules()
            elif self.rounds.freed:
                self.rounds.freed.pop().catch_up()
            elif subsets.unlinked or subsets.due:
                self._link_subsets()
            elif network.agenda:
                network.propagate()
            elif self.rules and len(network.forced) > network.echoed:
                self._echo()
            elif self.rules and len(network.withdrawn) > network.doubted:
                self._doubt_echoes()
            elif ground.doubted:
                ground.sweep(self._drop)
            else:
                ground.collect()
                return

    def _start_rules(self) -> None:
        starting, self._starting = self._starting, []
        for active in starting:
            if active in self.rules:
                active.start()

    def _trigger(self, atoms: Sequence[Atom]) -> None:
        seeds: dict[Trigger[ActiveRule], Rows] = {}
        for relation, run in groupby(atoms, _relation_of):
            alike = list(run)
            if relation.triggers:
                relation.triggers.sow(map(_row_of, alike), seeds)
            if relation.has_sets:
                self.ground.subsets.due += alike
        for trigger, rows in seeds.items():
            trigger.owner.fire(trigger.join, rows)

    def _echo(self) -> None:
        """Make the instances that newly forced literals name."""
        network = self.network
        seeds: dict[Trigger[ActiveRule], Rows] = {}
        for literal in network.forced[network.echoed :]:
            atom = literal.atom
            if (echoes := atom.relation.echoes[literal is atom.yes]) and literal.forced:
                echoes.sow([atom.row], seeds)
        network.echoed = len(network.forced)
        for trigger, rows in seeds.items():
            trigger.owner.echo(trigger.join, rows)

    def _doubt_echoes(self) -> None:
        network = self.network
        for literal in network.withdrawn[network.doubted :]:
            atom = literal.atom
            if atom.relation.echoes[literal is atom.yes] and not literal.forced:
                self.ground.doubted += [each for each in literal.occurs if not each.needed]
        network.doubted = len(network.withdrawn)

    def _link_subsets(self) -> None:
        subsets = self.ground.subsets
        atoms, subsets.due = subsets.due, []
        for atom in atoms:
            if atom.source is None:
                continue
            if subsets.size(atom) > self.limits.instances:
                origin = atom.source.origin
                raise LimitError(
                    f"the sets of {atom.row[0]} would pass the limit of {self.limits.instances} "
                    f"instances; {how_to_raise('instances')}",
                    origin.place if origin else None,
                )
            subsets.link_down(atom)
        subsets.link_up()

    def is_incomplete(self) -> bool:
        """Whether some rule lacks instances, because it is only read backward or was cut short."""
        for cycle in self.rounds.cycles:
            if cycle.is_cut:
                return True
        return bool(self.on_demand)

    def budget_of(self, active: ActiveRule) -> Budget[ActiveRule] | None:
        return self.rounds.budget_of(active)
