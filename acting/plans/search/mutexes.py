"""Pairs of facts that never hold together, by the h² relaxation, and what follows for goals."""

from __future__ import annotations

from acting.plans.search.meter import SECOND
from acting.plans.search.relaxation import effects
from acting.plans.search.space import StateSpace, bits_of, mask
from acting.plans.task import Facts

_BUDGET = SECOND


def companions(space: StateSpace) -> list[int] | None:
    """For each fact, a mask of all that may hold with it. None if it takes too long to say.

    Derived facts and `unless` are ignored, which errs towards company.
    """
    task, meter = space.task, space.meter
    deadline, weight = meter.ticks + _BUDGET, 4 + task.size // 500
    if 2 * task.size**2 > _BUDGET:
        return None
    derived = {axiom.head for stratum in task.strata for axiom in stratum}
    rules: list[tuple[Facts, int, Facts, int, int]] = []
    for operator in task.operators:
        alongside = mask(fact for effect in effects(operator) for fact in effect.adds)
        for effect in effects(operator):
            if adds := effect.adds:
                needs = tuple({*operator.needs, *effect.needs} - derived)
                kept = ~(space.mask(operator.deletes) | space.mask(effect.deletes))
                rules.append((needs, mask(needs), adds, kept, alongside))
    reached = space.initial
    pairs = [reached if reached >> fact & 1 else 0 for fact in range(task.size)]
    changed = True
    while changed:
        changed = False
        meter.ticks += 2 * weight * len(rules)
        for needs, needed, adds, kept, alongside in rules:
            before = reached
            for fact in needs:
                before &= pairs[fact]
            if before & needed == needed:
                after = before & kept | alongside
                for fact in adds:
                    if new := after & ~pairs[fact]:
                        changed, bit = True, 1 << fact
                        reached |= bit
                        pairs[fact] |= new
                        meter.ticks += weight * new.bit_count()
                        for other in bits_of(new):
                            pairs[other] |= bit
        if meter.ticks > deadline:
            return None
    free = mask(derived)
    return [-1 if fact in derived else bits | free for fact, bits in enumerate(pairs)]


def can_hold(facts: Facts, pairs: list[int]) -> bool:
    together = mask(facts)
    return all(pairs[fact] & together == together for fact in facts)


def goal_orders(space: StateSpace, pairs: list[int]) -> dict[int, int]:
    """For each goal, a mask of the goals that cannot be reached without undoing it."""
    task = space.task
    goals = space.mask(task.goal)
    spared: dict[int, int] = {}
    for operator in task.operators:
        for effect in effects(operator):
            for goal in effect.adds:
                if goals >> goal & 1:
                    kept = goals & ~space.mask(operator.deletes)
                    for fact in operator.needs + effect.needs:
                        kept &= pairs[fact]
                    spared[goal] = spared.get(goal, 1 << goal) | kept | space.mask(operator.adds)
    earlier = dict.fromkeys(task.goal, 0)
    for goal, kept in spared.items():
        for undone in bits_of(goals & ~kept):
            earlier[undone] |= 1 << goal
    for middle in [goal for goal, bits in earlier.items() if bits]:
        for goal, bits in earlier.items():
            if bits >> middle & 1:
                earlier[goal] |= earlier[middle]
    # An order that runs both ways says nothing.
    return {
        goal: mask(other for other in bits_of(bits) if not earlier[other] >> goal & 1)
        for goal, bits in earlier.items()
    }
