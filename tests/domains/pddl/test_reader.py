"""Sloppy files draw warnings, and wrong ones an error with its line."""

from random import Random

import pytest

from domains.pddl.parsing import PddlFile
from domains.pddl.reader import read_pddl
from domains.pddl.starts import draw_start
from domains.pddl.translation import Translation
from thinkaloud import InputError, LimitError, Limits, Mind

DOMAIN = """\
(define (domain ferry)
  (:requirements :strips :typing)
  (:types car bank)
  (:predicates (at ?c - car ?b - bank) (moored ?b - bank) (aboard ?c - car))
  (:action sail :parameters (?from ?to - bank)
    :precondition (moored ?from)
    :effect (and (moored ?to) (not (moored ?from))))
  (:action board :parameters (?c - car ?b - bank)
    :precondition (and (at ?c ?b) (moored ?b))
    :effect (and (aboard ?c) (not (at ?c ?b)))))
"""
PROBLEM = """\
(define (problem crossing) (:domain ferry)
  (:objects van - car east west - bank)
  (:init (at van west) (moored east))
  (:goal (aboard van)))
"""


def read(old="", new="", hidden=None, **limits):
    """With one change to whichever file has the old text."""
    assert old in DOMAIN + PROBLEM
    files = [PddlFile(n, text.replace(old, new, 1)) for n, text in (("d", DOMAIN), ("p", PROBLEM))]
    warnings = []
    pddl = read_pddl(
        *files,
        hidden and PddlFile("h", hidden),
        limits=Limits(**limits),
        warn=lambda message, place: warnings.append(f"{place}: {message}"),
    )
    return pddl, warnings


@pytest.mark.parametrize(
    ("old", "new", "warning"),
    [
        ("", "", None),
        ("van - car", "van \N{EN DASH} car", None),
        ("(:action sail", "(:ACTION Sail ; (Ahoy\n", None),
        ("(define (domain", '(in-package "PDDL")\n(define (domain', None),
        ("?from ?to - bank", "?from?to -bank", None),
        ("(:types car bank)", "(:types car - bank bank - car - object)", None),
        ("(:init (at van west)", "(:init (and (at van west) (not (aboard van)) ())", None),
        (":strips :typing", ":strips", "d:4: this needs :typing"),
        (":strips", ":durative-actions", "d:2: the requirement :durative-actions is not"),
        ("(:types car bank)", "(:types cars bank)", "d:4: the type car is not declared; did you"),
        (" (aboard ?c - car)", "", "d:10: the predicate aboard is not declared"),
        ("van - car east", "east", "p:3: the object van is not declared"),
        ("van - car", "van van - car", "p:2: the object van is declared twice"),
        ("(:domain ferry)", "(:domain boat)", "p:1: this problem is for the domain boat"),
        ("(moored east)", "(moored east) (moored van)", "p:3: van is not of type bank"),
        ("(moored ?to)", "(moored ?to) (increase (total-cost) 5)", "d:7: this needs :action-costs"),
    ],
)
def test_a_sloppy_file_means_the_same(old, new, warning):
    pddl, warnings = read(old, new)
    assert warnings[0].startswith(warning) if warning else not warnings
    translation = Translation(pddl)
    plan = Mind(translation.program).plan(translation.goal)
    assert (plan.steps, plan.cost) == (["sail(east, west)", "board(van, west)"], 2)


