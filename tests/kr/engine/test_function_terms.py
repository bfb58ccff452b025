"""With function terms, unrestricted `all` and compound antecedents, brute force still agrees."""

import os
import random

import pytest

from kr.syntax import parse_term, show
from kr.terms import negate
from tests.inside import kb_of
from tests.kr import herbrand
from tests.kr.herbrand import HERBRAND, may_believe, promised, small_worlds
from tests.kr.program.test_compile import cautious, compiled, symbols
from thinkaloud import ContradictionError, Limits, Mind, Truth, Warned

# A longer search: THINKALOUD_SEEDS=2000 pytest tests/kr/engine/test_function_terms.py
SEEDS = range(int(os.environ.get("THINKALOUD_SEEDS", "30")))
LITERALS = [each for atom in herbrand.ATOMS for each in (atom, negate(atom))]


def held(mind):
    return [each.formula for each in kb_of(mind).in_order() if each.formula[0] != "Known"]


def change(mind, rng):
    if rng.random() < 0.2 and held(mind):
        kb = kb_of(mind)
        kb.disbelieve([rng.choice([each for each in kb.in_order() if each.formula[0] != "Known"])])
        return
    for formula in herbrand.hypotheses(rng):
        before = held(mind)
        try:
            mind.tell(f"{show(formula)}.")
        except ContradictionError:
            assert not any(table for _, table in small_worlds([*before, formula]))


def new_mind():
    return Mind("Known({a, b}).", limits=Limits(built_terms=400, term_depth=4))


def believed(mind):
    truths = {atom: mind.ask(show(atom)).truth for atom in herbrand.ATOMS}
    return [
        atom if truth is Truth.TRUE else negate(atom)
        for atom, truth in truths.items()
        if truth is not Truth.UNKNOWN
    ]


@pytest.mark.parametrize("seed", SEEDS)
def test_beliefs_are_sound_and_as_complete_as_promised(seed):
    rng, mind, warnings = random.Random(seed), new_mind(), []
    mind.subscribe(warnings.append, Warned)
    for step in range(1, 10):
        change(mind, rng)
        if step % 3:
            continue
        beliefs, worlds = believed(mind), list(small_worlds(held(mind)))
        assert [show(each) for each in beliefs if not may_believe(worlds, each)] == []
        assert beliefs == believed(mind.copy())
        if not any("instances" in each.message for each in warnings):
            table = promised(held(mind))
            due = [each for each in LITERALS if HERBRAND.entails(table, each)]
            assert [show(each) for each in due if each not in beliefs] == []


@pytest.mark.parametrize("seed", SEEDS[::2])
def test_each_belief_can_be_explained_and_compiled(seed):
    rng, mind = random.Random(seed), new_mind()
    for _ in range(5):
        change(mind, rng)
    beliefs = believed(mind)
    for belief in beliefs:
        explanation = mind.why(show(belief))
        assert explanation.truth is Truth.TRUE
        grounds = [parse_term(each) for each in explanation.hypotheses]
        assert may_believe(list(small_worlds(grounds)), belief), explanation.text
    program = compiled(mind)
    worlds, shown = list(small_worlds(held(mind))), cautious(program.text)
    for literal in LITERALS:
        assert may_believe(worlds, literal) or not symbols(program, [literal]) & shown
