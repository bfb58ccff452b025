"""Numbers too long or too small for Python to print."""

import random
from decimal import Context, Decimal
from fractions import Fraction

import pytest

from kr.figures import figure, significant
from kr.syntax import show

LONG = Fraction(2 * 7**6000 + 1, 3 * 7**6000)


def test_digits_agree_with_decimal():
    dice = random.Random(0)
    for _ in range(2000):
        top = dice.randint(-(10 ** dice.randint(1, 7)), 10 ** dice.randint(1, 7))
        bottom = dice.choice([10 ** dice.randint(0, 12), dice.randint(1, 10**9)])
        expected = (Decimal(top) / bottom).normalize(Context(prec=4))
        assert significant(Fraction(top, bottom), 4) == f"{expected:g}"


@pytest.mark.parametrize(
    ("chance", "text"),
    [
        (LONG, "0.6667"),
        (LONG / 10**5000, "6.667e-5001"),
        (1 - LONG / 10**5000, "1 - 6.667e-5001"),
        (Fraction(0), "0"),
        (Fraction(1), "1"),
    ],
    ids=range(5),
)
def test_a_figure_never_passes_for_a_certainty(chance, text):
    assert figure(chance) == text


def test_a_number_too_long_to_write_is_shown_cut():
    assert show(("P", LONG, LONG / 10**9)) == "P(0.666666666666667..., 6.66666666666667...e-10)"
