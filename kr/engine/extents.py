"""The rows of one predicate in a least model, and the indexes on them."""

from __future__ import annotations

from collections.abc import Collection, Hashable, Iterable, Iterator, Mapping
from typing import Any

from kr.engine.indexes import Filing, Index, Positions, new_index, picker
from kr.engine.joins import Matches
from kr.engine.relations import Triggers
from kr.formulas import Signature
from kr.terms import Compound


class Extent:
    """`supports` says how many facts and instances give each row."""

    __slots__ = ("_indexes", "_predicate", "is_bare", "supports", "triggers")

    def __init__(self, predicate: Signature) -> None:
        self.supports: dict[Compound, int] = {}
        self.triggers = Triggers()
        self.is_bare = not predicate[1]
        self._predicate = predicate
        self._indexes: dict[Filing, Index[Compound]] = {}

    def filed(self, filing: Filing) -> Mapping[Hashable, Matches]:
        """Once asked for, an index is kept current."""
        index = self._indexes.get(filing)
        if index is None:
            if filing and filing == tuple(range(1, self._predicate[1])):
                return _ByAllArguments(self._predicate, self.supports)
            index = new_index(filing)
            for row in self.supports:
                index.add(row, row)
            self._indexes[filing] = index
        return index.buckets

    def like(self, pattern: Compound, known: Positions) -> Collection[Compound]:
        """The rows that agree with the pattern at these positions."""
        return self.filed(known).get(picker(known)(pattern), ()) if known else self.supports

    def support(self, rows: Iterable[Compound], fresh: dict[Extent, dict[Compound, int]]) -> None:
        """Give each row one more support. A new row waits in `fresh`, where no join sees it."""
        supports, new = self.supports, fresh.get(self)
        for row in rows:
            if row in supports:
                supports[row] += 1
            elif new is None:
                new = fresh[self] = {row: 1}
            else:
                new[row] = new.get(row, 0) + 1

    def undermine(
        self,
        rows: Iterable[Compound],
        doomed: dict[Extent, dict[Compound, int]],
        gone: dict[Extent, dict[Compound, int]],
    ) -> None:
        """Take one support from each row, which is `doomed` unless it is `gone` already."""
        for row in rows:
            if row in self.supports:
                self.supports[row] -= 1
                doomed.setdefault(self, {})[row] = 1
            else:
                gone[self][row] -= 1

    def add(self, rows: dict[Compound, int]) -> None:
        self.supports.update(rows)
        for index in self._indexes.values():
            for row in rows:
                index.add(row, row)

    def remove(self, rows: Iterable[Compound]) -> dict[Compound, int]:
        """Gives the supports that they had left."""
        removed = {row: self.supports.pop(row) for row in rows}
        for index in self._indexes.values():
            for row in removed:
                index.remove(row, row)
        return removed


class _ByAllArguments(Mapping[Hashable, Matches]):
    """Stands in for the index that would take most memory: one with a bucket for every row."""

    def __init__(self, predicate: Signature, rows: Mapping[Compound, int]) -> None:
        self._name, self._size, self._rows = predicate[0], predicate[1], rows

    def get(self, key: Any, default: Any = None) -> Any:
        row = (self._name, key) if self._size == 2 else (self._name, *key)
        return {row: row} if row in self._rows else default

    def __getitem__(self, key: Hashable) -> Matches:
        found: Matches | None = self.get(key)
        if found is None:
            raise KeyError(key)
        return found

    def __iter__(self) -> Iterator[Hashable]:
        return map(picker(tuple(range(1, self._size))), self._rows)

    def __len__(self) -> int:
        return len(self._rows)
