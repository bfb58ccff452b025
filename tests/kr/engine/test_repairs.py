"""A search round the witness gives the answers that clingo gives, and mostly spares the call."""

import os
import random

import pytest

from kr.engine import repairs, solver
from kr.engine.cases import Cases
from thinkaloud import Mind, Truth

SEEDS = range(int(os.environ.get("THINKALOUD_SEEDS", "12")))
LAMPS = range(24)


def clue(rng, lit):
    """Something true of a few lamps that stand close together."""
    start = rng.choice(LAMPS[:-4])
    some = rng.sample(LAMPS[start : start + 5], rng.randint(1, 4))
    count = len(lit.intersection(some))
    least = max(0, count - (rng.random() < 0.2))
    return f"andor({least}, {count}){{{', '.join(f'Lit({n})' for n in some)}}}"


def story(seed):
    """What is believed of each lamp, as clues come and go under a total."""
    rng = random.Random(seed)
    lit = set(rng.sample(LAMPS, rng.choice([1, 3, 12, 21])))
    total = f"nexists({len(lit)}, {len(lit)}, 24)(n)(Lamp(n): Lit(n))."
    if seed % 3 == 0:
        total = f"andor({len(lit)}, {len(lit)}){{{', '.join(f'Lit({n})' for n in LAMPS)}}}."
    mind = Mind("between(0, 23, ?n) => Lamp(?n). {Lamp(?n), ~Lit(?n)} &=> Dark(?n)." + total)
    held, truths = [], []
    for _ in range(20):
        if held and rng.random() < 0.2:
            mind.disbelieve(held.pop(rng.randrange(len(held))))
        else:
            held.append(clue(rng, lit))
            mind.believe(held[-1])
        truths.append([each["n"] for each in mind.ask("Dark(?n)")])
        truths.append([mind.ask(f"Lit({n})").truth for n in LAMPS])
    return truths


@pytest.mark.parametrize("seed", SEEDS)
def test_the_answers_are_those_of_the_solver(seed, monkeypatch):
    monkeypatch.setattr(repairs, "_MOST_STEPS", (120, 3)[seed % 4 == 3])
    searched = story(seed)
    monkeypatch.setattr(Cases, "follows_nearby", lambda self, literal: self.follows(literal))
    assert searched == story(seed)


def test_clues_under_a_loose_total_need_no_solver(monkeypatch):
    mind = Mind("between(1, 90, ?n) => Lamp(?n). nexists(30, 30, 90)(n)(Lamp(n): Lit(n)).")
    assert mind.ask("Lit(1)").truth is Truth.UNKNOWN
    monkeypatch.setattr(solver, "find_model", None)
    monkeypatch.setattr(solver, "consequences", None)
    for n in range(1, 30, 3):
        mind.believe(f"xor{{Lit({n}), Lit({n + 1})}}")
        mind.believe(f"xor{{Lit({n}), Lit({n + 1}), Lit({n + 2})}}")
        dark = [each["n"] for each in mind.ask("Lamp(?n) and ~Lit(?n)")]
        assert dark == list(range(3, n + 3, 3))
