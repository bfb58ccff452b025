"""In PDDL an add outweighs a delete of the same atom. Here they would clash, so it is guarded."""

from __future__ import annotations

from collections.abc import Iterator

from domains.pddl.conditions import apart
from domains.pddl.model import (
    NEVER,
    ActionSchema,
    PddlProblem,
    Ranging,
    SignedAtom,
    SimpleEffect,
    Wff,
    filled,
    joined,
    opposite,
    renamed,
    required,
)


def guarded_updates(pddl: PddlProblem, action: ActionSchema) -> Iterator[SimpleEffect]:
    for update in action.updates:
        atom, positive = update.literal
        adds = [e for e in action.updates if e.literal.positive and e.literal.atom[0] == atom[0]]
        undone = [] if positive else [_when_added(pddl, action, update, each) for each in adds]
        condition = joined(True, [update.condition, *map(opposite, undone)])
        if condition != NEVER:
            yield update._replace(condition=condition)


def _when_added(
    pddl: PddlProblem, action: ActionSchema, delete: SimpleEffect, add: SimpleEffect
) -> Wff:
    """Given that the delete applies, the condition on which the add gives the same atom."""
    fresh = {name: f"{name}_2nd" for name, _ in add.variables}
    free = {fresh[name]: types for name, types in add.variables}
    types = dict(action.parameters + delete.variables) | free
    values, tests = dict[str, str](), list[Wff]()

    def range_of(name: str) -> set[str]:
        return set(pddl.of_type(types[name])) if name in types else {name}

    for ours, theirs in zip(delete.literal.atom, filled(add.literal.atom, fresh), strict=True):
        theirs = values.get(theirs, theirs)
        if ours == theirs:
            continue
        if range_of(ours).isdisjoint(range_of(theirs)) or _differ(pddl, action, ours, theirs):
            return NEVER
        if theirs in free and range_of(ours) <= range_of(theirs):
            values[theirs] = ours
        else:
            tests.append(SignedAtom(("=", theirs, ours)))
    condition = renamed(renamed(apart(add.condition, "_2nd"), fresh), values)
    given = (*required(action.precondition), *required(delete.condition))
    if any(opposite(each) in given for each in required(condition)):
        return NEVER
    body = joined(True, [*(each for each in required(condition) if each not in given), *tests])
    left = tuple(each for each in free.items() if each[0] not in values)
    return Ranging(False, left, body) if left else body


def _differ(pddl: PddlProblem, action: ActionSchema, one: str, other: str) -> bool:
    """Whether the precondition keeps two values apart, as a map with no loops does."""
    for part in required(action.precondition):
        if isinstance(part, SignedAtom) and {one, other} <= set(part.atom[1:]):
            name, first, second = part.atom[0], part.atom.index(one, 1), part.atom.index(other, 1)
            if name == "=" and not part.positive:
                return True
            if part.positive and name not in {"=", *pddl.changed, *pddl.derived}:
                atoms = (each for each in (*pddl.facts, *pddl.unknown) if each[0] == name)
                if all(atom[first] != atom[second] for atom in atoms):
                    return True
    return False
