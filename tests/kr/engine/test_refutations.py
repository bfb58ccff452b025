"""Many suppositions decided together give the same answers, and walk a chain only a few times."""

import os
import random

import pytest

from acting.events import Warned
from kr.engine import refutations
from tests.kr import generate
from tests.kr.engine.test_against_truth_table import Mirror
from tests.kr.engine.test_joins import calls
from thinkaloud import Limits, Mind

RULE = "all(x, y)({Link(x, y), Reached(x)} &=> Reached(y))."


@pytest.mark.parametrize("seed", range(int(os.environ.get("THINKALOUD_SEEDS", "15"))))
def test_deciding_together_agrees_with_the_truth_table(seed, monkeypatch):
    for name in ("_COSTLY", "_PATIENCE", "_FEWEST_SUPPOSITIONS"):
        monkeypatch.setattr(refutations, name, 0)
    monkeypatch.setattr(refutations, "_FIRST_BATCH", 2)
    rng, mirror = random.Random(seed), Mirror("fluent S")
    for _ in range(8):
        mirror.change(rng)
        for atom in rng.sample(generate.ATOMS, 3):
            mirror.check_question(atom)
        mirror.check_open_question(generate.literal(rng, (generate.X, generate.Y)))
        mirror.check_open_question(generate.compound(rng, (generate.X,), depth=1))


def graph(edges):
    return RULE + "".join(f"Link({a}, {b}). Node({a}). " for a, b in edges)


GRAPHS = {
    "chain": lambda size: graph((n, n + 1) for n in range(size)),
    "backward": lambda size: graph((n + 1, n) for n in range(size)),
    "cycle": lambda size: graph((n, (n + 1) % size) for n in range(size)),
    "unmentioned": lambda size: (
        "all(e, x, y)({From(e, x), To(e, y), Reached(x)} &=> Reached(y))."
        + "".join(f"From({n}, {n}). To({n}, {n + 1}). Node({n}). " for n in range(size))
    ),
    "by cases": lambda size: (
        GRAPHS["chain"](size) + f"Reached({size // 2}) => {{A() <=> B(), xor{{A(), B()}}}}."
    ),
}


@pytest.mark.parametrize(
    ("shape", "question", "believed", "denied"),
    [
        ("chain", "Reached(?x)", 0, 0),
        ("backward", "~Reached(?x)", 0, 0),
        ("cycle", "Node(?x) and unknown(Reached(?x))", 240, 0),
        ("unmentioned", "Node(?x) and unknown(Reached(?x))", 240, 0),
        ("chain", "Reached(?x) or Lost(?x)", 0, 0),
        ("by cases", "Reached(?x)", 0, 121),
        ("by cases", "Node(?x) and Reached(?x)", 0, 121),
    ],
)
def test_a_question_on_a_recursive_rule_is_linear(shape, question, believed, denied):
    small, large, answers = Mind(GRAPHS[shape](60)), Mind(GRAPHS[shape](240)), []
    few = calls(lambda: small.ask(question))
    assert calls(lambda: answers.append(large.ask(question))) < 5.2 * few
    assert (len(answers[0]), len(answers[0].denied)) == (believed, denied)


def test_verdicts_do_not_outlast_a_change():
    mind = Mind(GRAPHS["chain"](200))
    assert not mind.ask("Reached(?x)").denied
    mind.tell("all(x)({Reached(x), Wall(x)} &=> {A() <=> B(), xor{A(), B()}}). Wall(150).")
    assert len(mind.ask("Reached(?x)").denied) == 151
    mind.disbelieve("Wall(150)")
    assert not mind.ask("Reached(?x)").denied


def strangers(size, **limits):
    facts = "".join(f"P(p{n}). Q(q{n}). " for n in range(size))
    mind, warnings = Mind(facts, limits=Limits(**limits)), []
    mind.tell("all(x, y)({P(x), Q(y)} &=> ~R(x, pair(x, y))).")
    mind.subscribe(warnings.append, Warned)
    return mind, warnings


def test_thousands_of_concluded_denials_are_all_listed():
    mind, warnings = strangers(75)
    assert len(mind.ask("R(?x, ?y)").denied) == 75 * 75
    assert not mind.ask("unknown(R(?x, ?y))").believed
    assert not warnings


def test_denials_past_the_limit_are_not_dropped_in_silence():
    mind, warnings = strangers(20, candidates=100)
    assert len(mind.ask("R(?x, pair(?x, q3))").denied) == 20
    assert not warnings
    mind.ask("R(?x, ?y)")
    assert ["--limit candidates" in each.message for each in warnings] == [True]
