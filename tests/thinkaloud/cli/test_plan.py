"""`thinkaloud plan`, and `play pddl`."""

import json
import shutil

import pytest

from tests import ROOT

CELLAR = [
    "(walk hall study)",
    "(take-key study)",
    "(walk study hall)",
    "(walk hall kitchen)",
    "(unlock kitchen cellar)",
    "(walk kitchen cellar)",
]
PLAY = "play pddl --option domain=house.pddl --option problem=lost-key.pddl"
TOLLS = """
    (define (domain tolls) (:requirements :adl :action-costs)
      (:predicates (at ?p) (road ?a ?b)) (:functions (total-cost) (toll ?a ?b) - number)
      (:action drive :parameters (?a ?b) :precondition (and (at ?a) (road ?a ?b))
        :effect (and (not (at ?a)) (at ?b)
                     (increase (total-cost) (toll ?a ?b)) (increase (total-cost) 0.5))))
    (define (problem trip) (:domain tolls) (:objects a b c d)
      (:init (at a) (road a b) (road b c) (road a c) (road a d) (road d c) (= (total-cost) 0)
             (= (toll a b) 1) (= (toll b c) 2) (= (toll a c) 9))
      (:goal (at c)) (:metric minimize (total-cost)))
"""
# Each name here means something in the belief language, or cannot be written plainly there.
NAMESAKES = """
    (define (domain names) (:requirements :adl) (:types count effect)
      (:predicates (effect ?x) (cost ?x ?y) (plan) (count ?x) (unknown ?x) (wff1) (2nd) (a.b ?x))
      (:action say :parameters (?x.1 - count) :precondition (unknown ?x.1) :effect (effect ?x.1))
      (:action max :parameters (?all ?or) :precondition (effect ?all) :effect (cost ?all ?or))
      (:action noop :precondition (cost 1 wff2) :effect (and (plan) (wff1)))
      (:action noop_ :precondition (wff1) :effect (2nd))
      (:action all :parameters (?e - effect) :precondition (2nd) :effect (a.b ?e))
      (:action main :precondition (a.b and) :effect (count o"k)))
    (define (problem p) (:domain names) (:objects 1 - count and - effect wff2 o"k)
      (:init (unknown 1)) (:goal (and (plan) (count o"k))))
"""


@pytest.fixture(autouse=True)
def _examples(folder):
    shutil.copytree(ROOT / "domains/pddl/examples", folder, dirs_exist_ok=True)


def test_a_plan_is_printed_as_the_competitions_write_it(command):
    assert command("plan house.pddl locked-cellar.pddl") == (0, "\n".join([*CELLAR, ""]), "")


def test_with_no_plan_the_status_is_1(command, folder):
    text = (folder / "locked-cellar.pddl").read_text().replace("(key-in study)", "")
    status, out, err = command("plan house.pddl keyless.pddl", keyless_pddl=text)
    assert (status, out) == (1, "") and "I have no plan" in err
    assert command("plan house.pddl keyless.pddl --json").events[0]["steps"] is None
    assert command("play pddl --option domain=house.pddl --option problem=keyless.pddl")[0] == 1


def test_giving_up_is_not_finding_no_plan(command):
    status, out, err = command("plan house.pddl locked-cellar.pddl --limit plan_states=2")
    assert (status, out) == (2, "") and "I gave up" in err


def test_optimal_adds_up_the_costs_and_shuns_a_road_with_none(command):
    (event,) = command("plan t.pddl t.pddl --optimal --json", t_pddl=TOLLS).events
    assert (event["steps"], event["cost"]) == (["(drive a b)", "(drive b c)"], 4)


@pytest.mark.parametrize(
    "text",
    [
        TOLLS,
        NAMESAKES,
        *(
            TOLLS.replace("(at c)", goal)
            for goal in ("(and)", "(not (at a))", "(exists (?x) (= ?x b))")
        ),
    ],
    ids=["costs", "names", "empty", "negative", "existential"],
)
def test_the_program_is_solved_alike(command, text):
    (ours,) = command("plan t.pddl t.pddl --optimal --json", t_pddl=text).events
    program = command("plan t.pddl t.pddl --optimal --snlog").out
    (theirs,) = command("run t.snlog --json", t_snlog=program).events
    assert ours | {"steps": len(ours["steps"])} == theirs | {"steps": len(theirs["steps"])}


def test_names_that_mean_something_here_come_back_as_written(command):
    steps = ["(say 1)", "(max 1 wff2)", "(noop)", "(noop_)", "(all and)", "(main)"]
    assert command("plan n.pddl n.pddl", n_pddl=NAMESAKES).out.splitlines() == steps
    game = command("play pddl --option domain=n.pddl --option problem=n.pddl --json")
    assert (game.status, game.events[-1]["actions"]) == (0, steps)


def test_the_other_planner_is_a_setting(command):
    words = "plan house.pddl locked-cellar.pddl --planner fast-downward"
    assert command(f"{words} --snlog").out.endswith("planner fast-downward\nplan In(cellar)\n")


def test_a_plan_that_hopes_says_so(command):
    status, out, err = command("plan house.pddl lost-key.pddl")
    assert status == 0 and "rests on hopes" in err
    assert [line.split()[0] for line in out.splitlines() if ";" in line] == ["(search"]


def test_warnings_and_errors_name_their_lines(command):
    sloppy = TOLLS.replace("(:requirements :adl :action-costs)", "")
    for words in ("plan t.pddl t.pddl", "play pddl --option domain=t.pddl --option problem=t.pddl"):
        status, _, err = command(words, t_pddl=sloppy)
        assert status == 0 and "t.pddl:6" in err and ":action-costs" in err
        status, _, err = command(words, t_pddl=TOLLS.replace(":action ", ":durative-action "))
        assert status == 2 and err.startswith("t.pddl:4:4: durative actions are not supported")


@pytest.mark.parametrize("room", ["kitchen", "study"])
def test_the_hidden_state_may_be_given(command, room):
    game = command(f"{PLAY} --option hidden=h.pddl --json", h_pddl=f"(:hidden (key-in {room}))")
    steps = [each["action"] for each in game.events if each["event"] == "step"]
    assert game.status == 0 and f"(take-key {room})" in steps


def test_a_game_that_stops_short_fails(command):
    assert command(f"{PLAY} --max-actions 2").status == 1
    assert command(f"{PLAY} --agent idle.snlog", idle_snlog="ActPlan(main(), noop()).").status == 1


def test_an_action_that_cannot_be_done_loses(command):
    rash = """ActPlan(main(), snsequence(
        believe(Have-key()), walk(hall, kitchen), unlock(kitchen, cellar)))."""
    status, out, _ = command(f"{PLAY} --agent rash.snlog", rash_snlog=rash)
    assert status == 1 and "the precondition of (unlock kitchen cellar) does not hold" in out


def test_a_transcript_replays_without_the_files_and_reads_none(command, folder):
    sloppy = (folder / "lost-key.pddl").read_text().replace("(:domain house)", "(:domain hut)")
    game = command(f"{PLAY} --option problem=my/p.pddl --record game.jsonl", my__p_pddl=sloppy)
    assert game.status == 0 and "my/p.pddl:2:12: warning" in game.err
    shutil.rmtree(folder / "my")
    assert "verified" in command("replay game.jsonl --verify").out
    header, *rest = (folder / "game.jsonl").read_text().splitlines()
    header = json.loads(header)
    header["options"]["domain"] = "house.pddl"
    edited = "\n".join([json.dumps(header), *rest])
    assert "must have the contents" in command("replay e.jsonl --verify", e_jsonl=edited).err
