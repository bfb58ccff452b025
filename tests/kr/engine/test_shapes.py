import random
import re

import pytest

from kr.engine.compiler import compile_formula
from kr.engine.shapes import compiled_by_shape
from kr.matching import canonical
from kr.syntax import parse_term

SHAPES = [
    "all(x)(A(x) => B(x))",
    "all(x, y)({A(x, B), C(y, f(x)), x != D} &=> {E(x), ~A(y, y)})",
    "all(x)(xor{A(x), B(x), C(x)})",
    "all(x)(A(x) => all(y)({B(x, y), C(y)} v=> D(y)))",
    "all(x)(all(y)({A(y), B(y)} &=> C(x, y)) => D(x))",
    "all(x)(A(x) <=> B(x))",
    "{A, B, C = D} &=> E",
    "all(x, n)(A(x, n) => B(x, n + 1))",
]


def spelt_out(rules):
    return [(e.variables, e.tests, e.guards, e.antecedents, e.members, e.bound) for e in rules]


@pytest.mark.parametrize("shape", SHAPES)
def test_a_formula_gets_the_rules_that_compiling_it_would_give(shape):
    rng, borrowed = random.Random(shape), 0
    for _ in range(150):
        names = {name: f"N{rng.randrange(7)}" for name in "ABCDE"}
        formula = parse_term(re.sub("[A-E]", lambda found, n=names: n[found[0]], shape))
        key, rules = compiled_by_shape(formula)
        assert (key, spelt_out(rules)) == (canonical(formula), spelt_out(compile_formula(formula)))
        borrowed += any(rule.like for rule in rules)
    assert borrowed


@pytest.mark.parametrize(
    "formula", ["all(x)(A(x) => B(abs(x)))", "all(x)(A(x) => B({x, c}))", "all(x)(A(x, [b]) => C)"]
)
def test_symbols_that_are_built_in_or_out_of_reach_are_not_renamed(formula):
    assert compiled_by_shape(parse_term(formula)) is None


def test_nested_formulas_never_share_their_predicates():
    texts = [f"all(x)(xor{{A(x) and {name}(x), C(x), D(x)}})" for name in ("B1", "B2")]
    assert not any(rule.like for each in texts for rule in compiled_by_shape(parse_term(each))[1])
