"""Undo: a record of what each entry of a mind's tables was before it first changed."""

from __future__ import annotations

from collections.abc import Hashable
from typing import Any, Protocol, TypeVar

K = TypeVar("K", bound=Hashable)
V = TypeVar("V")


class Restorable(Protocol):
    def restore(self, key: Any, old: Any) -> None:
        """Put an entry back as it was; None means that there was none."""


Changes = dict[tuple[int, Hashable], tuple[Restorable, Any]]


class Journal:
    """Changes are recorded only inside a transaction. One made and unmade leaves nothing."""

    def __init__(self) -> None:
        self.tables: list[Table[Any, Any]] = []
        self.open: list[Changes] = []

    def note(self, table: Restorable, key: Hashable, old: object, new: object) -> None:
        entry, change = (id(table), key), (table, old)
        for changes in self.open:
            if changes.setdefault(entry, change)[1] is new:
                del changes[entry]

    def transaction(self) -> _Transaction:
        """Undo what the block changed if it raises. What it yields can be undone later too."""
        return _Transaction(self)

    def undo(self, changes: Changes) -> None:
        for (_, key), (table, old) in list(changes.items()):
            table.restore(key, old)


class _Transaction:
    __slots__ = ("_depth", "_journal")

    def __init__(self, journal: Journal) -> None:
        self._journal = journal
        self._depth = len(journal.open)

    def __enter__(self) -> Changes:
        self._journal.open.append({})
        return self._journal.open[-1]

    def __exit__(self, raised: type[BaseException] | None, *_: object) -> None:
        # Ctrl-C can fall where an inner transaction is left open, so this may not be the last.
        changes = self._journal.open[self._depth]
        del self._journal.open[self._depth :]
        if raised:
            self._journal.undo(changes)


class Table(dict[K, V]):
    """A dictionary whose changes can be undone, when they are made with `put`."""

    def __init__(self, journal: Journal) -> None:
        super().__init__()
        self._journal = journal
        journal.tables.append(self)

    def put(self, key: K, value: V | None) -> None:
        """Set an entry, or with None remove it."""
        self._journal.note(self, key, self.get(key), value)
        if value is None:
            self.pop(key, None)
        else:
            self[key] = value

    def restore(self, key: K, old: V | None) -> None:
        self.put(key, old)

    def empty(self) -> None:
        for key in list(self):
            self.put(key, None)
