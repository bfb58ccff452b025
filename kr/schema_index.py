"""The beliefs of one predicate about acts, filed by the act or belief that they are about."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from kr.engine.hypothesis import Hypothesis
from kr.formulas import Schema
from kr.matching import is_ground, is_structure, matches
from kr.terms import Bindings, Compound, Term, TermSet, Var, conjunction, functor_of


class HeldSchema:
    """`head` is believed for the values under which `condition` holds, as `origin` says."""

    __slots__ = ("condition", "conditions", "head", "origin", "parameters", "position")

    def __init__(self, schema: Schema, origin: Hypothesis | None, position: int = 0) -> None:
        self.head: Compound = schema.head
        self.origin = origin
        self.position = position
        self.conditions = conditions = schema.conditions
        self.condition: Term | None = None
        if conditions:
            self.condition = conditions[0] if len(conditions) == 1 else conjunction(conditions)
        #: Those of an act that is written with only distinct variables for arguments, as is usual.
        self.parameters = _parameters(self.head[1])

    def match(self, subject: Term) -> list[Bindings]:
        """The values under which this is about an act or goal with the functor that it is for."""
        parameters = self.parameters
        if parameters is None or type(subject) is not tuple:
            return matches(self.head[1], subject, {})
        if len(subject) != len(parameters) + 1:
            return []
        given, position = {}, 0
        for parameter in parameters:
            given[parameter] = value = subject[position := position + 1]
            if type(value) is TermSet:
                return []
        return [given]

    def order(self) -> tuple[int, int]:
        return (self.origin.age if self.origin else 0), self.position


def _parameters(subject: Term) -> Compound | None:
    if type(subject) is not tuple or type(subject[0]) is not str or not is_structure(subject):
        return None
    return subject[1:] if len({e for e in subject if type(e) is Var}) == len(subject) - 1 else None


class SchemaIndex:
    """`functors` counts the schemas for each kind of act, and `for_any` are those for every act."""

    def __init__(self) -> None:
        self.functors: Counter[Term] = Counter()
        self.for_any: list[HeldSchema] = []
        self._exact: dict[Term, list[HeldSchema]] = {}
        self._exact_of: dict[Term, dict[Term, None]] = {}
        self._shaped: dict[Term, list[HeldSchema]] = {}

    def add(self, held: HeldSchema) -> None:
        self._file(held.head[1], 1).append(held)

    def remove(self, schema: Schema, origin: Hypothesis) -> None:
        filed = self._file(schema.head[1], -1)
        filed[:] = [each for each in filed if each.origin is not origin]
        if not filed:
            self._exact.pop(schema.head[1], None)
            self._exact_of.get(functor_of(schema.head[1]), {}).pop(schema.head[1], None)

    def _file(self, subject: Term, change: int) -> list[HeldSchema]:
        functor = functor_of(subject)
        if type(functor) is Var:
            return self.for_any
        self.functors[functor] += change
        if not self.functors[functor]:
            del self.functors[functor]
        if is_ground(subject):
            self._exact_of.setdefault(functor, {})[subject] = None
            return self._exact.setdefault(subject, [])
        return self._shaped.setdefault(functor, [])

    def about(self, subject: Term) -> list[HeldSchema]:
        """The schemas that could match an act or goal, from old to new."""
        filed = self._shaped.get(subject[0] if type(subject) is tuple else subject, [])
        if self.for_any or subject in self._exact:
            filed = [*filed, *self._exact.get(subject, ()), *self.for_any]
        return sorted(filed, key=HeldSchema.order) if len(filed) > 1 else filed

    def of_kind(self, functor: Term) -> list[HeldSchema]:
        """The schemas that could match some act of this name, from old to new."""
        exact = (each for act in self._exact_of.get(functor, ()) for each in self._exact[act])
        filed = [*self._shaped.get(functor, ()), *exact, *self.for_any]
        return sorted(filed, key=HeldSchema.order)

    def like(self, pattern: Term) -> list[HeldSchema]:
        """The same for a subject that may have variables."""
        return self.about(pattern) if is_ground(pattern) else list(self)

    def __iter__(self) -> Iterator[HeldSchema]:
        lists = (*self._exact.values(), *self._shaped.values(), self.for_any)
        return iter(sorted((each for filed in lists for each in filed), key=HeldSchema.order))
