"""The delete relaxation: a task in which whatever has become true, or false, stays so."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable

from acting.plans.task import Axiom, Facts, Operator, Outcome, Task

#: The operator of a relaxed action that stands for none, and is free.
NO_OPERATOR = -1


def reachable(task: Task) -> set[int]:
    """The facts that can come true if deletes and `unless` are ignored."""
    rules: list[tuple[Facts, Facts]]
    rules = [(axiom.needs, (axiom.head,)) for stratum in task.strata for axiom in stratum]
    for operator in task.operators:
        rules.append((operator.needs, operator.adds))
        if operator.outcomes:
            rules += [(operator.needs + each.needs, each.adds) for each in operator.outcomes]
    reached = set(task.initial)
    # Each rule waits on one fact that it lacks.
    waiting: dict[int, list[tuple[Facts, Facts]]] = defaultdict(list)
    while rules:
        rule = needs, adds = rules.pop()
        for fact in needs:
            if fact not in reached:
                waiting[fact].append(rule)
                break
        else:
            for fact in adds:
                if fact not in reached:
                    reached.add(fact)
                    rules += waiting.pop(fact, ())
    return reached


def effects(operator: Operator) -> tuple[Operator | Outcome, ...]:
    return (operator, *operator.outcomes)


class Relaxation:
    """An AND/OR graph. An action fires once all it needs is reached, and reaches what it gives.

    The first nodes are the task's facts. The rest are `true`, `goal`, the negations that
    something needs, and joints. The first action gives the goal. Whatever a real plan makes so,
    the graph reaches.
    """

    def __init__(self, task: Task) -> None:
        self.true, self.goal, self.size = task.size, task.size + 1, task.size + 2
        self.needs: list[Facts] = []
        self.gives: list[Facts] = []
        self.operator: list[int] = []
        #: The node for each fact's being false.
        self.negations: dict[int, int] = {}
        self.joints = {self.true}
        #: Actions that are there only so that no plan is missed. They are poor advice.
        self.last_resorts: list[int] = []
        self._unexplained: list[int] = []
        self._add(self._condition(task.goal, task.goal_unless), (self.goal,))
        self._add_axioms(task)
        self._add_operators(task)
        needed = {self.goal}.union(*self.needs)
        self.gives = [tuple(filter(needed.__contains__, gives)) for gives in self.gives]
        #: The ticks that one pass over the graph takes.
        self.weight = 5 * self.size + sum(map(len, self.needs + self.gives)) * 3 // 2
        self.users: list[list[int]] = [[] for _ in range(self.size)]
        self.givers: list[list[int]] = [[] for _ in range(self.size)]
        for action, (needs, gives) in enumerate(zip(self.needs, self.gives, strict=True)):
            for node in needs:
                self.users[node].append(action)
            for node in gives:
                self.givers[node].append(action)

    def nodes(self, facts: set[int]) -> list[int]:
        """What is reached from the start, in a state with these facts."""
        false = [node for fact, node in self.negations.items() if fact not in facts]
        return [self.true, *facts, *false]

    def _node(self) -> int:
        self.size += 1
        return self.size - 1

    def _joint(self) -> int:
        self.joints.add(self.size)
        return self._node()

    def _negation(self, fact: int) -> int:
        if fact not in self.negations:
            self.negations[fact] = self._node()
            self._unexplained.append(fact)
        return self.negations[fact]

    def _condition(self, needs: Facts, unless: Facts) -> Facts:
        return (*needs, *map(self._negation, unless)) if unless else needs

    def _add(self, needs: Iterable[int], gives: Facts, operator: int = NO_OPERATOR) -> None:
        if gives:
            self.needs.append(tuple(dict.fromkeys(needs)) or (self.true,))
            self.gives.append(gives)
            self.operator.append(operator)

    def _add_axioms(self, task: Task) -> None:
        axioms: dict[int, list[Axiom]] = defaultdict(list)
        for stratum in task.strata:
            for axiom in stratum:
                axioms[axiom.head].append(axiom)
                self._add(self._condition(axiom.needs, axiom.unless), (axiom.head,))
        for operator in task.operators:
            self._condition((), operator.unless)
            for outcome in operator.outcomes:
                self._condition((), outcome.unless)
        circular = _circular(axioms) if self._unexplained else set()
        while self._unexplained:
            head = self._unexplained.pop()
            if head in axioms:
                failures = [self._failure(each, circular) for each in axioms[head]]
                self._add(failures, (self.negations[head],))

    def _failure(self, axiom: Axiom, circular: set[int]) -> int:
        """The node that is reached when some condition of the axiom can fail."""
        ways = self._condition(axiom.unless, axiom.needs)
        is_circular = not circular.isdisjoint(axiom.needs)
        if len(ways) == 1 and not is_circular:
            return ways[0]
        joint = self._joint()
        for way in ways:
            self._add((way,), (joint,))
        if is_circular:
            # Facts that hold one another up may fall together, with none going first.
            self.last_resorts.append(len(self.needs))
            self._add((), (joint,))
        return joint

    def _add_operators(self, task: Task) -> None:
        negations = self.negations
        shared: dict[int, Facts] = {}

        def falsified(deletes: Facts) -> Facts:
            if id(deletes) not in shared:
                nodes = tuple(negations[fact] for fact in deletes if fact in negations)
                if len(nodes) > 8:
                    joint = self._joint()
                    self._add((joint,), nodes)
                    nodes = (joint,)
                shared[id(deletes)] = nodes
            return shared[id(deletes)]

        for number, operator in enumerate(task.operators):
            needs = self._condition(operator.needs, operator.unless)
            self._add(needs, operator.adds + falsified(operator.deletes), number)
            for each in operator.outcomes:
                also = self._condition(each.needs, each.unless)
                self._add(needs + also, each.adds + falsified(each.deletes), number)


def _circular(axioms: dict[int, list[Axiom]]) -> set[int]:
    """The derived facts that are on a circle of axioms, or rest on one."""
    lacking = dict.fromkeys(axioms, 0)
    above = defaultdict(list)
    for head, its_axioms in axioms.items():
        for axiom in its_axioms:
            for fact in axiom.needs:
                if fact in axioms:
                    lacking[head] += 1
                    above[fact].append(head)
    founded = [head for head, count in lacking.items() if not count]
    for fact in founded:
        for head in above[fact]:
            lacking[head] -= 1
            if not lacking[head]:
                founded.append(head)
    return axioms.keys() - founded
