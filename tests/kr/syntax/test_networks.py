"""BIF files, in the spellings of the programs that write them."""

import random
import re
from fractions import Fraction

import pytest

from kr.errors import ParseError
from kr.limits import Limits
from kr.syntax import show_statement
from kr.syntax.networks import parse_network

BNLEARN = """network unknown {
}
variable rain {
  type discrete [ 2 ] { yes, no };
}
variable hose {
  type discrete [ 2 ] { on, off };
}
variable lawn {
  type discrete [ 3 ] { wet, damp, dry };
}
probability ( rain ) {
  table 0.2, 0.8;
}
probability ( hose | rain ) {
  (yes) 0.01, 0.99;
  (no) 0.4, 0.6;
}
probability ( lawn | rain, hose ) {
  (yes, on) 1.0, 0.0, 0.0;
  (no, on) 0.7, 0.2, 0.1;
  (yes, off) 0.5, 0.5, 0.0;
  (no, off) 0.0, 0.1, 0.9;
}
"""
JAVA_BAYES = """// A garden
network "A garden" { /* three variables,
  three tables */
  property "author = nobody; really" ;
}
probability ( "lawn" "rain" "hose" ) { // 12 values
  table 1 .5 7e-1 0 // wet
        0 0.5 2.0E-01 0.1
        0 0 0.1 0.9 ;
}
variable "rain" { type discrete[2] { "yes" "no" }; property "position = (218, 195)" ; }
variable "hose" { property weight = None ; type discrete[2] { on /* or } */ off }; }
Variable "lawn" { Type Discrete[3] { "wet" "damp" "dry" }; }
probability ( "rain" ) { table 0.2 0.8 ; property x; }
probability ( "hose" | "rain" ) { ("no") 0.4 0.6; ( yes ) 0.01, 0.99; }
"""


def read(text):
    return parse_network(text, "net.bif", Limits())


def written(text):
    return [show_statement(statement) for statement in read(text)]


def test_each_row_is_a_prior_that_cites_its_line():
    assert written(BNLEARN)[0] == "prior one {Value(rain, yes): 0.2, Value(rain, no): 0.8}"
    assert written(BNLEARN)[4] == (
        "prior one {Value(lawn, wet): 0.7, Value(lawn, damp): 0.2, Value(lawn, dry): 0.1} "
        "given Value(rain, no) and Value(hose, on)"
    )
    assert [statement.place.line for statement in read(BNLEARN)] == [13, 16, 17, 20, 21, 22, 23]


@pytest.mark.parametrize(
    "text",
    [JAVA_BAYES, BNLEARN.replace("\n", "\r\n"), BNLEARN.replace("\n", ""), "\ufeff" + BNLEARN],
)
def test_other_spellings_give_the_same_priors(text):
    assert sorted(written(text)) == sorted(written(BNLEARN))


@pytest.mark.parametrize(
    ("state", "term"),
    [
        *((state, state) for state in ["<5", ">=7.5", "12+", "0-3_days", "Asy/Patch", "007"]),
        *((state, state) for state in ["(0_1]", "[1_2)", "very low", "table", "été", "wff1"]),
        ('"a, b; {c}"', "a, b; {c}"),
        ("0", 0),
        ("-2.5", Fraction(-5, 2)),
    ],
)
def test_a_state_may_be_almost_anything(state, term):
    priors = read(re.sub(r"\b(yes|on)\b", state, BNLEARN))
    assert priors[0].shares[0][0] == priors[1].given == ("Value", "rain", term)
    assert priors[3].given[3:] == (("Value", "rain", term), ("Value", "hose", term))


def test_a_default_comes_first_so_that_the_rows_count():
    priors = read(BNLEARN.replace("(no) 0.4", "default 0.4"))
    assert [(prior.given, prior.shares[0][1]) for prior in priors[1:3]] == [
        (None, Fraction(2, 5)),
        (("Value", "rain", "yes"), Fraction(1, 100)),
    ]


@pytest.mark.parametrize("third", ["0.33", "0.3333", "0.3334", "3.333333e-01"])
def test_a_rounded_row_is_scaled(third):
    prior = read(BNLEARN.replace("0.7, 0.2, 0.1", f"{third}, {third}, {third}"))[4]
    assert [share for _, share in prior.shares] == [Fraction(1, 3)] * 3


@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [
        ("0.4, 0.6", "0.4, 0.5", 17, "add up to 0.9, not 1"),
        ("0.4, 0.6", "0,4, 0,6", 17, "2 states, but here are 4 numbers"),
        ("0.4, 0.6", "-0.4, 1.4", 17, "from 0 to 1, not -0.4"),
        ("0.4, 0.6", "40, 60", 17, "from 0 to 1, not 40"),
        ("0.4, 0.6", "1e-99999, 1", 17, "from 0 to 1, not 1e-99999"),
        ("0.4, 0.6", "NaN, NaN", 17, "expected a number, but found `NaN`"),
        ("0.01, 0.99;", "0.01, 0.99", 16, "a `;` is missing"),
        ("(no) 0.4", "(maybe) 0.4", 17, "rain has no state maybe; it has yes, no"),
        ("(no) 0.4", "(yes) 0.4", 17, "this row twice; see line 16"),
        ("(no, on)", "(no)", 21, "one state for each of rain, hose"),
        ("  (no, on) 0.7, 0.2, 0.1;\n", "", 19, "lawn has no row for (no, on)"),
        ("  table 0.2, 0.8;\n", "", 12, "rain has no `table`"),
        ("(yes) 0.01, 0.99;\n  (no)", "table 0.01, 0.99,", 16, "all the chances of the first"),
        ("hose | rain", "hose | snow", 15, "no `variable` block declares snow"),
        ("hose | rain", "hose | hose", 15, "hose stands twice"),
        ("hose | rain", "rain | hose", 15, "two `probability` blocks; see line 12"),
        ("( rain ) {\n  table", "( rain | lawn ) {\n  default", 12, "rain -> "),
        ("probability ( rain ) {\n  table 0.2, 0.8;\n}", "", 3, "no `probability` block"),
        ("variable hose", "variable rain", 6, "declared twice; see line 3"),
        ("[ 3 ]", "[ 4 ]", 10, "should have 4 states, but lists 3"),
        ("wet, damp", "1, 1.0", 10, "the same state twice"),
        ("discrete [ 3 ]", "continuous", 10, "only discrete"),
        ("  type discrete [ 2 ] { on, off };\n", "", 6, "hose needs one type"),
        ("variable hose {", "variable hose { property at = 1", 6, "does not end with `;`"),
        ("variable hose", "/* variable hose", 6, "never ends"),
        ("0.1, 0.9;\n}\n", "0.1", 23, "cut short"),
        ("network", "<?xml", 1, "XML"),
        (BNLEARN, "", 1, "no `variable`"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_mistake_has_its_line_and_cause(old, new, line, cause):
    with pytest.raises(ParseError, match=re.escape(cause)) as refusal:
        read(BNLEARN.replace(old, new))
    assert refusal.value.place[:2] == ("net.bif", line)


def test_any_damage_gives_priors_or_a_located_error():
    dice, refused = random.Random(0), 0
    for _ in range(600):
        text = dice.choice([BNLEARN, JAVA_BAYES])
        at, piece = dice.randrange(len(text)), dice.choice(['"', "/*", "e", "\x1b", *"(){};|-., "])
        try:
            assert read(text[:at] + piece + text[at + dice.randrange(4) :])
        except ParseError as error:
            assert error.place.line and error.message.isprintable()
            assert "expected ," not in error.message
            refused += 1
    assert 200 < refused < 600
