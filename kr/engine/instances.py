"""A rule at work: its triggers in place, and the instances that it has made."""

from __future__ import annotations

from math import inf
from typing import Protocol

from kr.arithmetic import NUMBERS, CalculationError
from kr.engine.budget import Budget, Quota
from kr.engine.ground import Ground
from kr.engine.hypothesis import Hypothesis, too_many_instances
from kr.engine.individuals import Individuals
from kr.engine.joins import JoinPlan, Trigger
from kr.engine.layouts import Rows
from kr.engine.moulds import mould_of
from kr.engine.network import Constraint, Literal
from kr.engine.recipes import THING, Recipe
from kr.engine.relations import Triggers
from kr.errors import LimitError
from kr.formulas import Signature, signature
from kr.limits import Limits, how_to_raise
from kr.matching import is_too_big
from kr.syntax import show
from kr.terms import Bindings, Compound, Term, parts_of

# A deeper built term is not a known individual: with a rule that ranges over individuals and one
# that builds on its conclusions, each would feed the other for ever.
_DEEPEST_INDIVIDUAL = 2
ENDLESS = "it may go on for ever, so it was cut"


class Host(Protocol):
    """What a rule needs of the grounder that holds it."""

    limits: Limits
    distinct_variables: bool
    ground: Ground
    individuals: Individuals
    instance_count: int
    warnings: dict[Hypothesis, str]

    def specialise(self, instance: Instance) -> None: ...

    def budget_of(self, active: ActiveRule) -> Budget[ActiveRule] | None: ...


class Instance(Constraint):
    """A rule with values for its variables. `values` has one filler before them."""

    __slots__ = ("rule", "values")
    literals: tuple[Literal, ...]
    rule: ActiveRule
    values: Compound

    @property
    def bindings(self) -> Bindings:
        return dict(zip(self.rule.recipe.variables, self.values[1:], strict=True))

    def rests_on_cases(self) -> bool:
        """Whether an antecedent that it waited for is believed without being forced."""
        recipe = self.rule.recipe
        pairs = zip(recipe.literals, self.literals, strict=True)
        return any(not literal.forced and signed in recipe.awaited for signed, literal in pairs)

    def is_echoing(self) -> bool:
        return any(self.literals[position].forced for position in self.rule.recipe.echoes)


