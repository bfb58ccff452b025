"""`persist`, goals with several parts, and effects that forget."""

import pytest

from tests.acting.running import printed
from thinkaloud import ActFailedError, Mind

WAYS = """
ActPlan(cross(?r), snsequence(say(ford), fail("too deep"))).
Boat(?r) => ActPlan(cross(?r), say(row)).
ActPlan(cross(?r), snsequence(say(ask), believe(Boat(?r)), fail("no ferry"))).
Precondition(cross(?r), Packed).
GoalPlan(Packed, snsequence(say(pack), believe(Packed))).
Effect(cross(?r), Over(?r)).
"""


@pytest.mark.parametrize("act", ["persist(cross(wye))", "withsome(?a, Next(?a), persist(?a))"])
def test_plans_are_tried_from_old_to_new_as_they_come_to_apply(act):
    mind = Mind(f"{WAYS} Next(cross(wye)).\nperform {act}\nexpect Over(wye).")
    mind.tell("expect said(pack, ford, ask, row).")


@pytest.mark.parametrize(
    ("program", "act", "reason"),
    [
        ('ActPlan(go(), fail("mud")).', "go()", "no plan left for go(); the last failed: mud"),
        ("GoalPlan(Dry, noop()).", "achieve(Dry)", "no plan left to achieve Dry"),
        ("", "achieve(Dry)", "no plan to achieve Dry"),
        ("", "go()", "no plan for go()"),
        ("", 'fail("mud")', "mud"),
        (
            "GoalPlan(Up, believe(Up and ~Down)). GoalPlan(Down, believe(Down and ~Up)).",
            "achieve(Up and Down)",
            "no plan left to achieve Up",
        ),
    ],
)
def test_it_fails_when_no_plan_is_left(program, act, reason):
    with pytest.raises(ActFailedError) as failure:
        Mind(program).perform(f"persist({act})")
    assert failure.value.reason.endswith(reason)


@pytest.mark.parametrize("goal", ["Wet and Clean", "{Wet, Clean}"])
def test_it_goes_back_to_a_part_that_another_undid(goal):
    Mind(f"""
        GoalPlan(Wet, believe(Wet)).  GoalPlan(Wet, snsequence(say(again), believe(Wet))).
        GoalPlan(Clean, believe(Clean and ~Wet)).
        perform persist(achieve({goal}))
        expect Wet and Clean.
        expect said(again).
    """)


def test_a_program_keeps_its_own_persist():
    Mind("ActPlan(persist(?x), say(mine)).\nperform persist(noop())\nexpect said(mine).")


def test_a_plan_for_the_whole_goal_comes_first():
    Mind("""
        GoalPlan(Wet, fail(part)).  GoalPlan(Wet and Clean, say(whole)).
        perform achieve(Wet and Clean)
        expect said(whole).
    """)


def test_the_parts_of_a_precondition_share_their_values():
    Mind("""
        Exit(north, 2).  GoalPlan(Open(?d), believe(Open(?d))).  ActPlan(leave(?n), noop()).
        Precondition(leave(?n), ?width > ?n and Exit(?d, ?width) and Open(?d)).
        perform leave(1)
        expect Open(north).
        expect fails(leave(3)).
    """)


def test_why_names_the_plan_that_was_under_way():
    mind = Mind(f"{WAYS}\nperform persist(cross(wye))")
    assert "Boat(wye)" in "\n".join(printed(mind, "why"))


@pytest.mark.parametrize("known", ["Heads(coin)", "~Heads(coin)"])
def test_an_effect_forgets(known):
    Mind(f"""
        {known}.  ActPlan(toss(), noop()).
        Effect(toss(), unknown(Heads(coin)) and Tossed and unknown(luck)).
        expect Plan(unknown(Heads(coin)), [toss()]) and {known}.
        perform toss()
        expect unknown(Heads(coin)) and Tossed.
    """)


def test_an_act_whose_effects_conflict_forgets_nothing():
    Mind("""
        Heads(coin).  ActPlan(toss(), noop()).
        Effect(toss(), unknown(Heads(coin)) and Up and ~Up).
        expect fails(toss()).
        expect Heads(coin).
    """)
