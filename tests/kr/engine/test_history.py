"""Answers depend only on the hypotheses: not on their order, nor on what came and went.

The programs here have what a truth table cannot hold: sets, variables for predicates and
propositions, rules that build terms, and individuals that come and go.
"""

import os
import random

import pytest

from acting.driver import Driver
from kr.engine import polarity
from kr.syntax import show
from tests.inside import kb_of, reasoner_of
from thinkaloud import ActFailedError, ContradictionError, Mind

SEEDS = range(int(os.environ.get("THINKALOUD_SEEDS", "40")))
FACTS = [
    "P({x})",
    "~P({x})",
    "Q({x})",
    "~Q({x})",
    "S({x})",
    "R({x}, {y})",
    "~R({x}, {y})",
    "P({{{x}, {y}}})",
    "~P({{{x}, {y}}})",
    "R({{a, b, c}}, {y})",
    "P({x}) or Q({y})",
    "P({{a, b}}) or S({x})",
    "Says({x}, Q({y}))",
    "Says({x}, ~P({y}) or S({y}))",
    "Both(R)",
]
FLAT_RULES = [
    "all(x)(P(x) => Q(x))",
    "all(x)(Q(x) => S(x))",
    "all(x)(~P(x) => S(x))",
    "all(x, y)(~R(x, y) => T(x, y))",
    "all(x, y)(T(x, y) or T(y, x))",
    "all(x, y)({T(x, y), P(x)} &=> Q(y))",
    "all(x, y, z)({R(x, y), R(y, z)} &=> R(x, z))",
    "all(x, y)(andor(0, 1){P(x), Q(y), R(x, y)})",
    "all(x, y)({R(x, y), P(x) or Q(y)} &=> S(y))",
    "nexists(_, 1, _)(x)(Q(x): P(x))",
]
RULES = [
    *FLAT_RULES,
    "all(x, y)(P({x, y}) => R(x, y))",
    "all(x, y)(R(x, y) => P({x, y}))",
    "all(w, p)({S(w), Says(w, p)} &=> p)",
    "all(w, p)({Says(w, p), p} &=> Q(w))",
    "all(r)(Both(r) => all(x, y)(r(x, y) => r(y, x)))",
    "all(x)(S(x) => Built(f(x)))",
    "all(x)({Q(x), ~P(x)} &=> Built(g(x)))",
    "all(x)(Built(g(x)) => Marked(x))",
]
OPEN = ["P(?x)", "Q(?x)", "S(?x)", "R(?x, ?y)", "T(?x, ?y)", "Built(?x)", "Marked(?x)", "~Q(?x)"]
CLOSED = ["P({a, b})", "P({a, b, c})", "R(a, b)", "S(new)", "T(a, new)", "P(a) or Q(b)"]


def formula(rng, rules):
    if rng.random() < 0.4:
        return rng.choice(rules)
    return rng.choice(FACTS).format(x=rng.choice("abc"), y=rng.choice("abc"))


def answers(mind):
    listed = [sorted(map(str, mind.ask(question))) for question in OPEN]
    return listed, [mind.ask(question).truth for question in CLOSED]


def afresh(mind, rng):
    told = [f"{show(each.formula)}." for each in kb_of(mind).in_order()]
    rng.shuffle(told)
    return Mind("\n".join(told))


def change(mind, rng, rules):
    held, kind = kb_of(mind).in_order(), rng.random()
    try:
        if kind < 0.25 and held:
            mind.disbelieve(show(rng.choice(held).formula))
        elif kind < 0.35:
            snapshot = Driver(mind).snapshot()
            mind.believe(formula(rng, rules))
            Driver(mind).restore(snapshot)
        else:
            (mind.believe if kind < 0.7 else mind.tell)(formula(rng, rules))
    except (ActFailedError, ContradictionError):
        assert kb_of(mind).in_order() == held


# In the last, each built term would be an individual that yet another is built on.
@pytest.mark.parametrize("seed", sorted({*SEEDS, 360}))
def test_a_mind_with_a_past_agrees_with_a_fresh_one(seed):
    rng, mind = random.Random(seed), Mind()
    for _ in range(16):
        change(mind, rng, RULES)
        if rng.random() < 0.4:
            assert answers(mind) == answers(afresh(mind, rng))


@pytest.mark.parametrize("seed", SEEDS[: len(SEEDS) // 2])
def test_which_predicates_are_true_by_default_changes_no_answer(seed, monkeypatch):
    rng = random.Random(seed)
    monkeypatch.setattr(polarity, "_AFFORDABLE", 1)
    mind = Mind("Known({a, b, c}). all(x, y)(~R(x, y) => T(x, y)).")
    assert reasoner_of(mind).ground.true_by_default
    for _ in range(4):
        monkeypatch.setattr(polarity, "_AFFORDABLE", 1)
        for _ in range(4):
            change(mind, rng, FLAT_RULES)
        flipped = answers(mind)
        monkeypatch.undo()
        assert flipped == answers(afresh(mind, rng))
