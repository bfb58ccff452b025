"""The constraints of `nexists`, whose lists of members grow and shrink."""

from __future__ import annotations

from kr.engine.network import NOWHERE, WIDE, Atom, Constraint, Literal, Network
from kr.engine.problems import FEW
from kr.engine.rules import Counted
from kr.formulas import Signature, signature
from kr.terms import Compound, subterms


class Tally(Constraint):
    """At most so many of the atoms that one bound of an `nexists` counts.

    `pair` has this tally and that of the other bound, if there is one.
    """

    __slots__ = ("alone", "members", "name", "pair")

    def __init__(self, name: Counted, bound: int, pair: list[Tally]) -> None:
        self.members: dict[Literal, None] = {}
        super().__init__(self.members, bound, None)
        self.alone: dict[Constraint, int] = {self: 1}
        self.name = name
        self.pair = pair
        pair.append(self)
        self.leaning = {}
        self.needed = self.attached = True

    @property
    def is_total(self) -> bool:
        """Whether it has so much slack both ways that it seldom bears on any one member."""
        return (
            self.slack > FEW
            and all(each.slack > FEW for each in self.pair)
            and any(len(each.members) > each.capacity for each in self.pair)
        )

    def pass_over(self, atom: Atom) -> None:
        """Take an atom out of the chain of those that this has forced."""
        if self.forced is atom.no:
            self.forced = atom.earlier
        later = self.forced
        while later is not None and later.atom.stamp > atom.stamp:
            if later.atom.earlier is atom.no:
                later.atom.earlier = atom.earlier
            later = later.atom.earlier


class Tallies:
    def __init__(self, network: Network) -> None:
        self._network = network
        self._tallies: dict[Compound, Tally] = {}
        self._pairs: dict[Compound, list[Tally]] = {}
        self._eager: set[Signature] = set()

    def join(self, atom: Atom) -> None:
        key = _key(atom)
        tally = self._tallies.get(key)
        if tally is None:
            name, bound = atom.row[:2]
            pair = self._pairs.setdefault(_pair_key(atom), [])
            tally = self._tallies[key] = Tally(name, max(0, bound // 1), pair)
        tally.members[atom.yes] = None
        atom.yes.occurs = tally.alone
        self._resize(tally)

    def leave(self, atom: Atom) -> None:
        """The atom is in no other constraint, so it is false if it is anything."""
        tally = self._tallies[_key(atom)]
        del tally.members[atom.yes]
        atom.yes.occurs = NOWHERE
        if atom.reason is tally:
            tally.pass_over(atom)
        if not tally.members:
            del self._tallies[_key(atom)]
            tally.pair.remove(tally)
            if not tally.pair:
                del self._pairs[_pair_key(atom)]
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


def tally_of(counted: Atom) -> Tally:
    tally = next(iter(counted.yes.occurs))
    assert isinstance(tally, Tally)
    return tally


def _key(atom: Atom) -> Compound:
    return atom.row[: 2 + atom.row[0].shared]


def _pair_key(atom: Atom) -> Compound:
    name, _, *shared = _key(atom)
    return (name.twin or name, *shared)