@pytest.mark.parametrize(
    ("old", "new", "error"),
    [
        ("(:action board", "(:durative-action board", "d:8:4: durative actions are not supported"),
        (
            "(moored ?from)\n",
            "(> (fuel) 1)\n",
            "d:6:20: numeric conditions are not supported (`>`)",
        ),
        ("(moored ?from)\n", "(= (fuel) 1)\n", "d:6:20: numeric conditions"),
        ("(moored ?to)", "(decrease (fuel) 1)", "d:7:19: numeric effects are not supported (`decr"),
        ("(moored ?to)", "(decrease fuel 1)", "d:7:19: numeric effects"),
        ("(moored ?to)", "(increase (fuel) 1)", "d:7:19: numeric effects"),
        ("(moored ?to)", "(increase (total-cost) (* 2 3))", "d:7:42: numeric expressions"),
        ("(moored ?to)", "(increase (total-cost) -1)", "d:7:41: a cost cannot be negative"),
        ("(moored ?to)", "(oneof (moored ?to) (and))", "d:7:19: nondeterministic effects"),
        ("(moored east)", "(at 10 (moored east))", "p:3:25: timed literals"),
        ("(:goal", "(:metric maximize (fun)) (:goal", "p:4:12: numeric metrics"),
        ("(:goal", "(:constraints (always (p))) (:goal", "p:4:4: trajectory constraints"),
        ("(moored ?from))))", "(moored ?from)))", "d:8:3: a `)` is missing before `:action`"),
        ("(aboard van)))", "(aboard van))", "p:1:1: this `(` is never closed"),
        ("(aboard van)))", "(aboard van))))", "p:4:24: this `)` closes nothing"),
        ("(moored ?from))))", "(moored ?from)))))", "d:8:3: there is a `)` too many before"),
        (":precondition (moored", ":precondtion (moored", "d:6:5: `:precondtion` has no meaning"),
        ("(moored ?to)", "(moored ?too)", "d:7:26: ?too is not a parameter"),
        ("(moored ?to)", "(moored ?to ?from)", "d:7:19: moored takes 1 argument, not 2"),
        ("(moored ?to)", "(or (moored ?to))", "d:7:19: expected an atom here, not `or`"),
        ("?from ?to -", "?to ?to -", "d:5:34: ?to is in this list twice"),
        ("?from ?to -", "from ?to -", "d:5:30: expected a ?variable or `)`, not `from`"),
        ("east west", "east, west", "p:2:23: names are separated by spaces"),
        ("(:action board", "(:action sail", "d:8:12: there is already an action sail"),
        ("(:goal (aboard van))", "", "p:1:18: this problem has no :goal"),
        ("(moored east)", "(moored east) (not (moored east))", "p:3:39: (moored east) is both"),
        ("(:action sail", "(:derived (odd) (not (odd))) (:action sail", "d:5:14: odd rests on a"),
        (
            "(:action sail",
            "(:derived (moored ?b) (and)) (:action sail",
            "d:7:19: moored is derived",
        ),
        ("(define (problem", "Ferry\n(define (problem", "p:1:1: `ferry` is outside any"),
        (DOMAIN, PROBLEM, "d:1:10: expected `(define (domain NAME) ...)`; give the domain first"),
        (DOMAIN, "", "d:1:1: expected `(define (domain NAME) ...)`"),
    ],
)
def test_a_mistake_is_placed(old, new, error):
    with pytest.raises(InputError) as caught:
        read(old, new)
    assert str(caught.value).startswith(error)


def test_deep_nesting_is_refused():
    with pytest.raises(LimitError, match=r"p:4:.* nested more than 100 deep"):
        read("(aboard van)", f"{'(not ' * 5000}(aboard van){')' * 5000}")


DOUBTS = "(oneof (moored east) (moored west)) (or (moored east) (aboard van))"


def test_every_allowed_start_is_drawn_and_no_other():
    pddl, _ = read("(moored east)", DOUBTS)
    drawn = {frozenset(draw_start(pddl, Random(seed)) - set(pddl.facts)) for seed in range(40)}
    east, west, aboard = ("moored", "east"), ("moored", "west"), ("aboard", "van")
    assert drawn == set(map(frozenset, [{east}, {east, aboard}, {west, aboard}]))


@pytest.mark.parametrize("form", ["(:hidden {})", "(define (problem crossing) (:hidden (and {})))"])
def test_a_hidden_state_is_completed(form):
    pddl, _ = read("(moored east)", DOUBTS, form.format("(moored west)"))
    assert draw_start(pddl, Random(0)) == {*pddl.facts, ("moored", "west"), ("aboard", "van")}


@pytest.mark.parametrize(
    ("doubts", "hidden", "error"),
    [
        (DOUBTS, "\n(:hidden (moored east) (moored west))", "h:2:2: the problem does not allow"),
        (DOUBTS, "(:hidden (at van east))", r"h:1:11: in the problem, \(at van east\) is false"),
        (DOUBTS, "(moored east)", "h:1:1: expected `.:hidden"),
        (f"{DOUBTS} (moored east) (moored west)", None, "p:3:25: no initial state fits"),
    ],
)
def test_an_impossible_start_is_refused(doubts, hidden, error):
    with pytest.raises(InputError, match=error):
        draw_start(read("(moored east)", doubts, hidden)[0], Random(0))
