"""Doing as much of a relaxed plan as really can be done, which saves many evaluations."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from acting.plans.search.relaxation import NO_OPERATOR, Relaxation
from acting.plans.search.space import StateSpace


def look_ahead(
    space: StateSpace, graph: Relaxation, state: int, relaxed_plan: list[int]
) -> Iterator[tuple[int, int]]:
    """Each operator that is applied, with the state after it."""
    left = relaxed_plan[:]
    while (facts := space.facts(state)) is not None and not space.is_goal(facts):
        if ready := gentlest_first(space, facts, left):
            number = planned = ready[0]
        elif repair := _substitute(space, graph, facts, left):
            planned, number = repair
        else:
            return
        left.remove(planned)
        state = space.after(number, state, facts)
        yield number, state


def gentlest_first(space: StateSpace, facts: set[int], relaxed_plan: list[int]) -> list[int]:
    """Its operators that apply, led by those that delete least of what the others need."""
    operators, has_all, has_none = space.task.operators, facts.issuperset, facts.isdisjoint
    ready = [
        n for n in relaxed_plan if has_all(operators[n].needs) and has_none(operators[n].unless)
    ]
    space.meter.ticks += 20 + 3 * len(relaxed_plan) + 25 * len(ready)
    if len(ready) > 1:
        needed = Counter(fact for number in ready for fact in operators[number].needs)

        def harm(number: int) -> int:
            needs, _, _, deletes, _, _ = operators[number]
            return sum([needed[fact] - (fact in needs) for fact in needed.keys() & deletes])

        ready.sort(key=harm)
    return ready


def _substitute(
    space: StateSpace, graph: Relaxation, facts: set[int], left: list[int]
) -> tuple[int, int] | None:
    """An operator that is stuck, and one that applies and adds what it was wanted for."""
    operators = space.task.operators
    wanted = set(space.task.goal).union(*(operators[number].needs for number in left)) - facts
    for planned in left:
        for fact in operators[planned].adds:
            if fact in wanted:
                space.meter.ticks += 4 + 4 * len(graph.givers[fact])
                for action in graph.givers[fact]:
                    number = graph.operator[action]
                    if number != NO_OPERATOR and space.applies(number, facts):
                        return planned, number
    return None
