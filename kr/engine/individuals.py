"""The known individuals: what a variable ranges over when nothing else binds it."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import TYPE_CHECKING

from kr.engine.network import Constraint
from kr.engine.recipes import FEW, NAMED, PREDICATE, THING
from kr.formulas import atoms_in
from kr.lists import spread
from kr.matching import is_ground
from kr.terms import (
    CONNECTIVES,
    GROUP,
    LIST,
    Compound,
    Private,
    Term,
    TermList,
    TermSet,
    functor_of,
    parts_of,
)

if TYPE_CHECKING:
    from kr.engine.ground import Ground

# There is always at least one individual: this one, while no other is named.
SOMEONE = Private("someone")
_FEW_TUPLES = 2_500
# Tells the atoms whose arguments are not individuals.
Opaque = Callable[[Term], bool]


def is_of_someone(terms: Iterable[Term]) -> bool:
    """Whether the stand-in for an individual is among these terms, or inside one."""
    for term in terms:
        if type(term) is str or type(term) is int:
            continue
        if term is SOMEONE or (type(term) in (tuple, TermSet) and is_of_someone(parts_of(term))):
            return True
        if type(term) is TermList and term.has_private and is_of_someone(term):
            return True
    return False


def _things_in(argument: Term) -> Iterator[Term]:
    if type(argument) is not TermSet and is_ground(argument):
        yield argument
    if functor_of(argument) in CONNECTIVES:
        inner: Compound = tuple(atoms_in(argument))
    elif type(argument) is TermList:
        inner = tuple(argument)
    elif type(argument) is tuple and argument[0] is LIST:
        inner = tuple(spread(argument)[0])
    else:
        inner = parts_of(argument)[type(argument) is tuple :]
    for part in inner:
        yield from _things_in(part)


class Individuals:
    """Individuals become atoms only once some rule ranges over them.

    One is *named* if more than a rule's instance mentions it. `version` grows when those change.
    """

    def __init__(self, ground: Ground, is_opaque: Opaque) -> None:
        self._ground = ground
        self._is_opaque = is_opaque
        self._formulas: dict[Hashable, Term] = {}
        self._counts: dict[Compound, int] = {}
        self._facts: dict[Compound, Constraint] = {}
        self._named: dict[Compound, int] = {}
        self._widths: dict[int, None] = {}
        self.tracked = self._states_names = False
        self.count = self._named_count = self.version = 0

    def enter(self, owner: Hashable, formula: Term) -> None:
        """Know the individuals of the formula until its owner leaves."""
        self._formulas[owner] = formula
        if self.tracked:
            self._tally(owner, formula, 1)

    def leave(self, owner: Hashable) -> None:
        formula = self._formulas.pop(owner, None)
        if self.tracked and formula is not None:
            self._tally(owner, formula, -1)

    def track(self, trigger: Term) -> None:
        """From now on, state the atoms that a rule with this trigger waits for."""
        if not self.tracked:
            self.tracked = True
            for owner, formula in self._formulas.items():
                self._tally(owner, formula, 1)
        if functor_of(trigger) is NAMED and not self._states_names:
            self._states_names = True
            for mention in self._named:
                self._set_named(mention, True)
        if type(trigger) is tuple and trigger[0] is FEW:
            self._widths[trigger[1]] = None
        self._take_stock()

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
        met = self._named if self._states_names else self._counts
        return self.tracked and any(each not in met for each in self._mentions(formula))

    def _tally(self, owner: Hashable, formula: Term, change: int) -> None:
        is_built = isinstance(owner, Constraint) and owner.origin is not None
        version = self.version
        for mention in self._mentions(formula):
            if _crosses_zero(self._counts, mention, change):
                self.count += change * (mention[0] is THING)
                self._set(mention, change > 0)
            if not is_built and _crosses_zero(self._named, mention, change):
                self.version += 1
                self._named_count += change * (mention[0] is THING)
                self._set_named(mention, change > 0)
        if self.version != version:
            self._take_stock()

    def _take_stock(self) -> None:
        # What is built on the stand-in must not take its place, or it would go, and come back.
        self._set((THING, SOMEONE), not self._named_count)
        self._set_named((THING, SOMEONE), not self._named_count)
        for width in self._widths:
            self._set((FEW, width), self._named_count**width <= _FEW_TUPLES)

    def _set_named(self, mention: Compound, known: bool) -> None:
        if self._states_names and mention[0] is THING:
            self._set((NAMED, mention[1]), known)

    def _set(self, mention: Compound, known: bool) -> None:
        if known and mention not in self._facts:
            self._facts[mention] = self._ground.state(mention, True, None)
        elif not known and mention in self._facts:
            self._ground.discard(self._facts.pop(mention))


def _crosses_zero(counts: dict[Compound, int], mention: Compound, change: int) -> bool:
    count = counts[mention] = counts.get(mention, 0) + change
    if not count:
        del counts[mention]
    return count in (0, change)
