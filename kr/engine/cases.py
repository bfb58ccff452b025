"""What counting leaves open: whether there is a model at all, and what holds in every one."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain

from kr.engine import solver
from kr.engine.hypothesis import Hypothesis
from kr.engine.network import WIDE, Atom, Constraint, Literal, Network, support
from kr.engine.regions import Region
from kr.engine.tallies import Tally
from kr.limits import Limits

_SMALL_REGION = 40


class Cases:
    """Verdicts are kept for each region until something next to it changes."""

    def __init__(self, network: Network, limits: Limits | float) -> None:
        self._network = network
        self._seconds = limits.solver_seconds if isinstance(limits, Limits) else limits
        self._region_of: dict[Atom, Region] = {}
        self._readers: dict[Constraint, dict[Region, None]] = {}
        self._verdicts: dict[Region, dict[bool, frozenset[int]]] = {}

    def find_conflict(self, explain: bool = True) -> list[Hypothesis] | None:
        """Mend the witness, or give hypotheses that cannot all hold (none unless `explain`)."""
        network = self._network
        if broken := network.broken():
            return support([broken], broken.true_literals()) if explain else []
        strained = network.strained
        while strained:
            constraint = strained[-1]
            if constraint.room >= 0 or not constraint.attached:
                strained.pop()
            elif not self._relieve(constraint):
                region = Region(literal.atom for literal in constraint.literals)
                model = region.solve(lambda problem: solver.find_model(problem, self._seconds))
                if model is None:
                    return self._blame(region) if explain else []
                self._adopt(region, frozenset(model))
                assert constraint.room >= 0
        return None

    def _relieve(self, constraint: Constraint) -> bool:
        """Flip one guess of a strained constraint, if that strains no other."""
        for literal in chain(self._lately_freed(constraint), constraint.literals):
            other = literal.opposite
            if (
                literal.guessed
                and not literal.forced
                and constraint not in other.occurs
                and all(each.room >= weight for each, weight in other.occurs.items())
            ):
                self._network.guess(other)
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

    def _adopt(self, region: Region, departing: frozenset[int]) -> None:
        for atom, number in region.numbers.items():
            literal = atom.departure if number in departing else atom.departure.opposite
            if not literal.guessed:
                self._network.guess(literal)

    def _blame(self, region: Region) -> list[Hypothesis]:
        groups = tuple(range(1, len(region.constraints) + 1))
        core = region.solve(lambda problem: solver.conflict(problem, groups, False, self._seconds))
        blamed = [region.constraints[group - 1] for group in core or groups]
        return support(blamed, [literal for each in blamed for literal in each.true_literals()])

    def follows(self, literal: Literal) -> bool:
        """Whether a guessed literal of a live, unforced atom is true in every model."""
        region = self.region(literal.atom)
        verdicts, departs = self._verdicts[region], not literal.usual
        if departs not in verdicts:
            found = region.solve(
                lambda problem: solver.consequences(problem, departs, self._seconds)
            )
            verdicts[departs] = frozenset(found)
        return region.numbers[literal.atom] in verdicts[departs]

    def region(self, atom: Atom) -> Region:
        """The region of a live, unforced atom: the same object until it changes."""
        return self._region_of.get(atom) or self._remember(Region([atom]))

    def is_at_hand(self, atom: Atom) -> bool:
        """Whether the atom's region is known, or is small enough to work out for one question."""
        if atom not in self._region_of:
            region = Region([atom], most=_SMALL_REGION)
            if len(region.atoms) <= _SMALL_REGION:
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
