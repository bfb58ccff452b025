"""`plan` and `planner`, which were ordinary symbols in the first release."""

import pytest

from kr.statements import Ask, AskPlan, Setting, Tell
from kr.syntax import parse_program, parse_term
from kr.syntax.printer import show_statement
from thinkaloud import Mind


@pytest.mark.parametrize(
    ("text", "goal", "is_best"),
    [
        ("plan On(a, b) and ~Clear(?x)", "On(a, b) and ~Clear(?x)", False),
        ("plan best On(a, b).", "On(a, b)", True),
        ("plan (p and q)", "p and q", False),
        ("plan best (p and q)", "p and q", True),
        ("plan best ~p", "~p", True),
        ("plan best", "best", False),
        ("plan best best", "best", True),
        ("plan best(a)", "best(a)", False),
        ("plan best and p", "best and p", False),
    ],
)
def test_a_goal_is_read_and_printed(text, goal, is_best):
    [statement] = parse_program(text)
    assert statement == AskPlan(statement.place, parse_term(goal), is_best)
    assert parse_program(show_statement(statement))[0][1:] == statement[1:]


@pytest.mark.parametrize(
    "text",
    [
        *("plan.", "plan(a).", "plan (a).", "plan => act.", "plan and act?", "plan or{a}."),
        *("planner.", "planner (ann).", "planner\n  => busy.", "planner\n.", "Plan?"),
    ],
)
def test_what_parsed_as_a_formula_still_does(text):
    assert [type(each) in (Tell, Ask) for each in parse_program(text)] == [True]


def test_the_planner_is_a_setting():
    assert [(type(each), each.values) for each in parse_program("planner\nplanner built-in")] == [
        (Setting, ()),
        (Setting, ("built-in",)),
    ]


@pytest.mark.parametrize(("planner", "is_saved"), [("built-in", False), ("fast-downward", True)])
def test_only_an_unusual_planner_is_saved(tmp_path, planner, is_saved):
    Mind(f"planner {planner}").save(tmp_path / "mind.snlog")
    assert ("planner" in (tmp_path / "mind.snlog").read_text()) == is_saved
