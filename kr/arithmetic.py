"""Exact arithmetic and the tests that compare terms."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any

from kr.errors import InputError, LimitError
from kr.terms import EQUAL, OPERATORS, UNEQUAL, Compound, Number, Op, Term, number

MOST_BITS = 10_000
# An exact chance may be longer than any number that a program can write or build.
_MOST_BITS_FROM_A_CHANCE = 2_000_000


class CalculationError(InputError):
    """Arithmetic that has no value."""


def _power(base: Number, exponent: Number) -> Number:
    if type(exponent) is not int:
        raise CalculationError("the power after ** must be a whole number")
    if (max(abs(base.numerator), base.denominator).bit_length() - 1) * abs(exponent) > MOST_BITS:
        raise _too_large()
    return Fraction(base) ** exponent


def _too_large(most: int = MOST_BITS) -> LimitError:
    return LimitError(f"a calculation gave a number of more than {most} bits")


def is_too_long(value: Number, most: int = MOST_BITS) -> bool:
    return value.numerator.bit_length() > most or value.denominator.bit_length() > most


def _round(value: Number, places: Number = 0) -> Number:
    """Halves round away from zero, as on paper."""
    if type(places) is not int or abs(places) > MOST_BITS:
        raise CalculationError("round takes a small whole number of places")
    scale = Fraction(10) ** places
    magnitude = math.floor(max(value, -value) * scale + Fraction(1, 2)) / scale
    return magnitude if value >= 0 else -magnitude


_FUNCTIONS: dict[Term, Callable[..., Number]] = {
    Op.PLUS: operator.add,
    Op.MINUS: operator.sub,
    Op.TIMES: operator.mul,
    Op.DIVIDE: Fraction,
    Op.MOD: operator.mod,
    Op.DIV: operator.floordiv,
    Op.POWER: _power,
    "abs": abs,
    "min": min,
    "max": max,
    "round": _round,
}
_ARITIES: dict[Term, range] = {
    **dict.fromkeys(OPERATORS, range(2, 3)),
    "abs": range(1, 2),
    "min": range(2, 2**31),
    "max": range(2, 2**31),
    "round": range(1, 3),
}
_ORDERINGS: dict[Term, Callable[[Any, Any], bool]] = {
    Op.LESS: operator.lt,
    Op.AT_MOST: operator.le,
    Op.MORE: operator.gt,
    Op.AT_LEAST: operator.ge,
}
#: What each test means for two numbers.
COMPARISONS = _ORDERINGS | {EQUAL: operator.eq, UNEQUAL: operator.ne}
ARITHMETIC = frozenset(_FUNCTIONS)
NUMBERS = frozenset({int, Fraction})


def is_arithmetic(term: Term) -> bool:
    """Whether the term has a value once its arguments are numbers."""
    return type(term) is tuple and term[0] in _ARITIES and len(term) - 1 in _ARITIES[term[0]]


def calculate(functor: Term, args: Sequence[Number]) -> Number:
    """The value of an operator, or of `abs`, `min`, `max` or `round`."""
    try:
        value = _FUNCTIONS[functor](*args)
    except ZeroDivisionError:
        raise CalculationError("division by zero") from None
    if type(value) is int and value.bit_length() <= MOST_BITS:
        return value
    if is_too_long(value):
        most = _MOST_BITS_FROM_A_CHANCE if any(map(is_too_long, args)) else MOST_BITS
        if is_too_long(value, most):
            raise _too_large(most)
    return number(value)


def passes(test: Compound) -> bool:
    """Whether a test without variables holds. Only numbers are ordered."""
    functor, left, right = test
    if functor is EQUAL:
        return bool(left == right)
    if functor is UNEQUAL:
        return bool(left != right)
    return type(left) in NUMBERS and type(right) in NUMBERS and _ORDERINGS[functor](left, right)
