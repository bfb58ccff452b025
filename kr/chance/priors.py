"""The `prior` statements that a mind holds."""

from __future__ import annotations

from collections.abc import Hashable
from typing import TypeAlias

from kr.errors import InputError
from kr.formulas import Signature, fact_of, signature
from kr.journal import Cell, Journal, Table
from kr.matching import bindable_variables, is_ground, substitute
from kr.schemas import POLICIES
from kr.statements import Prior, PriorOne, PriorTable
from kr.syntax import show
from kr.terms import GROUP, Bindings, Number, Term, Var, free_variables, functor_of

AnyPrior: TypeAlias = Prior | PriorOne | PriorTable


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

    def clear(self) -> None:
        self._held.empty()

    def declare(self, prior: AnyPrior) -> None:
        """Hold a prior as the newest, in place of one that differs only in its numbers."""
        _check(prior)
        self._clock.set(self._clock.value + 1)
        self._held.put(_subject(prior), (self._clock.value, prior))

    def in_order(self) -> list[AnyPrior]:
        """The statements from old to new."""
        return [prior for _, prior in sorted(self._held.values(), key=lambda entry: entry[0])]

    def catalogue(self) -> Catalogue:
        """The same object until the priors change."""
        if self._catalogue is None:
            self._catalogue = Catalogue(self.in_order())
        return self._catalogue


class Catalogue:
    """The positions of the priors, filed by the atoms that they could be for.

    `listed` priors name their atoms, and `patterned` ones can be matched against an atom. Only
    their ranges can tell the atoms of the `obscure` ones, as with `Holds(cell(?x + 1, 0), pit)`.
    """

    def __init__(self, priors: list[AnyPrior]) -> None:
        self.priors = priors
        self.listed: dict[Signature, dict[Term, list[int]]] = {}
        self.patterned: dict[Signature, list[int]] = {}
        self.obscure: list[int] = []
        self.ranges: list[Term] = []
        for position, prior in enumerate(priors):
            if isinstance(prior, PriorTable):
                self._list([atom for atom, _ in prior.shares], position)
                continue
            self.ranges += [] if prior.range is None else [prior.range]
            pattern = prior.proposition
            if is_ground(pattern):
                self._list([pattern], position)
            elif _can_be_matched(pattern):
                self.patterned.setdefault(signature(pattern), []).append(position)
            else:
                self.obscure.append(position)

    def _list(self, atoms: list[Term], position: int) -> None:
        for atom in atoms:
            self.listed.setdefault(signature(atom), {}).setdefault(atom, []).append(position)


def binds_all(pattern: Term) -> bool:
    """Whether matching gives a value to each of the pattern's variables."""
    if type(pattern) is not tuple:
        return True
    return set(free_variables(pattern)).issubset(bindable_variables(pattern))


def _can_be_matched(pattern: Term) -> bool:
    plain = type(functor_of(pattern)) is not Var and len(signature(pattern)) == 2
    return plain and binds_all(pattern)


def check_atom(proposition: Term) -> Term:
    fact = fact_of(proposition)
    if fact is None or not fact[1] or functor_of(proposition) in POLICIES:
        raise InputError(
            f"a prior is for a plain proposition, and {show(proposition)} is not one. "
            "Give the prior to a new proposition, and tie the two with <=>"
        )
    return proposition


def _subject(prior: AnyPrior) -> Hashable:
    if isinstance(prior, PriorTable):
        return frozenset(proposition for proposition, _ in prior.shares)
    subject = (GROUP, prior.proposition, *([] if prior.range is None else [prior.range]))
    names: Bindings = {old: Var(f"#{i}") for i, old in enumerate(free_variables(subject))}
    return isinstance(prior, Prior), substitute(subject, names)


def _check(prior: AnyPrior) -> None:
    if isinstance(prior, PriorTable):
        _check_table(prior)
        return
    figure = prior.chance if isinstance(prior, Prior) else prior.size
    bound = [] if prior.range is None else free_variables(prior.range)
    for variable in free_variables((GROUP, prior.proposition, figure or 0)):
        if variable not in bound:
            raise InputError(
                f"nothing gives ?{variable.name} a value in this prior; "
                f"bind it in the range, as in `for Room(?{variable.name})`"
            )
    if is_ground(prior.proposition) or not _is_plain(prior.proposition):
        check_atom(prior.proposition)
    if figure is not None and is_ground(figure):
        (check_chance if isinstance(prior, Prior) else check_size)(substitute(figure, {}))


def _is_plain(atom: Term) -> bool:
    return type(atom) is Var or (type(atom) is tuple and type(atom[0]) in (str, Var))


def _check_table(table: PriorTable) -> None:
    seen: set[Term] = set()
    for proposition, _ in table.shares:
        if not is_ground(proposition):
            raise InputError(f"a table of priors cannot have variables, as {show(proposition)} has")
        if check_atom(proposition) in seen:
            raise InputError(f"{show(proposition)} stands twice in this table")
        seen.add(proposition)
    total = sum(share for _, share in table.shares)
    if total != 1:
        raise InputError(
            f"exactly one of these is true, so their chances must add up to 1, not {show(total)}. "
            "Add the missing case, or write exact shares such as 1 / 3"
        )


def check_chance(figure: Term) -> Number:
    if not isinstance(figure, Number) or not 0 <= figure <= 1:
        raise InputError(f"a probability is a number from 0 to 1, and {show(figure)} is not one")
    return figure


def check_size(figure: Term) -> int:
    if type(figure) is not int or figure < 1:
        raise InputError(f"`of` takes a whole number from 1 up, and {show(figure)} is not one")
    return figure
