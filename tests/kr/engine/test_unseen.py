"""An open question about compound terms has the answers that trying every instance gives."""

import os
import random
from itertools import permutations, product
from pathlib import Path

import pytest

from acting.events import Warned
from kr.matching import substitute
from kr.syntax import parse_term, show
from kr.terms import free_variables
from tests.kr.engine.test_joins import calls, people
from thinkaloud import ContradictionError, Limits, Mind, Truth

SEEDS = range(int(os.environ.get("THINKALOUD_SEEDS", "60")))
NAMES = ["a", "b", "1"]
ARITIES = {"P": 1, "Q": 1, "R": 2}


def term(rng, leaves, chance):
    if rng.random() >= chance:
        return rng.choice(leaves)
    name, arity = rng.choice([("f", 1), ("f", 1), ("g", 2)])
    return f"{name}({', '.join(term(rng, leaves, chance / 4) for _ in range(arity))})"


def literal(rng, leaves, chance):
    name = rng.choice(list(ARITIES))
    arguments = ", ".join(term(rng, leaves, chance) for _ in range(ARITIES[name]))
    return f"{'~' * (rng.random() < 0.3)}{name}({arguments})"


def hypothesis(rng):
    def about(leaves=("?x", "?x", "?y", "a")):
        return literal(rng, leaves, 0.25)

    return rng.choice(
        [
            about(NAMES),
            about(),
            about(),
            f"{about()} or {about()}",
            f"{about()} => {literal(rng, ['?x', 'a'], 0)}",
            f"{{{about()}, {rng.choice(['?x != a', '?x = b', '?x < 2'])}}} &=> {about(['?x'])}",
        ]
    )


# In the last two, the compounds of a question coincide.
@pytest.mark.parametrize("seed", sorted({*SEEDS, 88, 843}))
def test_answers_are_those_of_trying_every_instance(seed):
    rng, mind = random.Random(seed), Mind("Known({a, b, 1}).", limits=Limits(built_terms=100))
    warnings = []
    mind.subscribe(warnings.append, Warned)
    for _ in range(rng.randint(1, 4)):
        try:
            mind.tell(hypothesis(rng))
        except ContradictionError:
            continue
    for _ in range(5):
        parts = [literal(rng, ["?u", "?u", "?v", "a"], 0.7) for _ in range(rng.choice([1, 1, 2]))]
        question = parse_term(" or ".join(parts))
        variables = free_variables(question)
        answers = {str(each) for each in mind.ask(show(question))}
        for values in product(map(parse_term, NAMES), repeat=len(variables)):
            instance = show(substitute(question, dict(zip(variables, values, strict=True))))
            is_believed = mind.ask(instance).truth is Truth.TRUE
            # A rule that was cut short may have gone further for one question than for another.
            assert (instance in answers) == is_believed or warnings, (show(question), instance)


def test_the_case_of_universal_facts():
    mind = Mind()
    mind.load(Path(__file__).parents[2] / "cases" / "faults" / "universal-facts.snlog")
    assert [each["p"] for each in mind.ask("Fits(?p, slot(?p))")] == ["pin"]


@pytest.mark.parametrize(
    ("program", "conjunct", "expected"),
    [
        ("all(x)(Insured(x)).", "Insured(van(big(?d)))", ["al", "ida"]),
        ("all(x)(Taxed(x)). all(x)(Taxed(x) => Legal(x)).", "Legal(van(?d))", ["al", "ida"]),
        ("all(x)(~Stolen(x)).", "~Stolen(van(?d))", ["al", "ida"]),
        ("all(x)(Honest(x) => ~Stolen(van(x))). Honest(al).", "~Stolen(van(?d))", ["al"]),
        ("all(x)(Red(x) or Blue(x)).", "(Red(van(?d)) or Blue(van(?d)))", ["al", "ida"]),
        ("all(x)(Same(x, x)).", "Same(van(?d), van(al))", ["al"]),
        ("all(x, y)(Rich(x) => Buys(x, y)). Rich(ida).", "Buys(?d, van(?d))", ["ida"]),
    ],
)
def test_the_order_of_conjuncts_does_not_matter(program, conjunct, expected):
    mind = Mind(f"Driver(ida). Driver(al). {program}")
    for order in permutations(["Driver(?d)", conjunct]):
        assert [each["d"] for each in mind.ask(" and ".join(order))] == expected


def test_the_members_of_a_set_differ():
    answers = Mind("all(x)(Ok(x)). Seen(a, b).").ask("Ok(pair({?x, ?y}))")
    assert [tuple(each.values()) for each in answers] == [("a", "b"), ("b", "a")]


def test_a_term_built_on_nobody_is_no_answer():
    assert not Mind("all(x)(P(x)). all(x)(P(x) => Q(f(x))).").ask("Q(?y)").believed


def test_a_universal_fact_does_not_make_every_pair_be_tried():
    def asking(size):
        mind = Mind(f"all(x)(Owns(zeus, x)). Owns(al, born(al, 1)). {' '.join(people(size))}")
        answers = []
        made = calls(lambda: answers.extend(mind.ask("Owns(al, born(?p, ?y))")))
        assert len(answers) == 1
        return made

    assert asking(200) < 10 * asking(20)


def test_past_the_limit_only_known_terms_are_tried_and_that_is_said():
    mind, warnings = Mind("all(x)(Ok(x)). Seen(g(a, b), c, d).", limits=Limits(candidates=20)), []
    mind.subscribe(warnings.append, Warned)
    assert [str(each) for each in mind.ask("Ok(g(?x, ?y))")] == ["Ok(g(a, b))"]
    assert ["--limit candidates" in each.message for each in warnings] == [True]
