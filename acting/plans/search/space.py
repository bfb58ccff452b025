"""The states of a task. A state is an integer, with a bit for each fact that is not derived."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import compress

from acting.plans.search.relaxation import effects
from acting.plans.task import Axiom, Facts, Task

_DIGITS = bytes.maketrans(b"01", b"\0\1")


def mask(numbers: Iterable[int]) -> int:
    bits = 0
    for number in numbers:
        bits |= 1 << number
    return bits


def members(bits: int, numbers: Sequence[int]) -> Iterable[int]:
    """Those of `numbers` whose places have their bit set."""
    return compress(numbers, bin(bits)[:1:-1].encode().translate(_DIGITS))


class _Masks(dict[int, int]):
    """Masks are made when first used, since a large task has no room for them all."""

    def __init__(self, tuples: Iterable[Facts]) -> None:
        self._tuples = {id(each): each for each in tuples}

    def __missing__(self, identity: int) -> int:
        bits = self[identity] = mask(self._tuples[identity])
        return bits


class _Stratum:
    def __init__(self, axioms: Sequence[Axiom]) -> None:
        self._axioms = axioms
        self._counts = [len(axiom.needs) for axiom in axioms]
        self._unprompted = [axiom for axiom in axioms if not axiom.needs]
        users = defaultdict(list)
        for number, axiom in enumerate(axioms):
            for fact in axiom.needs:
                users[fact].append(number)
        self._users = dict(users)
        self._read = set(users)

    def derive(self, facts: set[int]) -> None:
        axioms, users, lacking = self._axioms, self._users, self._counts[:]
        for head, _, unless in self._unprompted:
            if facts.isdisjoint(unless):
                facts.add(head)
        queue = list(facts & self._read)
        for fact in queue:
            for number in users[fact]:
                left = lacking[number] = lacking[number] - 1
                if not left:
                    head, _, unless = axioms[number]
                    if head not in facts and facts.isdisjoint(unless):
                        facts.add(head)
                        if head in users:
                            queue.append(head)


class StateSpace:
    def __init__(self, task: Task, forbidden: Facts = ()) -> None:
        self.task = task
        self.initial = mask(task.initial)
        self.costs = [operator.cost for operator in task.operators]
        self._forbidden = forbidden
        self._numbers = list(range(task.size))
        self._strata = [_Stratum(stratum) for stratum in task.strata]
        self._masks = _Masks(
            facts
            for operator in task.operators
            for effect in effects(operator)
            for facts in (effect.adds, effect.deletes)
        )
        # Each operator is filed under the need that seems least often met.
        uses = Counter(fact for operator in task.operators for fact in operator.needs)
        for fact in task.initial:
            uses[fact] += len(task.operators)
        self._filed: list[list[tuple[int, Facts, Facts]]] = [[] for _ in range(task.size + 1)]
        for number, operator in enumerate(task.operators):
            key = min(operator.needs, key=uses.__getitem__, default=task.size)
            self._filed[key].append((number, operator.needs, operator.unless))

    def facts(self, state: int) -> set[int] | None:
        """All that holds, derived facts too. None if something forbidden does."""
        facts = set(members(state, self._numbers))
        for stratum in self._strata:
            stratum.derive(facts)
        return facts if facts.isdisjoint(self._forbidden) else None

    def is_goal(self, facts: set[int]) -> bool:
        return facts.issuperset(self.task.goal) and facts.isdisjoint(self.task.goal_unless)

    def applies(self, number: int, facts: set[int]) -> bool:
        operator = self.task.operators[number]
        return facts.issuperset(operator.needs) and facts.isdisjoint(operator.unless)

    def applicable(self, facts: set[int]) -> list[int]:
        filed, has_all, has_none = self._filed, facts.issuperset, facts.isdisjoint
        found = [
            number
            for fact in (*facts, self.task.size)
            for number, needs, unless in filed[fact]
            if has_all(needs) and has_none(unless)
        ]
        found.sort()
        return found

    def after(self, number: int, state: int, facts: set[int]) -> int:
        masks = self._masks
        _, _, adds, deletes, outcomes, _ = self.task.operators[number]
        added, deleted = masks[id(adds)], masks[id(deletes)]
        for needs, unless, adds, deletes in outcomes:
            if facts.issuperset(needs) and facts.isdisjoint(unless):
                added |= masks[id(adds)]
                deleted |= masks[id(deletes)]
        return state & ~deleted | added
