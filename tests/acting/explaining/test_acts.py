"""`why` about acts, and the act `explain`."""

import pytest

from acting.check import Given, Rehearsal, check
from acting.driver import Driver
from acting.explaining import narrating
from tests import ROOT
from tests.domains.wumpus.playing import Game
from thinkaloud import Mind, Said, Truth

TEA = """\
Thirsty. Have(kettle).
all(x)(Have(x) => ActPlan(relax(), snif({if(Thirsty, drink())}))).
Precondition(drink(), Brewed).
GoalPlan(Brewed, brew()).
ActPlan(brew(), believe(Brewed)).
ActPlan(drink(), believe(~Thirsty)).
"""


def said(mind, act):
    lines = []
    stop = mind.subscribe(lambda event: lines.append((event.level, event.text)), Said)
    mind.perform(act)
    stop()
    return lines


def test_an_act_is_traced_through_goals_branches_and_plans():
    mind = Mind(TEA)
    assert str(mind.why()) == "I have not done anything yet."
    assert str(mind.why("brew()")) == "I do not remember doing brew()."
    mind.perform("relax()")
    answer = mind.why("brew()")
    assert answer.text.splitlines() == [
        "I did brew():",
        "- to see to it that Brewed, by my plan (<text>:4)",
        "- to meet the precondition that Brewed",
        "- for drink()",
        "- in a branch that I chose because Thirsty",
        "- as part of relax(), by my plan (<text>:2), which applied because Have(kettle)",
        "- because I was asked to",
    ]
    by = {step["formula"]: step["by"] for step in answer.proof}
    assert (by["Thirsty"], by["Have(kettle)"]) == ("memory", "told")
    assert answer.as_json()["chain"][-1]["beliefs"] == ["Have(kettle)"]
    assert mind.why().question == "believe(~Thirsty)"
    assert mind.why("brew").text == answer.text


@pytest.mark.parametrize(
    ("policy", "cue", "occasion"),
    [
        ("whendo", "perform believe(A)", "came to believe that"),
        ("whendropped", "A.\nperform believe(~A)", "gave up believing that"),
        ("ifdo", "A?", "wondered whether"),
    ],
)
def test_a_policy_is_named_with_what_fired_it(policy, cue, occasion):
    answer = Mind(f"{policy}(A, say(hi)).\n{cue}").why()
    assert answer.text == f"I did say(hi) because my policy (<text>:1) fired when I {occasion} A."
    assert answer.truth is Truth.TRUE
    assert f"{policy}(A, say(hi))" in answer.hypotheses


@pytest.mark.parametrize(
    ("program", "formula", "line"),
    [
        ("A.", "A", "I was told that A."),
        ("A. A => B. B => C.", "C", "I know that C, because B. That is because A."),
        ("A. A => ~B.", "B", "I know that B is false, because A."),
        ("A.", "B", "I do not know whether B."),
        ("A or B. A => B.", "B",
         "I worked out by cases that B, because (A or B), and (if A, then B)."),
        ("A or B. A => B. B => C.", "C",
         "I know that C, because B. "
         "I worked out by cases that it is so, since (A or B), and (if A, then B)."),
        ("fluent Saw\nSaw(a). Map(a, b). Map(b, c). Known(b). all(x, y)(Map(x, y) => Near(x, y)).\n"
         "all(x, y)({Saw(x), Near(x, y), Known(y)} &=> Risk(y)).",
         "Risk(b)", "I know that Risk(b), because Saw(a) and Near(a, b)."),
        ("A. A => B. B => C.\nperform believe(~A)", "C",
         "I do not know whether C. "
         "I gave up believing that A, because I accepted that A is false."),
    ],
)  # fmt: skip
def test_explain_says_one_line(program, formula, line):
    assert said(Mind(program), f"explain({formula})") == [("reasons", line)]


def test_what_was_given_up_is_heard_sooner_than_a_proof(monkeypatch):
    mind = Mind("A. A => B. C. C => D.\nperform believe(~B)")
    Driver(mind).narrate("beliefs")
    assert said(mind, "explain(A)") == [
        ("beliefs", "I gave up believing that A, because B is false.")
    ]
    monkeypatch.setattr(narrating.Prover, "proof", None)
    assert said(mind, "explain(D)") == []
    Driver(mind).narrate("acts")
    assert said(mind, "explain(A)") == []


