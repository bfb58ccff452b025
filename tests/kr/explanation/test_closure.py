"""`why` says so where a proof holds only because a count stops at the named individuals."""

import pytest

from thinkaloud import Mind

CROWDED = "all(x)(P(x)). nexists(_, 2, _)(x)(P(x): P(x)). Q(a). Q(b)."
CUPS = "nexists(1, 1, 2)(c)(Cup(c): Full(c)). Cup({left, right}). ~Full(left)."


@pytest.mark.parametrize(
    ("program", "belief", "rests_on_names"),
    [
        (CROWDED, "all(x)(x = a or x = b)", True),
        ("all(x)(T(x)). nexists(1, 1, 2)(x)(T(x): Red(x)). ~Red(a). Q(b).", "Red(b)", True),
        (CROWDED, "P(a)", False),
        (CUPS, "Full(right)", False),
        (CUPS, "~Cup(third)", False),
        ("all(x)(T(x)). nexists(_, 1, _)(x)(T(x): Red(x)). Red(a).", "~Red(b)", False),
    ],
)
def test_the_line_is_there_just_when_it_is_true(program, belief, rests_on_names):
    lines = str(Mind(program).why(belief)).splitlines()
    assert lines[0].startswith("I believe that")
    assert ("have names for" in lines[-1]) == rests_on_names
