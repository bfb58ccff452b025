"""The states of a task. A state is an integer, with a bit for each fact that is not derived."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Generator, Iterable, Iterator, Sequence
from itertools import compress

from acting.plans.search.meter import Meter
from acting.plans.task import Axiom, Facts, Task

#: The state before each state, and the operator between them.
Parents = dict[int, tuple[int, int] | None]
#: A search pauses at each state that it keeps. It ends with a plan, or with None if there is none.
Search = Generator[None, None, list[int] | None]

_REMEMBERED = 256
_DIGITS = bytes.maketrans(b"01", b"\0\1")


def mask(numbers: Iterable[int]) -> int:
    bits = 0
    for number in numbers:
        bits |= 1 << number
    return bits


def bits_of(bits: int) -> Iterator[int]:
    while bits:
        top = bits.bit_length() - 1
        yield top
        bits ^= 1 << top


def path(parents: Parents, state: int) -> list[int]:
    plan = []
    while (link := parents[state]) is not None:
        state, number = link
        plan.append(number)
    return plan[::-1]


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

    def derive(self, facts: set[int]) -> int:
        """Add what follows, and give the ticks that it took."""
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
        looked_at = sum(map(len, map(users.__getitem__, queue))) + len(self._unprompted)
        return 20 + len(axioms) // 16 + 3 * len(queue) + 2 * looked_at


class StateSpace:
    def __init__(self, task: Task, forbidden: Facts = ()) -> None:
        self.task = task
        self.meter = Meter()
        self.initial = mask(task.initial)
        self.costs = [operator.cost for operator in task.operators]
        self._forbidden = forbidden
        self._numbers = list(range(task.size))
        self._strata = [_Stratum(stratum) for stratum in task.strata]
        # Masks are made when first used, since a large task has no room for them all.
        self._masks: dict[int, int] = {}
        self._plain: dict[int, tuple[int, int, int, int]] = {}
        self._recent: dict[int, set[int] | None] = {}
        # Each operator is filed under the need that seems least often met.
        uses = Counter(fact for operator in task.operators for fact in operator.needs)
        for fact in task.initial:
            uses[fact] += len(task.operators)
        self._filed: list[list[tuple[int, Facts, Facts]]] = [[] for _ in range(task.size + 1)]
        for number, operator in enumerate(task.operators):
            key = min(operator.needs, key=uses.__getitem__, default=task.size)
            self._filed[key].append((number, operator.needs, operator.unless))

    def mask(self, facts: Facts) -> int:
        """The mask of one of the task's own tuples."""
        bits = self._masks.get(id(facts))
        if bits is None:
            bits = self._masks[id(facts)] = mask(facts)
        return bits

    def cost(self, plan: list[int]) -> int:
        return sum(self.costs[number] for number in plan)

    def facts(self, state: int) -> set[int] | None:
        """All that holds, derived facts too, in a set not to be changed. None at a dead end."""
        if state not in self._recent:
            if len(self._recent) > _REMEMBERED:
                self._recent.clear()
            facts = set(compress(self._numbers, bin(state)[:1:-1].encode().translate(_DIGITS)))
            self.meter.ticks += 30 + state.bit_length() // 4 + len(facts)
            for stratum in self._strata:
                self.meter.ticks += stratum.derive(facts)
            self._recent[state] = facts if facts.isdisjoint(self._forbidden) else None
        return self._recent[state]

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
        self.meter.ticks += 20 + len(facts) + 2 * sum(map(len, map(filed.__getitem__, facts)))
        return found

    def after(self, number: int, state: int, facts: set[int]) -> int:
        _, _, adds, deletes, outcomes, _ = self.task.operators[number]
        self.meter.ticks += 10 + 2 * len(outcomes)
        added, deleted = self.mask(adds), self.mask(deletes)
        for needs, unless, adds, deletes in outcomes:
            if facts.issuperset(needs) and facts.isdisjoint(unless):
                added |= self.mask(adds)
                deleted |= self.mask(deletes)
        return state & ~deleted | added

    def step(self, number: int, state: int) -> int | None:
        """The state after an operator, or None if it does not apply."""
        self.meter.ticks += 6
        if number not in self._plain:
            operator = self.task.operators[number]
            if self._strata or operator.outcomes:
                facts = self.facts(state)
                if facts is None or not self.applies(number, facts):
                    return None
                return self.after(number, state, facts)
            self._plain[number] = (
                self.mask(operator.needs),
                self.mask(operator.unless) | self.mask(self._forbidden),
                self.mask(operator.adds),
                ~self.mask(operator.deletes),
            )
        needs, unless, adds, kept = self._plain[number]
        return state & kept | adds if state & needs == needs and not state & unless else None
