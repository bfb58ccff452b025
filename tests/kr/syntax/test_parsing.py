"""What texts mean: tables of source and result."""

from fractions import Fraction

import pytest

from kr.errors import Place
from kr.statements import (
    Ask,
    AskWhy,
    Attach,
    CaseFrame,
    ChangeContext,
    Clear,
    Fluent,
    Gloss,
    ListTerms,
    Load,
    Perform,
    PriorOne,
    PriorTable,
    Save,
    Show,
    Skipped,
    Tell,
)
from kr.syntax import parse_program, parse_term, show, show_statement
from kr.syntax.unfinished import is_complete
from kr.terms import ALL, ANDOR, BLANK, ENTAILS, GROUP, NEXISTS, NOT, THRESH, Op, TermSet, Var
from tests import ROOT

X, Y = Var("x"), Var("y")
NOWHERE = Place("", 0)
CASES = sorted((ROOT / "tests" / "cases").glob("*.snlog"))


def unplaced(text):
    return [statement._replace(place=NOWHERE) for statement in parse_program(text)]


@pytest.mark.parametrize(
    ("text", "term"),
    [
        ("half-brother", "half-brother"),
        ("13RC8-C2", "13RC8-C2"),
        ("withsome/3", "withsome/3"),
        ("हिन्दी", "हिन्दी"),
        (r'"a \"b\"\n\u00e9 \d"', 'a "b"\né \\d'),
        ("3.0", 3),
        ("-0.2", Fraction(-1, 5)),
        ("Rain ().", ("Rain",)),
        ("P({a})", ("P", "a")),
        ("P({a, b, a})", ("P", TermSet("ab"))),
        ("1 + 2 * 3 - 8 / 4 - max(1, 2)", 3),
        ("?x - 1 - 2", (Op.MINUS, (Op.MINUS, X, 1), 2)),
        ("~~p", "p"),
        ("~ ?x < 3", (NOT, (Op.LESS, X, 3))),
        ("a and b and a", (ANDOR, 3, 3, "a", "b", "a")),
        ("(a or b) or c", (ANDOR, 1, 2, (ANDOR, 1, 2, "a", "b"), "c")),
        ("a or and{b, c}", (ANDOR, 1, 2, "a", (ANDOR, 2, 2, "b", "c"))),
        ("nand{a, b, c}", (ANDOR, 0, 2, "a", "b", "c")),
        ("nor {a, b}", (ANDOR, 0, 0, "a", "b")),
        ("andor(1,1)(a, b)", (ANDOR, 1, 1, "a", "b")),
        ("a <=> b <=> c", (THRESH, 1, 2, "a", "b", "c")),
        ("thresh(2){a, b, c, d}", (THRESH, 2, 3, "a", "b", "c", "d")),
        ("{a, b} v=> c", (ENTAILS, 1, (GROUP, "a", "b"), (GROUP, "c"))),
        ("{a, b} &=> {c, d}", (ENTAILS, 2, (GROUP, "a", "b"), (GROUP, "c", "d"))),
        ("v=>q", (ENTAILS, 1, (GROUP, "v"), (GROUP, "q"))),
        ("?x>2=>q", (ENTAILS, 1, (GROUP, (Op.MORE, X, 2)), (GROUP, "q"))),
        ('all(x)(x(x, "x", y))', (ALL, (GROUP, X), (X, X, "x", "y"))),
        ("f(all(?x)(P(x)), x)", ("f", (ALL, (GROUP, X), ("P", X)), "x")),
        (
            "nexists(_, ?y, _)(x)(R(x): {Q(x)})",
            (NEXISTS, BLANK, Y, BLANK, (GROUP, X), (GROUP, ("R", X)), (GROUP, ("Q", X))),
        ),
        ("withall({x, ?y}, P(x), f(y))", ("withall", TermSet([X, Y]), ("P", X), ("f", Y))),
        ("count(x, P(x), ?y)", ("count", X, ("P", X), Y)),
        ("count(x, basket, 3)", ("count", "x", "basket", 3)),
        ("Likes(all, and, for, xor)", ("Likes", "all", "and", "for", "xor")),
    ],
)
def test_terms(text, term):
    assert parse_term(text) == term
    assert parse_term(show(term)) == term


@pytest.mark.parametrize(
    "text",
    [
        "all(x, y)({P(x), x != y} &=> Q(x + 1, (y - 1) * 2))",
        "a and ~b => (c or d => e)",
        "(a => b) => ~(c <=> d)",
        "{a, b, c} 2=> {xor{d, e}, nor{f, g}}",
        "andor(1, 2){a, b, c}",
        "nexists(1, _, 3)(x)({R(x)}: {Q(x), S(?y)})",
        'P("3", "two words", "\\u001b[0m", "", 0.25, 1 / 3, ?x / (1 / 3))',
        '"all"("not"(a), "and")',
        'all(x)(P(x, "x"))',
        "~(?x = 1)",
    ],
)
def test_terms_print_as_people_write_them(text):
    assert show(parse_term(text)) == text


