"""The constraints of `nexists`, whose lists of members grow and shrink."""

from __future__ import annotations

from kr.engine.network import WIDE, Atom, Constraint, Literal, Network
from kr.engine.rules import Counted
from kr.formulas import Signature, signature
from kr.terms import Compound, subterms


class Tally(Constraint):
    """At most so many of the atoms that one bound of an `nexists` counts."""

    __slots__ = ("members", "name")

    def __init__(self, name: Counted, bound: int) -> None:
        self.members: dict[Literal, None] = {}
        super().__init__(self.members, bound, None)
        self.name = name
        self.leaning = {}
        self.needed = self.attached = True


class Tallies:
    def __init__(self, network: Network) -> None:
        self._network = network
        self._tallies: dict[Compound, Tally] = {}
        self._eager: set[Signature] = set()

    def join(self, atom: Atom) -> None:
        tally = self._tallies.get(_key(atom))
        if tally is None:
            tally = self._tallies[_key(atom)] = Tally(atom.row[0], max(0, atom.row[1] // 1))
        tally.members[atom.yes] = None
        atom.yes.occurs[tally] = 1
        self._resize(tally)

    def leave(self, atom: Atom) -> None:
        """The atom is in no other constraint, so it is false if it is anything."""
        tally = self._tallies[_key(atom)]
        del tally.members[atom.yes], atom.yes.occurs[tally]
        if tally.forced and atom.reason is tally:
            tally.forced.remove(atom.no)
        if not tally.members:
            del self._tallies[_key(atom)]
        self._resize(tally)

    def force_all_denials(self, predicate: Signature) -> None:
        """Someone watches this predicate's negations, so no tally on it may leave them unsaid."""
        self._eager.add(predicate)
        for tally in self._tallies.values():
            if tally.wide:
                self._resize(tally)

    def _resize(self, tally: Tally) -> None:
        tally.wide = len(tally.members) - tally.capacity > WIDE and not (
            self._eager and self._eager.intersection(map(signature, subterms(tally.name.formula)))
        )
        self._network.review(tally)


def _key(atom: Atom) -> Compound:
    return atom.row[: 2 + atom.row[0].shared]
