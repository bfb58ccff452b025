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
