"""Which prior covers which atom, on the beliefs of the moment."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from math import lcm

from kr.chance.priors import (
    AnyPrior,
    Catalogue,
    binds_all,
    check_atom,
    check_chance,
    check_size,
)
from kr.engine.recipes import row_of
from kr.engine.rules import Signature, signature
from kr.errors import InputError
from kr.matching import is_ground, matches, substitute
from kr.statements import Prior, PriorOne, PriorTable
from kr.syntax import show
from kr.terms import GROUP, Bindings, Number, Term

Solve = Callable[[Term, Bindings], Iterable[Bindings]]


@dataclass(slots=True, eq=False)
class Lottery:
    """Atoms of which exactly one is true, each with its whole number of tickets.

    The `spare` tickets belong to things that have no name yet.
    """

    prior: PriorOne | PriorTable
    tickets: dict[Term, int]
    spare: int = 0


Cover = Number | Lottery


class Coverage:
    """A range is tested for the one atom in question, unless all of it is needed."""

    def __init__(self, catalogue: Catalogue, solve: Solve) -> None:
        self.priors = catalogue.priors
        self._catalogue = catalogue
        self._solve = solve
        self._covers: dict[Term, Cover | None] = {}
        self._ranges: dict[int, dict[Term, Cover]] = {}
        self._obscure = [atom for each in catalogue.obscure for atom in self._range(each)]

    def predicates(self) -> list[Signature]:
        return [*self._catalogue.patterned, *self._catalogue.listed, *map(signature, self._obscure)]

    def of(self, atom: Term) -> Cover | None:
        """An atom's independent chance, or its lottery. The newest independent prior counts."""
        if atom not in self._covers:
            catalogue, predicate = self._catalogue, signature(atom)
            listed = catalogue.listed.get(predicate, {}).get(atom, ())
            positions = sorted(
                [*catalogue.patterned.get(predicate, ()), *listed, *catalogue.obscure]
            )
            covers = [(p, cover) for p in positions if (cover := self._cover(p, atom)) is not None]
            if len(covers) > 1 and any(type(cover) is Lottery for _, cover in covers):
                raise self._overlap(atom, covers)
            self._covers[atom] = covers[-1][1] if covers else None
        return self._covers[atom]

    def like(self, pattern: Term) -> Iterator[Term]:
        """Every covered atom that shares the pattern's ground arguments, and perhaps others."""
        if is_ground(pattern):
            yield from [pattern] if self.of(pattern) is not None else []
            return
        predicate = signature(pattern)
        for atom in (*self._catalogue.listed.get(predicate, ()), *self._obscure):
            if signature(atom) == predicate and fitted(atom, pattern):
                yield atom
        for position in self._catalogue.patterned.get(predicate, ()):
            prior = self.priors[position]
            assert not isinstance(prior, PriorTable)
            for given in fitted(prior.proposition, pattern):
                narrow = given and isinstance(prior, Prior)
                yield from self._evaluate(prior, given) if narrow else self._range(position)

    def everything(self) -> list[Term]:
        return [atom for position in range(len(self.priors)) for atom in self._range(position)]

    def _cover(self, position: int, atom: Term) -> Cover | None:
        prior = self.priors[position]
        if position in self._ranges or isinstance(prior, PriorTable):
            return self._range(position).get(atom)
        for given in matches(prior.proposition, atom, {}):
            whole = isinstance(prior, PriorOne)
            covered = self._range(position) if whole else self._evaluate(prior, given)
            if atom in covered:
                return covered[atom]
        return None

    def _range(self, position: int) -> dict[Term, Cover]:
        if position not in self._ranges:
            self._ranges[position] = self._evaluate(self.priors[position], {})
        return self._ranges[position]

    def _evaluate(self, prior: AnyPrior, given: Bindings) -> dict[Term, Cover]:
        try:
            if isinstance(prior, PriorTable):
                lottery = _from_table(prior)
            else:
                found = [given] if prior.range is None else list(self._solve(prior.range, given))
                if isinstance(prior, Prior):
                    return _chances(prior, found)
                lottery = _from_range(prior, found)
        except InputError as error:
            raise error.at(prior.place) from None
        return dict.fromkeys(lottery.tickets, lottery)

    def _overlap(self, atom: Term, covers: list[tuple[int, Cover]]) -> InputError:
        lottery = next(position for position, cover in covers if type(cover) is Lottery)
        other = next(position for position, _ in covers if position != lottery)
        earlier, later = (self.priors[position] for position in sorted((lottery, other)))
        return InputError(
            f"{show(atom)} also has the prior at {earlier.place}, and a member of a `prior one` "
            "can have no other. Narrow one of the two",
            later.place,
        )


def fitted(pattern: Term, sketch: Term) -> list[Bindings]:
    """The values that the ground arguments of one atom give to the variables of another."""
    pairs = [
        (own, other)
        for own, other in zip(row_of(pattern), row_of(sketch), strict=True)
        if is_ground(other) and binds_all(own)
    ]
    return matches((GROUP, *[own for own, _ in pairs]), (GROUP, *[each for _, each in pairs]), {})


def _chances(prior: Prior, solutions: list[Bindings]) -> dict[Term, Cover]:
    chances: dict[Term, Cover] = {}
    for found in solutions:
        atom = check_atom(substitute(prior.proposition, found))
        chance = check_chance(substitute(prior.chance, found))
        if chances.setdefault(atom, chance) != chance:
            raise InputError(f"the range gives {show(atom)} more than one chance")
    return chances


def _from_table(table: PriorTable) -> Lottery:
    total = lcm(*[share.denominator for _, share in table.shares])
    return Lottery(table, {atom: int(share * total) for atom, share in table.shares})


def _from_range(prior: PriorOne, solutions: list[Bindings]) -> Lottery:
    tickets = {check_atom(substitute(prior.proposition, found)): 1 for found in solutions}
    if prior.size is None or not tickets:
        return Lottery(prior, tickets)
    size, *others = dict.fromkeys(check_size(substitute(prior.size, each)) for each in solutions)
    if others:
        raise InputError(f"the range gives `of` more than one number: {size} and {others[0]}")
    if len(tickets) > size:
        raise InputError(f"this prior is for one of {size}, but its range has {len(tickets)}")
    return Lottery(prior, tickets, size - len(tickets))
