"""Defaults of any shape, among hypotheses of any shape, against every order and every model."""

import os
import random
from functools import reduce
from itertools import product
from operator import and_, or_

import pytest

from kr.matching import substitute
from kr.syntax import show
from kr.terms import conjuncts, disjunction, free_variables, negate
from tests.kr import generate
from tests.kr.generate import ATOMS, CAST, PEOPLE, X
from tests.kr.truth_table import TruthTable
from thinkaloud import Believed, Dropped, Mind, Truth

TABLE = TruthTable(ATOMS)
SEEDS = int(os.environ.get("THINKALOUD_SEEDS", "20"))
LITERALS = [*ATOMS, *map(negate, ATOMS)]


def instances(formula):
    variables = free_variables(formula)
    rows = product(PEOPLE, repeat=len(variables))
    return [substitute(formula, dict(zip(variables, row, strict=True))) for row in rows]


def outcomes(certain, defaults, preferred):
    tables = [(i, TABLE.models(each)) for i, one in enumerate(defaults) for each in instances(one)]
    states = {(frozenset(range(len(tables))), certain)}
    for _ in tables:
        states = {
            (left - {each}, kept & tables[each][1] or kept)
            for left, kept in states
            for each in left
            if not any((tables[other][0], tables[each][0]) in preferred for other in left)
        }
    return reduce(or_, (kept for _, kept in states))


def stages(seed):
    """A mind as it changes, with the models that it is certain of and those that it presumes."""
    rng, mind = random.Random(seed), Mind(" ".join(f"{show(each)}." for each in CAST))
    # Inside an `or`, an arrow has no antecedents that could make it more specific.
    defaults = [
        disjunction([generate.compound(rng, (X,)) if i % 2 else generate.literal(rng, (X,))])
        for i in range(4)
    ]
    preferred = rng.choice([[], [(0, 1)], [(0, 1), (2, 3)], [(3, 0), (3, 1), (2, 1)]])
    mind.tell("".join(f"normally d{i}: {show(each)}\n" for i, each in enumerate(defaults)))
    mind.tell("".join("prefer d{} to d{}\n".format(*pair) for pair in preferred))
    held = {}
    for _ in range(8):
        if held and rng.random() < 0.25:
            mind.disbelieve(text := rng.choice(list(held)))
            del held[text]
        else:
            table = TABLE.models(new := generate.hypothesis(rng))
            # `disbelieve` of an `and` would take its parts with it.
            is_apart = table not in held.values() and conjuncts(new) == [new]
            if is_apart and reduce(and_, held.values(), table):
                held[show(new)] = table
                mind.tell(f"{show(new)}.")
        certain = reduce(and_, held.values(), TABLE.models(disjunction([("p",), negate(("p",))])))
        yield mind, certain, outcomes(certain, defaults, preferred)


def following(models):
    return {show(each) for each in LITERALS if not models & ~TABLE.models(each)}


@pytest.mark.parametrize("seed", range(SEEDS))
def test_each_presumption_is_marked_and_explained(seed):
    for mind, certain, presumed in stages(seed):
        believed, sure = following(presumed), following(certain)
        for literal in map(show, LITERALS):
            answers = mind.ask(literal)
            assert (answers.truth is Truth.TRUE) == (literal in believed), literal
            if literal in believed:
                ways = {step["by"] for step in mind.why(literal).proof}
                assert bool(answers.presumed) == ("default" in ways) == (literal not in sure)
            else:
                assert mind.whynot(literal).truth is not Truth.TRUE


@pytest.mark.parametrize("seed", range(SEEDS // 2))
def test_news_is_of_what_is_believed_and_is_taken_back(seed):
    heard, is_listening = set(), False

    def hear(event):
        (heard.add if isinstance(event, Believed) else heard.discard)(event.text)

    for mind, _, presumed in stages(seed):
        if not is_listening:
            known = following(presumed)
            is_listening = mind.subscribe(hear, Believed, Dropped)
            mind.tell("all(x)(wheneverdo(P(x), noop())).")
        mind.ask("p()")
        known &= following(presumed)
        unheard = following(presumed) - heard
        assert heard & set(map(show, LITERALS)) <= following(presumed)
        assert unheard & {"P(a)", "P(b)"} <= known
