"""Which values the facts and rules can tell from a stranger, in each place of a term.

A place is one argument of one functor. A rule's variable joins all the places that it stands in,
so what is held in one of them matters in the others. Any other value does as a stranger would.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from functools import cached_property

from kr.arithmetic import NUMBERS, is_arithmetic
from kr.engine.grounder import Grounder
from kr.engine.rules import Signed
from kr.formulas import atoms_in
from kr.matching import is_ground
from kr.terms import (
    EQUAL,
    TESTS,
    UNEQUAL,
    Compound,
    Private,
    Term,
    TermSet,
    Var,
    functor_of,
    parts_of,
    split_sign,
)

Place = Hashable

# Held in a place, these stand for every number and for every value.
_NUMBER, _ANYTHING = Private("number"), Private("anything")


def places_in(compound: Compound) -> Iterator[tuple[Place, Term]]:
    for position in range(1, len(compound)):
        yield (compound[0], len(compound), position), compound[position]


class _Usage:
    """What some formulas hold in each place, and which places their variables join."""

    def __init__(self) -> None:
        self.held: defaultdict[Place, set[Hashable]] = defaultdict(set)
        self.joined: defaultdict[Place, set[Place]] = defaultdict(set)

    def read(self, atoms: Iterable[Term], scope: Hashable) -> None:
        for formula in atoms:
            atom, affirmed = split_sign(formula)
            if functor_of(atom) not in TESTS:
                self._read(atom, None, scope)
            elif functor_of(atom) is not (UNEQUAL if affirmed else EQUAL):
                place = (scope, formula)
                if functor_of(atom) not in (EQUAL, UNEQUAL):
                    self.held[place].add(_NUMBER if affirmed else _ANYTHING)
                for side in parts_of(atom)[1:]:
                    self._read(side, place, scope)

    def _read(self, term: Term, place: Place, scope: Hashable) -> None:
        if type(term) is Var:
            self.joined[place].add((scope, term))
            self.joined[scope, term].add(place)
        elif type(term) is TermSet:
            for member in term.members:
                self._read(member, place, scope)
        elif type(term) is not tuple:
            self.held[place].add(term)
        elif is_arithmetic(term):
            self.held[place].add(_NUMBER)
            for operand in term[1:]:
                self._read(operand, place, scope)
        else:
            if place is not None:
                self.held[place].add(term if is_ground(term) else _shape(term))
            for inner, part in places_in(term):
                self._read(part, inner, scope)


def _shape(term: Term) -> Hashable:
    """What is held for all the compounds of one functor and size, or for all numbers."""
    if type(term) is tuple:
        return (_ANYTHING, term[0], len(term))
    return _NUMBER if type(term) in NUMBERS else _ANYTHING


def _predicate(atom: Term) -> tuple[Term, int]:
    return functor_of(atom), len(parts_of(atom))


class Places:
    """This holds for as long as the hypotheses stay as they are."""

    def __init__(self, grounder: Grounder) -> None:
        self._grounder = grounder

    @cached_property
    def _rules(self) -> _Usage:
        usage = _Usage()
        for rule in dict.fromkeys(active.recipe.rule for active in self._grounder.rules):
            usage.read([*(literal.atom for literal in rule.literals), *rule.tests], rule)
        return usage

    @cached_property
    def _facts(self) -> _Usage:
        usage = _Usage()
        for relation in self._grounder.ground.relations.values():
            if not relation.private:
                usage.read(relation.atoms, None)
        return usage

    @cached_property
    def _open_to_strangers(self) -> set[tuple[Term, int]]:
        """The predicates, with their sizes, that the rules which range over everything lead to."""
        grounder = self._grounder
        found = {(name, size) for name, size, *_ in grounder.ground.true_by_default}
        readers = defaultdict(list)
        for active in grounder.rules:
            for atom, positive in active.recipe.rule.literals:
                if positive or Signed(atom, positive) in active.recipe.rule.antecedents:
                    readers[_predicate(atom)].append(active)
        rules = [*grounder.ranging_rules, *(each for name in found for each in readers[name])]
        for active in rules:
            for atom, _ in active.recipe.literals[len(active.recipe.triggers) :]:
                if _predicate(atom) not in found:
                    found.add(_predicate(atom))
                    rules += readers[_predicate(atom)]
        return found

    def is_open_to_strangers(self, atom: Term) -> bool:
        """Whether more may follow about its predicate when more things are known."""
        return _predicate(atom) in self._open_to_strangers

    def is_looked_into(self, place: Place) -> bool:
        """Whether some rule has something there."""
        return place in self._rules.joined or place in self._rules.held

    def special(self, place: Place, question: Term, known: list[Term]) -> list[Term]:
        """The known individuals that may do what a stranger cannot, in a place of the question."""
        asked = _Usage()
        asked.read(atoms_in(question), None)
        places, seen = [place], {place}
        for each in places:
            for usage in (self._rules, asked):
                places += usage.joined.get(each, set()) - seen
                seen.update(usage.joined.get(each, ()))
        usages = (self._rules, self._facts, asked)
        held = {value for each in places for usage in usages for value in usage.held.get(each, ())}
        return [each for each in known if not held.isdisjoint((each, _shape(each), _ANYTHING))]
