"""Glosses on sets, and those that frames make."""

import pytest

from kr.errors import ParseError
from thinkaloud import Mind

GLOSSES = """\
gloss Owl(x) "{x} is an owl" "{x} is no owl"
gloss Hunts(x, y) "{x} hunts {y}"
gloss Kin(x) "{x} are kin"
define-frame Same(nil equiv equiv) "[equiv] are one"
"""


@pytest.mark.parametrize(
    ("term", "english"),
    [
        ("Owl({hoot, twit})", "each of hoot and twit is an owl"),
        ("~Owl({hoot, twit})", "it is not the case that each of hoot and twit is an owl"),
        ("~Owl(hoot)", "hoot is no owl"),
        ("Hunts({a, b}, {c, d})", "each of a and b hunts c and d"),
        ("Kin({a, b})", "a and b are kin"),
        ("Same(a, b)", "a and b are one"),
    ],
)
def test_a_gloss_reads_as_english(term, english):
    mind = Mind(GLOSSES)
    mind.perform(f"say({term})")
    assert mind._interpreter.runtime.said.items == [english]


def test_an_unclosed_text_does_not_swallow_the_next_frame():
    with pytest.raises(ParseError, match="no closing") as caught:
        Mind('define-frame A(nil x) "[x] is a\ndefine-frame B(nil x) "[x] is b"')
    assert caught.value.place.line == 1


def test_an_explanation_rounds_a_long_fraction_and_say_does_not():
    mind = Mind('gloss Worth(n) "it is worth {n}"\nWorth(-8581 / 35). Worth(1 / 3).')
    assert "it is worth about -245" in mind.why("Worth(-8581 / 35)").short
    assert "it is worth 1/3" in mind.why("Worth(1 / 3)").short
    mind.tell('perform say(Worth(8581 / 35))\nexpect said("it is worth 8581/35").')
