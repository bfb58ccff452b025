"""The typed tree: every node and statement spans just its own text."""

import pickle

import pytest

from kr.syntax import nodes, parse_program, parse_term, show
from kr.syntax.document import Document
from kr.syntax.unfinished import continues, lacks_full_stop, open_statement
from kr.terms import Var, subterms
from tests.kr.syntax.test_properties import Terms


def between(text, line, column, end_line, end_column):
    starts = [0, 0, *(i + 1 for i, each in enumerate(text) if each == "\n")]
    return text[starts[line] + column - 1 : starts[end_line] + end_column - 1]


@pytest.mark.parametrize(
    "written",
    [
        "~P(a, f(1)).",
        "all(x)(P(x)\n  => Q(x))!",
        "P(?x)?(2)",
        "perform go(a, \\\n b)",
        "ask wff1!",
        "wff1",
        "load a.snlog",
        'define-frame f(nil a) "is\n  [a]"',
        "^(f\n 1)",
        "r\nd",
    ],
)
def test_a_statement_knows_its_end(written):
    text = f"~p. ; before\n {written}  ; after\nQ(z)."
    place = parse_program(text)[1].place
    assert between(text, place.line, place.column, place.end_line, place.end_column) == written


def test_a_tree_keeps_what_was_written():
    text = 'expect all(x)(nor{P(x, "a"), ~(?y < 1 + 2)} v=> p or q)'
    tree = Document(text).syntax_of(parse_program(text)[0]).tree
    assert [word.text for word in tree.words] == ["expect"]
    assert " ".join(type(node).__name__ for node in nodes.walk(tree.parts[0])) == (
        "Universal Brackets Symbol Brackets Entailment Connective Set Application Symbol Symbol "
        "Symbol Negation Brackets Operation Variable Operation Numeral Numeral Junction "
        "Symbol Symbol"
    )


def test_the_text_of_each_node_means_the_term_of_that_node():
    compared = 0
    for seed in range(200):
        text = f"p.\n  Holds({show(Terms(seed).formula(3))}).".replace(", ", ",\n ", 3)
        for node, term in Document(text).syntax_of(parse_program(text)[1]).terms:
            if not any(type(part) is Var for part in subterms(term)):
                assert parse_term(between(text, *node.start, *node.end)) == term, seed
                compared += 1
    assert compared > 500


def test_a_statement_holds_no_node():
    assert b"nodes" not in pickle.dumps(parse_program("all(x)(P(x) => Q(x)).\nperform go()"))


def test_text_that_is_being_typed():
    texts = ["p.", "p. q", "PERFORM go()", "^(f)"]
    assert list(map(open_statement, texts)) == [None, "", "perform", None]
    assert list(map(lacks_full_stop, ["P(a)", "P(a", "p", "ask p"])) == [True, False, False, False]
    assert [continues("expect p", line) for line in (" and q", "", "q.")] == [True, True, False]
