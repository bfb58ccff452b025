"""Seeded properties: printing parses back, the short cuts agree, and nothing crashes."""

import os
import random
import re
from fractions import Fraction
from unittest.mock import patch

import lark
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grammars import SNLOG
from kr.errors import Place, ThinkaloudError
from kr.limits import Limits
from kr.lists import list_of
from kr.statements import Tell
from kr.syntax import COMMANDS, decode, parse_program, parse_term, show, show_statement
from kr.syntax.lalr import Stuck, parse
from kr.syntax.plain_terms import PlainReader, UnusualError
from kr.syntax.tables import parse_table
from kr.syntax.text import normalise
from kr.syntax.unfinished import is_complete
from kr.terms import (
    ALL,
    ANDOR,
    BLANK,
    EMPTY,
    ENTAILS,
    GROUP,
    NEXISTS,
    THRESH,
    Op,
    TermSet,
    Var,
    negate,
    number,
    set_of,
)

NAMES = ["x", "y", "v", "P", "_", "and", "or", "xor", "all", "not", "for", "load", "why", "1a"]
NAMES += ["mod", "div", "given"]
SYMBOLS = [*NAMES, "3", "3-1", "a b", "", "é", "e\u0301", "\ufb01", "count", "sum", "withsome"]
PIECES = [
    *'()[]|{},.!?~:;\\\n"^%#-+*/<= _',
    *("?x", "=>", "&=>", "2=>", "<=>", ":=", "^^", "?(2)", "0", "1", "0.5", '"{x}"', "a.svg", "P("),
    *(f" {word} " for word in (*NAMES, "andor", "thresh", "nexists", "one", "of", "min")),
]
SLIPS = [*PIECES, *NAMES, *["\n", "\n  ", " ", " ; note\n "] * 6, "wff1", "max", "3", "é", "\u0303"]
OPENINGS = [f"{word} " for word in ("perform", "expect", "why", "askwh", "why chance", "Normal")]
OPENINGS += ["condition C(?x) := ", "condition C :=\n  ", "normally ", "gloss ", "gloss "]
GLOSSES = [' "it"', ' "{a}"', '\n   "{?b} is" "{b} is not"', ' "{P}"', ' "{n}"']
USUAL = [
    "Rain",
    '~Gate(g-1, xor,007, -2.50, "a, b")',
    "Edge(a,b, 3.0)",
    'Zoë(f(a,-1), "a, (b).\\n", 2.50, [], [a, [1] | ?rest], {a, b}, f())',
    "all(x)(Owl(x) => Hunts(x))",
    "all(x, ?y, p)({p(x), ~Q(y)} ; note\n  &=> {R(x), S(y) v=> ?p(x)})",
    "{a, b, c} 2=> d and ~e and (f or g or h)\n  => (i <=> j)",
    "all(g, h)({g != h + 1, abs(g - h) * 2 >= g mod 3 - h / 4} => nand{A(g), or{B, C}})",
    "andor(1, 2){a, b, c} or thresh(1, 1){a, xor{b, c}}",
    "nexists(1, 1, 9)(r, c)({Band(r), Band(c)}, D: At(r, c))",
    "all(n)(nexists(_, n, _)(d)(Digit(d): At(d)))",
    "ActPlan(go(?r), withsome({a, ?b}, At(a, b),\n  say(a, b), withall(c, P(c), do(c))\n))",
    "count(x, P(x), ?n) and sum({x, y}, Q(x, y), y, ?total) and ?n < max(?total, 1)",
]


