"""The acts that the planner may use, and where their arguments get their values."""

from __future__ import annotations

from collections.abc import Iterator

from acting.conditions.solver import Conditions
from acting.plans.translating import members
from kr.errors import InputError
from kr.formulas import bound_through
from kr.matching import bindable_variables, is_ground, matches
from kr.records import NamedTuple
from kr.schema_index import HeldSchema
from kr.syntax import show
from kr.terms import (
    GROUP,
    TESTS,
    Term,
    Var,
    conjunction,
    free_variables,
    functor_of,
    replaced,
    row_of,
    split_sign,
)


class ActSource(NamedTuple):
    """The instances of the `act` are those for which all the `parts` hold.

    The preconditions that those stand for are `covered`.
    """

    act: Term
    parts: tuple[Term, ...]
    covered: tuple[HeldSchema, ...]


def kind_of(act: Term) -> tuple[Term, int]:
    """A bare name differs from one with empty brackets."""
    return (act[0], len(act)) if type(act) is tuple else (act, 0)


class Operators:
    """An act is one if it has an `Effect` or a `Reveals`."""

    def __init__(self, conditions: Conditions) -> None:
        self._conditions = conditions
        self._schemas = conditions.kb.schemas
        self.generators: list[ActSource] = []
        kinds: dict[tuple[Term, int], list[HeldSchema]] = {}
        for schema in (*self._schemas["Effect"], *self._schemas["Reveals"]):
            if type(functor_of(schema.head[1])) is str:
                kinds.setdefault(kind_of(schema.head[1]), []).append(schema)
        for schemas in kinds.values():
            self._add_kind(schemas)

    def about(self, predicate: str, act: Term) -> list[HeldSchema]:
        """The schemas for acts of this kind."""
        return [
            each
            for each in self._schemas[predicate].of_kind(functor_of(act))
            if type(each.head[1]) is Var or kind_of(each.head[1]) == kind_of(act)
        ]

    def _add_kind(self, schemas: list[HeldSchema]) -> None:
        made: list[ActSource] = []
        # Those whose values come from preconditions alone, and so stand for all that they match.
        whole: list[Term] = []
        lacking: tuple[HeldSchema, Var] | None = None
        for schema, act in sorted(
            self._patterns(schemas), key=lambda e: -len(free_variables(e[1]))
        ):
            if any(matches(each, act, {}) for each in whole):
                continue
            generator = self._covering(ActSource(act, (), ()))
            if not self._unbound(generator):
                whole.append(act)
            for source in self._sources(schema, act):
                wider = generator._replace(parts=(*generator.parts, *source))
                if len(self._unbound(wider)) < len(self._unbound(generator)):
                    generator = self._covering(wider)
            if unbound := self._unbound(generator):
                lacking = lacking or (schema, unbound[0])
            elif generator not in made:
                made.append(generator)
        if lacking and not made:
            schema, variable = lacking
            raise InputError(
                f"I cannot plan with {show(schema.head[1])}: nothing gives ?{variable.name} its "
                f"values. Add a precondition that does, such as Thing(?{variable.name})",
                schema.origin.place if schema.origin else None,
            )
        self.generators += made

    def _patterns(self, schemas: list[HeldSchema]) -> Iterator[tuple[HeldSchema, Term]]:
        """The act of each effect, and any narrower one that a precondition is written for."""
        preconditions = [each.head[1] for each in self.about("Precondition", schemas[0].head[1])]
        for schema in schemas:
            act = schema.head[1]
            yield schema, act
            for narrower in () if is_ground(act) else preconditions:
                if matches(act, narrower, {}) and not matches(narrower, act, {}):
                    yield schema, narrower

    def _covering(self, generator: ActSource) -> ActSource:
        """With each precondition that is sure to apply."""
        act, parts, covered = generator
        for schema in self.about("Precondition", act):
            for given in () if schema in covered else matches(schema.head[1], act, {})[:1]:
                names = self._renaming(schema, given)
                condition = members(replaced(schema.condition or conjunction(()), names))
                if set(parts).issuperset(condition):
                    parts += tuple(members(replaced(schema.head[2], names)))
                    covered += (schema,)
        return ActSource(act, parts, covered)

    def _renaming(self, schema: HeldSchema, given: dict[Var, Term]) -> dict[Var, Term]:
        """Its other variables are its own, under the same names each time."""
        variables = free_variables((GROUP, schema.head, schema.condition or 0))
        age, position = schema.order()
        return {each: Var(f"{each.name}#{age}.{position}") for each in variables} | given

    def _sources(self, schema: HeldSchema, act: Term) -> Iterator[list[Term]]:
        """The antecedents of the rules about an act, its effect's own first."""
        others = (e for name in ("Precondition", "ActPlan", "Cost") for e in self.about(name, act))
        for each in (schema, *others):
            for given in matches(each.head[1], act, {})[:1] if each.condition else ():
                yield members(replaced(each.condition or (), self._renaming(each, given)))

    def _unbound(self, generator: ActSource) -> list[Var]:
        reading, bound = self._conditions.kb.defaults.tester.reading, set[Var]()
        tests = [each for each in generator.parts if functor_of(split_sign(each)[0]) in TESTS]
        for part in generator.parts:
            atom = split_sign(part)[0]
            if self._conditions.is_special(atom) or type(row_of(atom)[0]) is not str:
                bound.update(() if part in tests else reading(part).binds)
            else:
                bound.update(bindable_variables(atom))
        bound = bound_through(tests, bound)
        return [each for each in free_variables(generator.act) if each not in bound]
