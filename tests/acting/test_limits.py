"""Work past a limit is refused, names its cause, and leaves the mind as it was."""

import _thread
import threading

import pytest

from kr.engine.extents import Extent
from kr.engine.network import Network
from tests.inside import kb_of, reasoner_of
from thinkaloud import InputError, LimitError, Limits, Mind, Truth, Warned

THINGS = "".join(f"T(i{n}).\n" for n in range(1000))
PIGEONS = f"""
    Bird({{{", ".join(f"b{n}" for n in range(15))}}}).
    Hole({{{", ".join(f"h{n}" for n in range(14))}}}).
    all(b)(Bird(b) => nexists(1, 1, 14)(h)(Hole(h): Sits(b, h))).
    all(h)(Hole(h) => nexists(_, 1, _)(b)(Bird(b): Sits(b, h))).
"""
LIMITS = Limits(solver_seconds=0.3, acts=5000, act_depth=500, built_terms=300, condition_depth=2000)
REFUSED = {
    "product": (THINGS + "all(a, b, c, d)({T(a), T(b), T(c), T(d)} &=> Q(a, b, c, d)).", "Q(a, b"),
    "unguarded": (THINGS + "all(a, b, c, d)(xor{P(a, b, c, d), P(d, c, b, a)}).", "instances"),
    "negative question": (THINGS + "~P(i1, i2, i3). ~P(?a, ?b, ?c)?", "candidates"),
    "pigeons": (PIGEONS, "Sits(b, h)"),
    "policies": (
        "wheneverdo(A(), believe(B())). wheneverdo(B(), believe(A())). A()!",
        "policies have fired each other",
    ),
    "left recursion": ("ActPlan(f(), snsequence(f(), noop())). perform f()", "f() is more than"),
    "endless plan": ("ActPlan(f(), f()). perform f()", "f() did 5000 acts"),
    "growing act": ("all(x)(ActPlan(f(x), f(g(x, x)))). perform f(a)", "an argument of f"),
    "condition": ("condition C(?n) := C(?n + 1)\nexpect C(1).", "C recurs more than 2,000 deep"),
}


def assert_unharmed(mind):
    assert len(kb_of(mind).hypotheses) == 2
    assert mind.ask("Hunts(hoot)").truth is Truth.TRUE


@pytest.mark.parametrize(("program", "named"), REFUSED.values(), ids=REFUSED)
def test_refusal(program, named):
    mind = Mind("all(x)(Owl(x) => Hunts(x)). Owl(hoot).", limits=LIMITS)
    with pytest.raises(LimitError) as caught:
        mind.tell(program)
    assert named in caught.value.message
    assert caught.value.place is not None
    assert_unharmed(mind)


def test_running_out_of_memory_names_the_largest_rule(monkeypatch):
    mind, attach = Mind("all(x)(Owl(x) => Hunts(x)). Owl(hoot)."), Network.attach

    def attach_while_there_is_room(network, constraint):
        if len(network.rewired) > 1500:
            raise MemoryError
        attach(network, constraint)

    monkeypatch.setattr(Network, "attach", attach_while_there_is_room)
    with pytest.raises(LimitError, match=r"out of memory.*U\(x\)"):
        mind.tell(THINGS + "~U(z). all(x)(T(x) => U(x)).")
    assert_unharmed(mind)


def test_running_out_of_memory_on_rows_names_the_largest_rule(monkeypatch):
    mind, add = Mind("all(x)(Owl(x) => Hunts(x)). Owl(hoot)."), Extent.add

    def add_while_there_is_room(extent, rows):
        if ("U", "i0") in rows:
            raise MemoryError
        add(extent, rows)

    monkeypatch.setattr(Extent, "add", add_while_there_is_room)
    with pytest.raises(LimitError, match=r"out of memory.*U\(x\)"):
        mind.tell(THINGS + "all(x)(T(x) => U(x)).")
    assert_unharmed(mind)


