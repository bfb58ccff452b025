"""Which prior covers which atom, on the beliefs of the moment."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from math import lcm

from kr.chance.priors import (
    AnyPrior,
    Catalogue,
    check_atom,
    check_chance,
    check_size,
)
from kr.errors import InputError
from kr.formulas import Signature, signature, unify
from kr.matching import is_ground, matches, substitute
from kr.statements import Prior, PriorOne, PriorTable
from kr.syntax import show
from kr.terms import Bindings, Number, Term

Solve = Callable[[Term, Bindings], Iterable[Bindings]]


@dataclass(slots=True, eq=False)
class Distribution:
    """Atoms of which exactly one is true, each with a whole number as its weight.

    The `spare` weight belongs to things that have no name yet.
    """

    prior: PriorOne | PriorTable
    weights: dict[Term, int]
    spare: int = 0


Cover = Number | Distribution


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
        """An atom's independent chance, or its distribution. The newest prior counts."""
        if atom not in self._covers:
            catalogue, predicate = self._catalogue, signature(atom)
            listed = catalogue.listed.get(predicate, {}).get(atom, ())
            positions = sorted(
                [*catalogue.patterned.get(predicate, ()), *listed, *catalogue.obscure]
            )
            covers = [(p, cover) for p in positions if (cover := self._cover(p, atom)) is not None]
            if len(covers) > 1 and any(type(cover) is Distribution for _, cover in covers):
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
            if signature(atom) == predicate and unify(atom, pattern):
                yield atom
        for position in self._catalogue.patterned.get(predicate, ()):
            prior = self.priors[position]
            assert not isinstance(prior, PriorTable)
            for given in unify(prior.proposition, pattern):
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
                distribution = _from_table(prior)
            else:
                found = [given] if prior.range is None else list(self._solve(prior.range, given))
                if isinstance(prior, Prior):
                    return _chances(prior, found)
                distribution = _from_range(prior, found)
        except InputError as error:
            raise error.at(prior.place) from None
        return dict.fromkeys(distribution.weights, distribution)

    def _overlap(self, atom: Term, covers: list[tuple[int, Cover]]) -> InputError:
        distribution = next(position for position, cover in covers if type(cover) is Distribution)
        other = next(position for position, _ in covers if position != distribution)
        earlier, later = (self.priors[position] for position in sorted((distribution, other)))
        return InputError(
            f"{show(atom)} also has the prior at {earlier.place}, and a member of a `prior one` "
            "can have no other. Narrow one of the two",
            later.place,
        )


def _chances(prior: Prior, solutions: list[Bindings]) -> dict[Term, Cover]:
    chances: dict[Term, Cover] = {}
    for found in solutions:
        atom = check_atom(substitute(prior.proposition, found))
        chance = check_chance(substitute(prior.chance, found))
        if chances.setdefault(atom, chance) != chance:
            raise InputError(f"the range gives {show(atom)} more than one chance")
    return chances


def _from_table(table: PriorTable) -> Distribution:
    total = lcm(*[share.denominator for _, share in table.shares])
    return Distribution(table, {atom: int(share * total) for atom, share in table.shares})


def _from_range(prior: PriorOne, solutions: list[Bindings]) -> Distribution:
    weights = {check_atom(substitute(prior.proposition, found)): 1 for found in solutions}
    if prior.size is None or not weights:
        return Distribution(prior, weights)
    size, *others = dict.fromkeys(check_size(substitute(prior.size, each)) for each in solutions)
    if others:
        raise InputError(f"the range gives `of` more than one number: {size} and {others[0]}")
    if len(weights) > size:
        raise InputError(f"this prior is for one of {size}, but its range has {len(weights)}")
    return Distribution(prior, weights, size - len(weights))
