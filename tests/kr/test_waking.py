"""Beliefs about acts are kept from the reasoner until something reads them as plain beliefs."""

import pickle

import pytest

from acting.events import Warned
from tests.acting.running import printed, reloaded
from thinkaloud import ContradictionError, Limits, Mind, Truth

FARES = "Fare(bus, 2).  Fare(?ride, ?n) => Cost(take(?ride), ?n).  Reveals(look(?d), Open(?d)).\n"


def test_a_mind_that_only_plans_makes_no_instances():
    mind = Mind(limits=Limits(instances=50))
    mind.tell(f"""
        Thing({{{", ".join(f"t{n}" for n in range(20))}}}).  Seat(t1, t2, t3).
        Precondition(board(?a, ?b, ?c), Seat(?a, ?b, ?c)).  Effect(board(?a, ?b, ?c), Aboard).
        Cost(board(?a, ?b, ?c), 7).
        {{Thing(?a), Thing(?b)}} &=> Cost(move(?a, ?b), 2).
        {{Thing(?a), Thing(?b)}} &=> Reveals(look(?a, ?b), Open(?b)).
        why Thing(t1)
    """)
    assert mind.plan("Aboard").cost == 7


@pytest.mark.parametrize(
    "program",
    [
        "expect Cost(take(bus), 2) and Reveals(look(bus), Open(bus)).",
        "Cost(?a, ?n) => Priced(?a).\nexpect Priced(take(bus)).",
        "{?r(?a, 2), Money(?r)} &=> Two(?a).  Money(Cost).\nexpect Two(take(bus)).",
        "expect ?r(take(bus), 2).",
        "condition Cheap(?a) := Cost(?a, ?n) and ?n < 3\nexpect Cheap(take(bus)).",
        "normally Cost(?a, ?n) => Paid(?a)\nexpect Paid(take(bus)).",
        "expect Chance(Cost(take(bus), 2), 1).",
        "whendo(Cost(?a, 9), say(?a)).\nperform believe(Fare(cab, 9))\nexpect said(take(cab)).",
        "nexists(_, 1, _)(n)(Cost(take(bus), n): Cost(take(bus), n)).\nexpect ~Cost(take(bus), 3).",
    ],
)
def test_outside_planning_a_cost_is_an_ordinary_belief(program):
    Mind(FARES + program)


@pytest.mark.parametrize(
    "statement",
    [
        "why Cost(take(bus), 2)",
        "list-asserted-wffs",
        "Fare(a, 2)!",
        "~Cost(take(cab), 9).\nFare(cab, 9)?",
        "prior Fare(cab, 9) 0.25\nchance Cost(take(cab), 9)",
        "solutions Cost(?a, ?n)",
    ],
)
def test_it_is_shown_as_any_other_predicate_is(statement):
    def shown(name):
        mind = Mind(f"Fare(bus, 2).  Fare(?ride, ?n) => {name}(take(?ride), ?n).")
        return [e.replace(name, "Cost") for e in printed(mind, statement.replace("Cost", name))]

    assert shown("Cost") == shown("Coat") != []
    assert Mind(FARES).why("Cost(take(bus), 2)").truth is Truth.TRUE


def test_a_denied_cost_is_a_contradiction():
    with pytest.raises(ContradictionError):
        Mind(FARES + "~Cost(take(bus), 2).")


@pytest.mark.parametrize("act", ["walk()", "?act"])
def test_a_cost_may_test_the_beliefs(act):
    mind = Mind(f"""
        Effect(walk(), Home).  Slow(walk()).
        Slow({act}) and unless(Dry) => Cost({act}, 5).
    """)
    assert mind.plan("Home").cost == 5
    mind.tell("expect Cost(walk(), 5).\nDry.\nexpect unless(Cost(walk(), 5)).")
    assert mind.plan("Home").cost == 1


GREETING = "Friend(ann).  Friend(?x) => ActPlan(greet(?x), say(?x)).\n"
ABLE = "ActPlan(?a, ?p) => Able(?a).\n"


@pytest.mark.parametrize("program", [GREETING + ABLE, ABLE + GREETING])
@pytest.mark.parametrize("twin", ["itself", "copy", "pickled", "saved"])
def test_a_rule_sees_a_derived_plan(program, twin, tmp_path):
    mind = Mind(program)
    mind = {
        "itself": lambda: mind,
        "copy": mind.copy,
        "pickled": lambda: pickle.loads(pickle.dumps(mind)),
        "saved": lambda: reloaded(mind, tmp_path),
    }[twin]()
    assert "Friend(ann)" in str(mind.why("Able(greet(ann))"))
    mind.tell("""
        expect certain(Able(greet(ann))) and count(?p, ActPlan(greet(ann), ?p), 1).
        perform disbelieve(Friend(ann))
        expect unless(Able(?a)).
    """)


def test_a_rule_sees_general_effects_and_preconditions_and_acts_do_as_before():
    Mind("""
        Place(yard).  At(hall).  Road(hall, yard).
        Effect(go(?to), At(?to)).  Precondition(go(?to), At(?from) and Road(?from, ?to)).
        ActPlan(go(?to), withsome(?n, ?n = 1, say(?n + 1))).
        {Place(?p), Effect(?a, At(?p))} &=> Leads(?a, ?p).
        {Leads(?a, ?p), Precondition(?a, ?c), ActPlan(?a, ?how)} &=> Guarded(?p).
        expect Leads(go(yard), yard) and Guarded(yard).
        perform pursue(At(yard))
        expect said(2).
    """)


def test_a_plan_derived_through_a_test_is_presumed(tmp_path):
    mind = Mind(f"""
        {ABLE} Friend(ann).
        Friend(?x) and unless(Asleep(?x)) => ActPlan(greet(?x), say(?x)).
    """)
    for each in (mind, reloaded(mind, tmp_path)):
        assert "normally" not in "".join(printed(each, "list-asserted-wffs"))
        each.tell("""
            expect Able(greet(ann)).
            perform believe(Asleep(ann))
            expect unless(Able(?a)).
            expect fails(greet(ann)).
        """)


def test_a_cost_that_only_the_planner_can_work_out_says_so_when_it_is_asked():
    mind, warnings = Mind("Effect(go(3, 7), There).  Cost(go(?a, ?b), ?b - ?a)."), []
    mind.subscribe(warnings.append, Warned)
    assert (mind.plan("There").cost, warnings) == (4, [])
    mind.tell("Cost(go(3, 7), ?n)?")
    assert ["only for acting and planning" in each.message for each in warnings] == [True]


def test_a_rule_sees_a_plan_that_calculates():
    Mind(f"""{ABLE}
        all(n)(n > 0 => ActPlan(tick(n), snsequence(say(n), tick(n - 1)))).
        ActPlan(tick(0), noop()).
        expect Able(tick(3)) and unless(Able(tick(-1))).
        perform tick(2)
        expect said(2, 1).
    """)


def test_check_has_nothing_against_costs_for_planning(tmp_path, command):
    (tmp_path / "a.snlog").write_text("""
        Seat(a, b, c).  Precondition(board(?a, ?b, ?c), Seat(?a, ?b, ?c)).
        Effect(board(?a, ?b, ?c), Aboard and unknown(Wet(?a))).  ActPlan(board(?a, ?b, ?c), noop()).
        Cost(board(?a, ?b, ?c), 7).  Reveals(board(?a, ?b, ?c), Wet(?b)).
        perform persist(pursue(Aboard and Wet(b)))
    """)
    result = command(f"check {tmp_path / 'a.snlog'}")
    assert (result.status, result.err) == (0, ""), result.out
