"""A rule at work: its triggers in place, and the instances that it has made."""

from __future__ import annotations

from math import inf
from typing import Protocol

from kr.arithmetic import NUMBERS, CalculationError
from kr.engine.budget import Budget, Quota
from kr.engine.ground import Ground
from kr.engine.hypothesis import Hypothesis
from kr.engine.individuals import Individuals
from kr.engine.joins import Trigger
from kr.engine.layouts import Builder, Layout, Rows, constants_of
from kr.engine.network import Constraint, Literal
from kr.engine.recipes import THING, Recipe
from kr.engine.relations import Relation, Triggers, has_open_set
from kr.engine.rules import Counted
from kr.errors import LimitError
from kr.formulas import signature
from kr.limits import Limits, how_to_raise
from kr.matching import is_too_big
from kr.syntax import show
from kr.terms import Bindings, Compound, Private, Term, TermSet, parts_of

# Names the first slot of `values`. It must be something that no rule can mention.
_FILLER = Private("filler")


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
        self._ground = grounder.ground
        self.budget: Budget[ActiveRule] | None = None
        self.is_at_work = True
        self._widest = inf
        atoms = [literal.atom for literal in recipe.literals]
        self.constants = constants_of(atoms)
        layout = Layout(self.constants, (_FILLER, *recipe.variables))
        self._makers: list[tuple[Builder, Relation | None, bool]] = [
            (
                layout.tuple_builder(atom) if type(atom) is tuple else layout.builder(atom),
                None if has_open_set(atom) else self.relation_of(atom),
                positive,
            )
            for atom, positive in recipe.literals
        ]
        bounds = [a[1] for a in atoms if type(a) is tuple and isinstance(a[0], Counted)]
        self._bounds = [layout.builder(bound) for bound in bounds if type(bound) is not int]
        self._built = layout.tuple_builder((_FILLER, *recipe.builds)) if recipe.builds else None
        self._required = len(recipe.triggers)
        self._filed: list[tuple[Triggers, Trigger]] = []

    def relation_of(self, atom: Term) -> Relation:
        return self._ground.relation(signature(atom))

    def start(self) -> None:
        """Wait for atoms from now on, and make the instances for those that are already here."""
        triggers = self.recipe.triggers
        for position, pattern in enumerate(triggers):
            partners = triggers[:position] + triggers[position + 1 :]
            self._file(self.relation_of(pattern).triggers, Trigger(self, pattern, partners))
        self.catch_up()
        for position in self.recipe.echoes:
            pattern, positive = self.recipe.literals[position]
            relation, echo = self.relation_of(pattern), Trigger(self, pattern, ())
            self._file(relation.echoes[positive], echo)
            departs = positive != relation.default
            atoms = relation.like(echo.row, live=departs)
            rows = [atom.row for atom in atoms if (atom.yes if positive else atom.no).forced]
            if rows:
                self.make(echo.solutions(rows), needed=False)

    def catch_up(self) -> None:
        """Make the instances that all the live atoms call for."""
        triggers = self.recipe.triggers
        if self.is_at_work and all(self.relation_of(pattern).live for pattern in triggers):
            self.fire(Trigger(self, None, triggers), [()])

    def _file(self, triggers: Triggers, trigger: Trigger) -> None:
        triggers.add(trigger)
        self._filed.append((triggers, trigger))
        if TermSet in map(type, trigger.row):
            stands_in = self.recipe.awaited and type(trigger.row[0]) is not str
            self._ground.subsets.want(trigger.row[1:] if stands_in else trigger.row)

    def stop(self) -> None:
        for triggers, trigger in self._filed:
            triggers.remove(trigger)
        self._filed.clear()
        self.is_at_work = False

    def fire(self, trigger: Trigger, seeds: Rows) -> None:
        """Make the instances that these newly live atoms call for, or queue them for a round."""
        budget = self._grounder.budget_of(self) if self._built else None
        if budget is None:
            self.make(trigger.solutions(seeds), needed=True)
        elif not budget.is_closed:
            self._widest = budget.widest
            try:
                self._queue(trigger.solutions(seeds), budget)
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
                self._ground.need(instance)

    def make(self, solutions: Rows, needed: bool) -> None:
        """See that there is an instance for each solution of a join."""
        need, instances = self._ground.need, self.instances
        if len(solutions) > self._grounder.limits.instances - self._grounder.instance_count:
            self.check_size(len(set(solutions).difference(instances)))
        is_choosy = self._built or self._bounds or self._grounder.distinct_variables
        for values in solutions:
            instance = instances.get(values)
            if instance is None:
                built = self._new_terms(values) if is_choosy else ()
                if built is None:
                    continue
                instance = self._new_instance(values, built)
            if needed and not instance.needed:
                need(instance)

    def admit(self, values: Compound, allowance: Quota, room: int) -> int:
        """What a queued instance weighs, or 0 if none is due. It is made if there is room."""
        built = None if values in self.instances else self._new_terms(values)
        if built is None or not self._is_triggered(self.constants + values):
            return 0
        weight = allowance.weigh(built)
        if weight <= room:
            self._ground.need(self._new_instance(values, built))
        return weight

    def _is_triggered(self, row: Compound) -> bool:
        for build, relation, _ in self._makers[: self._required]:
            term = build(row)
            atom = (relation or self.relation_of(term)).atoms.get(term)
            if atom is None or atom.source is None:
                return False
        return True

    def _new_instance(self, values: Compound, built: Term) -> Instance:
        recipe, grounder, ground = self.recipe, self._grounder, self._ground
        row = self.constants + values
        literals = []
        for build, relation, positive in self._makers:
            term = build(row)
            if relation is None:
                relation = self.relation_of(term)
            atom = relation.atoms.get(term) or ground.new_atom(term, relation)
            literals.append(atom.yes if positive else atom.no)
        instance = self.instances[values] = Instance(
            tuple(literals), recipe.bound, self.origin, recipe.guards, self._required
        )
        instance.rule, instance.values = self, values
        ground.network.attach(instance)
        grounder.instance_count += 1
        if grounder.instance_count > grounder.limits.instances:
            self.check_size(0)
        if recipe.specialises:
            grounder.specialise(instance)
        elif recipe.names_individuals:
            self._name(instance, parts_of(built)[1:])
        return instance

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
        row = self.constants + values
        try:
            if self._bounds and any(type(bound(row)) not in NUMBERS for bound in self._bounds):
                raise CalculationError("the bounds of nexists must be numbers")
            if self._built is None:
                return ()
            built = self._built(row)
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
            raise LimitError(
                f"the rule {show(self.origin.formula)} would pass the limit of {limit} instances. "
                f"Narrow its variables with antecedents, or {how_to_raise('instances')}",
                self.origin.place,
            )
