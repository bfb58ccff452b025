"""Making a plan cheaper, with a small budget of its own. It never gives up the plan that it has."""

from __future__ import annotations

from heapq import heappop, heappush

from acting.plans.search.meter import SECOND
from acting.plans.search.space import Parents, StateSpace, path

_FOR_DROPPING = 2 * SECOND
_FOR_LOOKING_ROUND = 2 * SECOND
# A task with so few states is searched whole, unless that takes more ticks than this.
_FEW_STATES, _FOR_FEW_STATES = 6000, SECOND // 6


def improve(
    space: StateSpace, plan: list[int], is_provisional: bool = False
) -> tuple[list[int], bool]:
    """A plan that is no worse, and whether it is known to be a cheapest."""
    budget = min(space.meter.ticks // 3, _FOR_LOOKING_ROUND)
    for_few = _FOR_FEW_STATES // 10 if is_provisional else _FOR_FEW_STATES
    plan = drop_needless(space, plan)
    if not space.cost(plan):
        return plan, True
    better, is_cheapest = _best_nearby(space, plan, budget, for_few)
    if (space.cost(better), len(better)) < (space.cost(plan), len(plan)):
        plan = drop_needless(space, better)
    return plan, is_cheapest


def drop_needless(space: StateSpace, plan: list[int]) -> list[int]:
    """Leave out a step, with the later ones that then do not apply, if the goal is still met."""
    deadline = space.meter.ticks + _FOR_DROPPING
    length = len(plan) + 1
    while len(plan) < length:
        length, place, states = len(plan), 0, _states(space, plan)
        while place < len(plan) and space.meter.ticks < deadline:
            rest = _without(space, plan, states, place)
            if rest is None:
                place += 1
            else:
                plan = plan[:place] + rest
                states = _states(space, plan)
    return plan


def _states(space: StateSpace, plan: list[int]) -> list[int]:
    states = [space.initial]
    for number in plan:
        state = space.step(number, states[-1])
        assert state is not None
        states.append(state)
    return states


def _without(space: StateSpace, plan: list[int], states: list[int], place: int) -> list[int] | None:
    state = states[place]
    rest: list[int] = []
    for later in range(place + 1, len(plan)):
        if state == states[later]:
            return rest + plan[later:]
        after = space.step(plan[later], state)
        if after is not None:
            state = after
            rest.append(plan[later])
    facts = space.facts(state)
    return rest if facts is not None and space.is_goal(facts) else None


def _best_nearby(
    space: StateSpace, plan: list[int], budget: int, for_few: int
) -> tuple[list[int], bool]:
    """The best plan through the states round this one's, and whether those were all the states."""
    start = space.meter.ticks
    states = _states(space, plan)
    edges = {
        state: [(step, after)] for state, step, after in zip(states, plan, states[1:], strict=False)
    }
    goals, queue, seen = {states[-1]}, list(dict.fromkeys(states)), set(states)
    is_whole = True
    for state in queue:
        spent = space.meter.ticks - start
        if spent > budget and (len(seen) > _FEW_STATES or spent > for_few):
            is_whole = False
            break
        facts = space.facts(state)
        if facts is None:
            continue
        if space.is_goal(facts):
            goals.add(state)
            continue
        edges[state] = [(each, space.after(each, state, facts)) for each in space.applicable(facts)]
        space.meter.ticks += 6 * len(edges[state])
        for _, after in edges[state]:
            if after not in seen:
                seen.add(after)
                queue.append(after)
    parents: Parents = {space.initial: None}
    best, frontier = {space.initial: (0, 0)}, [(0, 0, space.initial)]
    while True:
        cost, length, state = heappop(frontier)
        if state in goals:
            return path(parents, state), is_whole
        if (cost, length) == best[state]:
            for number, after in edges.get(state, ()):
                if after in edges or after in goals:
                    reach = cost + space.costs[number], length + 1
                    if after not in best or reach < best[after]:
                        best[after], parents[after] = reach, (state, number)
                        heappush(frontier, (*reach, after))
