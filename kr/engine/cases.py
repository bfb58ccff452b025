"""What counting leaves open: whether there is a model at all, and what holds in every one."""

from __future__ import annotations

from collections.abc import Callable, Collection, Container, Iterable, Iterator
from itertools import chain

from kr.engine import solver
from kr.engine.hypothesis import Hypothesis
from kr.engine.network import WIDE, Atom, Constraint, Literal, Network, support
from kr.engine.regions import Region
from kr.engine.repairs import Neighbours, Repair, can_give, counted_by, is_long
from kr.engine.tallies import Tally, tally_of
from kr.limits import Limits

_SMALL_REGION = 40

# Gives the hypotheses to blame for some constraints and forced literals that cannot all hold.
Blame = Callable[[Collection[Constraint], Iterable[Literal]], list[Hypothesis]]


class Cases:
    """Verdicts are kept for each region until something next to it changes."""

    def __init__(self, network: Network, limits: Limits) -> None:
        self._network = network
        self._limits = limits
        self._region_of: dict[Atom, Region] = {}
        self._readers: dict[Constraint, dict[Region, None]] = {}
        self._verdicts: dict[Region, dict[bool, frozenset[int]]] = {}
        # The atoms of the last total that could only be mended as a whole.
        self._tied: Container[Atom] = ()
        self._neighbours = Neighbours(network)
        # The region that was last mended, which the next question is likely to be about.
        self._mended: tuple[Region, int] | None = None

    def find_conflict(self, explain: Blame | None = support) -> list[Hypothesis] | None:
        """Mend the witness, or give hypotheses that cannot all hold (none unless `explain`)."""
        if broken := self._network.broken():
            return explain([broken], broken.culprits()) if explain else []
        strained = self._network.strained
        # Most were strained only on the way, by a change that counting then saw through.
        while strained and (strained[-1].room >= 0 or not strained[-1].attached):
            strained.pop()
        if not strained or (region := self.mend()) is None:
            return None
        return explain(*self.blame(region)) if explain else []

    def mend(self) -> Region | None:
        """Make the witness a model, or give a region that has none. Nothing may be broken."""
        strained = self._network.strained
        self._mend_nearby()
        while strained:
            constraint = strained[-1]
            if constraint.room >= 0 or not constraint.attached:
                strained.pop()
                continue
            is_total = isinstance(constraint, Tally) and constraint.is_total
            if isinstance(constraint, Tally) and is_long(constraint):
                self._make_room(constraint)
            if constraint.room < 0 and not self._relieve(constraint):
                # A total is left out until it is strained itself, and then is seldom hard to mend.
                region = Region((literal.atom for literal in constraint.literals), totals=is_total)
                model = region.solve(lambda problem: solver.find_model(problem, self._limits))
                if model is None:
                    return region
                self._adopt(region.flips(model))
                if is_total or not region.met_total:
                    self._mended = region, self._network.version_of_the_forced
                if is_total:
                    self._tied = region.numbers
                assert constraint.room >= 0
        return None

    def _mend_nearby(self) -> None:
        """Mend short constraints with a few flips each, until one takes more."""
        for constraint in self._network.strained[::-1]:
            if constraint.room < 0 and constraint.attached and not is_long(constraint):
                with Repair() as repair:
                    if not repair.relieve(constraint):
                        return
                self._adopt(repair.flips)

    def _make_room(self, total: Tally) -> None:
        """Uncount members of a long tally that little else depends on."""
        self._uncount_strays(total.pair)
        if total.room < 0:
            with Repair() as repair:
                repair.lighten(total)
            if repair.flips:
                self._adopt(repair.flips)
                self._tied = ()

    def _uncount_strays(self, pair: list[Tally]) -> None:
        """A member that is counted for no reason takes room that the other bound may need."""
        lacking = -sum([each.room for each in pair])
        likely = (each for new in self._network.forced[::-1] for each in counted_by(new.opposite))
        members = chain.from_iterable(list(reversed(each.leaning or {})) for each in pair)
        for member in chain(likely, members) if lacking > 0 else ():
            if can_give(member) and tally_of(member.atom).pair is pair:
                self._network.guess(member.opposite)
                if not (lacking := lacking - 1):
                    break

    def _relieve(self, constraint: Constraint) -> bool:
        """Flip one guess of a strained constraint, if that strains no other."""
        for literal in chain(self._lately_freed(constraint), constraint.literals):
            if can_give(literal) and constraint not in literal.opposite.occurs:
                self._network.guess(literal.opposite)
                return True
        return False

    def _lately_freed(self, constraint: Constraint) -> Iterator[Literal]:
        """The members of a long constraint that are next to a fresh change: likeliest to give."""
        if len(constraint.literals) > WIDE:
            for forced in self._network.forced[-WIDE:]:
                for neighbour in forced.opposite.occurs:
                    if len(neighbour.literals) <= WIDE:
                        nearby = (each.opposite for each in neighbour.literals)
                        yield from (each for each in nearby if constraint in each.occurs)

    def _adopt(self, flips: list[Literal]) -> None:
        for literal in flips:
            self._network.guess(literal)

    def blame(self, region: Region) -> tuple[list[Constraint], list[Literal]]:
        """Constraints that leave a region no model, and the forced literals in them."""
        groups = tuple(range(1, len(region.constraints) + 1))
        core = region.solve(lambda problem: solver.conflict(problem, groups, False, self._limits))
        blamed = dict.fromkeys(region.sources(group - 1 for group in core or groups))
        return list(blamed), [literal for each in blamed for literal in each.true_literals()]

    def follows(self, literal: Literal) -> bool:
        """Whether a guessed literal of a live, unforced atom is true in every model."""
        region = self._just_mended(literal.atom) or self.region(literal.atom)
        verdicts, number = self._verdicts[region], region.numbers[literal.atom]
        value = literal.usual == (number < 0)
        if value not in verdicts:
            found = region.solve(lambda problem: solver.consequences(problem, value, self._limits))
            verdicts[value] = frozenset(found)
        return abs(number) in verdicts[value]

    def _just_mended(self, atom: Atom) -> Region | None:
        if self._mended is None or atom not in self._mended[0].numbers:
            return None
        (region, version), self._mended = self._mended, None
        is_current = version == self._network.version_of_the_forced
        if not is_current or not self._region_of.keys().isdisjoint(region.atoms):
            return None
        return self._remember(region)

    def follows_nearby(self, literal: Literal) -> bool | None:
        """The same, if a short search round the witness settles it and no region is at hand."""
        return None if literal.atom in self._region_of else self._neighbours.is_certain(literal)

    def region(self, atom: Atom) -> Region:
        """The region of a live, unforced atom: the same object until it changes."""
        return self._region_of.get(atom) or self._remember(Region([atom]))

    def is_at_hand(self, atom: Atom) -> bool:
        """Whether the atom's region is known, or is worth working out for one question."""
        if atom in self._tied:
            return True
        if atom not in self._region_of:
            region = Region([atom], most=_SMALL_REGION, totals=False)
            if len(region.atoms) <= _SMALL_REGION and not region.met_total:
                self._remember(region)
        return atom in self._region_of

    def _remember(self, region: Region) -> Region:
        self._verdicts[region] = {}
        self._region_of.update(dict.fromkeys(region.atoms, region))
        for constraint in region.adjacent:
            self._readers.setdefault(constraint, {})[region] = None
        return region

    @property
    def remembers(self) -> bool:
        return bool(self._verdicts)

    def forget(self, changed: list[Atom], rewired: list[Constraint]) -> list[Atom]:
        """Drop the verdicts that these changes may have spoiled, and give their atoms."""
        if not self._verdicts:
            return []
        readers, region_of = self._readers, self._region_of
        stale: dict[Region, None] = {}
        for atom in changed:
            if atom in region_of:
                stale[region_of[atom]] = None
            for constraint in atom.yes.occurs:
                if constraint in readers:
                    stale.update(readers[constraint])
            for constraint in atom.no.occurs:
                if constraint in readers:
                    stale.update(readers[constraint])
        for constraint in rewired:
            if constraint in readers:
                stale.update(readers[constraint])
            elif constraint.attached and not isinstance(constraint, Tally):
                for literal in constraint.literals:
                    if literal.atom in region_of:
                        stale[region_of[literal.atom]] = None
        for region in stale:
            self._drop(region)
        return [atom for region in stale for atom in region.atoms]

    def _drop(self, region: Region) -> None:
        del self._verdicts[region]
        for atom in region.atoms:
            self._region_of.pop(atom, None)
        for constraint in region.adjacent:
            del self._readers[constraint][region]
            if not self._readers[constraint]:
                del self._readers[constraint]
