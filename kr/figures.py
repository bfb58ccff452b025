"""Exact numbers to a few significant digits, however small or long they are."""

from __future__ import annotations

from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal
from fractions import Fraction
from math import log10

_NEARLY_CERTAIN = Fraction(9999, 10000)


def significant(value: int | Fraction, digits: int) -> str:
    """It divides first, since a number of thousands of digits is slow to turn into text."""
    top, bottom = abs(value.numerator), value.denominator
    if not top:
        return "0"
    places = digits + 2 - int(log10(top) - log10(bottom))
    whole, rest = divmod(top * 10 ** max(places, 0), bottom * 10 ** max(-places, 0))
    # A last digit of 1 stands for any remainder, so that only a true half rounds as one.
    cut = Decimal(f"{'-' * (value < 0)}{whole}{int(rest > 0)}e{-places - 1}")
    return f"{cut.normalize(Context(prec=digits, Emin=MIN_EMIN, Emax=MAX_EMAX)):g}"


def figure(chance: Fraction) -> str:
    """Four significant digits, with a near certainty told from a certainty."""
    if chance > _NEARLY_CERTAIN and chance != 1:
        return f"1 - {figure(1 - chance)}"
    return significant(chance, 4)


def span(low: Fraction, high: Fraction) -> str:
    return figure(low) if low == high else f"from {figure(low)} to {figure(high)}"
