"""Set arguments: `P({a, b, c})` entails `P` of each member and of each subset.

Every member is reached at once. A subset is reached only when something mentions it, or a rule
has a pattern that it fits.
"""

from __future__ import annotations

import sys
from collections import defaultdict
from collections.abc import Mapping
from itertools import product
from math import perm, prod
from typing import Protocol

from kr.engine.network import Atom, Constraint, Literal, Network, Predicate
from kr.formulas import Signature
from kr.matching import is_ground, reductions, substitute
from kr.terms import Compound, Term, TermSet, members_of


class Store(Protocol):
    """Where the atoms and constraints are kept."""

    network: Network

    @property
    def relations(self) -> Mapping[Signature, Predicate]: ...

    def literal(self, term: Term, positive: bool) -> Literal: ...

    def need(self, constraint: Constraint) -> None: ...


class Link(Constraint):
    """If the atom with the sets is true, so is the one with their members or subsets."""

    __slots__ = ("ends",)
    ends: tuple[Term, Term]


class Subsets:
    def __init__(self, ground: Store) -> None:
        self._ground = ground
        self._links: dict[tuple[Term, Term], Link] = {}
        # The atoms that have a member in a set, by the number of all their members.
        self._holding: defaultdict[Compound, dict[int, dict[Atom, None]]] = defaultdict(dict)
        self._patterns: defaultdict[Compound, dict[Compound, None]] = defaultdict(dict)
        self.unlinked: list[Atom] = []
        self.due: list[Atom] = []

    def enter(self, atom: Atom) -> None:
        keys = _member_keys(atom.row)
        for key in keys:
            self._holding[key].setdefault(len(keys), {})[atom] = None
        self.unlinked.append(atom)

    def leave(self, atom: Atom) -> None:
        keys = _member_keys(atom.row)
        for key in keys:
            del self._holding[key][len(keys)][atom]
            if not any(self._holding[key].values()):
                del self._holding[key]

    def want(self, pattern: Compound) -> None:
        """From now on, reach each subset that fits the pattern."""
        self._patterns[pattern[0], len(pattern)][pattern] = None
        for relation in list(self._ground.relations.values()):
            if relation.has_sets and relation.signature[:2] == (pattern[0], len(pattern)):
                self.due += relation.live

    def size(self, atom: Atom) -> int:
        """About how many atoms `link_down` would reach."""
        sizes = [len(members_of(argument)) for argument in atom.row]
        return prod(sizes) + sum(
            prod(
                perm(size, sum(not is_ground(member) for member in members_of(wanted)))
                for size, wanted in zip(sizes, pattern, strict=True)
            )
            for pattern in self._patterns.get((atom.row[0], len(atom.row)), ())
        )

    def link_down(self, atom: Atom) -> None:
        """Link a live atom to its members, and to the subsets that matter."""
        row = atom.row
        parts: list[Term] = list(product(*map(members_of, row)))
        for pattern in self._patterns.get((row[0], len(row)), ()):
            parts += [substitute(pattern, found) for found in reductions(pattern, row, {})]
        keys = _member_keys(row)
        sharing = {other: None for key in keys for other in self._holders(key, range(len(keys)))}
        parts += [other.term for other in sharing if _within(other.row, row)]
        for part in parts:
            self._link(atom, part)

    def link_up(self) -> None:
        """Link each new atom with sets to the live ones that entail it."""
        atoms, self.unlinked = self.unlinked, []
        for atom in atoms:
            keys = _member_keys(atom.row)
            larger = range(len(keys) + 1, sys.maxsize)
            for other in min((self._holders(key, larger) for key in keys), key=len, default=()):
                if other in other.relation.live and _within(atom.row, other.row):
                    self._link(other, atom.term)

    def _holders(self, key: Compound, sizes: range) -> list[Atom]:
        by_size = self._holding.get(key, {})
        return [atom for size, atoms in by_size.items() if size in sizes for atom in atoms]

    def _link(self, whole: Atom, part: Term) -> None:
        if part == whole.term:
            return
        link = self._links.get((whole.term, part))
        if link is None:
            link = Link((whole.yes, self._ground.literal(part, False)), 1, None, required=1)
            link.ends = (whole.term, part)
            self._links[link.ends] = link
            self._ground.network.attach(link)
        self._ground.need(link)

    def forget(self, link: Link) -> None:
        del self._links[link.ends]


def _member_keys(row: Compound) -> list[Compound]:
    return [
        (row[0], len(row), position, member)
        for position, argument in enumerate(row)
        if type(argument) is TermSet
        for member in argument.members
    ]


def _within(part: Compound, whole: Compound) -> bool:
    return all(
        small == large or (type(large) is TermSet and large.issuperset(members_of(small)))
        for small, large in zip(part, whole, strict=True)
    )
