"""An open question lists what rules conclude to be false, as SNePS does."""

import pytest

from thinkaloud import Mind

OWNERS = "all(d)(Dog(d) => nexists(_, 1, _)(p)(Person(p): R(p, d))). Person({a, b}). Dog({c, e})."


@pytest.mark.parametrize(
    ("program", "question", "denied"),
    [
        ("all(x, y)({P(x), Q(y)} &=> ~R(x, y)). P(a). Q(b).", "R(?x, ?y)", ["~R(a, b)"]),
        ("all(x, y)({P(x), Q(y)} &=> ~R(x, y)). P({a, c}). Q(b).", "R(c, ?y)", ["~R(c, b)"]),
        ("all(x, y)({P(x), Q(y)} &=> ~R(x, y)). P(a). Q(b) or s.", "R(?x, ?y)", []),
        ("all(x, y)(nand{P(x), Q(y), R(x, y)}). P(a). Q(b).", "R(?x, ?y)", ["~R(a, b)"]),
        ("all(x)(P(x) => ~R(x, f(x))). P(a).", "R(?x, ?y)", ["~R(a, f(a))"]),
        ("all(x, y)({P(x), y = x + 1} &=> ~R(x, y)). P(1).", "R(?x, ?y)", ["~R(1, 2)"]),
        (OWNERS + " R(a, c).", "R(?x, ?y)", ["~R(b, c)"]),
    ],
)
def test_concluded_denials_are_listed(program, question, denied):
    assert [str(answer) for answer in Mind(program).ask(question).denied] == denied
