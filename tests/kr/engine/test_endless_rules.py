"""A rule that feeds itself is cut with a warning, at a place that only the hypotheses decide."""

import contextlib
import os
import random

import pytest

from kr.engine.network import Network
from kr.syntax import show
from tests.inside import kb_of
from tests.kr import endless_programs
from thinkaloud import (
    ActFailedError,
    ContradictionError,
    ExpectationError,
    InputError,
    Limits,
    Mind,
    Truth,
    Warned,
)

# A longer search: THINKALOUD_SEEDS=2000 pytest tests/kr/engine/test_endless_rules.py
SEEDS = range(int(os.environ.get("THINKALOUD_SEEDS", "15")))
SMALL = Limits(built_terms=300, term_depth=20)
COUNTING = "all(n)(P(n) => P(n + 1))."
EITHER = "all(x)(Q(x) => P(x)). all(x)(S(x) => P(x))."
ROUTES = {
    "arithmetic": (f"P(0). {COUNTING}", "P(20)"),
    "equation": ("P(0). all(n, m)({P(n), m = n - 1} &=> P(m)).", "P(-20)"),
    "denials": ("~P(0). all(n)(~P(n) => ~P(n + 1)).", "~P(20)"),
    "two rules": ("P(a). all(x)(P(x) => Q(f(x))). all(x)(Q(x) => P(g(x))).", "P(g(f(a)))"),
    "individuals": ("all(x)(P(x)). all(x)(P(x) => L(x, m(x))).", "L(m(ann), m(m(ann)))"),
    "numbers as individuals": ("K(1). all(x)(P(x)). all(n)(P(n) => Q(n + 1)).", "Q(5)"),
    "pairs of individuals": ("K(a). R(?x, ?y). R(?x, ?y) => Q(h(?x, ?y)).", "Q(h(a, z))"),
    "cases": (f"P(0). {EITHER} all(n)(P(n) => (Q(n + 1) or S(n + 1))).", "P(9)"),
    "a nested antecedent": ("Q(1). {~P(?y), Q(?y)} => Q(?y + ?y).", "Q(64)"),
    "contraposition": ("P(0). ~P(?n) => Q(?n). P(?n) => xor{P(?n), Q(?n + 1)}.", "P(9)"),
    "supposition": ("all(x)(nand{P(x), nand{P(f(x)), P(g(x))}}). ~P(f(g(a))). P(b)?", "~P(a)"),
    "propositions": ("S(A()). A(). all(p)({S(p), p} &=> {S(K(p)), K(p)}).", "K(K(A()))"),
    "hearsay": ("P(0). all(p)(S(p) => p). all(n)(P(n) => S(P(n + 1))).", "P(20)"),
    "predicates": ("G(P). P(0). all(r, n)({G(r), r(n)} &=> r(n + 1)).", "P(20)"),
    "sets": ("P({a, b}). all(x, y)(P({x, y}) => P({x, h(x, y)})).", "P(h(a, h(a, b)))"),
    "a wide join after it": (f"P(0). {COUNTING} {{P(?x), P(?y)}} &=> R(?x, ?y).", "R(3, 7)"),
    "a test that never fails": (
        "P(1). {P(?n), ?n > 0} &=> P(?n + 1). {P(?x), P(?y)} &=> R(?x, ?y).",
        "R(3, 7)",
    ),
}
ANTECEDENTS = [
    "A({x}) or B({x})",
    "xor{{A({x}), B({x})}}",
    "andor(1, 2){{A({x}), B({x}), C({x})}}",
    "thresh(1, 1){{A({x}), B({x}), C({x})}}",
    "A({x}) => B({x})",
    "A({x}) <=> B({x})",
    "{{A({x}), B({x}), C({x})}} 2=> D({x})",
    "nand{{A({x}), B({x})}}",
    "~xor{{A({x}), B({x})}}",
    "~({{A({x})}} => {{B({x}), C({x})}})",
    "(A({x}) and B({x})) or (C({x}) => ~D({x}))",
]


@pytest.fixture
def constraints(monkeypatch):
    """Each constraint that is made from now on."""
    made, attach = [], Network.attach
    monkeypatch.setattr(Network, "attach", lambda *both: made.append(None) or attach(*both))
    return made