def test_ctrl_c_reaches_into_the_solver():
    mind = Mind("all(x)(Owl(x) => Hunts(x)). Owl(hoot).", limits=Limits(solver_seconds=120))
    threading.Timer(1, _thread.interrupt_main).start()
    with pytest.raises(KeyboardInterrupt):
        mind.tell(PIGEONS)
    assert_unharmed(mind)


@pytest.mark.parametrize(
    ("rule", "question"),
    [
        ("all(n)(P(n) => P(n + 1))", "P(50)"),
        ("all(x)(P(x) => {P(f(x)), P(g(x))})", "P(f(g(2)))"),
        ("all(x)(P(x) => P(f(x, x)))", "P(f(2, 2))"),
        ("all(n)(P(n) => P(n * n))", "P(256)"),
        ("all(x, y)({P(x), P(y)} &=> P(pair(x, y)))", "P(pair(2, pair(2, 2)))"),
    ],
)
def test_an_endless_rule_is_cut_with_one_warning(rule, question):
    mind, warnings = Mind(limits=LIMITS), []
    mind.subscribe(warnings.append, Warned)
    mind.tell(f"P(2).\n{rule}.")
    assert mind.ask(question).truth is Truth.TRUE
    assert [warning.place.line for warning in warnings] == [2]


def test_a_rule_that_was_cut_still_serves_a_newcomer():
    mind = Mind(
        "all(x)(Person(x) => {Person(mother(x)), Person(father(x))}). Person(al).", limits=LIMITS
    )
    mind.tell("Person(bo).")
    assert mind.ask("Person(mother(father(bo)))").truth is Truth.TRUE


def test_a_cut_leaves_out_the_largest_terms():
    mind = Mind("""
        all(x)(Append(nil, x, x)).
        all(h, t, y, z)(Append(t, y, z) => Append(cons(h, t), y, cons(h, z))).
    """)
    for last in "bc":
        answers = mind.ask("Append(cons(a, nil), cons(?last, nil), ?z)", last=last)
        assert [str(each["z"]) for each in answers] == [f"cons(a, cons({last}, nil))"]


def test_a_rule_that_ends_is_not_cut():
    mind = Mind(THINGS + "all(x)(T(x) => Named(name(x))).", limits=LIMITS)
    assert len(mind.ask("Named(?n)")) == 1000


def test_a_rule_with_no_positive_antecedent_is_cheap_among_many_individuals():
    mind = Mind(THINGS + "all(x, y)(~Near(x, y) => Far(x, y)). ~Near(i1, i2). ~Far(i3, i4).")
    assert [each["y"] for each in mind.ask("Far(i1, ?y)")] == ["i2"]
    assert [each["y"] for each in mind.ask("Near(i3, ?y)")] == ["i4"]
    assert mind.ask("Far(i5, i6)").truth is Truth.UNKNOWN
    assert reasoner_of(mind).grounder.instance_count < 10


@pytest.mark.parametrize(
    ("program", "cause"),
    [
        ("~all(x)(P(x)).", "cannot be negated"),
        ("~nexists(_, 1, _)(x)(P(x): Q(x)) => R().", "cannot be negated"),
        ("all(x)(Next(x, x + 1)).", "nothing gives x a value"),
        ("perform believe(all(x)({B(x), unless(P(x))} &=> F(x)))", "is a condition"),
        ("perform say(?x)", "?x has no value"),
        ("perform believe(P(?x))", "?x has no value"),
        ("expect ?x < 3.", "?x has no value"),
        ("Age(old). perform withsome(?n, Age(?n), say(?n + 1))", "old is not one"),
        ("perform try(noop())", "takes 2 arguments"),
        ("perform snif({say(a)})", "takes branches"),
        ("perform adopt(say(a))", "takes a policy"),
        ("perform believe(unless(P))", "is a condition"),
        ("expect wff9.", "there is no wff9"),
    ],
)
def test_misuse_is_a_located_error(program, cause):
    with pytest.raises(InputError) as caught:
        Mind(program)
    assert cause in caught.value.message
    assert caught.value.place.line == 1
