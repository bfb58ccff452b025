"""Seeded properties: printing parses back, the short cut agrees, and nothing crashes."""

import random
from fractions import Fraction
from unittest.mock import patch

import lark
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grammars import SNLOG
from kr.errors import Place, ThinkaloudError
from kr.lists import list_of
from kr.statements import Tell
from kr.syntax import COMMANDS, decode, is_complete, parse_program, parse_term, show, show_statement
from kr.syntax.lalr import Stuck, parse
from kr.syntax.tables import parse_table
from kr.syntax.text import normalise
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


def test_the_short_cut_for_facts_agrees_with_the_grammar():
    choose = random.Random(0)
    functors = ["P", "P", "P", "load", "a-b", "all", "not", "max", "count", "xor", "Zoë", "3"]
    arguments = ["a", "v", "and", "a-1", "1-a", "-1", "007", "2.50", "3.0", "1.", '"a, (b)"', '""']
    arguments += ['"\\n"', "f()", "f(a, 1)", "f(a,)", "min(1, 2)", "?x", "", "_", "é", "a b"]

    def fact():
        inside = choose.choice([",", ", "]).join(choose.choices(arguments, k=choose.randint(0, 3)))
        ending = choose.choice([". ", ".\n", "!", "!=", ". ; note\n", "?\n"])
        return f"{choose.choice(['', '~'])}{choose.choice(functors)}({inside}){ending}"

    texts = [fact() + fact() for _ in range(1500)]
    quick = list(map(outcome, texts))
    with patch("kr.syntax.parser.take_facts", lambda source, offset, statements: offset):
        assert repr(quick) == repr(list(map(outcome, texts)))
    assert sum(isinstance(result, list) for result in quick) > 100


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
