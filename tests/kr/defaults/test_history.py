"""What is presumed depends on what is held: not on the order, nor on what came and went."""

import os
import random
import re
from contextlib import suppress

import pytest

from thinkaloud import ContradictionError, InputError, Mind

SEEDS = int(os.environ.get("THINKALOUD_SEEDS", "14"))
NAMES = ["a", "b", "2"]
QUESTIONS = [f"{name}(?x)" for name in "PQRS"] + ["L(?x, ?y)", "M(?x, ?y)", "T"]
# Private symbols, and the names of strangers.
LEAK = re.compile(r"<(?!text>)[a-z][a-z \d]*>|\ud800")


def literal(rng, terms, names="PQRSLMT", denials=0.3):
    name = rng.choice(names)
    arguments = ", ".join(rng.choice(terms) for _ in range(1 + (name in "LM")))
    return "~" * (rng.random() < denials) + (name if name == "T" else f"{name}({arguments})")


def arrow(rng, tests):
    terms = ["?x"] * 5 + ["?y", "?y", rng.choice(NAMES)]
    given = [literal(rng, terms, denials=0.15) for _ in range(rng.choice([0, 1, 1, 1, 2]))]
    if tests:
        probe = literal(rng, ["?x", "?x", rng.choice(NAMES)], "PQL")
        given.append(f"{rng.choice(['unless', 'unless', 'unknown', 'certain'])}({probe})")
    then = literal(rng, terms, "RSMT" if tests else "PQRSLMT", denials=0.45)
    return f"{{{', '.join(given)}}} &=> {then}" if given else then


def hypothesis(rng):
    if (kind := rng.random()) < 0.2:
        return f"all(x, y)({arrow(rng, tests=False).replace('?', '')})"
    return " or ".join(literal(rng, NAMES) for _ in range(1 + (kind < 0.3)))


def presumptions(mind):
    asked = [*QUESTIONS, *(f"~{each}" for each in QUESTIONS)]
    return [(each, sorted(map(str, mind.ask(each)))) for each in asked]


def pester(mind, rng):
    for _ in range(3):
        question = literal(rng, [*NAMES, "new", "f(a)"])
        mind.ask(question)
        assert not LEAK.search(mind.whynot(question).text)


@pytest.mark.parametrize("seed", sorted({*range(SEEDS), 115, 190}))
def test_a_fresh_mind_presumes_the_same(seed):
    try:
        compare(seed)
    except InputError as error:
        if "keeps reversing its test" not in error.message:
            raise


def compare(seed):
    rng, mind = random.Random(seed), Mind()
    defaults, hypotheses = {}, {}
    for _ in range(16):
        with suppress(InputError, ContradictionError):
            if (kind := rng.random()) < 0.35:
                name = f"d{rng.randrange(6)}"
                mind.tell(text := f"normally {name}: {arrow(rng, tests=rng.random() < 0.3)}")
                defaults[name] = text
            elif kind < 0.5 and hypotheses:
                mind.disbelieve(text := rng.choice(list(hypotheses)))
                del hypotheses[text]
            elif mind.ask(f"certain({(text := hypothesis(rng))})").truth.value != "true":
                mind.tell(f"{text}.")
                hypotheses[text] = None
        pester(mind, rng)
        statements = [*defaults.values(), *(f"{each}." for each in hypotheses)]
        rng.shuffle(statements)
        assert presumptions(mind) == presumptions(Mind("\n".join(statements))), statements
