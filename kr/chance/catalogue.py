"""The priors filed by the atoms that they could be for, and by those that they could be given."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TypeAlias

from kr.formulas import Signature, atoms_in, signature, unify
from kr.matching import bindable_variables, is_ground, matches
from kr.statements import Prior, PriorOne, PriorTable
from kr.terms import TESTS, Bindings, Term, Var, free_variables, functor_of

AnyPrior: TypeAlias = Prior | PriorOne | PriorTable


def members_in(prior: AnyPrior) -> list[Term]:
    if isinstance(prior, PriorTable):
        return [member for member, _ in prior.shares]
    return [prior.proposition]


def given_in(prior: AnyPrior) -> Term | None:
    return None if isinstance(prior, PriorOne) else prior.given


def parents_in(given: Term | None) -> list[Term]:
    """The atoms of a prior's condition."""
    atoms = () if given is None else dict.fromkeys(atoms_in(given))
    return [atom for atom in atoms if functor_of(atom) not in TESTS]


class Filing:
    """The positions of priors, by atoms or patterns that stand in them.

    Only its range can tell the atoms of an `obscure` one, as with `prior ?p 0.5 for Maybe(?p)`.
    """

    def __init__(self) -> None:
        self.listed: dict[Signature, dict[Term, list[int]]] = {}
        self.patterned: dict[Signature, list[tuple[int, Term, bool]]] = {}
        self.obscure: dict[int, None] = {}

    def file(self, pattern: Term, position: int) -> None:
        if is_ground(pattern):
            self.listed.setdefault(signature(pattern), {}).setdefault(pattern, []).append(position)
        elif type(functor_of(pattern)) is Var or len(signature(pattern)) > 2:
            self.obscure[position] = None
        else:
            binds_all = set(free_variables(pattern)).issubset(bindable_variables(pattern))
            self.patterned.setdefault(signature(pattern), []).append((position, pattern, binds_all))

    def having(self, atom: Term) -> Iterator[tuple[int, Bindings]]:
        """The priors that may have this atom, with what it would make of their variables."""
        predicate = signature(atom)
        for position in (*self.listed.get(predicate, {}).get(atom, ()), *self.obscure):
            yield position, {}
        for position, pattern, binds_all in self.patterned.get(predicate, ()):
            for bindings in matches(pattern, atom, {}) if binds_all else unify(pattern, atom):
                yield position, bindings


class Catalogue:
    def __init__(self, priors: list[AnyPrior]) -> None:
        self.priors = priors
        self.ranges = [prior.range for prior in priors if prior.range is not None]
        self.members, self.parents = Filing(), Filing()
        for position, prior in enumerate(priors):
            for member in members_in(prior):
                self.members.file(member, position)
            for parent in parents_in(given_in(prior)):
                self.parents.file(parent, position)
