"""`given`, `likeliest` and `why chance`, which were ordinary symbols in the first release."""

import random
from fractions import Fraction
from unittest.mock import patch

import pytest

from kr.errors import ParseError
from kr.statements import Ask, AskChance, AskLikeliest, AskWhy, AskWorking, Prior, PriorTable, Tell
from kr.syntax import parse_program, parse_term, show_statement
from kr.syntax.unfinished import is_complete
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
        ("likeliest {a, B(?p)}", AskLikeliest, (("a", ("B", P)), None, "likeliest")),
        ("likeliest {a} given b", AskLikeliest, (("a",), "b", "likeliest")),
        ("why chance a given b", AskWorking, ((GIVEN, "a", "b"), "why chance")),
        ("why chance chance", AskWorking, ("chance", "why chance")),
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
    "text",
    [
        "likeliest.",
        "likeliest (a).",
        "likeliest => a.",
        "likeliest or{a}?",
        "given.",
        "given (a).",
        "given => a.",
        "given and a?",
        "given or{a}.",
        "given-up(a).",
    ],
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
        ("likeliest a given b, c", "belongs in a chance or a prior"),
        ("why a given b", "belongs in a chance or a prior"),
        ("cost a 3 given b", "a cost takes no `given`"),
    ],
)
def test_it_is_refused_elsewhere(text, cause):
    with pytest.raises(ParseError, match=cause) as refusal:
        parse_program(text)
    assert refusal.value.place.column == text.rindex("given") + 1


@pytest.mark.parametrize("rest", ["", "(a)", " (a)", " and a", " => a", " or{a}", " (a) or b"])
def test_why_still_asks_about_a_symbol_named_chance(rest):
    [statement] = parse_program(f"why chance{rest}")
    assert statement == AskWhy(statement.place, parse_term(f"chance{rest}"))


@pytest.mark.parametrize("asked", ["~a", "or{a, b}", "(a or b) given c", "~~(a or b) and c"])
def test_why_chance_takes_what_never_parsed(asked):
    [statement] = parse_program(f"why chance {asked}")
    assert statement == AskWorking(statement.place, parse_term(asked, takes_given=True))
    assert parse_program(show_statement(statement))[0][1:] == statement[1:]


def test_the_short_cut_for_priors_agrees_with_the_grammar():
    pick = random.Random(0).choice
    atoms = ["a", "b-1", "P(a, 1)", "P(f(2.50), [x])", 'P("a and b: 1")', "P()", "prior"] * 9
    atoms += ["one", "given", "xor", "max(1, 2)", "not(a)", "P(1 + 1)", "3", "for", "~a", "v"]
    chances = ["0.25", "0", "1", "1.0", "0.50", "1 / 3", "2 / 2"] * 5 + ["3 / 2", "1.5", "1 / 0"]
    endings = ["", "", " ; note", "\n; note\n"] * 4 + [".", " for r", "\n for r", "\nand a", " x"]

    def prior():
        single = f"{pick(atoms)} {pick(chances)}"
        table = f"one {{{pick(atoms)}: {pick(chances)}, {pick(atoms)}: {pick(chances)}}}"
        literals = [pick(["", "~"]) + pick(atoms) for _ in range(pick([0, 1, 3]))]
        given = " given " * bool(literals) + " and ".join(literals)
        return f"prior {pick([single, table])}{given}{pick(endings)}\n"

    def outcome(text):
        try:
            return parse_program(text)
        except ParseError as error:
            return str(error)

    texts = ["prior a 1\n" * 3 + prior() + prior() + "prior a 1" for _ in range(600)]
    quick = list(map(outcome, texts))
    with patch("kr.syntax.plain_priors.take_priors", lambda source, offset, statements: offset):
        assert repr(quick) == repr(list(map(outcome, texts)))
    assert sum(isinstance(result, list) for result in quick) > 100
