"""Programs that check themselves with `expect`."""

import pytest

from tests import ROOT
from thinkaloud import ExpectationError, Mind

FOLDERS = ("tests/cases", "tests/programs", "tests/sneps", "docs/examples")
PROGRAMS = sorted(file for folder in FOLDERS for file in (ROOT / folder).rglob("*.snlog"))


@pytest.mark.parametrize("seed", [0, 1])
@pytest.mark.parametrize("program", PROGRAMS, ids=lambda path: path.stem)
def test_every_expect_holds(program, seed):
    assert "expect" in program.read_text(encoding="utf-8")
    Mind(seed=seed).load(program)


@pytest.mark.parametrize(
    ("program", "message"),
    [
        ("expect P(a).", "expected P(a), but it is unknown"),
        ("P(a). ~Q(a). expect P(a) and Q(a).", "but Q(a) is believed false"),
        ("P(a). expect unknown(P(a)).", "but I believe P(a)"),
        ("~P(a). expect unknown(P(a)).", "but I believe ~P(a)"),
        ("expect P(?x).", "has no solution"),
        ("expect 2 < 1.", "does not hold"),
        ("condition R := p\np.\nexpect ~R.", "does not hold"),
        ("perform say(a)\nexpect said(b).", "expected said(b), but said(a)"),
        ("expect fails(noop()).", "expected noop() to fail"),
    ],
)
def test_a_false_expect_says_what_holds_instead(program, message):
    with pytest.raises(ExpectationError) as caught:
        Mind(program)
    assert message in caught.value.message
    assert caught.value.place.line == program.count("\n") + 1
