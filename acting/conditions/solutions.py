"""The conditions `Solution` and `Best`."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import partial
from typing import TYPE_CHECKING

from acting.conditions.solver import Conditions
from kr.errors import InputError
from kr.formulas import atoms_in
from kr.lists import list_of
from kr.matching import matches, substitute
from kr.solutions.costs import NoModelError, check_pattern
from kr.syntax import show
from kr.terms import GROUP, Bindings, Term, TermList, members_of

if TYPE_CHECKING:
    from kr.solutions.models import Match
    from kr.solutions.space import Space


def patterns_in(conditions: Conditions, written: Iterable[Term]) -> list[Term]:
    """A set stands for each of its members."""
    patterns = [pattern for each in written for pattern in members_of(substitute(each, {}))]
    for pattern in patterns:
        for atom in filter(conditions.is_special, atoms_in(pattern)):
            raise InputError(f"{show(atom)} is a condition, and only a belief is true in a model")
        check_pattern(pattern)
    return patterns


def space_of(conditions: Conditions, written: Iterable[Term], with_costs: bool = False) -> Space:
    """No `ifdo` fires for a pattern, or for the range of a cost."""
    kb = conditions.kb
    build = partial(kb.space, patterns_in(conditions, written), conditions.solve, with_costs)
    if not with_costs:
        return build()
    if kb.costs.in_use.value:
        raise InputError("the range of a cost cannot depend on `Best`")
    return conditions.on_asked.during(None, partial(kb.costs.in_use.during, True, build))


def solution(
    conditions: Conditions, bindings: Bindings, pattern: Term, result: Term
) -> Iterator[Bindings]:
    try:
        space = space_of(conditions, [substitute(pattern, bindings)])
    except NoModelError:
        return
    for instances in space.solutions(within=_given(result, bindings)):
        yield from matches(result, _as_list(instances), bindings)


def best(
    conditions: Conditions, bindings: Bindings, pattern: Term, result: Term, cost: Term
) -> list[Bindings]:
    """A list that is given may be any of those that tie for the best."""
    try:
        space = space_of(conditions, [substitute(pattern, bindings)], with_costs=True)
    except NoModelError:
        return []
    least = found = space.proven_best()
    given = _given(result, bindings)
    if least and given is not None and given != [each.formula for each in least.instances]:
        found = space.proven_best(within=given)
    if not least or not found or found.cost != least.cost:
        return []
    return matches((GROUP, result, cost), (GROUP, _as_list(found.instances), found.cost), bindings)


def _given(result: Term, bindings: Bindings) -> list[Term] | None:
    """The members of a list that is to be tested, which spares the search for all others."""
    listed = substitute(result, bindings)
    return list(listed) if type(listed) is TermList else None


def _as_list(instances: Iterable[Match]) -> Term:
    return list_of([each.formula for each in instances])
