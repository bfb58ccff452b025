"""Reading off the network all that bears on an atom, with priors' atoms offered for a while."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager

from kr.chance.counting import ModelCounter
from kr.chance.coverage import Coverage, Distribution
from kr.chance.feeders import ANYTHING, Feeders
from kr.chance.parts import Component
from kr.chance.rows import at_most, not_all
from kr.engine.network import Atom, Constraint, Literal
from kr.engine.problems import Row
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


class Walk:
    """Gathers one part: the atoms that open constraints and distributions connect to the first."""

    def __init__(self, survey: Survey, counter: ModelCounter, parts: dict[Term, Component]) -> None:
        self._survey = survey
        self._counter = counter
        self._parts = parts
        self._numbers: dict[Term, int] = {}
        self._terms: list[Term] = []
        self._rows: list[Row] = []
        self._kept: set[int] = set()
        self._seen: set[Constraint | Component] = set()
        self._distributions: dict[Distribution, None] = {}

    def part_of(self, first: Term) -> Component:
        self._number(first)
        for term in self._terms:
            self._visit(term)
        return Component(
            self._counter, self._numbers, self._rows, list(self._distributions), self._kept
        )

    def _number(self, term: Term) -> int:
        if term not in self._numbers:
            self._numbers[term] = self._counter.new_atom()
            self._terms.append(term)
        return self._numbers[term]

    def _visit(self, term: Term) -> None:
        survey, number = self._survey, self._numbers[term]
        if (earlier := self._parts.get(term)) is not None and earlier not in self._seen:
            # More was forced when that part was gathered, which hid its tie to this one.
            self._seen.add(earlier)
            for each in earlier.numbers:
                self._number(each)
        cover = survey.coverage.of(term)
        if cover is not None or term in survey.asked:
            self._kept.add(number)
        if isinstance(cover, Distribution):
            self._enter(cover)
        elif cover is not None:
            self._counter.load(number, cover.numerator, cover.denominator - cover.numerator)
        atom = survey.complete(term)
        if atom.reason is not None:
            self._rows += not_all(-number if atom.yes.forced else number)
            return
        for literal, code in ((atom.yes, number), (atom.no, -number)):
            for constraint, weight in list(literal.occurs.items()):
                if weight > constraint.slack:
                    self._rows += not_all(code)
                elif constraint.needed and constraint not in self._seen:
                    self._seen.add(constraint)
                    self._read(constraint)

    def _enter(self, distribution: Distribution) -> None:
        if distribution not in self._distributions:
            self._distributions[distribution] = None
            self._survey.offer(distribution.weights)
            find = self._survey.reasoner.ground.find
            for term in distribution.weights:
                atom = find(term)
                if atom is None or not atom.no.forced:
                    self._number(term)

    def _read(self, constraint: Constraint) -> None:
        wakeable = self._survey.feeders.wakeable
        members = {
            literal: literal.occurs[constraint]
            for literal in constraint.literals
            if literal.atom.reason is None
            and (literal.atom.source is not None or literal.atom.relation.signature in wakeable)
        }
        slack = constraint.slack
        excess = sum(members.values()) - slack
        if excess > 0 and not any(w >= excess and self._is_idle(m) for m, w in members.items()):
            self._rows += at_most(slack, [(self._code(m), w) for m, w in members.items()])

    def _code(self, literal: Literal) -> int:
        number = self._number(literal.atom.term)
        return number if literal.positive else -number

    def _is_idle(self, literal: Literal) -> bool:
        """Whether nothing could mind the literal being false, as with a conclusion nobody uses."""
        survey, term = self._survey, literal.atom.term
        if literal.opposite.occurs or term in survey.asked or survey.coverage.of(term) is not None:
            return False
        atom = survey.complete(term)
        return atom is literal.atom and atom.reason is None and not literal.opposite.occurs
