"""Random tasks, and a plain reading of what a task means to judge the search by."""

import heapq
import itertools
import random

from acting.plans.task import Axiom, Operator, Outcome, Task


def random_task(seed):
    rng = random.Random(seed)
    basic = range(rng.randint(4, 9))

    def some(facts, most, least=0):
        return tuple(rng.choices(facts, k=rng.randint(least, most)))

    size, strata = len(basic), []
    for _ in range(rng.choice([0, 0, 1, 2, 3])):
        settled, size = size, size + rng.randint(1, 3)
        heads = some(range(settled, size), 5, 1)
        strata.append([Axiom(h, some(range(size), 2), some(range(settled), 1)) for h in heads])
    facts = range(size)
    forbidden = (size - 1,) if rng.random() < 0.2 else ()
    shared = some(basic, 4)
    outcomes, negations = rng.choice([0, 0, 3]), rng.choice([0, 1, 2])
    costs = rng.choice([[1], [0, 1], [0, 1, 2, 7]])
    operators = [
        Operator(
            some(facts, 2, rng.random() < 0.8),
            some(facts, negations) + forbidden,
            some(basic, 2, 1),
            shared if rng.random() < 0.2 else some(basic, 2),
            tuple(
                Outcome(some(facts, 2), some(facts, negations), some(basic, 1), some(basic, 1))
                for _ in range(rng.randint(0, outcomes))
            ),
            rng.choice(costs),
        )
        for _ in range(rng.randint(4, 22))
    ]
    goal = some(facts, 4, 1)
    unless = tuple(fact for fact in some(facts, negations) if fact not in goal) + forbidden
    return Task(size, some(basic, 3, 1), goal, unless, operators, strata)


def holds(needs, unless, facts):
    return set(needs) <= facts and not set(unless) & facts


def closure(task, state):
    facts = set(state)
    for stratum in task.strata:
        while new := {a.head for a in stratum if holds(a.needs, a.unless, facts)} - facts:
            facts |= new
    return facts


def successor(operator, state, facts):
    effects = [operator, *(o for o in operator.outcomes if holds(o.needs, o.unless, facts))]
    return state.difference(*(e.deletes for e in effects)).union(*(e.adds for e in effects))


def is_plan(task, plan):
    state = frozenset(task.initial)
    for number in plan:
        operator, facts = task.operators[number], closure(task, state)
        if not holds(operator.needs, operator.unless, facts):
            return False
        state = successor(operator, state, facts)
    return holds(task.goal, task.goal_unless, closure(task, state))


def cost(task, plan):
    return sum(task.operators[number].cost for number in plan)


def least_cost(task):
    """Breadth-first search, by cost. None if there is no plan."""
    order = itertools.count()
    queue, seen = [(0, next(order), frozenset(task.initial))], set()
    while queue:
        paid, _, state = heapq.heappop(queue)
        if state in seen:
            continue
        seen.add(state)
        facts = closure(task, state)
        if holds(task.goal, task.goal_unless, facts):
            return paid
        for each in task.operators:
            if holds(each.needs, each.unless, facts):
                after = successor(each, state, facts)
                heapq.heappush(queue, (paid + each.cost, next(order), after))
    return None
