"""A rule at work: its triggers in place, and the instances that it has made."""

from __future__ import annotations

from functools import partial
from typing import Protocol

from kr.arithmetic import NUMBERS, CalculationError
from kr.engine.budget import Budget, smallest_first
from kr.engine.ground import Ground
from kr.engine.hypothesis import Hypothesis
from kr.engine.individuals import Individuals
from kr.engine.joins import Builder, Layout, Rows, Trigger, constants_of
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
_MANY = 100


class Host(Protocol):
    """What a rule needs of the grounder that holds it."""

    limits: Limits
    distinct_variables: bool
    ground: Ground
    individuals: Individuals
    instance_count: int
    warnings: dict[Hypothesis, str]

    def specialise(self, instance: Instance) -> None: ...

    def feeds_itself(self, active: ActiveRule) -> bool: ...


class Instance(Constraint):
    """A rule with values for its variables. `values` has one filler before them."""

    __slots__ = ("rule", "values")
    literals: tuple[Literal, ...]
    rule: ActiveRule
    values: Compound

    @property
    def bindings(self) -> Bindings:
        return dict(zip(self.rule.recipe.variables, self.values[1:], strict=True))

    def is_echoing(self) -> bool:
        return any(self.literals[position].forced for position in self.rule.recipe.echoes)


class ActiveRule:
    def __init__(self, recipe: Recipe, origin: Hypothesis, grounder: Host) -> None:
        self.recipe = recipe
        self.origin = origin
        self.instances: dict[Compound, Instance] = {}
        self._grounder = grounder
        self._ground = grounder.ground
        self._budget = Budget(grounder.limits, partial(grounder.feeds_itself, self), self.warn)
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
        self._filed: list[tuple[Triggers, Trigger]] = []

    def relation_of(self, atom: Term) -> Relation:
        return self._ground.relation(signature(atom))

    def start(self) -> None:
        """Wait for atoms from now on, and make the instances for those that are already here."""
        triggers = self.recipe.triggers
        for position, pattern in enumerate(triggers):
            partners = triggers[:position] + triggers[position + 1 :]
            self._file(self.relation_of(pattern).triggers, Trigger(self, pattern, partners))
        if all(self.relation_of(pattern).live for pattern in triggers):
            self.fire(Trigger(self, None, triggers), [()])
        for position in self.recipe.echoes:
            pattern, positive = self.recipe.literals[position]
            relation, echo = self.relation_of(pattern), Trigger(self, pattern, ())
            self._file(relation.echoes[positive], echo)
            departs = positive != relation.default
            atoms = relation.live_like(echo.row) if departs else relation.like(echo.row)
            rows = [atom.row for atom in atoms if (atom.yes if positive else atom.no).forced]
            if rows:
                self.make(echo.solutions(rows), needed=False)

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

    def fire(self, trigger: Trigger, seeds: Rows) -> None:
        """Make the instances that these newly live atoms call for."""
        budget = self._budget
        if budget.is_cut and not budget.recovers(len(self.instances)):
            seeds = [row for row in seeds if not budget.is_spent and budget.has_room_above(row)]
        try:
            solutions = trigger.solutions(seeds)
        except LimitError:
            if not (self._built and budget.is_endless):
                raise
            budget.spend()
        else:
            self.make(solutions, needed=True)

    def make(self, solutions: Rows, needed: bool) -> None:
        """See that there is an instance for each solution of a join."""
        ground, instances = self._ground, self.instances
        room = self._grounder.limits.instances - self._grounder.instance_count
        if len(solutions) > room and not (self._built and self._budget.is_endless):
            self.check_size(len(set(solutions).difference(instances)))
        if self._built and len(solutions) > _MANY:
            solutions = smallest_first(solutions)
        was_cut = self._budget.is_cut
        for values in solutions:
            instance = instances.get(values) or self._new_instance(values)
            if instance is None:
                if self._budget.is_cut != was_cut or self._budget.is_spent:
                    return
            elif needed and not instance.needed:
                ground.need(instance)

    def _new_instance(self, values: Compound) -> Instance | None:
        recipe, grounder, ground = self.recipe, self._grounder, self._ground
        row = self.constants + values
        if grounder.distinct_variables and len(set(values[1:])) < len(values) - 1:
            return None
        if (self._built or self._bounds) and not self._can_build(row):
            return None
        literals = []
        for build, relation, positive in self._makers:
            term = build(row)
            if relation is None:
                relation = self.relation_of(term)
            atom = relation.atoms.get(term) or ground.new_atom(term, relation)
            literals.append(atom.yes if positive else atom.no)
        instance = self.instances[values] = Instance(
            tuple(literals), recipe.bound, self.origin, recipe.guards, len(recipe.triggers)
        )
        instance.rule, instance.values = self, values
        ground.network.attach(instance)
        grounder.instance_count += 1
        if grounder.instance_count > grounder.limits.instances:
            self.check_size(0)
        if recipe.specialises:
            grounder.specialise(instance)
        elif self._built and not recipe.ranging:
            built = parts_of(self._built(row))[1:]
            shallow = [term for term in built if not is_too_big(term, _DEEPEST_INDIVIDUAL)]
            grounder.individuals.enter(instance, (THING, *shallow))
        return instance

    def _can_build(self, row: Compound) -> bool:
        """Whether the instance's new terms have values, and are short of the limits."""
        try:
            if any(type(bound(row)) not in NUMBERS for bound in self._bounds):
                raise CalculationError("the bounds of nexists must be numbers")
            if self._built is None:
                return True
            built = self._built(row)
        except (CalculationError, LimitError) as error:
            self.warn(error.message)
            return False
        return self._budget.allows(built, len(self.instances))

    def warn(self, problem: str) -> None:
        message = f"the rule {show(self.origin.formula)} was not applied in full: {problem}"
        self._grounder.warnings.setdefault(self.origin, message)

    def check_size(self, more: int) -> None:
        """Refuse, before making them, more instances than the limit has room for."""
        limit = self._grounder.limits.instances
        if self._grounder.instance_count + more > limit:
            raise LimitError(
                f"the rule {show(self.origin.formula)} would pass the limit of {limit} instances. "
                f"Narrow its variables with antecedents, or {how_to_raise('instances')}",
                self.origin.place,
            )
