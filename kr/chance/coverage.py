"""Which priors cover which atom, on the beliefs of the moment."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator
from itertools import pairwise

from kr.chance.catalogue import AnyPrior, Catalogue, Filing
from kr.chance.distributions import Distribution, distributions_of
from kr.errors import InputError
from kr.formulas import Signature, signature, unify
from kr.matching import is_ground
from kr.records import NamedTuple
from kr.statements import Prior, PriorOne
from kr.syntax import show
from kr.terms import Bindings, Term

Solve = Callable[[Term, Bindings], Iterable[Bindings]]


class Covering:
    """Atoms that are drawn together, and their distributions, of which the first to apply counts.

    A distribution gives no chance to a member that only the others have.
    """

    __slots__ = ("distributions", "members")

    def __init__(self, members: list[Term], distributions: list[Distribution]) -> None:
        self.members = members
        self.distributions = distributions

    def may_rule_out(self, member: Term, truth: bool) -> bool:
        """Whether some distribution gives no chance that the member has this value."""
        never = [0 if truth else each.total for each in self.distributions]
        return any(map(int.__eq__, never, (d.weights.get(member, 0) for d in self.distributions)))


class _Instances(NamedTuple):
    by_member: dict[Term, list[Distribution]]
    by_parent: dict[Term, list[Distribution]]


class Coverage:
    """A range is tested for the one atom in question, unless all of it is needed."""

    def __init__(self, catalogue: Catalogue, solve: Solve) -> None:
        self._catalogue = catalogue
        self._solve = solve
        self._nodes: dict[Term, Covering | None] = {}
        self._instances: dict[Hashable, _Instances] = {}
        self._filings = (catalogue.members, catalogue.parents)
        self._obscure = [
            atom
            for side, filing in enumerate(self._filings)
            for position in filing.obscure
            for atom in self._evaluate(position, {})[side]
        ]

    def predicates(self) -> list[Signature]:
        """Of the atoms that priors are for, or are given."""
        filed = [each for filing in self._filings for each in (*filing.patterned, *filing.listed)]
        return [*filed, *map(signature, self._obscure)]

    def of(self, atom: Term) -> Covering | None:
        if atom not in self._nodes:
            node = self._node(atom)
            self._nodes.update(dict.fromkeys(node.members if node else [atom], node))
        return self._nodes[atom]

    def children(self, atom: Term) -> list[Term]:
        """A member of each distribution that is given something about this atom."""
        return [
            next(iter(distribution.weights))
            for position, bindings in self._catalogue.parents.having(atom)
            for distribution in self._evaluate(position, bindings).by_parent.get(atom, ())
        ]

    def like(self, pattern: Term, with_parents: bool = True) -> Iterator[Term]:
        """Every atom of a prior that shares the pattern's ground arguments, and perhaps others."""
        if is_ground(pattern):
            yield from [pattern] if self.of(pattern) or self.children(pattern) else []
            return
        predicate = signature(pattern)
        filings: Iterable[Filing] = self._filings if with_parents else self._filings[:1]
        for side, filing in enumerate(filings):
            for atom in (*filing.listed.get(predicate, ()), *self._obscure):
                if signature(atom) == predicate and unify(atom, pattern):
                    yield atom
            for position, own, _ in filing.patterned.get(predicate, ()):
                for bindings in unify(own, pattern):
                    yield from self._evaluate(position, bindings)[side]

    def everything(self) -> list[Term]:
        whole = [self._evaluate(position, {}) for position in range(len(self._catalogue.priors))]
        return [atom for instances in whole for atoms in instances for atom in atoms]

    def _evaluate(self, position: int, bindings: Bindings) -> _Instances:
        prior = self._catalogue.priors[position]
        if position in self._instances or isinstance(prior, PriorOne):
            bindings = {}
        key = (position, *bindings.items()) if bindings else position
        if key not in self._instances:
            self._instances[key] = self._instantiate(prior, position, bindings)
        return self._instances[key]

    def _instantiate(self, prior: AnyPrior, position: int, bindings: Bindings) -> _Instances:
        instances = _Instances({}, {})
        try:
            solutions = [{}] if prior.range is None else list(self._solve(prior.range, bindings))
            for distribution in distributions_of(prior, position, solutions):
                for member in distribution.weights:
                    instances.by_member.setdefault(member, []).append(distribution)
                for parent in distribution.parents:
                    instances.by_parent.setdefault(parent, []).append(distribution)
        except InputError as error:
            raise error.at(prior.place) from None
        return instances

    def _node(self, atom: Term) -> Covering | None:
        found: dict[Hashable, Distribution] = {}
        members, seen = [atom], {atom}
        for member in members:
            own: dict[Hashable, Distribution] = {}
            for position, bindings in self._catalogue.members.having(member):
                for each in self._evaluate(position, bindings).by_member.get(member, ()):
                    own[position, each.given, next(iter(each.weights))] = each
            if len(own) > 1:
                _check_overlap(member, sorted(own.values(), key=lambda each: each.position))
            for key in own:
                if key not in found:
                    found[key] = own[key]
                    new = [other for other in own[key].weights if other not in seen]
                    seen.update(new)
                    members += new
        if not found:
            return None
        latest = sorted(found.values(), key=lambda each: each.position)[::-1]
        last = next((i for i, each in enumerate(latest) if each.given is None), len(latest))
        if members[1:]:
            members = list({member: None for each in latest[::-1] for member in each.weights})
        return Covering(members, latest[: last + 1])


def _check_overlap(atom: Term, covers: list[Distribution]) -> None:
    """Tables may share a member, as the rows of one conditional table, if at most one is plain."""
    tables = [each for each in covers if not isinstance(each.prior, Prior)]
    clashing = [each for each in tables if each.given is None]
    if tables and len(tables) < len(covers):
        clashing = [tables[0], next(each for each in covers if isinstance(each.prior, Prior))]
    for earlier, later in pairwise(sorted(clashing, key=lambda each: each.position)):
        raise InputError(
            f"{show(atom)} also has the prior at {earlier.prior.place}, and a member of a "
            "`prior one` can have no other. Narrow one of the two",
            later.prior.place,
        )
