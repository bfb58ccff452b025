"""Putting tests in a form and an order in which a join can use them.

>>> x, y = Var("x"), Var("y")
>>> inverse = inverse_of((EQUAL, y, (Op.PLUS, x, 1)), {y})
>>> inverse.rest, inverse.solve((5, 1))
(?x, [4])
"""

from __future__ import annotations

from collections.abc import Container, Iterator, Sequence
from itertools import chain

from kr.arithmetic import NUMBERS, calculate, is_arithmetic
from kr.formulas import arithmetic_in, flows_of
from kr.matching import bindable_variables
from kr.records import NamedTuple
from kr.terms import (
    EQUAL,
    GROUP,
    Compound,
    Number,
    Op,
    Term,
    TermSet,
    Var,
    free_variables,
    functor_of,
    parts_of,
)

_OPPOSITES: dict[Term, Op] = {
    Op.PLUS: Op.MINUS,
    Op.MINUS: Op.PLUS,
    Op.TIMES: Op.DIVIDE,
    Op.DIVIDE: Op.TIMES,
}


def flattened(atoms: Sequence[Term], tests: Sequence[Term]) -> tuple[list[Term], list[Term]]:
    """`f(x + 1)` as `f(v)` and `v = x + 1`, so that it can be matched before x is known."""
    if not arithmetic_in((GROUP, *chain.from_iterable(map(parts_of, (*atoms, *tests))))):
        return list(atoms), list(tests)
    equations: list[Term] = []

    def plain(term: Term) -> Term:
        if is_arithmetic(term):
            equations.append((EQUAL, Var(f"=={len(equations)}"), term))
            return parts_of(equations[-1])[1]
        if not arithmetic_in(term):
            return term
        parts = map(plain, parts_of(term))
        return TermSet(parts) if type(term) is TermSet else tuple(parts)

    def side(term: Term) -> Term:
        return term if is_arithmetic(term) else plain(term)

    atoms = [tuple(map(plain, atom)) if type(atom) is tuple else atom for atom in atoms]
    tests = [tuple(map(side, parts_of(t))) if functor_of(t) is EQUAL else t for t in tests]
    return atoms, tests + equations


def has_value(term: Term, known: Container[Term]) -> bool:
    return all(variable in known for variable in free_variables(term))


def sides(test: Term, known: Container[Term]) -> tuple[Term, Term] | None:
    """The side of an `=` that has a value, and the side that has none."""
    if functor_of(test) is not EQUAL:
        return None
    _, left, right = parts_of(test)
    if has_value(left, known) == has_value(right, known):
        return None
    return (left, right) if has_value(left, known) else (right, left)


def solvable(tests: Sequence[Term], known: set[Term]) -> Iterator[Term]:
    """The tests that can be applied, each when it can. What they bind is added to `known`."""

    def is_ready(test: Term) -> bool:
        return has_value(test, known) or any(
            has_value(given, known) and has_value(rest, known.union(bindable_variables(rest)))
            for given, rest in flows_of(test)
        )

    waiting = list(tests)
    while test := next(filter(is_ready, waiting), None):
        waiting.remove(test)
        yield test
        known.update(free_variables(test))


class Inverse(NamedTuple):
    """An equation read backward, to give `rest` a value from those of the `given` terms.

    These are one side of it, and then an operand for each operator to undo in the other side.
    """

    given: Compound
    operators: list[tuple[Term, bool]]
    rest: Term

    def solve(self, values: Compound) -> list[Number] | None:
        """The value, if there is one. None if any would do, or if an operand is no number."""
        result, *operands = values
        if not NUMBERS.issuperset(map(type, operands)):
            return None
        if type(result) not in NUMBERS:
            return []
        for (operator, comes_first), operand in zip(self.operators, operands, strict=True):
            if operand == 0 and operator in (Op.TIMES, Op.DIVIDE):
                return [] if result and (comes_first or operator is Op.TIMES) else None
            if not comes_first or operator in (Op.PLUS, Op.TIMES):
                result = calculate(_OPPOSITES[operator], (result, operand))
            elif result or operator is Op.MINUS:
                result = calculate(operator, (operand, result))
            else:
                return []
        return [result]


def inverse_of(test: Term, known: Container[Term]) -> Inverse | None:
    """None unless the test equates what is known with a calculation that is partly known."""
    if (pair := sides(test, known)) is None:
        return None
    given, operators, rest = [pair[0]], [], pair[1]
    while functor_of(rest) in _OPPOSITES:
        operator, operand, other = parts_of(rest)
        if not (comes_first := has_value(operand, known)):
            operand, other = other, operand
        if not has_value(operand, known):
            break
        given.append(operand)
        operators.append((operator, comes_first))
        rest = other
    return Inverse(tuple(given), operators, rest) if operators else None
