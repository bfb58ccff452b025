"""The atoms and instances that exist, and their collection once nothing needs them.

A needed constraint offers the atoms of its default-true literals: it could make them depart, so
they become live. Each live atom has one such constraint as its source. Losing a source kills what
rested on it, and whatever has another offer comes back, so cycles cannot keep each other alive.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Hashable, Sequence
from weakref import WeakValueDictionary

from kr.engine.hypothesis import Hypothesis
from kr.engine.indexes import Filing
from kr.engine.network import Atom, Constraint, Literal, Network
from kr.engine.relations import Relation
from kr.engine.rules import Assumed, Nested
from kr.engine.subsets import Subsets
from kr.engine.tallies import Tallies
from kr.formulas import Signature, signature
from kr.terms import Compound, Term


class Ground:
    def __init__(self, network: Network, true_by_default: Collection[Signature]) -> None:
        self.network = network
        self.true_by_default = true_by_default
        self.relations: dict[Signature, Relation] = {}
        self.awakened: list[Atom] = []
        self.doubted: list[Constraint] = []
        self.tallies = Tallies(network)
        self.subsets = Subsets(self)
        self._nested: WeakValueDictionary[Signature, Relation] = WeakValueDictionary()
        self.faded: list[Atom] = []
        self._from_the_start = Constraint((), 0, None)
        self._assumptions: dict[Atom, Constraint] = {}
        self._dead: list[Atom] = []
        self._loosened: list[Atom] = []

    def relation(self, predicate: Signature) -> Relation:
        relation = self.relations.get(predicate)
        if relation is None:
            table = self._nested if isinstance(predicate[0], Nested | Assumed) else self.relations
            relation = table.get(predicate)
            if relation is None:
                relation = table[predicate] = Relation(predicate, predicate in self.true_by_default)
        return relation

    def filed(self, predicate: Signature, filing: Filing) -> dict[Hashable, dict[Atom, Compound]]:
        """The live atoms, as joins look them up."""
        return self.relation(predicate).index(filing).buckets

    def find(self, term: Term) -> Atom | None:
        # Only an atom with a set in it is filed anywhere else, so its signature can wait.
        relation = self.relations.get((term[0], len(term)) if type(term) is tuple else (term, 0))
        if relation is not None and (atom := relation.atoms.get(term)) is not None:
            return atom
        relation = self.relations.get(signature(term))
        return None if relation is None else relation.atoms.get(term)

    def literal(self, term: Term, positive: bool) -> Literal:
        predicate = signature(term)
        relation = self.relations.get(predicate) or self.relation(predicate)
        atom = relation.atoms.get(term) or self.new_atom(term, relation)
        return atom.yes if positive else atom.no

    def new_atom(self, term: Term, relation: Relation) -> Atom:
        atom = relation.atoms[term] = Atom(term, relation)
        if relation.mentions:
            for index in relation.mentions.values():
                index.add(atom.row, atom)
        if relation.counted:
            self.tallies.join(atom)
        elif relation.has_sets:
            self.subsets.enter(atom)
        elif relation.assumed:
            # Few are ever waived, so until then they share one reason.
            atom.no.forced, atom.reason = True, self._from_the_start
        return atom

    def assume(self, atom: Atom) -> None:
        """Hold an atom false, until that is waived or nothing else mentions it."""
        if atom not in self._assumptions and atom.reason is not self._from_the_start:
            assumption = self._assumptions[atom] = Constraint((atom.yes,), 0, None)
            self.network.attach(assumption)

    def waive(self, atom: Atom) -> None:
        if atom.reason is self._from_the_start:
            self._from_the_start.forced = atom.no
            self.network.withdraw(self._from_the_start)
        elif assumption := self._assumptions.pop(atom, None):
            self.network.detach(assumption)

    def state(self, term: Term, positive: bool, origin: Hypothesis | None) -> Constraint:
        """Make a literal true until the constraint is discarded."""
        constraint = Constraint((self.literal(term, not positive),), 0, origin)
        self.network.attach(constraint)
        self.need(constraint)
        return constraint

    def offer(self, term: Term) -> Constraint:
        """Make an atom live, without saying anything of it, until the constraint is discarded."""
        return self.impose(Constraint((self.literal(term, True).atom.departure.opposite,), 1, None))

    def impose(self, constraint: Constraint) -> Constraint:
        self.network.attach(constraint)
        self.need(constraint)
        return constraint

    def need(self, constraint: Constraint) -> None:
        constraint.needed = True
        for literal in constraint.literals:
            if literal.usual and literal.atom.source is None:
                literal.atom.source = constraint
                self.awakened.append(literal.atom)

    def discard(self, constraint: Constraint) -> None:
        self.network.detach(constraint)
        for literal in constraint.literals:
            self._loosened.append(literal.atom)
        if constraint.needed:
            self._release(constraint)

    def _release(self, constraint: Constraint) -> None:
        released = [constraint]
        constraint.needed = False
        for each in released:
            for literal in each.literals:
                atom = literal.atom
                if atom.source is each:
                    self._fade(atom)
                    trigger = literal.opposite
                    for user in trigger.occurs:
                        if user.needed and user.required and user.is_triggered_by(trigger):
                            user.needed = False
                            released.append(user)
                            self.doubted.append(user)

    def _fade(self, atom: Atom) -> None:
        atom.source = None
        relation = atom.relation
        if atom in relation.live:
            del relation.live[atom]
            for index in relation.indexes.values():
                index.remove(atom.row, atom)
        self.faded.append(atom)
        self.network.stirred.append(atom)

    def wake(self) -> Sequence[Atom]:
        """Index the atoms that have become live, those with a second offer among them."""
        for atom in self.faded:
            if atom.source is None:
                for constraint in (atom.yes if atom.yes.usual else atom.no).occurs:
                    if constraint.needed:
                        atom.source = constraint
                        self.awakened.append(atom)
                        break
        self._dead += self.faded
        self.faded.clear()
        woken = []
        for atom in self.awakened:
            relation = atom.relation
            if atom.source is not None and atom not in relation.live:
                relation.live[atom] = None
                if relation.indexes:
                    for index in relation.indexes.values():
                        index.add(atom.row, atom)
                woken.append(atom)
        self.awakened.clear()
        self.network.stirred += woken
        return woken

    def sweep(self, drop: Callable[[Constraint], None]) -> None:
        """Drop the doubted constraints that are neither needed nor held by a forced literal."""
        doubted, self.doubted = self.doubted, []
        for constraint in doubted:
            if constraint.attached and not constraint.needed and not constraint.is_echoing():
                drop(constraint)

    def collect(self) -> None:
        """Return dead atoms to their defaults, and forget those that no constraint mentions."""
        for atom in self._dead:
            if atom.source is None and atom.departure.guessed:
                self.network.guess(atom.departure.opposite)
        self._dead.clear()
        for atom in self._loosened:
            relation = atom.relation
            if relation.assumed and atom in self._assumptions and not atom.no.occurs:
                self.waive(atom)
            unused = not atom.no.occurs and len(atom.yes.occurs) == relation.counted
            if unused and relation.atoms.get(atom.term) is atom:
                del relation.atoms[atom.term]
                for index in relation.mentions.values():
                    index.remove(atom.row, atom)
                if relation.counted:
                    self.tallies.leave(atom)
                elif relation.has_sets:
                    self.subsets.leave(atom)
        self._loosened.clear()
