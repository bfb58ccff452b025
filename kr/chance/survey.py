"""Reading off the network all that bears on an atom, with priors' atoms offered for a while."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager

from kr.chance.coverage import Coverage
from kr.chance.feeders import ANYTHING, Feeders
from kr.engine.network import Atom
from kr.engine.reasoner import Reasoner
from kr.errors import InputError
from kr.terms import Term


class Survey:
    """A view of the network in which the atoms `asked` are live, as are those of priors nearby."""

    def __init__(self, reasoner: Reasoner, coverage: Coverage, asked: Collection[Term]) -> None:
        self.reasoner = reasoner
        self.coverage = coverage
        self.asked = dict.fromkeys(asked)
        self._offered: list[Term] = []
        self._completed: set[Term] = set()

    @contextmanager
    def under_way(self) -> Iterator[None]:
        """Afterward the network is as it was, so that no other answer depends on the survey."""
        try:
            self.offer(self.asked)
            self.feeders = Feeders(self.reasoner.grounder, self.coverage)
            if not self.feeders.traceable:
                self.offer(self.coverage.everything())
            yield
        finally:
            for term in self._offered:
                self.reasoner.withdraw_offer(term)
            self.reasoner.settle()

    def offer(self, terms: Iterable[Term]) -> None:
        reasoner = self.reasoner
        dead = [
            term
            for term in dict.fromkeys(terms)
            if (atom := reasoner.ground.find(term)) is None or not (atom.source or atom.reason)
        ]
        self._offered += dead
        for term in dead:
            reasoner.offer(term)
        if conflict := reasoner.settle():
            listed = "".join(f"\n  {hypothesis}" for hypothesis in conflict)
            raise InputError(
                f"the priors or the question name more things than these allow:{listed}"
            )

    def complete(self, term: Term) -> Atom:
        """The atom of a term, forced or else in every instance that priors could call for."""
        ground = self.reasoner.ground
        atom = ground.literal(term, True).atom
        if atom.reason is not None or term in self._completed:
            return atom
        self._completed.add(term)
        wanted = self.feeders.around(term)
        if atom.relation.counted:
            shared = 2 + atom.row[0].shared
            fellows = atom.row[:shared] + (ANYTHING,) * (len(atom.row) - shared)
            if fellows not in self._completed:
                self._completed.add(fellows)
                wanted += self.feeders.around(fellows)
        if not wanted and atom.source is not None:
            return atom
        self.offer([term, *wanted])
        return self.reasoner.ground.literal(term, True).atom
