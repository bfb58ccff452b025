"""The atoms of one predicate, with the indexes that joins and questions look them up by."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from typing import Any, Protocol

from kr.engine.indexes import Filing, Index, Members, Positions, ground_parts, new_index
from kr.engine.network import Atom
from kr.engine.rules import Assumed, Counted
from kr.formulas import Signature
from kr.matching import is_ground
from kr.terms import Compound, Private, Term, TermSet, members_of


class Waiting(Protocol):
    """Whatever waits for the atoms that match `row`, which has constants at `positions`."""

    row: Compound
    positions: Positions


class Triggers(dict[Positions, Index[Any]]):
    """The triggers on one predicate, filed by their constant arguments."""

    def add(self, trigger: Waiting) -> None:
        positions = trigger.positions
        if positions not in self:
            self[positions] = Index(positions)
        self[positions].add(trigger.row, trigger)

    def remove(self, trigger: Waiting) -> None:
        positions = trigger.positions
        self[positions].remove(trigger.row, trigger)
        if not self[positions].buckets:
            del self[positions]

    def sow(self, rows: Iterable[Compound], seeds: dict[Any, list[Compound]]) -> None:
        """Add each row to the seeds of the triggers that it matches."""
        indexes = self.values()
        for row in rows:
            for index in indexes:
                for trigger in index.buckets.get(index.key(row), ()):
                    if trigger in seeds:
                        seeds[trigger].append(row)
                    else:
                        seeds[trigger] = [row]

    def all(self) -> list[Any]:
        buckets = (bucket for index in self.values() for bucket in index.buckets.values())
        return [trigger for bucket in buckets for trigger in bucket]


class Relation:
    """`live` atoms may depart from the default, and `departed` ones do so in the witness.

    `indexes` file the live atoms, and `mentions` all of them.
    `triggers` wait for an atom to become live; `echoes[sign]` wait for it to be forced.
    If `watched[sign]`, someone must hear whenever such a literal becomes believed, and if
    `awaited[sign]`, that someone is a rule that builds terms.
    """

    __slots__ = (
        "__weakref__",
        "assumed",
        "atoms",
        "awaited",
        "counted",
        "default",
        "departed",
        "echoes",
        "has_sets",
        "indexes",
        "live",
        "mentions",
        "private",
        "signature",
        "triggers",
        "watched",
    )

    def __init__(self, signature: Signature, default: bool) -> None:
        self.signature = signature
        self.default = default
        self.private = isinstance(signature[0], Private)
        self.assumed = isinstance(signature[0], Assumed)
        self.counted = isinstance(signature[0], Counted)
        self.has_sets = len(signature) == 3 and not self.private
        self.atoms: dict[Term, Atom] = {}
        self.live: dict[Atom, None] = {}
        self.departed: dict[Atom, None] = {}
        self.indexes: dict[Filing, Index[Atom]] = {}
        self.mentions: dict[Filing, Index[Atom]] = {}
        self.triggers = Triggers()
        self.echoes = (Triggers(), Triggers())
        self.watched = [False, False]
        self.awaited = [False, False]

    def index(self, filing: Filing, live: bool = True) -> Index[Atom]:
        """The live atoms, or all, filed in this way. Once asked for, an index is kept current."""
        indexes = self.indexes if live else self.mentions
        index = indexes.get(filing)
        if index is None:
            index = new_index(filing)
            for atom in self.live if live else self.atoms.values():
                index.add(atom.row, atom)
            indexes[filing] = index
        return index

    def like(self, pattern: Compound, live: bool = False) -> Collection[Atom]:
        """The atoms, or only the `live` ones, that share the pattern's ground parts."""
        if not (positions := tuple(ground_parts(pattern))):
            return self.live if live else self.atoms.values()
        index = self.index(positions, live)
        return index.buckets.get(index.key(pattern), ())

    def holding(self, pattern: Compound, live: bool) -> Collection[Atom]:
        """Atoms among which are all whose arguments hold the pattern's ground members."""
        buckets: list[Collection[Atom]] = [
            self.index(Members(position), live).buckets.get(member, ())
            for position in range(1, len(pattern))
            for member in members_of(pattern[position])
            if is_ground(member)
        ]
        return min(buckets, key=len, default=self.live if live else self.atoms.values())


def has_open_set(atom: Term) -> bool:
    """Whether an argument is a set with variables, which may shrink to one member."""
    if type(atom) is not tuple or TermSet not in map(type, atom):
        return False
    return any(type(each) is TermSet and not is_ground(each) for each in atom)
