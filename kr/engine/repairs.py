"""Models near the witness, found by flipping guesses until no constraint is strained.

Most changes and questions need only a few flips, which cost less than putting a region to clingo.
Each strained constraint must lose one of its true literals, so trying each in turn misses nothing:
a search that ends within its steps is a proof. Long constraints have too many members for that,
and are left to be balanced afterwards.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from math import inf

from kr.engine.network import WIDE, Atom, Constraint, Literal, Network

Loads = tuple[tuple[Constraint, int], ...]

# About what one call of the solver costs.
_MOST_STEPS = 120
_MOST_STEPS_FOR_A_MEMBER = 8
_MOST_FAILURES = 24
_MOST_WAYS = 50_000


def is_long(constraint: Constraint) -> bool:
    return constraint.leaning is not None and len(constraint.literals) > WIDE


class Repair:
    """The literals in `flips` are to be made true, and `touched` are the constraints on them.

    Inside `with`, the `room` of each constraint is what it would be after the flips.
    """

    __slots__ = ("_fixed", "_steps", "flips", "touched")

    def __init__(self) -> None:
        self.flips: list[Literal] = []
        self.touched: dict[Constraint, int] = {}
        self._fixed: set[Atom] = set()
        self._steps = _MOST_STEPS

    def __enter__(self) -> Repair:
        return self

    def __exit__(self, *_: object) -> None:
        for constraint, room in self.touched.items():
            constraint.room = room

    def relieve(self, constraint: Constraint) -> bool | None:
        """Whether a short constraint can be given room. None if the steps ran out."""
        return self._finish(self._search([constraint]), 0)

    def overturn(self, literal: Literal) -> bool | None:
        """Whether the short constraints let a guess be false. None if the steps ran out."""
        start = len(self.flips)
        self._fixed.add(literal.atom)
        return self._finish(self._search(self._flip(literal.opposite)), start)

    def loads(self) -> Loads:
        """How much room the flips take from each long constraint, or give it."""
        return tuple(
            [
                (each, before - each.room)
                for each, before in self.touched.items()
                if each.leaning is not None and each.room != before and is_long(each)
            ]
        )

    def balance(self) -> bool:
        """Go on until the long constraints have room too. False proves nothing."""
        return all(each.room >= 0 or self.lighten(each) for each, _ in self.loads())

    def lighten(self, long: Constraint) -> bool:
        """Give a long constraint room, by members whose going strains nothing more than it is."""
        leaning, failures = long.leaning or {}, 0
        for member in list(leaning):
            if long.room >= 0 or failures > _MOST_FAILURES:
                break
            if member.atom in self._fixed:
                continue
            if not member.forced and member.atom.source is not None:
                if self._spare(member, long):
                    continue
                failures += 1
            leaning[member] = leaning.pop(member)  # To be tried last the next time.
        return long.room >= 0

    def _spare(self, member: Literal, long: Constraint) -> bool:
        before = {each: each.room for each in self.touched}
        room, start, fixed = long.room, len(self.flips), self._fixed.copy()
        self._steps = _MOST_STEPS_FOR_A_MEMBER
        if self.overturn(member) and long.room > room:
            rooms = (self.touched | before).items()
            if all(each.room >= min(0, earlier) for each, earlier in rooms):
                return True
        while len(self.flips) > start:
            self._unflip()
        self._fixed = fixed
        return False

    def _search(self, suspects: Iterable[Constraint]) -> bool | None:
        """Depth first, on the strained constraint that leaves the least choice."""
        fixed = self._fixed
        strained, fewest = [], None
        for constraint in suspects:
            if constraint.room < 0 and (constraint.leaning is None or not is_long(constraint)):
                strained.append(constraint)
                if fewest is None or len(fewest) > 1:
                    loose = [
                        each
                        for each in constraint.literals
                        if each.guessed
                        and not each.forced
                        and each.atom not in fixed
                        and each.atom.source is not None
                    ]
                    if fewest is None or len(loose) < len(fewest):
                        fewest = loose
        if fewest is None:
            return True
        if len(fewest) > 1:
            fewest = sorted(dict.fromkeys(fewest), key=_strain)
        for literal in fewest:
            if self._steps <= 0:
                return None
            self._steps -= 1
            # Once flipping it has failed, it stays fixed as it was while the others are tried.
            fixed.add(literal.atom)
            if (found := self._search(self._flip(literal.opposite) + strained)) is not False:
                return found
            self._unflip()
        fixed.difference_update([each.atom for each in fewest])
        return False

    def _finish(self, found: bool | None, start: int) -> bool | None:
        """Uncount what the flips have left counted for no reason, to make room under a total."""
        for literal in self.flips[start:] if found else ():
            for stray in counted_by(literal.opposite):
                if stray.atom not in self._fixed and can_give(stray):
                    self._fixed.add(stray.atom)
                    self._flip(stray.opposite)
        return found

    def _flip(self, literal: Literal) -> list[Constraint]:
        """Give the constraints that are strained by it."""
        touched, strained = self.touched, []
        self.flips.append(literal)
        for constraint, weight in literal.opposite.occurs.items():
            if constraint not in touched:
                touched[constraint] = constraint.room
            constraint.room += weight
        for constraint, weight in literal.occurs.items():
            if constraint not in touched:
                touched[constraint] = constraint.room
            constraint.room -= weight
            if constraint.room < 0:
                strained.append(constraint)
        return strained

    def _unflip(self) -> None:
        literal = self.flips.pop()
        for constraint, weight in literal.opposite.occurs.items():
            constraint.room -= weight
        for constraint, weight in literal.occurs.items():
            constraint.room += weight


class _Way:
    """Flips that the short constraints had room for, and the `loads` that they put on long ones."""

    __slots__ = ("_needs", "_size", "flips", "footprint", "loads")

    def __init__(self, repair: Repair) -> None:
        self.flips = repair.flips.copy()
        self.loads = repair.loads()
        self.footprint = [*repair.touched, *[each.atom for each in self.flips]]
        self._size = sum([len(each.occurs) + len(each.opposite.occurs) for each in self.flips])
        # Being strained is nothing to a long one here, but being replaced is.
        self._needs = [
            (each, -inf if is_long(each) else before - each.room)
            for each, before in repair.touched.items()
        ]

    def is_open(self) -> bool:
        """Whether all that is still so."""
        size = 0
        for literal in self.flips:
            if literal.guessed or literal.atom.reason is not None or literal.atom.source is None:
                return False
            size += len(literal.occurs) + len(literal.opposite.occurs)
        for constraint, room in self._needs:
            if constraint.room < room or not constraint.attached:
                return False
        return size == self._size


class Neighbours:
    """Searches round the witness. What they find is tried first when the same is asked again."""

    def __init__(self, network: Network) -> None:
        self._network = network
        self._ways: dict[Literal, _Way] = {}
        # The rest holds for one version of the network.
        self._version = network.version
        self._verdicts: dict[Atom, bool | None] = {}
        self._remedies: dict[Loads, set[Atom | Constraint]] = {}

    def is_certain(self, literal: Literal) -> bool | None:
        """Whether a guess is true in every model. None if that takes more than a short search."""
        if self._version != (version := self._network.version):
            self._version, self._verdicts, self._remedies = version, {}, {}
        elif literal.atom in self._verdicts:
            return self._verdicts[literal.atom]
        way = self._ways.get(literal)
        if way and way.is_open() and self._is_known_to_balance(way):
            return False
        verdict = self._verdicts[literal.atom] = self._search(literal)
        return verdict

    def _search(self, literal: Literal) -> bool | None:
        with Repair() as repair:
            if not (found := repair.overturn(literal)):
                return None if found is None else True
            way = _Way(repair)
            has_room = all(each.room >= 0 for each, _ in way.loads)
            if not (has_room or self._has_remedy(way) or self._find_remedy(way, repair)):
                return None
        if len(self._ways) > _MOST_WAYS:
            self._ways.clear()
        for each in way.flips:
            self._ways[each.opposite], self._verdicts[each.atom] = way, False
        return False

    def _is_known_to_balance(self, way: _Way) -> bool:
        return self._has_remedy(way) or all(each.room >= load for each, load in way.loads)

    def _has_remedy(self, way: _Way) -> bool:
        remedy = self._remedies.get(way.loads)
        return remedy is not None and remedy.isdisjoint(way.footprint)

    def _find_remedy(self, way: _Way, repair: Repair) -> bool:
        """Flips that balance these loads will do so for any way that they share nothing with."""
        if not repair.balance():
            return False
        remedy = _footprint(repair.flips[len(way.flips) :])
        if remedy.isdisjoint(way.footprint):
            self._remedies[way.loads] = remedy
        return True


def _footprint(flips: Sequence[Literal]) -> set[Atom | Constraint]:
    """Their atoms, and the short constraints on those."""
    sides = (side.occurs for each in flips for side in (each, each.opposite))
    short = (each for occurs in sides for each in occurs if not is_long(each))
    return {*short, *(each.atom for each in flips)}


def _strain(literal: Literal) -> int:
    """How many constraints would be strained by making it false."""
    count = 0
    for constraint, weight in literal.opposite.occurs.items():
        if constraint.room < weight:
            count += 1
    return count


def counted_by(literal: Literal) -> list[Literal]:
    """The members of tallies that this literal helps to make true."""
    return [
        last.opposite
        for each in literal.occurs
        if type(each.literals) is tuple
        and (last := each.literals[-1]).atom.relation.counted
        and last.usual
    ]


def can_give(literal: Literal) -> bool:
    """Whether the witness could make a true literal false without straining anything."""
    if literal.forced or not literal.guessed:
        return False
    for constraint, weight in literal.opposite.occurs.items():  # noqa: SIM110, for speed
        if constraint.room < weight:
            return False
    return True
