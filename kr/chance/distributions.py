"""The instances of a `prior` statement, one for each solution of its range."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from math import lcm

from kr.chance.catalogue import AnyPrior, parents_in
from kr.errors import InputError
from kr.formulas import fact_of, has_quantifier
from kr.matching import substitute
from kr.records import NamedTuple
from kr.schemas import POLICIES
from kr.statements import Prior, PriorOne, PriorTable
from kr.syntax import show
from kr.terms import Bindings, Number, Term, functor_of


class Distribution(NamedTuple):
    """Where `given` holds, at most one of some atoms is true, each with its weight of the total.

    The rest of the total is the chance that none is. `position` is that of the prior, by age.
    """

    prior: AnyPrior
    position: int
    weights: dict[Term, int]
    total: int
    given: Term | None = None
    parents: Sequence[Term] = ()


def distributions_of(
    prior: AnyPrior, position: int, solutions: Sequence[Bindings]
) -> list[Distribution]:
    if isinstance(prior, PriorOne):
        return [_among(prior, position, solutions)] if solutions else []
    found: dict[Hashable, Distribution] = {}
    for bindings in solutions:
        weights, total = (
            _one(prior, bindings) if isinstance(prior, Prior) else _table(prior, bindings)
        )
        given = None if prior.given is None else substitute(prior.given, bindings)
        new = Distribution(prior, position, weights, total, given, check_given(given))
        for member in weights:
            old = found.setdefault((member, given), new)
            if old is not new and (old.weights, old.total) != (weights, total):
                raise InputError(f"the range gives {show(member)} more than one chance")
    return list({id(each): each for each in found.values()}.values())


def _one(prior: Prior, bindings: Bindings) -> tuple[dict[Term, int], int]:
    chance = check_chance(substitute(prior.chance, bindings))
    atom = check_atom(substitute(prior.proposition, bindings))
    return {atom: chance.numerator}, chance.denominator


def _table(table: PriorTable, bindings: Bindings) -> tuple[dict[Term, int], int]:
    shares = [check_chance(substitute(share, bindings)) for _, share in table.shares]
    weights, total = check_shares(shares)
    members = check_members([substitute(member, bindings) for member, _ in table.shares])
    return dict(zip(members, weights, strict=True)), total


def _among(prior: PriorOne, position: int, solutions: Sequence[Bindings]) -> Distribution:
    weights = {check_atom(substitute(prior.proposition, found)): 1 for found in solutions}
    if prior.size is None:
        return Distribution(prior, position, weights, len(weights))
    size, *others = dict.fromkeys(check_size(substitute(prior.size, each)) for each in solutions)
    if others:
        raise InputError(f"the range gives `of` more than one number: {size} and {others[0]}")
    if len(weights) > size:
        raise InputError(f"this prior is for one of {size}, but its range has {len(weights)}")
    return Distribution(prior, position, weights, size)


def _is_proposition(term: Term) -> bool:
    fact = fact_of(term)
    return fact is not None and fact[1] and functor_of(term) not in POLICIES


def check_atom(proposition: Term) -> Term:
    if not _is_proposition(proposition):
        raise InputError(
            f"a prior is for a plain proposition, and {show(proposition)} is not one. "
            "Give the prior to a new proposition, and tie the two with <=>"
        )
    return proposition


def check_unquantified(given: Term) -> None:
    if has_quantifier(given):
        raise InputError(
            f"a prior cannot be given {show(given)}, which has a quantifier. "
            "Let the range list the instances, as in `given Fire(?r) for Room(?r)`"
        )


def check_given(given: Term | None) -> list[Term]:
    """The atoms of a ground condition."""
    parents = parents_in(given)
    if given is not None and (len(parents) != 1 or parents[0] != given):
        check_unquantified(given)
    for parent in parents:
        if not _is_proposition(parent):
            raise InputError(f"a prior is given a formula, and {show(parent)} is no proposition")
    return parents


def check_members(members: list[Term]) -> list[Term]:
    seen: set[Term] = set()
    for member in members:
        if check_atom(member) in seen:
            raise InputError(f"{show(member)} stands twice in this table")
        seen.add(member)
    return members


def check_shares(shares: Sequence[Number]) -> tuple[list[int], int]:
    """A table's shares as whole numbers, and their total."""
    total = lcm(*[share.denominator for share in shares])
    weights = [share.numerator * (total // share.denominator) for share in shares]
    if sum(weights) != total:
        raise InputError(
            "exactly one of these is true, so their chances must add up to 1, not "
            f"{show(sum(shares))}. Add the missing case, or write exact shares such as 1 / 3"
        )
    return weights, total


def check_chance(figure: Term) -> Number:
    if not isinstance(figure, Number) or not 0 <= figure.numerator <= figure.denominator:
        raise InputError(f"a probability is a number from 0 to 1, and {show(figure)} is not one")
    return figure


def check_size(figure: Term) -> int:
    if type(figure) is not int or figure < 1:
        raise InputError(f"`of` takes a whole number from 1 up, and {show(figure)} is not one")
    return figure
