"""The known individuals: what a variable ranges over when nothing else binds it."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator

from kr.engine.ground import Ground
from kr.engine.network import Constraint
from kr.engine.recipes import PREDICATE, THING
from kr.formulas import atoms_in
from kr.matching import is_ground
from kr.terms import (
    CONNECTIVES,
    GROUP,
    Compound,
    Private,
    Term,
    TermSet,
    functor_of,
    parts_of,
)

# There is always at least one individual: this one, while no other is known.
SOMEONE = Private("someone")
# Tells the atoms whose arguments are not individuals.
Opaque = Callable[[Term], bool]


def _things_in(argument: Term) -> Iterator[Term]:
    if type(argument) is not TermSet and is_ground(argument):
        yield argument
    if functor_of(argument) in CONNECTIVES:
        inner: Compound = tuple(atoms_in(argument))
    else:
        inner = parts_of(argument)[type(argument) is tuple :]
    for part in inner:
        yield from _things_in(part)


class Individuals:
    """Individuals become atoms only once some rule ranges over them."""

    def __init__(self, ground: Ground, is_opaque: Opaque) -> None:
        self._ground = ground
        self._is_opaque = is_opaque
        self._formulas: dict[Hashable, Term] = {}
        self._counts: dict[Compound, int] = {}
        self._facts: dict[Compound, Constraint] = {}
        self.tracked = False
        self.count = 0

    def enter(self, owner: Hashable, formula: Term) -> None:
        """Know the individuals of the formula until its owner leaves."""
        self._formulas[owner] = formula
        if self.tracked:
            self._tally(formula, 1)

    def leave(self, owner: Hashable) -> None:
        formula = self._formulas.pop(owner, None)
        if self.tracked and formula is not None:
            self._tally(formula, -1)

    def track(self) -> None:
        if not self.tracked:
            self.tracked = True
            self._tally((GROUP, *self._formulas.values()), 1)

    def known(self) -> list[Term]:
        if self.tracked:
            return [mention[1] for mention in self._counts if mention[0] is THING]
        return self.named_in((GROUP, *self._formulas.values()))

    def named_in(self, formula: Term) -> list[Term]:
        """The ground terms among the arguments of a formula's atoms, at any depth."""
        return [each[1] for each in dict.fromkeys(self._mentions(formula)) if each[0] is THING]

    def _mentions(self, formula: Term) -> Iterator[Compound]:
        for atom in atoms_in(formula):
            if type(atom) is tuple and atom[0] is THING:
                # Without their parts: a built term must not keep alive what it is built on.
                yield from ((THING, thing) for thing in atom[1:])
            elif type(atom) is tuple and not self._is_opaque(atom):
                if type(atom[0]) is str:
                    yield (PREDICATE, atom[0], len(atom))
                for argument in atom[1:]:
                    for thing in _things_in(argument):
                        yield (THING, thing)

    def are_new_in(self, formula: Term) -> bool:
        """Whether rules that range over individuals have yet to meet one of this formula's."""
        return self.tracked and any(each not in self._counts for each in self._mentions(formula))

    def _tally(self, formula: Term, change: int) -> None:
        for mention in self._mentions(formula):
            count = self._counts[mention] = self._counts.get(mention, 0) + change
            if count == 0 or count == change:
                self.count += change * (mention[0] is THING)
                self._set(mention, count > 0)
            if count == 0:
                del self._counts[mention]
        self._set((THING, SOMEONE), self.count == 0)

    def _set(self, mention: Compound, known: bool) -> None:
        if known and mention not in self._facts:
            self._facts[mention] = self._ground.state(mention, True, None)
        elif not known and mention in self._facts:
            self._ground.discard(self._facts.pop(mention))
