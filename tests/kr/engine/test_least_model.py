"""A mind that keeps its beliefs as rows cannot be told from one that has a network."""

import os
import random
from unittest.mock import Mock

import pytest

from kr.engine import deferring, row_questions
from kr.engine.network import Network
from tests.inside import reasoner_of
from thinkaloud import LimitError, Limits, Mind, Truth, Warned

SEEDS = range(int(os.environ.get("THINKALOUD_SEEDS", "25")))
FACTS = ["P({x})", "Q({x})", "R({x}, {y})", "R({x}, {y})", "Age({x}, {n})", "Has(f({x}))", "Rain"]
RULES = [
    "all(x)(P(x) => Q(x))",
    "all(x)(Q(x) => {S(x), Wet})",
    "all(x, y)(R(x, y) => T(x, y))",
    "all(x, y)(R(x, y) <=> R(y, x))",
    "all(x, y, z)({R(x, y), T(y, z)} &=> T(x, z))",
    "all(x, y, z)({T(x, y), T(y, z)} &=> T(x, z))",
    "all(x, y)({T(x, y), P(x), x != y} &=> P(y))",
    "all(x)({P(x), Q(x)} &=> S(x))",
    "all(x)({P(x), S(x)} v=> R(x, a))",
    "all(x)(R(x, x) => S(x))",
    "all(x)(R(b, x) => Q(x))",
    "all(x)(T(c, x) => S(x))",
    "all(x)(R(c, x) => P(x))",
    "all(x)(Q(x) => S(x))",
    "all(x)({Q(x), R(x, a)} &=> T(x, b))",
    "all(x)({P(x), R(x, b)} &=> T(x, c))",
    "all(x)({Has(f(x)), Wet} &=> S(x))",
    "all(x, n)({Age(x, n), n > 1} &=> P(x))",
    "all(x, y, n)({Age(x, n), Age(y, n + 1)} &=> R(x, y))",
    "Rain => Wet",
    "Wet => Slippery",
    "P(a) => R(c, b)",
    "Q(a) and Q(b)",
]
OPEN = ["P(?x)", "Q(?x)", "S(?x)", "R(?x, ?y)", "T(?x, ?y)", "T(a, ?y)", "T(?x, ?x)", "Has(f(?x))"]
CLOSED = ["Slippery", "S(a)", "~S(b)", "T(a, c)", "P(b) and Q(b)"]
CHAIN = "all(x, y)(Link(x, y) => Far(x, y)). all(x, y, z)({Link(x, y), Far(y, z)} &=> Far(x, z))."


def with_network(program="", **settings):
    mind = Mind(**settings)
    reasoner_of(mind).take_up_network()
    mind.tell(program)
    return mind


def has_rows(mind):
    return reasoner_of(mind).rows is not None


def links(size):
    return " ".join(f"Link({n}, {n + 1})." for n in range(size))


def formula(rng):
    if rng.random() < 0.4:
        return rng.choice(RULES)
    return rng.choice(FACTS).format(x=rng.choice("abc"), y=rng.choice("abc"), n=rng.randrange(3))


def answers(mind):
    found = [mind.ask(question) for question in (*OPEN, *CLOSED)]
    return [(each.truth, [*map(str, each)], [*map(str, each.denied)]) for each in found]


@pytest.mark.parametrize("seed", SEEDS)
def test_answers_and_proofs_are_the_networks_through_any_changes(seed, monkeypatch):
    monkeypatch.setattr(row_questions, "_SMALL", 0)
    rng, held = random.Random(seed), []
    rows, network = Mind(), with_network()
    for _ in range(6):
        if held and rng.random() < 0.4:
            gone = held.pop(rng.randrange(len(held)))
            change = f"perform disbelieve({gone})"
        else:
            new = [formula(rng) for _ in range(rng.randint(3, 7))]
            held, change = held + new, " ".join(f"{each}." for each in new)
        could_stay = has_rows(rows) and (model := reasoner_of(rows).rows).lost <= model.size
        rows.tell(change)
        network.tell(change)
        assert answers(rows) == answers(network)
        assert has_rows(rows) or not could_stay
    believed = [str(each) for question in OPEN for each in network.ask(question)]
    for belief in rng.sample(believed, min(8, len(believed))):
        assert rows.why(belief).details() == network.why(belief).details()


def test_a_belief_with_one_derivation_is_explained_with_no_network():
    mind = Mind(CHAIN + links(40))
    assert len(mind.ask("Far(?x, ?y)")) == 820
    assert str(mind.why("Far(3, 7)")) == str(with_network(CHAIN + links(40)).why("Far(3, 7)"))
    assert "I do not know whether" in str(mind.whynot("Far(7, 3)"))
    mind.disbelieve("Link(0, 1)")
    mind.believe("Link(40, 41)")
    assert len(mind.ask("Far(?x, ?y)")) == 820
    assert has_rows(mind)


