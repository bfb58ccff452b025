"""Snapshot, restore and fork, for all the state of a mind.

Whatever can change is *state*, kept in a `Table`, a `Cell` or a `Log`, or is a *view*, which can be
rebuilt from the state. A snapshot holds what each entry was before it first changed. State is noted
before it is written, and views are rebuilt after an interruption, so no other code need be ready
for one.

>>> journal = Journal()
>>> colours = Table(journal, {"sky": "blue"})
>>> snapshot = journal.snapshot()
>>> colours.put("sky", "red")
>>> journal.restore(snapshot)
>>> colours
{'sky': 'blue'}
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping
from contextlib import suppress
from copy import copy
from typing import Any, Generic, NewType, NoReturn, Protocol, TypeVar

from kr.errors import ThinkaloudError

K = TypeVar("K", bound=Hashable)
V = TypeVar("V")
T = TypeVar("T")

# Snapshots nest: to restore or release one does the same to those taken after it.
Snapshot = NewType("Snapshot", int)
Export = list[dict[Any, Any]]


class State(Protocol):
    """Entries under keys, where None stands for no entry."""

    def entry(self, key: Any) -> Any: ...

    def entries(self) -> dict[Any, Any]:
        """All of them, in a form that another mind can own and that can be pickled."""

    def restore(self, key: Any, old: Any) -> None: ...


class View(Protocol):
    def rebuild(self) -> None:
        """Start afresh from the state, trusting nothing else."""


class Journal:
    """A change to `minor` state alone, such as the memory of an act, is not worth an undo."""

    def __init__(self) -> None:
        self.states: list[State] = []
        self.views: list[View] = []
        self.minor: set[State] = set()
        self.layers: list[dict[State, dict[Any, Any]]] = []

    def note(self, state: State, key: Hashable, old: object) -> None:
        """Call before an entry changes."""
        if self.layers:
            if (olds := self.layers[-1].get(state)) is None:
                self.layers[-1][state] = {key: old}
            else:
                olds.setdefault(key, old)

    def snapshot(self) -> Snapshot:
        self.layers.append({})
        return Snapshot(len(self.layers) - 1)

    def has_changed(self, snapshot: Snapshot) -> bool:
        return any(
            state.entry(key) != old
            for layer in self.layers[snapshot:]
            for state, olds in layer.items()
            if state not in self.minor
            for key, old in olds.items()
        )

    def restore(self, snapshot: Snapshot) -> None:
        """Put everything back as it was. Ctrl-C waits until that is done."""
        try:
            self._unwind(snapshot)
        except BaseException:
            self._recover(snapshot)
            raise

    def release(self, snapshot: Snapshot) -> None:
        """Keep what has changed since. Earlier snapshots can still take it back."""
        layers = self.layers
        while len(layers) > snapshot:
            if len(layers) == 1:
                layers.pop()
                return
            below, transient = layers[-2], []
            for state, olds in layers[-1].items():
                if (earlier := below.setdefault(state, olds)) is not olds:
                    for key, old in olds.items():
                        if earlier.setdefault(key, old) is None and old is not None:
                            transient.append((earlier, state, key))
            layers.pop()
            # What came and went leaves nothing, so an endless loop needs no more memory.
            for earlier, state, key in transient:
                if state.entry(key) is None:
                    del earlier[key]

    def atomically(self, work: Callable[[], T], undo_errors: bool = True) -> T:
        """Do all of the work or none. Without `undo_errors`, only an interruption is undone.

        It is no context manager, since Ctrl-C can keep the `__exit__` of one from running.
        """
        snapshot: Snapshot = len(self.layers)  # type: ignore[assignment]
        try:
            try:
                self.layers.append({})
                result = work()
            except ThinkaloudError as error:
                if error.is_orderly:
                    (self._unwind if undo_errors else self.release)(snapshot)
                raise
            self.release(snapshot)
        except BaseException as error:
            if not (isinstance(error, ThinkaloudError) and error.is_orderly):
                self._recover(snapshot)
            raise
        return result

    def tentatively(self, work: Callable[[], T]) -> T:
        """Give the result of the work, and take back all that it changed."""

        def trial() -> T:
            snapshot = self.snapshot()
            result = work()
            self._unwind(snapshot)
            return result

        return self.atomically(trial)

    def export(self) -> Export:
        """The whole state, for `adopt` by the journal of a new mind, here or in another process."""
        return [state.entries() for state in self.states]

    def adopt(self, exported: Export) -> None:
        for state, entries in zip(self.states, exported, strict=True):
            for key, value in entries.items():
                state.restore(key, value)

    def _unwind(self, snapshot: Snapshot) -> None:
        """A layer goes only once it is all undone, so this can be broken off and begun again."""
        while len(self.layers) > snapshot:
            for state, olds in self.layers[-1].items():
                for key, old in olds.items():
                    state.restore(key, old)
            self.layers.pop()

    def _recover(self, snapshot: Snapshot) -> None:
        while True:
            with suppress(KeyboardInterrupt):
                for view in self.views:
                    view.rebuild()
                self._unwind(snapshot)
                return


class Table(dict[K, V]):
    """A dictionary of values that are never changed in place. Only `put` writes to it."""

    __hash__ = object.__hash__  # type: ignore[assignment]

    def __init__(
        self,
        journal: Journal,
        entries: Mapping[K, V] | None = None,
        on_change: Callable[[], None] | None = None,
    ) -> None:
        super().__init__(entries or {})
        self._journal = journal
        self._on_change = on_change
        journal.states.append(self)

    def put(self, key: K, value: V | None) -> None:
        """Set an entry, or with None remove it."""
        self._journal.note(self, key, self.get(key))
        if value is None:
            super().pop(key, None)
        else:
            super().__setitem__(key, value)
        if self._on_change:
            self._on_change()

    def empty(self) -> None:
        for key in list(self):
            self.put(key, None)

    def entry(self, key: K) -> V | None:
        return self.get(key)

    def entries(self) -> dict[K, V]:
        return dict(self)

    def restore(self, key: K, old: V | None) -> None:
        self.put(key, old)

    def _refuse(self, *_: Any, **__: Any) -> NoReturn:
        raise TypeError("a Table is changed with put(), so that the change can be undone")

    __setitem__ = __delitem__ = __ior__ = _refuse
    clear = pop = popitem = setdefault = update = _refuse


class Cell(Generic[V]):
    """One value of minor state, unless it says otherwise. `export` copies it for another mind."""

    def __init__(
        self, journal: Journal, value: V, minor: bool = True, export: Callable[[V], V] = copy
    ) -> None:
        self.value = value
        self._layers = journal.layers
        self._export = export
        journal.states.append(self)
        if minor:
            journal.minor.add(self)

    def set(self, value: V) -> None:
        if self._layers and self not in self._layers[-1]:
            self._layers[-1][self] = {None: self.value}
        self.value = value

    def edit(self) -> V:
        """The value, to change in place. Each snapshot costs one copy, so it must be small."""
        if self._layers and self not in self._layers[-1]:
            self.set(copy(self.value))
        return self.value

    def entry(self, key: None) -> Any:
        return self.value

    def entries(self) -> dict[None, Any]:
        return {None: self._export(self.value)}

    def restore(self, key: None, old: Any) -> None:
        self.set(old)


class Scratch(Cell[V]):
    """A value that means something only during the call that set it, so no fork has it."""

    def during(self, value: V, work: Callable[[], T]) -> T:
        outer = self.value
        self.set(value)
        try:
            return work()
        finally:
            self.set(outer)

    def entries(self) -> dict[None, Any]:
        return {}


class Fixture(Cell[V]):
    """A value that the mind's surroundings give it. A fork has it, and no restore touches it."""

    def set(self, value: V) -> None:
        self.value = value


class Log(Generic[V]):
    """Minor state: a list that grows at its end. `on_rewind` hears of any other change."""

    def __init__(self, journal: Journal, on_rewind: Callable[[], None] = lambda: None) -> None:
        self.items: list[V] = []
        self._journal = journal
        self._on_rewind = on_rewind
        journal.states.append(self)
        journal.minor.add(self)

    def append(self, item: V) -> None:
        layers = self._journal.layers
        if layers and self not in layers[-1]:
            layers[-1][self] = {None: self.entry(None)}
        self.items.append(item)

    def start_over(self, items: list[V]) -> None:
        self.restore(None, (items, len(items)))

    def entry(self, key: None) -> tuple[list[V], int]:
        return self.items, len(self.items)

    def entries(self) -> dict[None, tuple[list[V], int]]:
        return {None: (list(self.items), len(self.items))}

    def restore(self, key: None, old: tuple[list[V], int]) -> None:
        self._journal.note(self, None, self.entry(None))
        self.items, length = old
        del self.items[length:]
        self._on_rewind()
