"""Cutting a task down to what can happen and what bears on the goal. Cheapest plans survive."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable

from acting.plans.search.relaxation import effects, reachable
from acting.plans.task import Axiom, Facts, Operator, Outcome, Task
from kr.records import NamedTuple

_ROUNDS = 4


class Simplified(NamedTuple):
    """`origins` has each operator's place in the task as given.

    `forbidden` facts are those that the goal and every operator ruled out. They are taken out of
    those, since a state with one is simply a dead end.
    """

    task: Task
    origins: list[int]
    forbidden: Facts

    def whole(self) -> Task:
        """The task with the forbidden facts put back."""
        task, forbidden = self.task, self.forbidden
        operators = [each._replace(unless=each.unless + forbidden) for each in task.operators]
        return task._replace(operators=operators, goal_unless=task.goal_unless + forbidden)


def simplify(task: Task) -> Simplified | None:
    """None if the goal is plainly out of reach."""
    origins = list(range(len(task.operators)))
    for _ in range(_ROUNDS):
        possible = reachable(task)
        certain = _certain(task, possible)
        if not possible.issuperset(task.goal) or not certain.isdisjoint(task.goal_unless):
            return None
        blocked = _is_blocked(task, certain)
        task, origins = _without_constants(task, origins, possible, certain)
        if not blocked:
            break
    task, origins = _only_relevant(task, origins)
    forbidden = set(task.goal_unless)
    for operator in task.operators:
        forbidden.intersection_update(operator.unless)
    if forbidden:
        operators = [
            each._replace(unless=tuple(fact for fact in each.unless if fact not in forbidden))
            for each in task.operators
        ]
        unless = tuple(fact for fact in task.goal_unless if fact not in forbidden)
        task = task._replace(operators=operators, goal_unless=unless)
    return Simplified(task, origins, tuple(sorted(forbidden)))


def _certain(task: Task, possible: set[int]) -> set[int]:
    """Facts that hold in every state."""
    deletes = {}
    for operator in task.operators:
        if possible.issuperset(operator.needs):
            deletes[id(operator.deletes)] = operator.deletes
            for outcome in operator.outcomes:
                deletes[id(outcome.deletes)] = outcome.deletes
    lasting = tuple(set(task.initial).difference(*deletes.values()))
    axioms = [each for layer in task.strata for each in layer if possible.isdisjoint(each.unless)]
    return reachable(Task(task.size, lasting, (), (), (), [axioms]))


def _is_blocked(task: Task, certain: set[int]) -> bool:
    """Whether something that seemed reachable waits for a certain fact to be false."""
    unless = [effect.unless for operator in task.operators for effect in effects(operator)]
    unless += [axiom.unless for stratum in task.strata for axiom in stratum]
    return not all(map(certain.isdisjoint, unless))


def _without_constants(
    task: Task, origins: list[int], possible: set[int], certain: set[int]
) -> tuple[Task, list[int]]:
    def can_apply(each: Operator | Outcome | Axiom) -> bool:
        return possible.issuperset(each.needs) and certain.isdisjoint(each.unless)

    operators, kept = [], []
    for origin, operator in zip(origins, task.operators, strict=True):
        if can_apply(operator):
            if operator.outcomes:
                operator = operator._replace(outcomes=tuple(filter(can_apply, operator.outcomes)))
            operators.append(operator)
            kept.append(origin)
    strata = [list(filter(can_apply, stratum)) for stratum in task.strata]
    return _project(task._replace(operators=operators, strata=strata), kept, possible - certain)


def _only_relevant(task: Task, origins: list[int]) -> tuple[Task, list[int]]:
    """Work back from the goal. A fact is wanted true, and its complement `~fact` wanted false."""
    axioms = defaultdict(list)
    conditions: dict[int, list[int]] = defaultdict(list)
    # Operators come in groups, so that a shared tuple of deletes is gone through once.
    helpers: dict[int, list[list[int]]] = defaultdict(list)
    deleting: dict[int, list[int]] = {}
    for stratum in task.strata:
        for axiom in stratum:
            axioms[axiom.head].append(axiom)
    for number, operator in enumerate(task.operators):
        alone = [number]
        for effect in effects(operator):
            for fact in effect.adds:
                helpers[fact].append(alone)
            if id(effect.deletes) not in deleting:
                group = deleting[id(effect.deletes)] = []
                for fact in effect.deletes:
                    helpers[~fact].append(group)
            deleting[id(effect.deletes)].append(number)
        for outcome in operator.outcomes:
            for fact in outcome.adds + outcome.deletes:
                conditions[fact] += outcome.needs + outcome.unless

    wanted: set[int] = set()
    useful: set[int] = set()
    queue: list[int] = []

    def want(true: Iterable[int], false: Iterable[int]) -> None:
        queue.extend(true)
        queue.extend([~fact for fact in false])

    want(task.goal, task.goal_unless)
    while queue:
        literal = queue.pop()
        if literal in wanted:
            continue
        wanted.add(literal)
        fact = max(literal, ~literal)
        either_way = conditions.pop(fact, ())
        want(either_way, either_way)
        for axiom in axioms.get(fact, ()):
            want(*((axiom.needs, axiom.unless) if literal >= 0 else (axiom.unless, axiom.needs)))
        for group in helpers.get(literal, ()):
            while group:
                number = group.pop()
                if number not in useful:
                    useful.add(number)
                    want(task.operators[number].needs, task.operators[number].unless)
    kept = sorted(useful)
    task = task._replace(operators=[task.operators[number] for number in kept])
    facts = {max(literal, ~literal) for literal in wanted}
    return _project(task, [origins[number] for number in kept], facts)


def _project(task: Task, origins: list[int], facts: set[int]) -> tuple[Task, list[int]]:
    """Keep only these facts, numbered afresh, and the cheapest of operators that become alike."""
    numbers = {fact: number for number, fact in enumerate(sorted(facts))}
    by_identity: dict[int, Facts] = {}
    by_value: dict[Facts, Facts] = {}

    def renamed(old: Facts) -> Facts:
        new = by_identity.get(id(old))
        if new is None:
            new = tuple({numbers[fact]: None for fact in old if fact in numbers})
            new = by_identity[id(old)] = by_value.setdefault(new, new)
        return new

    cheapest: dict[object, tuple[Operator, int]] = {}
    for origin, (needs, unless, adds, deletes, outcomes, cost) in zip(
        origins, task.operators, strict=True
    ):
        needs, unless = renamed(needs), renamed(unless)
        adds, deletes = renamed(adds), renamed(deletes)
        if outcomes:
            changed = (Outcome(*map(renamed, outcome)) for outcome in outcomes)
            outcomes = tuple(each for each in changed if each.adds or each.deletes)
        if adds or deletes or outcomes:
            key = (needs, unless, adds, id(deletes), outcomes)
            if key not in cheapest or cost < cheapest[key][0].cost:
                cheapest[key] = Operator(needs, unless, adds, deletes, outcomes, cost), origin
    strata = [
        [
            Axiom(numbers[head], renamed(needs), renamed(unless))
            for head, needs, unless in stratum
            if head in numbers
        ]
        for stratum in task.strata
    ]
    projected = Task(
        len(numbers),
        renamed(task.initial),
        renamed(task.goal),
        renamed(task.goal_unless),
        [operator for operator, _ in cheapest.values()],
        [stratum for stratum in strata if stratum],
    )
    return projected, [origin for _, origin in cheapest.values()]
