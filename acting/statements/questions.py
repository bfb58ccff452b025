"""The instances of a question that are believed, and those believed false."""

from __future__ import annotations

from operator import itemgetter

from acting.answers import Answer, Answers, Truth
from acting.conditions.ordering import sorted_rows
from acting.executive.executive import Executive
from kr.formulas import atoms_in, has_quantifier
from kr.matching import is_ground
from kr.terms import Bindings, Compound, Term, free_variables, negate


def find(
    executive: Executive, question: Term, positive: bool, negative: bool
) -> tuple[list[Compound], ...]:
    """The values of the question's variables that make it believed, and believed false."""
    variables, conditions = free_variables(question), executive.runtime.conditions

    def rows(solutions: list[Bindings]) -> list[Compound]:
        try:
            columns = [list(map(itemgetter(name), solutions)) for name in variables]
        except KeyError:
            # A variable that occurs only under `unless` or the like stays a variable.
            columns = [[each.get(name, name) for each in solutions] for name in variables]
        return sorted_rows(
            dict.fromkeys(zip(*columns, strict=True) if columns else [()] * len(solutions))
        )

    def ask() -> tuple[list[Compound], ...]:
        solve = conditions.solve
        believed = rows(list(solve(question, {}))) if positive else []
        if not negative or (believed and not variables):
            return believed, []
        if not positive or (is_ground(question) and not has_quantifier(question)):
            return believed, rows(list(solve(negate(question), {})))
        # Where a test fails, the question is not so much denied as beside the point.
        if any(map(conditions.is_worked_out, atoms_in(question))):
            return believed, []
        return believed, rows(conditions.kb.denials(question))

    return executive.asking(ask)


def answers_to(executive: Executive, question: Term) -> Answers:
    variables = free_variables(question)
    believed, denied = find(executive, question, positive=True, negative=True)
    truth = Truth.TRUE if believed else Truth.FALSE if denied and not variables else Truth.UNKNOWN
    denial, positions = negate(question), {each.name: i for i, each in enumerate(variables)}
    return Answers(
        [Answer(question, positions, row) for row in believed],
        [Answer(denial, positions, row) for row in denied],
        truth,
    )