def test_a_cycle_does_not_keep_itself_believed():
    mind = Mind("all(x)(P(x) <=> Q(x)). P(a). P(b). Q(b). P(c). P(d).")
    mind.disbelieve("P(a)")
    mind.disbelieve("P(b)")
    assert [mind.ask(f"P({x})").truth for x in "ab"] == [Truth.UNKNOWN, Truth.TRUE]
    assert has_rows(mind)


@pytest.mark.parametrize(
    ("more", "question", "truth"),
    [
        ("~Far(0, 9).", "Link(3, 9)", Truth.FALSE),
        ("Link(3, 8) or Link(2, 8).", "Far(0, 8)", Truth.TRUE),
        ("Link(3, {7, 8}).", "Far(0, 8)", Truth.TRUE),
        ("all(x)(Far(0, x) => Seen(at(x))).", "Seen(at(3))", Truth.TRUE),
        ("all(x)(Far(0, 3) => Lit(x)).", "Lit(2)", Truth.TRUE),
        ("", "all(x)(Link(3, x) => Far(0, x))", Truth.TRUE),
    ],
)
def test_what_rows_cannot_hold_brings_the_network(more, question, truth):
    mind = Mind(CHAIN + links(3))
    assert has_rows(mind)
    mind.tell(more)
    assert mind.ask(question).truth is truth
    assert not has_rows(mind)


def test_a_failed_calculation_is_still_reported():
    heard = []
    mind = Mind("N(0). N(1).")
    mind.subscribe(heard.append, Warned)
    mind.tell("all(x)({N(x), 1 / x > 0} &=> Good(x)).")
    assert [each["x"] for each in mind.ask("Good(?x)")] == [1]
    assert ["was not applied in full" in str(each) for each in heard] == [True]


def test_instances_are_counted_as_they_come_and_go():
    mind = Mind(CHAIN + links(9), limits=Limits(instances=45))
    with pytest.raises(LimitError, match="limit of 45 instances"):
        mind.tell("Link(9, 10).")
    mind.disbelieve("Link(0, 1)")
    mind.tell("Link(9, 10).")
    assert mind.ask("Far(1, 10)").truth is Truth.TRUE


def test_much_that_was_taken_back_is_never_made_into_a_network(monkeypatch):
    monkeypatch.setattr(deferring, "_WORTH_REPLAYING", 100)
    mind = Mind(CHAIN + links(30))
    mind.disbelieve(CHAIN.split(". ")[1].rstrip("."))
    mind.tell("~Far(5, 7).")
    assert mind.ask("Link(5, 7)").truth is Truth.FALSE
    assert reasoner_of(mind).grounder.network.work < 400


def test_a_network_that_would_pass_a_limit_leaves_the_rows_as_they_were():
    facts = " ".join(f"P({n})." for n in range(20))
    mind = Mind(f"all(x)({{P(x), Q(x)}} &=> R(x)). Q(1). {facts}", limits=Limits(instances=10))
    with pytest.raises(LimitError, match="limit of 10 instances"):
        mind.ask("R(1) or R(2)")
    assert [each["x"] for each in mind.ask("R(?x)")] == [1]
    assert has_rows(mind)


def test_ctrl_c_while_the_network_is_built_loses_nothing(monkeypatch):
    mind = Mind(CHAIN + links(5))
    with monkeypatch.context() as patch:
        patch.setattr(Network, "propagate", Mock(side_effect=KeyboardInterrupt))
        with pytest.raises(KeyboardInterrupt):
            mind.ask("Far(0, 5) or Far(5, 0)")
    assert mind.ask("Far(0, 5)").truth is Truth.TRUE
    assert mind.ask("Far(0, 5) or Far(5, 0)").truth is Truth.TRUE


def test_a_calculation_that_fails_only_on_the_way_back_does_not_spoil_a_proof():
    mind = Mind("Part(car, 0). Part(car, 2). Part(bus, 1). Sold(2).")
    mind.tell("all(x, n)({Sold(n), Part(x, n), 1 / (n * n) > 0} &=> Good(x)).")
    assert has_rows(mind)
    assert "Sold(2)" in str(mind.why("Good(car)"))


def test_many_proofs_do_not_each_try_many_rules():
    kinds = " ".join(f"all(x)(Kind{n}(x) => Animal(x)). Kind{n}(a{n})." for n in range(300))
    mind = Mind(kinds)
    assert "Kind7(a7)" in str(mind.why("Animal(a7)"))
    assert has_rows(mind)
    assert "Kind299(a299)" in str(mind.why("Animal(?x)"))
    assert not has_rows(mind)