def listening(limits=SMALL):
    mind, warnings = Mind(limits=limits), []
    mind.subscribe(warnings.append, Warned)
    return mind, warnings


@pytest.mark.parametrize(("program", "belief"), ROUTES.values(), ids=ROUTES)
def test_every_route_is_cut_soon_with_a_warning(program, belief, constraints):
    mind, warnings = listening()
    mind.tell(program)
    assert mind.ask(belief).truth is Truth.TRUE
    assert any("for ever" in each.message for each in warnings)
    assert len(constraints) < 20 * SMALL.built_terms


@pytest.mark.parametrize("built", ["?x + ?x", "pair(?x, ?x)"])
def test_what_doubles_is_cut_while_it_is_short(built):
    lengths = [len(str(each)) for each in Mind(f"P(1). P(?x) => P({built}).").ask("P(?x)")]
    assert len(lengths) > 10
    assert sum(lengths) < 500_000


def test_a_recursion_that_ends_keeps_the_whole_limit():
    mind, warnings = listening()
    mind.tell("P(0). {P(?n), ?n < 299} &=> P(?n + 1). {P(?x), P(?y), ?y < 9} &=> R(?x, ?y).")
    for _ in range(3):
        assert mind.ask("R(299, 8)").truth is Truth.TRUE
        mind.disbelieve("P(0)")
        assert len(mind.ask("P(?n)")) == 0
        mind.believe("P(0)")
    assert warnings == []


def test_a_cut_shares_the_limit_among_the_facts_however_they_came():
    mind = Mind(f"P(0). {COUNTING}", limits=SMALL)
    mind.tell("P(1000).")
    for each in (mind, mind.copy()):
        assert {answer["n"] for answer in each.ask("P(?n)")} == {*range(151), *range(1000, 1151)}
    mind.disbelieve("P(1000)")
    assert len(mind.ask("P(?n)")) == 301


def test_a_rule_is_no_longer_cut_once_it_does_not_feed_itself():
    facts = "".join(f"P(i{n}). " for n in range(400))
    mind = Mind(f"{facts} all(x)(P(x) => Q(f(x))). all(x)(Q(x) => P(x)).", limits=SMALL)
    assert len(mind.ask("Q(?x)")) == 300
    mind.disbelieve("all(x)(Q(x) => P(x))")
    assert len(mind.ask("Q(?x)")) == 400


def test_what_does_not_bear_on_a_cut_rule_is_cheap(constraints):
    mind = Mind(f"P(0). {COUNTING} all(n)(P(n) => Q(n)).", limits=SMALL)
    constraints.clear()
    mind.tell("Owl(hoot). all(x)(Owl(x) => Has(nest(x))). Q(-1). ~Q(-2). Q(5) => Wet().")
    mind.disbelieve("Q(-1)")
    mind.believe("~Owl(hoot)")
    assert mind.ask("Wet() and ~P(-2) and (Dry() or Q(7))").truth is Truth.TRUE
    assert len(constraints) < 30


def test_a_question_about_a_stranger_does_not_begin_a_cut_rule_again(constraints):
    mind = Mind("K({1, 1000}). P(?x). P(?n) => Q(?n + 1).")
    before = len(mind.ask("Q(?n)"))
    constraints.clear()
    assert mind.ask("P(ann) and P(bo)").truth is Truth.TRUE
    assert len(constraints) < 30 < before
    assert len(mind.ask("Q(?n)")) == before


def test_a_recursion_that_is_not_cut_grows_by_what_is_added(constraints):
    links = "".join(f"Child(n{n}, n{n + 1}). " for n in range(200))
    mind = Mind(links + "Depth(n0, 0). {Depth(?x, ?d), Child(?x, ?y)} &=> Depth(?y, ?d + 1).")
    constraints.clear()
    mind.believe("Child(n200, leaf)")
    assert mind.ask("Depth(leaf, 201)").truth is Truth.TRUE
    assert len(constraints) < 10


