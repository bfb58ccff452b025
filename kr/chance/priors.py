"""The `prior` statements that a mind holds."""

from __future__ import annotations

from collections.abc import Hashable

from kr.chance.catalogue import AnyPrior, Catalogue, given_in, members_in, parents_in
from kr.chance.cycles import Dependencies
from kr.chance.distributions import (
    check_atom,
    check_chance,
    check_given,
    check_members,
    check_shares,
    check_size,
    check_unquantified,
)
from kr.errors import InputError
from kr.excerpts import subtraction_hint
from kr.formulas import atoms_in
from kr.journal import Cell, Journal, Table
from kr.matching import bindable_variables, is_ground, substitute
from kr.statements import Prior, PriorOne, PriorTable
from kr.terms import EQUAL, GROUP, TESTS, Bindings, Term, Var, free_variables, functor_of


class Priors:
    """The statements with their ages, by what they are about."""

    def __init__(self, journal: Journal) -> None:
        self._held: Table[Hashable, tuple[int, AnyPrior]] = Table(journal, on_change=self.rebuild)
        self._clock = Cell(journal, 0)
        self.rebuild()
        journal.views.append(self)

    def __len__(self) -> int:
        return len(self._held)

    def rebuild(self) -> None:
        self._catalogue: Catalogue | None = None
        self._dependencies: Dependencies | None = None

    def clear(self) -> None:
        self._held.empty()

    def declare(self, prior: AnyPrior) -> None:
        """Hold a prior as the newest, in place of one that differs only in its numbers."""
        _check(prior)
        dependencies = self._dependencies
        if links := _links(prior):
            dependencies = dependencies or self._all_dependencies()
            dependencies.check(*links)
            dependencies.add(*links)
        self._clock.set(self._clock.value + 1)
        self._held.put(_subject(prior), (self._clock.value, prior))
        self._dependencies = dependencies

    def _all_dependencies(self) -> Dependencies:
        dependencies = Dependencies()
        for links in filter(None, map(_links, self.in_order())):
            dependencies.add(*links)
        return dependencies

    def in_order(self) -> list[AnyPrior]:
        """The statements from old to new."""
        return [prior for _, prior in sorted(self._held.values(), key=lambda entry: entry[0])]

    def catalogue(self) -> Catalogue:
        """The same object until the priors change."""
        if self._catalogue is None:
            self._catalogue = Catalogue(self.in_order())
        return self._catalogue


def _links(prior: AnyPrior) -> tuple[list[Term], list[Term]] | None:
    """The members and parents of a conditional prior, if no range decides them."""
    given = given_in(prior)
    if given is None or prior.range is not None:
        return None
    return members_in(prior), parents_in(given)


def _subject(prior: AnyPrior) -> Hashable:
    members, clauses = members_in(prior), [prior.range, given_in(prior)]
    if prior.range is not None:
        variables = free_variables((GROUP, *members, prior.range))
        names: Bindings = {old: Var(f"#{i}") for i, old in enumerate(variables)}
        members = [substitute(member, names) for member in members]
        clauses = [None if each is None else substitute(each, names) for each in clauses]
    return type(prior).__name__, frozenset(members), *clauses


def _check(prior: AnyPrior) -> None:
    members, given = members_in(prior), given_in(prior)
    match prior:
        case Prior():
            figures = [prior.chance]
        case PriorOne():
            figures = [] if prior.size is None else [prior.size]
        case PriorTable():
            figures = [share for _, share in prior.shares]
    bound = [] if prior.range is None else free_variables(prior.range)
    for variable in free_variables((GROUP, *members, *figures, given or 0)):
        if variable not in bound:
            name = f"?{variable.name}"
            advice = subtraction_hint(variable) or f"bind it in the range, as in `for Room({name})`"
            raise InputError(f"nothing gives {name} a value in this prior; {advice}")
    if given is not None and prior.range is not None:
        _check_listable([*members, *parents_in(given)], prior.range)
    check_members([member for member in members if is_ground(member)])
    for member in members:
        if not _is_plain(member):
            check_atom(member)
    if given is not None:
        (check_given if is_ground(given) else check_unquantified)(given)
    check = check_size if isinstance(prior, PriorOne) else check_chance
    known = [check(substitute(figure, {})) for figure in figures if is_ground(figure)]
    if isinstance(prior, PriorTable) and len(known) == len(figures):
        check_shares(known)


def _check_listable(atoms: list[Term], among: Term) -> None:
    """Evidence is followed both ways, so any one atom must lead to the instances that have it."""
    listing = [atom for atom in atoms_in(among) if functor_of(atom) not in TESTS - {EQUAL}]
    listed = free_variables((GROUP, *listing))
    for variable in free_variables((GROUP, *atoms)):
        if variable not in listed and any(variable not in bindable_variables(e) for e in atoms):
            name = f"?{variable.name}"
            raise InputError(
                f"the range of this prior only tests {name}, and must list its values, "
                f"as in `for Day({name})` or `for between(1, 100, {name})`"
            )


def _is_plain(atom: Term) -> bool:
    return type(atom) in (Var, str) or (type(atom) is tuple and type(atom[0]) in (str, Var))
