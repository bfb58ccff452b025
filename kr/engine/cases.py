"""What counting leaves open: whether there is a model at all, and what holds in every one."""

from __future__ import annotations

from collections import Counter
from collections.abc import Container, Iterator
from itertools import chain, islice

from kr.engine import solver
from kr.engine.hypothesis import Hypothesis
from kr.engine.network import WIDE, Atom, Constraint, Literal, Network, support
from kr.engine.problems import Problem
from kr.engine.regions import Region
from kr.engine.tallies import Tally, tally_of
from kr.limits import Limits

_SMALL_REGION = 40
_LOOSE_REGION = 16
_MOST_FAILURES = 24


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

    def find_conflict(self, explain: bool = True) -> list[Hypothesis] | None:
        """Mend the witness, or give hypotheses that cannot all hold (none unless `explain`)."""
        if broken := self._network.broken():
            return support([broken], broken.culprits()) if explain else []
        if not self._network.strained or (region := self.mend()) is None:
            return None
        return support(*self.blame(region)) if explain else []

    def mend(self) -> Region | None:
        """Make the witness a model, or give a region that has none. Nothing may be broken."""
        strained = self._network.strained
        while strained:
            constraint = strained[-1]
            if constraint.room >= 0 or not constraint.attached:
                strained.pop()
                continue
            is_total = False
            if isinstance(constraint, Tally) and (is_total := constraint.is_total):
                self._make_room(constraint)
            if constraint.room < 0 and not self._relieve(constraint):
                # A total is left out until it is strained itself, and then is seldom hard to mend.
                region = Region((literal.atom for literal in constraint.literals), totals=is_total)
                model = region.solve(lambda problem: solver.find_model(problem, self._limits))
                if model is None:
                    return region
                self._adopt(region.flips(model))
                if is_total:
                    self._tied = region.numbers
                assert constraint.room >= 0
        return None

    def _make_room(self, total: Tally) -> None:
        """Uncount members of a strained total that little else depends on."""
        self._uncount_strays(total.pair)
        leaning, failures = total.leaning or {}, 0
        for member in list(leaning):
            if total.room >= 0 or failures > _MOST_FAILURES:
                break
            if member.guessed and not member.forced and member.atom.source is not None:
                if flips := self._uncounting(member):
                    self._adopt(flips)
                    self._tied, failures = (), 0
                    continue
                failures += 1
            if member.guessed:
                leaning[member] = leaning.pop(member)  # To be tried last the next time.

    def _uncount_strays(self, pair: list[Tally]) -> None:
        """A member that is counted for no reason takes room that the other bound may need."""
        lacking = -sum([each.room for each in pair])
        if lacking > 0:
            members = chain.from_iterable(reversed(each.leaning or {}) for each in pair)
            for stray in list(islice(filter(_can_give, members), lacking)):
                self._network.guess(stray.opposite)

    def _uncounting(self, member: Literal) -> list[Literal]:
        """A few flips that take a member off its total, and strain nothing more than it is."""
        region = Region([member.atom], most=_LOOSE_REGION, totals=False)
        if len(region.atoms) > _LOOSE_REGION:
            return []
        size, rows = region.problem
        denial = (0, ((region.numbers[member.atom], 1),))
        model = solver.find_model(Problem(size, (*rows, denial)), self._limits)
        flips = [] if model is None else region.flips(model)
        gains: Counter[Tally] = Counter()
        for literal in flips:
            if literal.atom.relation.counted:
                gains[tally_of(literal.atom)] += 1 if literal.positive else -1
        fits = all(gain <= max(0, tally.room) for tally, gain in gains.items())
        return flips if fits and gains[tally_of(member.atom)] < 0 else []

    def _relieve(self, constraint: Constraint) -> bool:
        """Flip one guess of a strained constraint, if that strains no other."""
        for literal in chain(self._lately_freed(constraint), constraint.literals):
            if _can_give(literal) and constraint not in literal.opposite.occurs:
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
        region = self.region(literal.atom)
        verdicts, number = self._verdicts[region], region.numbers[literal.atom]
        value = literal.usual == (number < 0)
        if value not in verdicts:
            found = region.solve(lambda problem: solver.consequences(problem, value, self._limits))
            verdicts[value] = frozenset(found)
        return abs(number) in verdicts[value]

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
            for occurs in (atom.yes.occurs, atom.no.occurs):
                for constraint in occurs:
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


def _can_give(literal: Literal) -> bool:
    """Whether the witness could make a true literal false without straining anything."""
    if literal.forced or not literal.guessed:
        return False
    for constraint, weight in literal.opposite.occurs.items():  # noqa: SIM110, for speed
        if constraint.room < weight:
            return False
    return True
