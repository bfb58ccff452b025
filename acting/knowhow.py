"""Plans, preconditions, effects and policies, filed by the act or belief that they are about."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from kr.engine.hypothesis import Hypothesis
from kr.formulas import Schema
from kr.matching import is_ground
from kr.schemas import ABOUT_ACTS
from kr.terms import Compound, Term, Var, conjunction, functor_of


class Entry:
    """A belief about an act: `head`, for the values under which `condition` holds."""

    __slots__ = ("condition", "head", "origin", "position")

    def __init__(self, schema: Schema, origin: Hypothesis | None, position: int = 0) -> None:
        self.head: Compound = schema.head
        self.origin = origin
        self.position = position
        conditions = schema.conditions
        self.condition: Term | None = None
        if conditions:
            self.condition = conditions[0] if len(conditions) == 1 else conjunction(conditions)

    def order(self) -> tuple[int, int]:
        return (self.origin.age if self.origin else 0), self.position


class Shelf:
    """The entries of one predicate. `functors` counts those for each kind of act."""

    def __init__(self) -> None:
        self.functors: Counter[Term] = Counter()
        self.for_any: list[Entry] = []
        self._exact: dict[Term, list[Entry]] = {}
        self._shaped: dict[Term, list[Entry]] = {}

    def add(self, entry: Entry) -> None:
        self._file(entry, 1).append(entry)

    def remove(self, schema: Schema, origin: Hypothesis) -> None:
        entries = self._file(Entry(schema, origin), -1)
        entries[:] = [entry for entry in entries if entry.origin is not origin]
        if not entries:
            self._exact.pop(schema.head[1], None)

    def _file(self, entry: Entry, change: int) -> list[Entry]:
        subject = entry.head[1]
        functor = functor_of(subject)
        if type(functor) is Var:
            return self.for_any
        self.functors[functor] += change
        if not self.functors[functor]:
            del self.functors[functor]
        if is_ground(subject):
            return self._exact.setdefault(subject, [])
        return self._shaped.setdefault(functor, [])

    def about(self, subject: Term) -> list[Entry]:
        """The entries that could match an act or goal, from old to new."""
        entries = self._shaped.get(functor_of(subject), [])
        if self._exact or self.for_any:
            entries = [*entries, *self._exact.get(subject, ()), *self.for_any]
        return sorted(entries, key=Entry.order) if len(entries) > 1 else entries

    def __iter__(self) -> Iterator[Entry]:
        filed = (*self._exact.values(), *self._shaped.values(), self.for_any)
        return iter(sorted((entry for entries in filed for entry in entries), key=Entry.order))


class Knowhow(dict[Term, Shelf]):
    def __init__(self) -> None:
        super().__init__((predicate, Shelf()) for predicate in sorted(ABOUT_ACTS))

    def qualifies(self, name: Term, in_general: bool = False) -> bool:
        """Whether acts of this name, or `in_general` all acts, have preconditions or effects."""
        before, after = self["Precondition"], self["Effect"]
        if name in before.functors or name in after.functors:
            return True
        return in_general and bool(before.for_any or after.for_any)

    def file(self, hypothesis: Hypothesis, held: bool) -> None:
        for position, schema in enumerate(hypothesis.schemas):
            if held:
                self[schema.head[0]].add(Entry(schema, hypothesis, position))
            else:
                self[schema.head[0]].remove(schema, hypothesis)
