"""Finds the instances that one beats, or is beaten by, without comparing it with each.

Of instances that share no value with it, those of one shape all compare alike.
"""

from __future__ import annotations

from collections.abc import Callable, Container, Hashable, Iterator

from kr.engine.network import Atom
from kr.terms import Term


class InstanceIndex:
    """Instances, each with the numbers filed under it. Only the `constants` affect a shape."""

    def __init__(self, constants: Container[Term]) -> None:
        self._constants = constants
        self._numbers: dict[Atom, dict[int, None]] = {}
        self._by_value: dict[Hashable, dict[Atom, None]] = {}
        self._by_shape: dict[Hashable, dict[Atom, None]] = {}

    def add(self, instance: Atom, number: int) -> None:
        self._numbers.setdefault(instance, {})[number] = None
        for index, key in self._filings(instance):
            index.setdefault(key, {})[instance] = None

    def remove(self, instance: Atom, number: int) -> None:
        del self._numbers[instance][number]
        if not self._numbers[instance]:
            del self._numbers[instance]
            for index, key in self._filings(instance):
                del index[key][instance]
                if not index[key]:
                    del index[key]

    def _filings(
        self, instance: Atom
    ) -> Iterator[tuple[dict[Hashable, dict[Atom, None]], Hashable]]:
        name, *values = instance.row
        shape = [(values.index(e), e if e in self._constants else None) for e in values]
        yield self._by_shape, (name, *shape)
        yield from ((self._by_value, value) for value in dict.fromkeys(values))

    def compared(self, instance: Atom, passes: Callable[[Atom], bool]) -> list[int]:
        """The numbers of those that pass a comparison with the instance."""
        near = {e: None for value in instance.row[1:] for e in self._by_value.get(value, ())}
        found = list(filter(passes, near))
        for alike in self._by_shape.values():
            apart = (each for each in alike if each not in near)
            if (first := next(apart, None)) and passes(first):
                found += [first, *apart]
        return [number for each in found for number in self._numbers[each]]
