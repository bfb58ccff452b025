"""Mistakes get a place and the likely fix, and input past a limit is refused."""

import pytest

from kr.errors import LimitError, ParseError
from kr.limits import Limits
from kr.syntax import parse_program, parse_term, show


def errors_in(text):
    with pytest.raises(ParseError) as caught:
        parse_program(text, "f.snlog")
    return [caught.value, *caught.value.others]


@pytest.mark.parametrize(
    ("text", "column", "advice"),
    [
        ("Owl(hoot)", 10, "a full stop is missing"),
        ("say(hello)", 11, "put `perform` before it"),
        ("all(x)(P(x) => Q(x).", 20, "expected `)` to close the `(` in column 7"),
        ("P({a, b)).", 8, "expected `}`"),
        ("P(a)).", 5, "closes nothing"),
        ("P(a b).", 5, "expected `,` or `)`"),
        ("P(a,).", 5, "expected a term"),
        ('P("a).', 3, 'no closing `"`'),
        ("p(X) :- q(X).", 6, "written forwards"),
        ("p -> q.", 3, "write `=>`"),
        ("p <-> q.", 3, "write `<=>`"),
        ("p & q.", 3, "write `and`"),
        ("p AND q.", 3, "lower case"),
        ("p | q.", 3, "write `or`"),
        ("p, q => r.", 2, "{A, B} &=> C"),
        ("p and q or r.", 9, "needs brackets"),
        ("not P(a).", 1, "write `~`"),
        ("q => not(p).", 6, "write ~P"),
        ("!p.", 1, "write `~`"),
        ("forall x (P(x)).", 1, "all(x)"),
        ("forall(x)(P(x)).", 1, "all(x)"),
        ("p => exists(y)(Q(y)).", 6, "Skolem"),
        ("# a (comment", 1, "starts with `;`"),
        ("% a comment", 1, "starts with `;`"),
        ("p. // a comment", 4, "starts with `;`"),
        ("perform go() # now", 14, "starts with `;`"),
        ("/* two\nlines */", 1, "starts with `;`"),
        ("andor(3, 1){a, b, c}.", 7, "andor(1, 3)"),
        ("thresh(1, 4){a, b, c}.", 11, "number of members, which is 3"),
        ("{a, b} 3=> c.", 8, "from 1 to 2"),
        ("nexists(1, _, _)(x)(P(x): Q(x)).", 15, "number of things"),
        ("nexists(3, 2, 4)(x)(P(x): Q(x)).", 9, "above the upper bound"),
        ("{a, b}.", 1, "a set is not a formula"),
        ("3.", 1, "a number"),
        ("P(n + 1).", 3, "write ?n"),
        ("P(?n / (1 - 1)).", 6, "division by zero"),
        ("P(?n -1).", 6, "space after the minus"),
        ("perfrom go()", 1, "did you mean `perform`"),
        ("normally", 1, "`normally` needs more on its line"),
        ("solutions", 1, "see `help solutions`"),
        ("clearbk", 1, "did you mean `clearkb`"),
        ("load my file.snlog", 9, "in quotes"),
        ("normal (bird).", 8, "no space"),
        ('gloss P(x) "{y}"', 12, "{y}"),
        ("prior p 1.5", 9, "from 0 to 1"),
        ("prior p 1/3", 9, "need spaces"),
        ("define-path p (compose a b)", 1, "not supported"),
        ("^^\n(defun f ()\np.", 1, "never ends"),
        ("import os\nprint(os.name)", 1, "Python"),
    ],
)
def test_a_mistake_gets_its_place_and_fix(text, column, advice):
    (error,) = errors_in(text)
    assert (error.place.line, error.place.column) == (1, column)
    assert advice in error.message


def test_all_mistakes_are_reported_at_once():
    text = "P(a.\nQ(b).\nperform go(a\nR(c)\nS(d).\np -> q."
    assert [error.place.line for error in errors_in(text)] == [1, 3, 4, 6]


def test_an_error_shows_file_line_and_caret():
    heading, line, caret = str(errors_in("p.\n\tP(a b).")[0]).splitlines()
    assert heading.startswith("f.snlog:2:6: ")
    assert line[caret.index("^")] == "b"


def test_escape_codes_do_not_reach_the_terminal():
    assert "\x1b" not in str(errors_in("P(\x1b[2J).")[0])


def test_a_text_of_nothing_but_mistakes_is_not_read_to_its_end():
    errors = errors_in("P(a b).\n" * 10_000)
    assert len(errors) == 101
    assert "too many" in errors[-1].message


@pytest.mark.parametrize("text", ["", "p. q.", "p?", "perform go()"])
def test_a_term_is_exactly_one_term(text):
    with pytest.raises(ParseError):
        parse_term(text)


@pytest.mark.parametrize("depth", [300, 100_000])
@pytest.mark.parametrize(
    ("before", "after"), [("(", ")"), ("f(", ")"), ("~", ""), ("p => ", ""), ("", " + 1")]
)
def test_deep_nesting_is_refused(before, after, depth):
    with pytest.raises(LimitError, match="nesting=N") as caught:
        parse_program(f"{before * depth}?x{after * depth}.")
    assert caught.value.place.line == 1


@pytest.mark.parametrize(
    ("before", "after"),
    [("f(", ")"), ("all(x)((", "))"), ("(p and ", ")"), ("nexists(_, 1, _)(x)(p: {", "})")],
)
def test_nesting_up_to_the_limit_is_read_and_printed(before, after):
    depth = Limits().nesting - 1
    term = parse_term(f"{before * depth}q{after * depth}")
    assert parse_term(show(term)) == term


def test_a_raised_limit_still_gives_our_own_error():
    with pytest.raises(LimitError):
        parse_term("f(" * 5000 + ")" * 5000, limits=Limits(nesting=10_000))


@pytest.mark.parametrize("number", ["9" * 100_000, "0." + "1" * 3200, " * ".join(["9" * 2000] * 2)])
def test_huge_numbers_are_refused(number):
    with pytest.raises(LimitError, match="bits"):
        parse_program(f"P({number}).")
