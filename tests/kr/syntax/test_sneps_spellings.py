"""What SNePS files may write, and the older readings that this must not disturb."""

import pytest

from kr.errors import ParseError, Place
from kr.statements import Fluent, Replies
from kr.syntax import parse_program, parse_term, show_statement
from kr.syntax.unfinished import is_complete


def shown(text):
    return list(map(show_statement, parse_program(text)))


@pytest.mark.parametrize(
    "word", ["andor(0,0)", "andor (1, 1)", "thresh(1,1)", "and", "or", "nand", "nor", "xor", "iff"]
)
@pytest.mark.parametrize(
    "member", ["p", "P(a)", '"a b"', "?p", "~P(a)", "all(x)(P(x))", "nor q", "andor(0,1) or{p, q}"]
)
@pytest.mark.parametrize("frame", ["@.", "Q(@, b)?", "@ => r.", "expect r and ~@\nS(a)."])
def test_one_member_needs_no_braces(word, member, frame):
    bare, braced = (frame.replace("@", f"{word} {each}") for each in (member, f"{{{member}}}"))
    assert shown(bare) == shown(braced)
    assert is_complete(bare)


@pytest.mark.parametrize(
    ("text", "plain"),
    [
        ("andor(0,0)\n  P(a).", "nor{P(a)}."),
        ("Says(ann, wff1!).", "Says(ann, wff1)."),
        ("Ranks({wff1!,wff2!}, ~wff3!)!", "Ranks({wff1, wff2}, ~wff3)!"),
        ("wff1! => wff2!.", "wff1 => wff2."),
        ("wff1!=> wff2!", "wff1 => wff2!"),
        ("wff1! and wff2!?", "wff1 and wff2?"),
        ("wff1!!", "wff1!"),
        ("nor wff1!.", "nor{wff1}."),
        ("ask wff1!", "ask wff1"),
        ("list-terms wff1!, wff2!", "list-terms wff1, wff2"),
        ("perform disbelieve(wff1!)", "perform disbelieve(wff1)"),
        ("set-context c (wff1! wff2!)", "set-context c {wff1, wff2}"),
        ("remove-from-context c wff1!", "remove-from-context c {wff1}"),
    ],
)
def test_other_spellings(text, plain):
    assert shown(text) == shown(plain)


def test_a_term_may_be_a_marked_name():
    assert parse_term("wff1!") == "wff1"


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("wff1! wff2!\nP(a).", ["wff1!", "wff2!", "P(a)."]),
        ("wff1! ?p.", ["wff1!", "?p."]),
        ("activate! wff1! p.", ["wff1!", "p."]),
        ("wff1!=wff2?", ["wff1 != wff2?"]),
        ("nor (p). xor or nor. nand v=> p.", ["nor(p).", "xor or nor.", "nand => p."]),
        ("expect xor\np.", ["expect xor", "p."]),
        ('gloss xor "either"', ['gloss xor "either"']),
        ("prior nor ?p for Odds(?p)", ["prior nor ?p for Odds(?p)"]),
        ("show xor a.svg", ['show {xor} "a.svg"']),
        ("set-context nor p", ["set-context nor {p}"]),
        ("~p.\na\n  => q.\nr\n.\nd.", ["~p.", "a => q.", "r.", "d."]),
    ],
)
def test_what_parsed_before_keeps_its_reading(text, lines):
    assert shown(text) == lines


def test_a_run_of_replies_is_one_statement():
    _, replies, _ = parse_program("~p.\nR ; revise\n\nd 12\nq\nno\nq.")
    assert (type(replies), replies.words) == (Replies, ("R", "d", "12", "q", "no"))


@pytest.mark.parametrize("text", ["q", "p => q.\nq\n", "~p.\nrain\n", "~p. q", "~p.\nq(a)\n"])
def test_a_missing_full_stop_is_no_reply(text):
    with pytest.raises(ParseError, match="full stop is missing"):
        parse_program(text)


@pytest.mark.parametrize("name", ['a"b', '\\"', "\\", '"'])
def test_any_word_survives_printing(name):
    (fluent,) = parse_program(show_statement(Fluent(Place("", 1), (name, "b"))))
    assert fluent.names == (name, "b")