class Terms:
    """Random terms in the parser's normal form, with names chosen to collide."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.pick = self.random.choice

    def several(self, make, depth, fewest=1):
        return [make(depth - 1) for _ in range(self.random.randint(fewest, 4))]

    def variable(self):
        return Var(self.pick([*NAMES, "3"]))

    def number(self):
        return number(Fraction(self.random.randint(-30, 30), self.pick([1, 1, 3, 8]))) or 1

    def arithmetic(self, depth):
        if depth <= 0:
            return self.variable()
        operands = [self.arithmetic(depth - 1), self.pick([self.number, self.variable])()]
        self.random.shuffle(operands)
        return (Op(self.pick([*"+-*/", "mod", "div", "**"])), *operands)

    def term(self, depth):
        if depth > 0 and self.random.random() < 0.15:
            return set_of(self.several(self.term, depth))
        if depth > 0 and self.random.random() < 0.15:
            items = [each for each in self.several(self.term, depth) if type(each) is not TermSet]
            return list_of(items, self.pick([EMPTY, self.variable()]))
        return self.pick([self.formula] * 4 + [self.arithmetic, lambda _: self.number()])(depth)

    def formula(self, depth):
        atom = self.pick([self.pick(SYMBOLS), self.pick(SYMBOLS), self.variable()])
        kind = self.random.randrange(10) if depth > 0 else 0
        if kind == 0:
            return atom
        if kind <= 3:
            return (atom, *self.several(self.term, depth, fewest=0))
        if kind == 4:
            test = Op(self.pick(["<", "<=", "=", "!="]))
            return (test, self.term(depth - 1), self.term(depth - 1))
        return self.connective(kind, depth)

    def connective(self, kind, depth):
        members, variables = self.several(self.formula, depth), (GROUP, self.variable())
        low, high = sorted(self.random.randint(0, len(members)) for _ in "ij")
        if kind == 5:
            return negate(members[0])
        if kind == 6:
            return (self.pick([ANDOR, THRESH]), low, high, *members)
        if kind == 7:
            return (ALL, variables, members[0])
        others = (GROUP, *self.several(self.formula, depth))
        if kind == 8:
            return (ENTAILS, max(1, high), (GROUP, *members), others)
        bounds = self.pick([(low, high, 5), (BLANK, self.variable(), BLANK), (low, BLANK, 5)])
        return (NEXISTS, *bounds, variables, (GROUP, *members), others)


def outcome(text):
    try:
        return parse_program(text)
    except ThinkaloudError as error:
        assert error.place, text
        return str(error)


def test_printing_then_parsing_gives_the_same_formula():
    for seed in range(1500):
        formula = Terms(seed).formula(seed % 4)
        assert parse_term(show(formula)) == formula, seed
        (told,) = parse_program(show_statement(Tell(Place("", 1), formula)))
        assert told.formula == formula, seed


@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@given(st.text(st.characters() | st.sampled_from('"\\\n\u0303\u00a0\u201c\u0338=')))
def test_any_symbol_survives_being_saved(symbol):
    text = show(("P", symbol))
    assert text.isprintable()
    assert parse_term(decode(text.encode(), "f")) == ("P", symbol)


@settings(max_examples=200, derandomize=True, deadline=None, database=None)
@given(st.binary() | st.text().map(str.encode))
def test_any_bytes_give_tidy_text_or_our_own_error(data):
    try:
        text = decode(data, "f")
    except ThinkaloudError as error:
        assert error.message.startswith("f is ")
    else:
        assert normalise(text) == text
        outcome(text)


def test_any_text_gives_statements_or_a_located_error():
    choose, parsed = random.Random(0), 0
    for _ in range(4000):
        opening = choose.choice(["", f"{choose.choice(COMMANDS)} "])
        text = opening + "".join(choose.choices(PIECES, k=choose.randint(1, 7)))
        is_complete(text)
        parsed += isinstance(outcome(text), list)
    assert 100 < parsed < 3900


def by_grammar_alone(read, texts):
    with (
        patch("kr.syntax.parser.take_plain", lambda source, offset, statements: offset),
        patch("kr.syntax.parser.PlainReader", side_effect=UnusualError),
    ):
        return list(map(read, texts))


def spoilt(text, dice):
    """The text with up to two slips: a piece put in, left out, or put in another's place."""
    pieces = re.findall(r"\w+|.", text, re.DOTALL)
    for _ in range(dice.choice([0, 1, 1, 2])):
        at = dice.randrange(len(pieces) + 1)
        pieces[at : at + dice.randrange(2)] = dice.choices(SLIPS, k=dice.choice([0, 1, 1]))
    return "".join(pieces)


