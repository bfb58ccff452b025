"""The ground constraints that bear on some atoms, once the facts that may change are set aside."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import islice

from kr.engine.hypothesis import Hypothesis
from kr.engine.individuals import is_of_someone
from kr.engine.network import Atom, Constraint, Literal
from kr.engine.reasoner import Reasoner
from kr.engine.recipes import BELIEVED
from kr.formulas import AtMost
from kr.terms import Term, split_sign


class Possibilities:
    """It is not `is_whole` if a rule was cut, or is not worked out atom by atom."""

    def __init__(self, like: Reasoner, lasting: Iterable[Hypothesis]) -> None:
        self._reasoner = reasoner = like.apart(lasting)
        self.is_whole = True
        reasoner.on_warning = lambda _message, _place: setattr(self, "is_whole", False)
        reasoner.settle()
        relations = reasoner.ground.relations.values()
        self._stirred = [atom for relation in relations for atom in relation.live]
        self._network = network = reasoner.grounder.network
        network.reader = lambda: self._stirred.extend(network.stirred)
        self._seen: set[Atom] = set()
        self._offered: dict[Term, None] = {}
        self._values: dict[Atom, Literal | None] = {}

    def reach(self, literals: Iterable[Term]) -> list[Term]:
        """Allow that these may be held. Gives the atoms that could now be true, and could not."""
        reasoner, reached = self._reasoner, []
        for atom, _ in map(split_sign, literals):
            self._offered[atom] = None
            reasoner.offer(atom)
        while not reasoner.settled or self._stirred:
            reasoner.settle()
            self._network.clear_logs()
            stirred, self._stirred[:] = list(self._stirred), []
            for each in stirred:
                if each.source is not None and each not in self._seen:
                    self._seen.add(each)
                    reached += self._take(each)
        self.is_whole &= reasoner.grounder.network is self._network
        self.is_whole &= not reasoner.ground.true_by_default
        return reached

    def _take(self, atom: Atom) -> list[Term]:
        # A rule that builds terms waits for belief, and here must make do with possibility.
        for positive in (True, False):
            if atom.relation.awaited[positive] and atom.reason is None:
                self._reasoner.offer((BELIEVED[positive], *atom.row))
                self._reasoner.ground.state((BELIEVED[positive], *atom.row), True, None)
        is_hidden = atom.relation.private or is_of_someone(atom.row)
        return [] if is_hidden or atom.no.forced else [atom.term]

    def value(self, literal: Term) -> bool | None:
        """What the lasting hypotheses alone say of a literal. All must have been reached."""
        term, positive = split_sign(literal)
        atom = self._reasoner.ground.find(term)
        held = None if atom is None else self._value(atom)
        return None if held is None else held.positive == positive

    def _value(self, atom: Atom) -> Literal | None:
        if atom not in self._values:
            value, guess = atom.value, atom.yes if atom.yes.guessed else atom.no
            if value is None and atom.source is not None and self._reasoner.cases.follows(guess):
                value = guess
            self._values[atom] = value
        return self._values[atom]

    def constraints(self) -> Iterator[AtMost]:
        """What is left of each constraint that open atoms connect to those that were allowed."""
        atoms = [atom for term in self._offered if (atom := self._reasoner.ground.find(term))]
        met: set[Atom | Constraint] = set(atoms)
        for atom in atoms:
            for constraint in () if self._value(atom) else (*atom.yes.occurs, *atom.no.occurs):
                if constraint.needed and constraint not in met:
                    met.add(constraint)
                    if remainder := self._remainder(constraint):
                        yield remainder
                        new = [e.atom for e in constraint.literals if e.atom not in met]
                        met.update(new)
                        atoms += new

    def _remainder(self, constraint: Constraint) -> AtMost | None:
        guards = list(islice(constraint.literals, constraint.guards))
        members = list(islice(constraint.literals, constraint.guards, None))
        most = constraint.capacity
        if guards:
            most = len(members) - min(each.occurs[constraint] for each in guards)
        if any(self._value(each.atom) is each.opposite for each in guards):
            return None
        most -= sum(self._value(each.atom) is each for each in members)
        gates, counted = (
            tuple(each.formula for each in part if self._value(each.atom) is None)
            for part in (guards, members)
        )
        if len(counted) == most + 1:
            # A clause says the same without its repeats, which `nexists(...)(At(p): At(p))` has.
            counted = tuple(dict.fromkeys(counted))
            most = len(counted) - 1
        return AtMost(gates, counted, most) if len(counted) > most else None
