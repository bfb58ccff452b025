"""What PDDL means, worked out on sets of atoms. It shares nothing with the mind or its planner."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Set

from domains.pddl.model import (
    ActionSchema,
    Joined,
    PddlProblem,
    Row,
    SignedAtom,
    Wff,
    filled,
    required,
    written,
)
from kr.errors import InputError
from kr.terms import Number

Values = Mapping[str, str]


class InapplicableError(InputError):
    """An action that cannot be done in the state."""


class PddlSimulator:
    """A state is the set of the atoms that hold, derived ones included."""

    def __init__(self, pddl: PddlProblem) -> None:
        self._pddl, self._derived = pddl, pddl.derived
        self._schemas = {(each.name, len(each.head)): each for each in pddl.actions}

    def state_of(self, atoms: Iterable[Row]) -> frozenset[Row]:
        state = {atom for atom in atoms if atom[0] not in self._derived}
        for stratum in self._pddl.strata:
            size = -1
            while size < (size := len(state)):
                for name, parameters, body, _ in stratum:
                    for values in self._pddl.assignments(parameters):
                        atom = (name, *values.values())
                        if atom not in state and self.holds(body, state, values):
                            state.add(atom)
        return frozenset(state)

    def holds(self, wff: Wff, state: Set[Row], values: Values) -> bool:
        if isinstance(wff, SignedAtom):
            atom = filled(wff.atom, values)
            return (atom[1] == atom[2] if atom[0] == "=" else atom in state) == wff.positive
        if isinstance(wff, Joined):
            cases = (self.holds(part, state, values) for part in wff.parts)
        else:
            each_way = self._pddl.assignments(wff.variables)
            cases = (self.holds(wff.body, state, {**values, **more}) for more in each_way)
        return all(cases) if wff.every else any(cases)

    def is_goal(self, state: Set[Row]) -> bool:
        return self.holds(self._pddl.goal, state, {})

    def after(self, state: frozenset[Row], action: Row) -> frozenset[Row]:
        """Conditions are read before the action, and an add outweighs a delete."""
        schema, values = self.schema_of(action)
        if not self.holds(schema.precondition, state, values):
            raise InapplicableError(f"the precondition of {written(action)} does not hold")
        changes: dict[bool, set[Row]] = {True: set(), False: set()}
        for variables, condition, (atom, positive) in schema.updates:
            for more in self._pddl.assignments(variables):
                if self.holds(condition, state, both := values | more):
                    changes[positive].add(filled(atom, both))
        return self.state_of((state - changes[False]) | changes[True])

    def cost(self, action: Row) -> Number:
        (schema, values), pddl = self.schema_of(action), self._pddl
        if not pddl.has_costs:
            return 1
        amounts = [filled(e, values) if isinstance(e, tuple) else e for e in schema.costs]
        if any(isinstance(each, tuple) and each not in pddl.values for each in amounts):
            raise InapplicableError(f"{written(action)} has no cost")
        return sum(pddl.values[e] if isinstance(e, tuple) else e for e in amounts)

    def sensed(self, action: Row) -> list[Row]:
        schema, values = self.schema_of(action)
        return [filled(atom, values) for atom in schema.observes]

    def schema_of(self, action: Row) -> tuple[ActionSchema, dict[str, str]]:
        schema = self._schemas.get((action[0], len(action)))
        if schema is None or not all(
            value in self._pddl.of_type(types)
            for value, (_, types) in zip(action[1:], schema.parameters, strict=True)
        ):
            raise InapplicableError(f"there is no action {written(action)}")
        return schema, dict(zip(schema.head[1:], action[1:], strict=True))

    def actions(self) -> list[Row]:
        """Those that the facts which never change do not rule out."""
        pddl, actions = self._pddl, list[Row]()
        open_ = {"=", *pddl.changed, *self._derived}
        for schema in pddl.actions:
            fixed = [
                each.atom
                for each in required(schema.precondition)
                if isinstance(each, SignedAtom) and each.positive and each.atom[0] not in open_
            ]
            for values in self._joined(schema, fixed):
                actions.append(filled(schema.head, values))
                pddl.allow(len(actions), "ground actions")
        return actions

    def _joined(self, schema: ActionSchema, atoms: list[Row]) -> Iterator[Values]:
        pddl = self._pddl
        ranges = {name: pddl.of_type(types) for name, types in schema.parameters}
        rows, bound = [dict[str, str]()], set[str]()
        while atoms:
            atoms.remove(atom := min(atoms, key=lambda e: len(ranges.keys() & set(e) - bound)))
            known = [i for i, each in enumerate(atom) if each in bound or each not in ranges]
            index: dict[Row, list[dict[str, str]]] = {}
            for fact in (*pddl.facts, *pddl.unknown):
                if fact[0] == atom[0]:
                    new = {e: value for e, value in zip(atom, fact, strict=True) if e in ranges}
                    if filled(atom, new) == fact and all(new[e] in ranges[e] for e in new):
                        index.setdefault(tuple([fact[i] for i in known]), []).append(new)
            key = tuple([atom[i] for i in known])
            pddl.allow(sum(len(index.get(filled(key, e), ())) for e in rows), "ground actions")
            rows = [row | new for row in rows for new in index.get(filled(key, row), ())]
            bound.update(atom)
        rest = tuple(each for each in schema.parameters if each[0] not in bound)
        return (row | more for row in rows for more in pddl.assignments(rest))