class ActiveRule:
    def __init__(self, recipe: Recipe, origin: Hypothesis, grounder: Host) -> None:
        self.recipe = recipe
        self.origin = origin
        self.instances: dict[Compound, Instance] = {}
        self._grounder = grounder
        self.ground = ground = grounder.ground
        self.budget: Budget[ActiveRule] | None = None
        self.is_at_work = True
        self._widest = inf
        self._mould = mould = mould_of(recipe)
        self.constants = mould.constants
        self._makers = [
            (build, predicate and ground.relation(predicate), positive)
            for build, predicate, positive in mould.makers
        ]
        self._required = len(recipe.triggers)
        self._filed: list[tuple[Triggers, Trigger[ActiveRule]]] = []

    def start(self) -> None:
        """Wait for atoms from now on, and make the instances for those that are already here."""
        relation_of = self.ground.relation
        for predicate, join in self._mould.triggers:
            self._file(relation_of(predicate).triggers, predicate, join)
        self.catch_up()
        for predicate, join, positive in self._mould.echoes:
            relation = relation_of(predicate)
            self._file(relation.echoes[positive], predicate, join)
            if relation.atoms:
                atoms = relation.like(join.row, live=positive != relation.default)
                rows = [atom.row for atom in atoms if (atom.yes if positive else atom.no).forced]
                self.echo(join, rows)

    def catch_up(self) -> None:
        """Make the instances that all the live atoms call for."""
        for predicate, _ in self._mould.triggers:
            if not self.ground.relation(predicate).live:
                return
        if self.is_at_work:
            self.fire(self._mould.whole, [()])

    def _file(self, triggers: Triggers, predicate: Signature, join: JoinPlan) -> None:
        trigger = Trigger(self, join)
        triggers.add(trigger)
        self._filed.append((triggers, trigger))
        if len(predicate) > 2:
            stands_in = self.recipe.awaited and type(trigger.row[0]) is not str
            self.ground.subsets.want(trigger.row[1:] if stands_in else trigger.row)

    def stop(self) -> None:
        for triggers, trigger in self._filed:
            triggers.remove(trigger)
        self._filed.clear()
        self.is_at_work = False

    def echo(self, join: JoinPlan, seeds: Rows) -> None:
        """Make the instances that these forced literals name."""
        if seeds and (solutions := join.solutions(seeds, self)):
            self._make(solutions, needed=False)

    def fire(self, join: JoinPlan, seeds: Rows) -> None:
        """Make the instances that these newly live atoms call for, or queue them for a round."""
        budget = self._grounder.budget_of(self) if self._mould.built else None
        if budget is None:
            if solutions := join.solutions(seeds, self):
                self._make(solutions, needed=True)
        elif not budget.is_closed:
            self._widest = budget.widest
            try:
                self._queue(join.solutions(seeds, self), budget)
            except LimitError:
                budget.has_overflowed = budget.is_closed = True
            finally:
                self._widest = inf

    def _queue(self, solutions: Rows, budget: Budget[ActiveRule]) -> None:
        for values in solutions:
            instance = self.instances.get(values)
            if instance is None:
                budget.waiting[self, values] = None
            elif not instance.needed:
                self.ground.need(instance)

    def _make(self, solutions: Rows, needed: bool, built: Term | None = ()) -> None:
        """See that there is an instance for each solution of a join.

        `built` has the new terms of the only solution, if they have been worked out.
        """
        grounder, ground, instances = self._grounder, self.ground, self.instances
        if len(solutions) > grounder.limits.instances - grounder.instance_count:
            self.check_size(len(set(solutions).difference(instances)))
        recipe, mould, constants, makers = self.recipe, self._mould, self.constants, self._makers
        is_choosy = not built and (mould.built or mould.bounds or grounder.distinct_variables)
        bound, origin, guards, required = recipe.bound, self.origin, recipe.guards, self._required
        for values in solutions:
            if (instance := instances.get(values)) is None:
                if is_choosy and (built := self._new_terms(values)) is None:
                    continue
                row, literals = constants + values, []
                for build, relation, positive in makers:
                    term = build(row)
                    if relation is None:
                        relation = ground.relation(signature(term))
                    atom = relation.atoms.get(term) or ground.new_atom(term, relation)
                    literals.append(atom.yes if positive else atom.no)
                instance = Instance(tuple(literals), bound, origin, guards, required)
                instance.rule, instance.values, instances[values] = self, values, instance
                ground.network.attach(instance)
                grounder.instance_count += 1
                if recipe.specialises:
                    grounder.specialise(instance)
                elif recipe.names_individuals:
                    self._name(instance, parts_of(built or ())[1:])
            if needed and not instance.needed:
                ground.need(instance)

    def admit(self, values: Compound, allowance: Quota, room: int) -> int:
        """What a queued instance weighs, or 0 if none is due. It is made if there is room."""
        built = None if values in self.instances else self._new_terms(values)
        if built is None or not self._is_triggered(self.constants + values):
            return 0
        weight = allowance.weigh(built)
        if weight <= room:
            self._make([values], True, built)
        return weight

    def _is_triggered(self, row: Compound) -> bool:
        for build, relation, _ in self._makers[: self._required]:
            term = build(row)
            atom = (relation or self.ground.relation(signature(term))).atoms.get(term)
            if atom is None or atom.source is None:
                return False
        return True

    def _name(self, instance: Instance, built: Compound) -> None:
        shallow = [term for term in built if not is_too_big(term, _DEEPEST_INDIVIDUAL)]
        self._grounder.individuals.enter(instance, (THING, *shallow))
        if len(shallow) < len(built) and self.budget and self.budget.allowance.feeds_on_individuals:
            self.warn(
                f"{ENDLESS}: terms more than {_DEEPEST_INDIVIDUAL + 1} deep do not become known "
                "individuals. Narrow the variables that range over them with antecedents"
            )

    def _new_terms(self, values: Compound) -> Term | None:
        """The terms that an instance would build, or None if it cannot be made."""
        if self._grounder.distinct_variables and len(set(values[1:])) < len(values) - 1:
            return None
        row, bounds = self.constants + values, self._mould.bounds
        try:
            if bounds and any(type(bound(row)) not in NUMBERS for bound in bounds):
                raise CalculationError("the bounds of nexists must be numbers")
            if self._mould.built is None:
                return ()
            built = self._mould.built(row)
        except (CalculationError, LimitError) as error:
            self.warn(error.message)
            return None
        if is_too_big(built, depth := self._grounder.limits.term_depth):
            self.warn(f"{ENDLESS} at terms {depth} deep; {how_to_raise('term_depth')}")
            return None
        return built

    def warn(self, problem: str) -> None:
        message = f"the rule {show(self.origin.formula)} was not applied in full: {problem}"
        self._grounder.warnings.setdefault(self.origin, message)

    def check_size(self, more: int) -> None:
        """Refuse, before making them, more instances than the limit has room for."""
        limit = self._grounder.limits.instances
        if self._grounder.instance_count + more > limit or more > self._widest:
            raise too_many_instances(self.origin, limit)