@pytest.mark.parametrize(
    ("program", "passing", "question"),
    [
        ("P(0) or P(1). all(n)(P(n) => P(1 - n)).", "P(0)", "P(1)"),
        ("A(1) or A(2). B(f(1)) => A(2). B(f(2)) => A(1). A(?x) => B(f(?x)).", "A(1)", "A(2)"),
        (
            "P(?x). P(?n) => Q(10 - ?n). {Q(?n), ?n * ?n = 49} &=> Seven().",
            "K(3)",
            "Seven()",
        ),
    ],
)
def test_instances_do_not_keep_each_other_in_being(program, passing, question):
    mind = Mind(program, limits=SMALL)
    before = mind.ask(question).truth
    mind.believe(passing)
    assert (before, mind.ask(question).truth) == (Truth.UNKNOWN, Truth.TRUE)
    mind.disbelieve(passing)
    assert mind.ask(question).truth is Truth.UNKNOWN
    assert mind.ask(f"{passing} => {question}").truth is Truth.TRUE
    assert mind.ask(question).truth is Truth.UNKNOWN


def test_a_conflict_with_an_antecedent_that_follows_by_cases_is_found():
    with pytest.raises(ContradictionError):
        Mind(f"{EITHER} Q(a) or S(a). P(?x) => {{R(f(?x)), Q(g(?x))}}. ~R(f(a)).", limits=SMALL)


@pytest.mark.parametrize("shape", ANTECEDENTS)
def test_an_antecedent_of_any_shape_applies_while_it_is_believed(shape):
    told = shape.format(x="k")
    mind = Mind(f"all(x)(({shape.format(x='x')}) => Filed(note(x))). Other(j).")
    mind.believe(told)
    assert [str(each) for each in mind.ask("Filed(?n)")] == ["Filed(note(k))"]
    assert len(mind.why("Filed(note(k))").hypotheses) >= 2
    assert "filed(note(" in kb_of(mind).as_clingo()
    mind.disbelieve(told)
    assert len(mind.ask("Filed(?n)")) == 0


@pytest.mark.parametrize("given", ["{Driver(d), Insured(van(d))} &=>", "Insured(van(d)) =>"])
def test_a_universal_fact_gives_an_antecedent_about_a_term_that_nothing_mentions(given):
    mind = Mind(f"Driver(ida). all(x)(Thing(x)). all(d)({given} Legal(d)).")
    assert [each["x"] for each in mind.ask("Thing(?x)")] == ["ida"]
    mind.tell("all(x)(Thing(x) => Insured(x)).")
    assert mind.why("Legal(ida)").truth is Truth.TRUE
    mind.disbelieve("all(x)(Thing(x) => Insured(x))")
    assert [each["x"] for each in mind.ask("Thing(?x)")] == ["ida"]
    assert mind.ask("Legal(ida)").truth is Truth.UNKNOWN


def answers(mind, questions):
    listed = [sorted(map(str, mind.ask(each))) for each in endless_programs.OPEN]
    return listed, [mind.ask(each).truth for each in questions]


def change(mind, rng):
    kb, kind = kb_of(mind), rng.random()
    with contextlib.suppress(ActFailedError, ContradictionError, ExpectationError, InputError):
        if kind < 0.15 and kb.hypotheses:
            kb.disbelieve([rng.choice(kb.in_order())])
        elif kind < 0.25:
            mind.tell(f"{endless_programs.statement(rng)}.\nexpect Never().")
        elif kind < 0.35:
            mind.believe(endless_programs.ground(rng))
        else:
            mind.tell(f"{endless_programs.statement(rng)}.")
        mind.ask(endless_programs.ground(rng))


@pytest.mark.parametrize("seed", SEEDS)
def test_a_cut_owes_nothing_to_the_past(seed, tmp_path):
    rng = random.Random(seed)
    limits = Limits(built_terms=rng.choice([20, 50]), term_depth=6)
    mind = Mind(rng.choice(list(ROUTES.values()))[0], limits=limits)
    for _ in range(2):
        for _ in range(4):
            change(mind, rng)
        questions = [endless_programs.ground(rng) for _ in range(2)]
        told = [f"{show(each.formula)}." for each in kb_of(mind).in_order()]
        rng.shuffle(told)
        mind.save(tmp_path / "mind.snlog")
        reloaded = Mind(limits=limits)
        reloaded.load(tmp_path / "mind.snlog")
        expected = answers(mind, questions)
        for other in (mind.copy(), reloaded, Mind("\n".join(told), limits=limits)):
            assert answers(other, questions) == expected