@pytest.mark.parametrize(
    ("text", "statement"),
    [
        ("p!", Tell(NOWHERE, "p", forward=True)),
        ("p?(2)", Ask(NOWHERE, "p", most=2)),
        ("p??", Ask(NOWHERE, "p", negative=False)),
        ("askwhnot p?", Ask(NOWHERE, "p", False, True, show_bindings=True)),
        ("load(truck).", Tell(NOWHERE, ("load", "truck"))),
        ("Normal.", Tell(NOWHERE, "Normal")),
        ('"normal".', Tell(NOWHERE, "normal")),
        ("normal or show.", Tell(NOWHERE, (ANDOR, 1, 2, "normal", "show"))),
        ("max(1, 2).", Tell(NOWHERE, ("max", 1, 2))),
        ("PERFORM go().", Perform(NOWHERE, ("go",))),
        ("why", AskWhy(NOWHERE)),
        ("fluent In,\n  Facing ; both", Fluent(NOWHERE, ("In", "Facing"))),
        ("load ../a-1/b.snlog.", Load(NOWHERE, "../a-1/b.snlog")),
        (r'save "C:\new mind.snlog"', Save(NOWHERE, r"C:\new mind.snlog")),
        ("show why p out/f.svg", Show(NOWHERE, ("p",), True, "out/f.svg")),
        ('show "my net.dot"', Show(NOWHERE, (), False, "my net.dot")),
        ("set-context c {wff1, p}", ChangeContext(NOWHERE, "c", ("wff1", "p"), "set-context")),
        ("set-context c ()", ChangeContext(NOWHERE, "c", (), "set-context")),
        ("set-context c (wff1 wff2)", ChangeContext(NOWHERE, "c", ("wff1", "wff2"), "set-context")),
        ("activate! p(a).", Tell(NOWHERE, ("p", "a"), forward=True)),
        ("activate! p!", Tell(NOWHERE, "p", forward=True)),
        ('define-frame f(nil a) "is\n   [a]"', CaseFrame(NOWHERE, "f", ("nil", "a"), "is [a]")),
        ("wff3", ListTerms(NOWHERE, ("wff3",), "describe-terms")),
        ("set-mode-3 t", Clear(NOWHERE, "set-mode-3")),
        ('gloss x(x, y) "{?x}"\n  "no"', Gloss(NOWHERE, ("x", X, "y"), "{x}", "no")),
        ('define-frame Is (NIL &a b) "[b]"', CaseFrame(NOWHERE, "Is", ("nil", "&a", "b"), "[b]")),
        ("prior one P(?x)\nfor R(?x) of 15", PriorOne(NOWHERE, ("P", X), ("R", X), 15)),
        ("prior one {a: 1, b: 1 / 4}", PriorTable(NOWHERE, (("a", 1), ("b", Fraction(1, 4))))),
        ("^(setf snip::*fluents* '(A |b|))", Fluent(NOWHERE, ("A", "b"))),
        (
            "^(attach-primaction go go-fn)",
            Attach(NOWHERE, ("go", "go-fn")),
        ),
    ],
)
def test_statements(text, statement):
    assert unplaced(text) == [statement]
    assert unplaced(show_statement(statement)) == [statement]


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("a. b! c?", ["a.", "b!", "c?"]),
        ("expect a. expect b\nc.", ["expect a", "expect b", "c."]),
        ("expect a\n; why not\n  and b", ["expect a and b"]),
        ("expect a or\n\nb", ["expect a or b"]),
        ("expect a\nor{b, c}.\n~d.", ["expect a", "b or c.", "~d."]),
        ("perform \\\n go(a,\nb)", ["perform go(a, b)"]),
        ("all (x)\n(P(x)\n=> Q(x))\n.", ["all(x)(P(x) => Q(x))."]),
        ("condition C(?x) :=\n  P(?x)", ["condition C(?x) := P(?x)"]),
        ("prior P(?x) 0.20\n  for R(?x).", ["prior P(?x) 0.2 for R(?x)"]),
    ],
)
def test_where_statements_end(text, lines):
    assert list(map(show_statement, parse_program(text))) == lines


def test_statements_know_their_place():
    places = [s.place for s in parse_program("; c\nP(a).  q?\n\n perform a", "f", first_line=10)]
    assert places == [
        Place("f", 11, 1, "P(a).  q?", 11, 6),
        Place("f", 11, 8, "P(a).  q?", 11, 10),
        Place("f", 13, 2, " perform a", 13, 11),
    ]


def test_parsing_a_text_again_is_not_affected_by_what_became_of_the_first_result():
    text = "Owl(hoot).\n" * 100
    unplaced(text).clear()
    assert [statement.place.line for statement in parse_program(text)] == list(range(1, 101))


def test_lisp_is_skipped_form_by_form():
    text = '^^\n(defun f (x) "^^ )" #\\( ; )\n #| ) |# x)\n\n(f 1)\n^^\n%(describe *nodes)\np.'
    statements = parse_program(text)
    kinds = [(type(statement), statement.place.line) for statement in statements]
    assert kinds == [(Skipped, 2), (Skipped, 5), (Skipped, 7), (Tell, 8)]
    assert "defun" in statements[0].reason


@pytest.mark.parametrize("text", ["P(a,", "a =>", "a \\", "all(x)", "^^\n(f)", "a. b and ; c\n"])
def test_unfinished_texts(text):
    assert not is_complete(text)


@pytest.mark.parametrize("text", ["", "P(a).", "P(a)", "perform a", "P(a.", 'P("a', "a)", "^^ ^^"])
def test_texts_that_no_further_line_would_mend(text):
    assert is_complete(text)


@pytest.mark.parametrize("path", CASES, ids=lambda path: path.stem)
def test_programs_survive_printing(path):
    statements = unplaced(path.read_text(encoding="utf-8"))
    assert statements
    assert unplaced("\n".join(map(show_statement, statements))) == statements
