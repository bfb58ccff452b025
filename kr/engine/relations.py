"""The atoms of one predicate, with the indexes that joins and questions look them up by."""

from __future__ import annotations

from collections.abc import Callable, Collection, Hashable
from operator import itemgetter
from typing import Any, Generic, Protocol, TypeVar

from kr.engine.network import Atom
from kr.engine.rules import Counted
from kr.formulas import Signature
from kr.matching import is_ground
from kr.terms import Compound, Private, Term, TermSet, Var

Positions = tuple[int, ...]
Picker = Callable[[Compound], Hashable]
T = TypeVar("T")


def picker(positions: Positions) -> Picker:
    """A function from a row to a key made of these positions."""
    return itemgetter(*positions) if positions else lambda _row: ()


def ground_positions(pattern: Compound) -> Positions:
    positions = []
    for position, part in enumerate(pattern):
        if position and type(part) is not Var and (type(part) is str or is_ground(part)):
            positions.append(position)
    return tuple(positions)


class Index(Generic[T]):
    """Things filed under the values at some positions of a row, in the order of filing."""

    __slots__ = ("buckets", "key")

    def __init__(self, positions: Positions) -> None:
        self.key = picker(positions)
        self.buckets: dict[Hashable, dict[T, None]] = {}

    def add(self, row: Compound, thing: T) -> None:
        key = self.key(row)
        if key in self.buckets:
            self.buckets[key][thing] = None
        else:
            self.buckets[key] = {thing: None}

    def remove(self, row: Compound, thing: T) -> None:
        key = self.key(row)
        del self.buckets[key][thing]
        if not self.buckets[key]:
            del self.buckets[key]


class Waiting(Protocol):
    """Whatever waits for the atoms that match `row`."""

    row: Compound


class Triggers(dict[Positions, Index[Any]]):
    """The triggers on one predicate, filed by their constant arguments."""

    def add(self, trigger: Waiting) -> None:
        positions = ground_positions(trigger.row)
        if positions not in self:
            self[positions] = Index(positions)
        self[positions].add(trigger.row, trigger)

    def remove(self, trigger: Waiting) -> None:
        positions = ground_positions(trigger.row)
        self[positions].remove(trigger.row, trigger)
        if not self[positions].buckets:
            del self[positions]


class Relation:
    """`live` atoms may depart from the default, and `departed` ones do so in the witness.

    `triggers` wait for an atom to become live; `echoes[sign]` wait for it to be forced.
    If `watched[sign]`, someone must hear whenever such a literal becomes believed, and if
    `awaited[sign]`, that someone is a rule that builds terms.
    """

    __slots__ = (
        "__weakref__",
        "atoms",
        "awaited",
        "counted",
        "default",
        "departed",
        "echoes",
        "has_sets",
        "indexes",
        "live",
        "private",
        "signature",
        "triggers",
        "watched",
    )

    def __init__(self, signature: Signature, default: bool) -> None:
        self.signature = signature
        self.default = default
        self.private = isinstance(signature[0], Private)
        self.counted = isinstance(signature[0], Counted)
        self.has_sets = len(signature) == 3 and not self.private
        self.atoms: dict[Term, Atom] = {}
        self.live: dict[Atom, None] = {}
        self.departed: dict[Atom, None] = {}
        self.indexes: dict[Positions, Index[Atom]] = {}
        self.triggers = Triggers()
        self.echoes = (Triggers(), Triggers())
        self.watched = [False, False]
        self.awaited = [False, False]

    def index(self, positions: Positions) -> Index[Atom]:
        """The live atoms by these arguments. Once asked for, an index is kept current."""
        index = self.indexes.get(positions)
        if index is None:
            index = self.indexes[positions] = Index(positions)
            for atom in self.live:
                index.add(atom.row, atom)
        return index

    def live_like(self, pattern: Compound) -> Collection[Atom]:
        """The live atoms that share the pattern's ground arguments."""
        positions = ground_positions(pattern)
        return self.live_at(positions, pattern) if positions else self.live

    def live_at(self, positions: Positions, pattern: Compound) -> Collection[Atom]:
        index = self.index(positions)
        return index.buckets.get(index.key(pattern), ())

    def like(self, pattern: Compound) -> list[Atom]:
        """The same among all atoms, live or not, which takes a scan."""
        if not (positions := ground_positions(pattern)):
            return list(self.atoms.values())
        key = picker(positions)
        wanted = key(pattern)
        return [atom for atom in self.atoms.values() if key(atom.row) == wanted]


def has_open_set(atom: Term) -> bool:
    """Whether an argument is a set with variables, which may shrink to one member."""
    return type(atom) is tuple and any(type(a) is TermSet and not is_ground(a) for a in atom)