def some_program(dice):
    lines = []
    for _ in range(2):
        formula = dice.choice([*USUAL, *[show(Terms(dice.random()).formula(2))] * 6])
        opening = dice.choice([""] * 4 + OPENINGS)
        formula += dice.choice(GLOSSES) * (opening == "gloss ")
        ending = dice.choice([".", ".", "?", "!", " ; note", ""] if opening else "....?!")
        lines += [dice.choice(["", "", "  "]), opening, formula, ending, dice.choice("\n\n\n ")]
    return spoilt("".join(lines), dice)


def test_the_short_cuts_agree_with_the_grammar():
    dice, count = random.Random(0), int(os.environ.get("THINKALOUD_SEEDS", 100)) * 4
    programs = [*(some_program(dice) for _ in range(count)), "all(?3)(P(3)).", 'gloss P(3) "{3}"']
    terms = [spoilt(dice.choice(USUAL), dice) for _ in range(count)]
    for parser, texts in ((parse_program, programs), (parse_term, terms)):

        def read(text, parser=parser):
            try:
                return repr(parser(text, limits=Limits(nesting=[100, 100, 14, 3][len(text) % 4])))
            except ThinkaloudError as error:
                return str(error)

        for text, expected in zip(texts, by_grammar_alone(read, texts), strict=True):
            assert read(text) == expected, text


@pytest.mark.parametrize("formula", USUAL)
def test_what_is_written_in_the_usual_way_needs_no_grammar(formula):
    text = f"{formula}.\n{formula}?\nexpect ~({formula}) \ncondition C(?x) := {formula}"
    text += f'\nnormally {formula}\ngloss P(x, ?y) "{{x}} is {{?y}}" ;\n '
    with patch("kr.syntax.by_grammar.take_statement", side_effect=AssertionError):
        statements = parse_program(text)
    assert [statements] == by_grammar_alone(parse_program, [text])


def test_the_grammar_has_only_its_one_known_conflict(caplog):
    with caplog.at_level("DEBUG", logger="lark"):
        lark.Lark(SNLOG, parser="lalr", lexer="basic", start=["statement", "term"], debug=True)
    conflicts = [record.getMessage() for record in caplog.records if "conflict" in record.msg]
    # After a name, `(` opens its arguments: `prior p (1 / 3)` is the one place that could differ.
    assert conflicts
    assert all("LPAR" in conflict for conflict in conflicts)


def test_the_tables_give_the_trees_and_the_expectations_that_lark_does():
    theirs = lark.Lark(SNLOG, parser="lalr", lexer="basic", start="statement")
    dice, whole = random.Random(0), 0
    for _ in range(150):
        parser, tokens = theirs.parse_interactive(), []
        while "$END" not in (expected := parser.accepts()) and len(tokens) < 12:
            tokens.append(lark.Token(dice.choice(sorted(expected)), len(tokens)))
            parser.feed_token(tokens[-1])
        terminals = [token.type for token in tokens]
        with pytest.raises(Stuck) as stuck:
            parse(parse_table(), "statement", [*terminals, "STRAY"], tokens, lark.Tree)
        assert (stuck.value.accepted, stuck.value.expected) == (len(tokens), expected)
        if "$END" in expected:
            whole += 1
            assert (
                parse(parse_table(), "statement", terminals, tokens, lark.Tree) == parser.feed_eof()
            )
    assert whole > 40


def test_a_very_long_flat_list_takes_the_short_cut():
    items = ", ".join(f"item{n:016}" for n in range(50_000))
    assert PlainReader(nesting=100).whole_term(f"Items([{items}])")[1].length == 50_000
