"""The answers to a call so far, and the work that may give more."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TypeAlias

from acting.conditions.definitions import CompiledClause
from acting.conditions.goals import Goal, Probe
from kr.records import dataclass
from kr.terms import Bindings, Compound, Term

#: What is left to do: the members of the innermost conjunction, and then what follows that.
Rest: TypeAlias = "tuple[tuple[Goal, ...], Rest] | None"


class Producer:
    """A coroutine, whose `agenda` is a stack of tasks. It runs only while an answer is `wanted`.

    Each table begins with one of its own. Tables that turn out to need each other come to share
    one, and all are complete when its agenda is empty.
    """

    __slots__ = ("agenda", "is_shared", "merged_into", "position", "wanted")

    def __init__(self, wanted: GoalTable) -> None:
        self.agenda: list[Resumption] = []
        self.wanted = wanted
        #: Where it is among those that are running.
        self.position: int | None = None
        self.merged_into: Producer | None = None
        self.is_shared = False

    def absorb(self, other: Producer) -> None:
        shorter, self.agenda = sorted((other.agenda, self.agenda), key=len)
        self.agenda += shorter
        other.agenda, other.merged_into, self.is_shared = [], self, True


class GoalTable:
    """`is_done` when no further answer could matter, though its producer may have work left."""

    __slots__ = ("_producer", "is_done")

    def __init__(self) -> None:
        self._producer = Producer(self)
        self.is_done = False

    def producer(self) -> Producer:
        producer = self._producer
        while producer.merged_into is not None:
            producer.merged_into = producer.merged_into.merged_into or producer.merged_into
            producer = producer.merged_into
        self._producer = producer
        return producer

    def is_complete(self) -> bool:
        producer = self.producer()
        return self.is_done or (not producer.agenda and producer.position is None)


class CallTable(GoalTable):
    """An answer has the values of the call's variables, whether those have variables in turn, and
    its height. `suspended` wait for the next. `passed_on` are the last calls, solved in its place.
    """

    __slots__ = ("answers", "call", "passed_on", "seen", "suspended")

    def __init__(self, call: Compound) -> None:
        super().__init__()
        self.call = call
        self.answers: list[tuple[Compound, bool, int]] = []
        self.seen: set[Compound] = set()
        self.suspended: list[Consumer] = []
        self.passed_on: set[Compound] | None = None


class QueryTable(GoalTable):
    """The solutions of a whole condition: the one that was asked, or that of a `probe`."""

    __slots__ = ("condition", "probe", "solutions")

    def __init__(self, condition: Term, probe: Probe | None = None) -> None:
        super().__init__()
        self.condition = condition
        self.probe = probe
        self.solutions: list[tuple[Bindings, Bindings]] = []


@dataclass(slots=True)
class Activation:
    """One clause at work for a table. Filled in, `template` is an answer."""

    table: GoalTable
    clause: CompiledClause | None
    template: Compound
    depth: int
    is_eager: bool
    solutions: int = 0


@dataclass(slots=True)
class Resumption:
    """A place to go on from. `height` is the longest chain of answers that it rests on."""

    frame: Activation
    known: Bindings
    partial: Bindings
    rest: Rest
    height: int


@dataclass(slots=True)
class Alternatives(Resumption):
    """Goes on with each of these in place of `known`."""

    solutions: Iterator[Bindings]


@dataclass(slots=True)
class Consumer(Resumption):
    """Goes on with each answer in a table, as values for `variables`."""

    table: CallTable
    variables: Compound
    taken: int = 0


@dataclass(slots=True)
class Verdict(Resumption):
    """Goes on once the table of a probe is complete."""

    table: QueryTable
