"""On random knowledge bases, every step of every proof is valid, and cases list no spare."""

import os
import random

import pytest

from kr.engine import network, tallies
from kr.syntax import parse_term, show
from kr.terms import ALL, disjunction, negate
from tests.kr import generate
from tests.kr.explanation.cuts import assert_is_a_cut
from tests.kr.truth_table import entails, models, models_of_all
from thinkaloud import Mind, Truth

# A longer search: THINKALOUD_SEEDS=5000 pytest tests/explanations
SEEDS = range(int(os.environ.get("THINKALOUD_SEEDS", "60")))


def random_mind(rng):
    mind, told = Mind(), []
    for formula in [*generate.CAST, *(generate.hypothesis(rng) for _ in range(rng.randint(3, 11)))]:
        if models_of_all(told) & models(formula):
            mind.tell(show(formula))
            told.append(formula)
    return mind, told


def check(explanation, question):
    steps = explanation.proof
    formulas = [parse_term(step["formula"]) for step in steps]
    assert formulas[0] == question
    assert_is_a_cut(explanation)
    assert entails(models_of_all(map(parse_term, explanation.hypotheses)), question)
    for position, step in enumerate(steps):
        grounds = [*step["premises"], *step["rules"]]
        assert all(ground > position for ground in grounds)
        if step["by"] == "told":
            continue
        given = [formulas[ground] for ground in grounds]
        assert entails(models_of_all(given), formulas[position]), explanation.text
        if step["by"] == "cases":
            assert all(steps[ground]["by"] == "told" for ground in grounds)
            for spared in range(len(given)):
                fewer = given[:spared] + given[spared + 1 :]
                assert not entails(models_of_all(fewer), formulas[position]), explanation.text


@pytest.mark.parametrize("seed", SEEDS)
def test_proofs_are_valid_and_cases_are_minimal(seed, monkeypatch):
    if seed % 3 == 0:
        for module in (network, tallies):
            monkeypatch.setattr(module, "WIDE", 0)
    rng = random.Random(seed)
    mind, told = random_mind(rng)
    table = models_of_all(told)
    for question in [*generate.ATOMS, *(generate.compound(rng) for _ in range(6))]:
        explanation = mind.why(show(question))
        assert set(explanation.hypotheses) <= set(map(show, told))
        if entails(table, question):
            assert explanation.truth is Truth.TRUE
            check(explanation, question)
        elif entails(table, negate(question)):
            assert explanation.truth is Truth.FALSE
            check(explanation, negate(question))
        else:
            assert (explanation.truth, explanation.proof) == (Truth.UNKNOWN, [])
            for missing in mind.whynot(show(question)).missing:
                assert "?" in missing or not entails(table, parse_term(missing))


@pytest.mark.parametrize("seed", SEEDS[::3])
def test_a_quantified_belief_follows_from_its_hypotheses(seed):
    rng = random.Random(seed)
    mind, told = random_mind(rng)
    weakened = [
        generate.closed(disjunction([formula[2], generate.literal(rng, formula[1][1:])]))
        for formula in told
        if formula[0] is ALL
    ]
    for question in weakened:
        explanation = mind.why(show(question))
        assert explanation.truth is Truth.TRUE
        check(explanation, question)
