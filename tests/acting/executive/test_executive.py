"""Runs that hand out external acts."""

import pytest

from thinkaloud import ActFailedError, Mind, Revised, Said, Truth


def embodied(program, seed=0):
    mind, log = Mind(program, seed=seed), []
    mind.external("step", "grab")
    mind.subscribe(lambda event: log.append(event.text), Said)
    return mind, log


def test_a_policy_that_reaches_an_external_act_waits_for_the_others():
    mind, log = embodied("""
        whendo(Gold(), snsequence(say(one), grab(), say(four))).
        whendo(Gold(), snsequence(say(two), step(), say(six))).
        whendo(Gold(), say(three)).
        whendo(Heavy(), say(five)).
    """)
    run = mind.begin("snsequence(believe(Gold()), say(seven))")
    assert (run.advance(), log) == (("grab",), ["one", "two", "three"])
    assert (run.advance(), log[3:]) == (("step",), ["four"])
    mind.perceive(["Heavy()"])
    assert (run.advance(), log[4:]) == (None, ["five", "six", "seven"])
    assert run.finished


WALKER = """
    fluent In
    nexists(_, 1, _)(r)(In(r): In(r)).
    In(0).
    ~Breezy(0).
    all(r)({In(r), Breeze()} &=> Breezy(r)).
    Bump() => Blocked().
    ~Bump() => ~Blocked().
    wheneverdo(Breeze(), withsome(?r, In(?r), say("breeze in ", ?r))).
"""


@pytest.mark.parametrize("condition", ["~Bump()", "~Blocked()"])
def test_percepts_and_effects_are_believed_together(condition):
    mind, log = embodied(WALKER + f"all(r)(In(r) => Effect(step(), In(r + 1), {condition})).")
    dropped = []
    mind.subscribe(lambda event: dropped.extend(event.dropped), Revised)
    run = mind.begin("snsequence(step(), step())")
    for bump in ("~Bump()", "Bump()"):
        run.advance()
        mind.perceive(["Breeze()", bump])
    run.advance()
    assert log == ["breeze in 1", "breeze in 1"]
    assert sorted(dropped) == ["In(0)", "~Bump()"]


def test_the_effects_of_a_plan_that_ends_in_an_external_act_come_before_policies():
    mind, log = embodied("""
        ActPlan(go(), step()).
        Effect(go(), Outside()).
        whendo(Wind(), snif({if(Outside(), say(outside)), else(say(inside))})).
    """)
    run = mind.begin("go()")
    run.advance()
    mind.perceive(["Wind()"])
    run.advance()
    assert log == ["outside"]


def test_an_external_act_that_fails_has_no_effects():
    mind, log = embodied("Effect(grab(), Have()).")
    run = mind.begin("try(grab(), say(slipped))")
    run.advance()
    run.fail("too heavy")
    assert run.advance() is None
    assert (log, mind.ask("Have()").truth) == (["slipped"], Truth.UNKNOWN)


def test_ifdo_can_look_at_the_world_in_the_middle_of_a_condition():
    mind, log = embodied("ifdo(Wet(), step()).")
    run = mind.begin("snif({if(Wet(), say(wet)), else(say(dry))})")
    assert run.advance() == ("step",)
    mind.perceive(["Wet()"])
    assert (run.advance(), log) == (None, ["wet"])


def test_stepping_does_one_act_at_a_time():
    mind, log = embodied("ActPlan(main(), snsequence(say(a), say(b))).")
    run, seen = mind.begin("main()"), []
    while not run.finished:
        run.step()
        seen.append(list(log))
    assert seen == [[], ["a"], ["a", "b"]]


def test_a_failure_names_the_chain_of_acts():
    mind, _ = embodied("ActPlan(main(), go(north)).\nall(d)(ActPlan(go(d), stap())).")
    with pytest.raises(ActFailedError) as caught:
        mind.perform("main()")
    assert caught.value.message.splitlines() == [
        "I have no plan for stap(); did you mean step?",
        "  in stap()",
        "  in go(north)  (<text>:2)",
        "  in main()  (<text>:1)",
    ]


@pytest.mark.parametrize(
    "act",
    [
        "do-one({say(a), say(b), say(c)})",
        "withsome(?x, Item(?x), say(?x))",
        "snif({if(Item(?x), say(?x))})",
        "withleast(?x, Item(?x), 0, say(?x))",
        "pick()",
    ],
)
def test_free_choices_follow_the_seed_and_not_the_order_of_telling(act):
    def choices(items):
        program = f"{items} all(x)(Item(x) => ActPlan(pick(), say(x)))."
        logs = []
        for seed in range(20):
            mind, log = embodied(program, seed)
            mind.perform(act)
            logs += log
        return logs

    chosen = choices("Item(a). Item(b). Item(c).")
    assert set(chosen) == {"a", "b", "c"}
    assert chosen == choices("Item(c). Item(a). Item(b).")