def test_cassie_gives_short_reasons_and_leaves_out_her_map():
    games = [Game("cassie", seed=seed, narration="reasons", noise=0.15) for seed in (1, 3)]
    reasons = [line for game in games for line in game.lines_with("because")]
    for opening in ("So (", "So there is a pit in", "I gave up believing that"):
        assert any(line.startswith(opening) for line in reasons)
    for line in reasons:
        assert line.count(". ") <= 1
        assert not any(words in line for words in ("on my map", "a step", "mapped", "for all"))


def test_check_lets_why_ask_about_an_act():
    program = Rehearsal.from_text(
        "ActPlan(greet(), say(hi)).\nperform greet()\nwhy greet()\nwhy say(?x)"
    )
    assert not check(program, Given())


def test_whynot_says_what_an_act_lacks():
    mind = Mind(TEA)
    assert str(mind.whynot("relax()")) == "Nothing that I know of stands in the way of relax()."
    assert str(mind.whynot("drink()")) == "drink() requires that Brewed, which I do not believe."
    mind.disbelieve("Have(kettle)")
    answer = mind.whynot("relax()")
    assert answer.text.startswith("No plan for relax() applies.")
    assert [rule["missing"] for rule in answer.rules] == [["Have(?x)"]]


def test_the_handler_of_a_try_gives_the_failure():
    mind = Mind("""
        ActPlan(drive(), fail("there is no fuel")).
        ActPlan(travel(), try(drive(), say(walking))).
        perform travel()
    """)
    assert mind.why().text.splitlines()[1] == "- because drive() failed: there is no fuel"


def test_the_tests_that_a_condition_passed_keep_their_sums():
    mind = Mind("""
        Size(box, 5).
        condition Big(?x) := Size(?x, ?n) and ?n * 2 > 3
        perform withsome(?n, Size(box, ?n) and ?n + 1 != 4, say(big))
    """)
    assert mind.why("Big(box)").lines[0].under[-1].text == "I checked that 5 * 2 > 3."
    assert "because Size(box, 5) and 5 + 1 != 4" in mind.why().text


def test_whynot_prints_no_unbound_variable():
    mind = Mind("""
        Owes(bo, 3).
        condition Solvent() := unless(Owes(?x, ?sum))
        all(x, y, n)({Lent(x, y), Owes(y, n), Rate(x, ?r), ?r > n} &=> Worried(x)).
        condition Rich(?x) := count(?y, Lent(?x, ?y), ?n) and ?n > 2
    """)
    assert mind.whynot("Solvent()").text.endswith("- I believe that Owes(bo, 3)")
    for question in (
        "Worried(ann)",
        "Worried(?who)",
        "Rich(ann)",
        "count(?y, Owes(?y, 3), 2)",
        "Lent(?a, ?b) and Solvent()",
    ):
        assert "?" not in mind.whynot(question).text


def test_conclude_says_the_claim_once_and_gives_way():
    program = "A. A => {B, C}. B => D."
    lines = said(Mind(program), "snsequence(conclude(B), conclude(C), conclude(D))")
    assert [text for _, text in lines] == [
        "So B, because A.",
        "So C, for the same reasons.",
        "So D, because B. That is because A.",
    ]
    Driver(mind := Mind(program)).narrate("beliefs")
    assert said(mind, "snsequence(conclude(B), conclude(Z))") == [("beliefs", "So B.")]
    assert said(Mind("all(p)(ActPlan(conclude(p), say(mine)))."), "conclude(B)") == [
        ("acts", "mine")
    ]


@pytest.mark.parametrize("step", [1, 3, 7])
def test_a_bare_why_is_about_the_last_action_live_and_in_replay(pipe, step):
    def answer(result):
        return result.out[next(n for n, line in enumerate(result.out) if line[:6] == "I did ") :]

    live = pipe(f"step {step}", "why", words="repl --world wumpus --cave nrac05 --seed 10")
    again = pipe("why", words=f"replay {ROOT}/transcripts/published.jsonl --at {step} --repl")
    assert answer(live) == answer(again)
    assert answer(live)[0] == "I did a step forward:"


def test_a_goal_that_is_pursued_by_a_plan_is_named_once():
    mind = Mind("""
        GoalPlan(?goal, pursue(?goal)).
        Effect(boil(), Hot). ActPlan(boil(), noop()).
        perform achieve(Hot)
    """)
    assert mind.why("boil()").text.count("to see to it that Hot") == 1


def test_whynot_says_when_a_failed_test_is_one_of_many():
    mind = Mind("all(x, n)({Age(x, n), n > 17} &=> Open). Age(ann, 3).")
    assert mind.whynot("Open").text.endswith("- I find that 3 <= 17")
    mind.tell("Age(bo, 4).")
    assert mind.whynot("Open").text.endswith("no better in any other case that I tried")
