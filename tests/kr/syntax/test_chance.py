"""`given`, which was an ordinary symbol in the first release."""

from fractions import Fraction

import pytest

from kr.errors import ParseError
from kr.statements import Ask, AskChance, Prior, PriorTable, Tell
from kr.syntax import is_complete, parse_program, parse_term, show_statement
from kr.terms import GIVEN, Op, Var

P, HALF = Var("p"), Fraction(1, 2)


@pytest.mark.parametrize(
    ("text", "kind", "fields"),
    [
        ("prior a 0.5 given g", Prior, ("a", HALF, None, "g")),
        ("prior a ?p given g for R(?p)", Prior, ("a", P, ("R", P), "g")),
        ("prior given 0.5 given given for given", Prior, ("given", HALF, "given", "given")),
        ("prior one {a: 1} given g", PriorTable, ((("a", 1),), None, "g")),
        ("prior one {a: 1} for r", PriorTable, ((("a", 1),), "r", None)),
        (
            "prior one {a: ?p, b: 1 - ?p} given g for R(?p)",
            PriorTable,
            ((("a", P), ("b", (Op.MINUS, 1, P))), ("R", P), "g"),
        ),
        ("chance a given b", AskChance, ((GIVEN, "a", "b"), "chance")),
        ("chance (xor) given b", AskChance, ((GIVEN, "xor", "b"), "chance")),
        ("chance given given given", AskChance, ((GIVEN, "given", "given"), "chance")),
    ],
)
def test_it_is_read_and_printed(text, kind, fields):
    [statement] = parse_program(text)
    assert (type(statement), statement[1:]) == (kind, fields)
    assert show_statement(statement) == text


def test_given_binds_loosest():
    asked = (GIVEN, parse_term("a => b"), parse_term("c or d"))
    assert parse_term("Chance(a => b given c or d, ?p)") == ("Chance", asked, P)
    assert parse_term("Chance((a => b given c or d), ?p)") == ("Chance", asked, P)


@pytest.mark.parametrize("given", ["g", "~g", "(g or h) and i", "or{g, h}"])
@pytest.mark.parametrize("layout", ["{} given\n  {}", "{}\n  given {}"])
@pytest.mark.parametrize("opening", ["prior a 0.5", "chance a"])
def test_it_may_take_two_lines(opening, layout, given):
    [statement] = parse_program(layout.format(opening, given))
    assert statement[1:] == parse_program(f"{opening} given {given}")[0][1:]
    assert not is_complete(f"{opening} given")


@pytest.mark.parametrize(
    "text", ["given.", "given (a).", "given => a.", "given and a?", "given or{a}.", "given-up(a)."]
)
def test_what_parsed_as_a_formula_still_does(text):
    prior, formula = parse_program(f"prior a 0.5\n  {text}")
    assert prior.given is None
    assert type(formula) in (Tell, Ask)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a given b.", "belongs in a chance or a prior"),
        ("Likes(a given b).", "belongs in a chance or a prior"),
        ("expect a given b", "belongs in a chance or a prior"),
        ("chance a given b given c", "once"),
        ("chance ~(a given b)", "belongs in a chance or a prior"),
        ("Chance(a, b given c)?", "belongs in a chance or a prior"),
        ("prior a given b 0.5", "after the probability"),
        ("prior a 0.5 for r given b", "before `for`"),
        ("prior one P(?x) given b for R(?x)", "only a table"),
        ("cost a 3 given b", "a cost takes no `given`"),
    ],
)
def test_it_is_refused_elsewhere(text, cause):
    with pytest.raises(ParseError, match=cause) as refusal:
        parse_program(text)
    assert refusal.value.place.column == text.rindex("given") + 1
