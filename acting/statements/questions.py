"""The instances of a question that are believed, and those believed false."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING

from acting.answers import Answer, Answers, Truth
from acting.conditions.ordering import sorted_rows
from acting.conditions.presumptions import presumed_among
from acting.conditions.solver import Conditions
from acting.executive.executive import Executive
from kr.binding_tests import is_range
from kr.formulas import atoms_in, has_quantifier
from kr.matching import is_ground, solve_test, substitute
from kr.terms import (
    TESTS,
    Bindings,
    Compound,
    Term,
    conjunction,
    conjuncts,
    free_variables,
    functor_of,
    negate,
    split_sign,
    tuple_picker,
)

if TYPE_CHECKING:
    from acting.conditions.sharing import SharedTables

_DEEPEST = 50
_ORDINARY = 2_000


def find(
    executive: Executive, question: Term, positive: bool, negative: bool, most: int | None = None
) -> tuple[list[Compound], list[Compound]]:
    """The values of the question's variables that make it believed, and believed false.

    Once there are more than `most` in all, the rest may be left out.
    """
    variables, conditions = free_variables(question), executive.runtime.conditions

    def rows(formula: Term) -> list[Compound]:
        if most is None:
            return _rows(conditions, question, conditions.solve(formula, {}))
        # An `ifdo` hears all that a question of ordinary size asks, however few it wants.
        if conditions.on_asked.value:
            found = list(islice(conditions.solve(formula, {}), _ORDINARY))
            if len(found) < _ORDINARY:
                return _rows(conditions, question, found)
        members = conjuncts(formula)
        if (order := conditions.reordered(formula, {})) and list(order) != members:
            return _rows(conditions, question, conditions.solve(formula, {}))
        from acting.conditions.sharing import SharedTables

        return list(islice(_rows_lazily(SharedTables(conditions), formula, members, {}), most + 1))

    def ask() -> tuple[list[Compound], list[Compound]]:
        believed = rows(question) if positive else []
        if not negative or (believed and not variables) or (most is not None and believed[most:]):
            return believed, []
        if not positive or (is_ground(question) and not has_quantifier(question)):
            return believed, rows(negate(question))
        # Where a test fails, the question is not so much denied as beside the point.
        if any(map(conditions.is_worked_out, atoms_in(question))):
            return believed, []
        return believed, _rows(conditions, question, conditions.kb.denials(question))

    return executive.asking(ask)


def _rows(conditions: Conditions, question: Term, solutions: Iterable[Bindings]) -> list[Compound]:
    variables = free_variables(question)
    rows: dict[Compound, None] = {}
    pick = tuple_picker(variables)
    for each in solutions:
        try:
            rows[pick(each)] = None
        except KeyError:
            # A variable that occurs only under `unless` or the like stays a variable.
            rows[tuple(map(each.get, variables, variables))] = None
    if len(rows) > conditions.limits.answers:
        raise conditions.too_many(question)
    return sorted_rows(rows)


def _rows_lazily(
    tables: SharedTables, question: Term, members: Sequence[Term], found: Bindings
) -> Iterator[Compound]:
    """The same rows in the same order, each as it is needed, for as long as each member of a
    conjunction gives values to all of its own variables."""
    conditions = tables.conditions
    first, depth = members[0] if members else question, len(conjuncts(question)) - len(members)
    is_waiting = functor_of(split_sign(first)[0]) in TESTS and solve_test(first, found) is None
    is_waiting = is_waiting or conditions.is_waiting(first, found)
    if members and not is_waiting and depth < _DEEPEST:
        if conditions.is_binding_test(first) and is_range(substitute(first, found)):
            # Its numbers come in order, and may be far too many to list.
            for each in conditions.solve(first, found):
                yield from _rows_lazily(tables, question, members[1:], each)
            return
        variables, solutions = free_variables(first), tables.solve(first, found)
        if all(is_ground(each.get(name, name)) for each in solutions for name in variables):
            rows = {tuple([each[name] for name in variables]): each for each in solutions}
            for row in sorted_rows(rows):
                yield from _rows_lazily(tables, question, members[1:], rows[row])
            return
    solutions = [
        each
        for each in tables.solve(conjunction(members), found)
        if conditions.keeps_apart((question,), each)
    ]
    yield from _rows(conditions, question, solutions)


def as_answered(conditions: Conditions, question: Term, rows: Sequence[Compound]) -> Term:
    """The question, ready to have the values of these rows put in."""
    bound = [name for row in rows[:1] for name in free_variables(question) if name not in row]
    return conditions.scoped(question, bound) if bound else question


def answers_to(executive: Executive, question: Term) -> Answers:
    variables = free_variables(question)
    believed, denied = find(executive, question, positive=True, negative=True)
    truth = Truth.TRUE if believed else Truth.FALSE if denied and not variables else Truth.UNKNOWN
    denial, positions = negate(question), {each.name: i for i, each in enumerate(variables)}
    shown = as_answered(executive.runtime.conditions, question, believed)
    answers = [*map(partial(Answer, shown, positions), believed)]
    denials = [Answer(denial, positions, row) for row in denied]
    presumed: list[Answer] = []
    if executive.runtime.kb.defaults.held:
        rows = [(shown, row) for row in believed] + [(denial, row) for row in denied]
        terms = [substitute(each, dict(zip(variables, row, strict=True))) for each, row in rows]
        marked = set(presumed_among(executive.runtime.conditions, terms) or ())
        presumed = [e for e, term in zip(answers + denials, terms, strict=True) if term in marked]
    return Answers(answers, denials, truth, presumed)
