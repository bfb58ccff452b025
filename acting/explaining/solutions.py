"""English for `Solution` and `Best`, and why a list is not one."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from acting.conditions.solutions import patterns_in, space_of
from acting.conditions.solver import Conditions
from kr.explanation.english import English
from kr.lists import list_of
from kr.matching import matches
from kr.solutions.costs import NoModelError
from kr.syntax import show
from kr.terms import Compound, Term, TermList, row_of

if TYPE_CHECKING:
    from kr.solutions.models import Match


def solution_clause(english: English, atom: Compound) -> str:
    _, pattern, result, *cost = atom
    subject = f"a solution for {show(pattern)}"
    if cost:
        subject = f"a best solution for {show(pattern)}, at a cost of {show(cost[0])},"
    if type(result) is TermList and result.length:
        return f"{subject} is that {english.joined(list(result))}"
    return f"{subject} is {show(result)}"


def why_no_solution(conditions: Conditions, english: English, need: Term) -> list[str]:
    """Nothing unless `need`, which has failed, is a `Solution` or a `Best`."""
    form = conditions.form_of(need)
    if not form or form.name not in ("Solution", "Best"):
        return []
    _, pattern, result, *cost = row_of(need)
    given = list(result) if type(result) is TermList else None
    patterns = patterns_in(conditions, [pattern])
    for item in given or ():
        if not any(matches(each, item, {}) for each in patterns):
            return [f"{show(item)} is not an instance of {show(pattern)}."]
    try:
        space = space_of(conditions, patterns, with_costs=bool(cost))
    except NoModelError as error:
        return [f"In fact {error.message}"]

    def said(instances: Sequence[Match]) -> str:
        return english.joined([each.formula for each in instances]) if instances else "none is true"

    def fits(instances: Sequence[Match]) -> bool:
        """An instance that is believed is in every solution, whatever the search is held to."""
        return given is None or {each.formula for each in instances} <= {*given}

    if cost:
        best = space.proven_best()
        assert best is not None
        other = f"The least cost is {show(best.cost)}, where {said(best.instances)}."
        cheapest = best if given is None else space.proven_best(within=given)
        if cheapest and fits(cheapest.instances) and cheapest.cost != best.cost:
            least = show(cheapest.cost)
            return [f"With no other instance true, the cost is at least {least}.", other]
        if not matches(cost[0], best.cost, {}):
            return [other]
        within = cheapest.instances if cheapest else None
    else:
        other = f"In one solution, {said(next(space.solutions()))}."
        within = next(space.solutions(within=given), None)
    if given is None:
        return [other]
    if within is None or not fits(within):
        return ["Every model makes some other instance true.", other]
    if len(within) < len({*given}):
        return [f"A part of it is enough: {said(within)}."]
    tidy = list_of(each.formula for each in within)
    return [f"A solution is sorted and has no repeats, as in {show(tidy)}."]
