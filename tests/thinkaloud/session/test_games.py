"""The REPL inside a world."""

import json

import pytest

CAVE = "--world wumpus --cave nrac05"
WALKER = """
    ActPlan(main(), snsequence(tick(), tick(), tick(), say(done))).
    ActPlan(tick(), first(if(Tired(), say(rest)), else(left()))).
"""


@pytest.fixture
def cassie(pipe):
    return lambda *lines: pipe(*lines, words=f"repl {CAVE}")


@pytest.fixture
def walker(pipe, writing):
    writing("walker.snlog", WALKER)()
    return lambda *lines: pipe(*lines, words=f"repl {CAVE} --agent walker.snlog")


def story(result):
    events = [json.loads(line) for line in result.out]
    return [event for event in events if event["event"] in ("say", "step", "end")]


def actions(result):
    return [line[2:] for line in result.out if line.startswith("> ") and "failed" not in line]


@pytest.mark.parametrize(
    "game", ["wumpus --cave nrac05", "wumpus --team 2 --seed 3", "play tiger", "play blocks"]
)
def test_pauses_questions_and_mistakes_do_not_change_the_game(pipe, game):
    meddling = ["step", "Safe(?c)?", "think 2", "Safe(", "stack", "map", "perform nothing()"]
    meddling += ["expect Nothing()", "why", "Odd().", "undo"]
    expected = story(pipe(words=f"{game} --json"))
    command = f"repl --world {game.removeprefix('play ')} --json"
    assert story(pipe(*meddling * 4, "continue", words=command)) == expected


def test_step_stops_once_she_has_taken_in_the_room(cassie):
    result = cassie("step 2", "count(?c, Visited(?c), ?n)?")
    assert len(actions(result)) == 2
    assert result.out[-1].endswith(", 2)")


def test_single_acts_happen_and_are_noticed(cassie):
    result = cassie("perform forward()", "perform right()", "In(?c) and Facing(?way)??")
    assert "I am in (1, 0), facing east." in result.out
    assert result.out[-1] == "In(cell(1, 0)) and Facing(south)"


def test_a_whole_plan_can_be_performed(cassie):
    result = cassie("perform get(gold)", "step")
    assert result.status == 0
    assert result.out[-2].startswith("Outcome: gold.")
    assert result.out[-1].startswith("The game is over.")


def test_death_ends_a_performance(cassie):
    walk = "forward(), forward(), right(), forward(), forward(), say(alive)"
    result = cassie(f"perform snsequence({walk})")
    assert result.status == 0
    assert len(actions(result)) == 4
    assert result.out[-1].startswith("Outcome:")


def test_an_act_that_fails_halfway_keeps_what_the_world_saw(cassie):
    result = cassie("perform snsequence(forward(), fail(tired))", "undo", "Visited(cell(1, 0))?")
    assert result.status == 1
    assert result.out[-2:] == [
        "There is nothing to undo: what the world has seen stays done.",
        "Visited(cell(1, 0))",
    ]


@pytest.mark.parametrize("pattern", ["grab", "grab()"])
def test_an_action_is_paused_before_the_world_sees_it(cassie, pattern):
    result = cassie(f"break {pattern}", "continue", "Have(gold)?", "stack", "step", "Have(gold)?")
    paused = result.out.index("~Have(gold)")
    assert result.out[paused - 1].endswith("Next comes grab().")
    assert result.out[paused + 1].startswith("do main()")
    assert result.out[result.out.index("> grab") - 1].strip() == "do grab()"
    assert result.out[-1] == "Have(gold)"


@pytest.mark.parametrize(
    ("pattern", "news"),
    [
        ("Have(gold)", "Have(gold)"),
        ("Have", "Have(gold)"),
        ("In(?c) and See(glitter)", "In(cell(1, 2)) and See(glitter)"),
    ],
)
def test_a_belief_pauses_play_when_it_is_new(cassie, pattern, news):
    assert cassie(f"break {pattern}", "continue").out[-2].endswith(f"I now believe {news}.")


def test_an_overtaken_action_is_worked_out_again(cassie):
    lines = (
        "break forward",
        "perform forward()",
        "unbreak",
        "perform right()",
        "continue",
        "In(?c)??",
    )
    result = cassie(*lines)
    assert actions(result) == ["right", "forward"]
    assert result.out[-1] == "In(cell(0, 1))"


def test_breakpoints_are_listed_checked_and_removed(cassie):
    result = cassie("break grab", "break Saef", "break snif", "unbreak 1", "unbreak 7", "break")
    assert result.out[-1] == "1. break Saef"
    for words in ("did you mean Safe?", "snif only arranges", "no breakpoint 7"):
        assert words in result.err


def test_a_belief_changed_between_steps_changes_the_game(walker):
    result = walker("think 3", "Tired().", "continue")
    assert (actions(result), result.out.count("rest")) == (["left"], 2)


def test_a_failing_main_ends_the_game_but_not_the_session(walker, writing):
    writing("walker.snlog", "ActPlan(main(), snsequence(left(), fail(lost))). Me().")()
    result = walker("continue", "Me()?")
    assert (result.status, result.out[-1]) == (1, "Me()")
    assert result.out[-2].startswith("Outcome:")


def test_reload_starts_again_with_the_edited_agent(walker, writing):
    broken = writing("walker.snlog", "ActPlan(")
    mended = writing("walker.snlog", WALKER.replace("left", "right"))
    result = walker("step", broken, "reload", "step", mended, "reload", "continue")
    assert actions(result) == ["left"] * 2 + ["right"] * 3


def test_files_are_loaded_on_top_of_the_agent(pipe, writing):
    writing("more.snlog", "all(c)(Safe(c) => Cosy(c)).")()
    assert pipe("Cosy(cell(1, 0))?", words=f"repl more.snlog {CAVE}").out[-1] == "Cosy(cell(1, 0))"


def test_the_map_shows_only_what_she_believes(cassie):
    def rooms(command):
        return "".join(line[3:20] for line in cassie(command).out if line[:2].strip().isdigit())

    assert sorted(rooms("map").split()) == [">", "o", "o"]
    assert [rooms("map real").count(sign) for sign in "PWG"] == [2, 1, 1]


def test_a_team_plays_on_when_one_member_is_sent_out(pipe):
    result = pipe("perform climb()", "step 3", words=f"repl {CAVE} --team 2")
    assert [line.split(":")[0] for line in result.out if ": > " in line] == ["alfa"] + ["bravo"] * 3


def test_a_world_of_the_users_own(pipe, writing):
    writing("walker.snlog", WALKER)()
    writing(
        "lamp.py",
        """
        import numpy as np
        from acting.worlds import ActionSpec, ObservationSpec, World

        class Lamp(World):
            observation_spec = ObservationSpec.flags(["Lit"])
            action_spec = ActionSpec(["left", "kick"])
            def reset(self, seed): self.lit = False
            def observe(self, actor): return np.array([self.lit])
            def is_done(self, actor): return False
            def step(self, actor, action):
                self.lit = not self.lit if action == 0 else 1 / 0
                return 1
        """,
    )()
    command = "repl --world lamp:Lamp --agent walker.snlog"
    result = pipe("step", "perform kick()", "step", words=command)
    assert "ZeroDivisionError" in result.err
    assert result.out[-1] == "Paused after 2 actions, score 2."


@pytest.mark.parametrize("world", [CAVE, ""])
def test_a_session_recorded_from_the_command_line_verifies(pipe, tmp_path, world):
    lines = "perform try(forward(), noop())", "step 2", "Odd().", "undo", "perform say(farewell)"
    pipe(*lines, words=f"repl {world} --record run.jsonl")
    assert "farewell" in (tmp_path / "run.jsonl").read_text(encoding="utf-8")
    assert pipe(words="replay run.jsonl --verify").status == 0


TEAM = "repl --world wumpus --cave nrac05 --team 2"


def test_any_member_of_a_team_can_be_questioned_until_play_goes_on(pipe):
    result = pipe("Me(?x)?", "inside bravo", "Me(?x)?", "step 2", "Me(?x)?", words=TEAM)
    answers = [line for line in result.out if line.startswith("Me(")]
    assert answers == ["Me(alfa)", "Me(bravo)", "Me(alfa)"]


def test_a_member_acts_only_in_her_turn_but_her_beliefs_can_be_changed(pipe):
    typed = [
        "inside bravo",
        "perform believe(Odd)",
        "perform left()",
        "Odd?",
        "inside alfa",
        "Odd?",
    ]
    result = pipe(*typed, "inside zulu", words=TEAM)
    assert "it is alfa's turn" in result.err and "the actors are alfa, bravo" in result.err
    assert [line for line in result.out if "Odd" in line] == ["Odd", "I don't know: Odd"]


def test_json_has_each_revision_once(pipe):
    typed = ["perform believe(Facing(west))", "perform left()"]
    out = pipe(*typed, words="repl --world wumpus --cave nrac05 --json").out
    for old in ("east", "west"):
        assert sum(f'"dropped": ["Facing({old})"]' in line for line in out) == 1


def test_the_listener_weighs_a_growl_that_the_user_listened_for(pipe):
    out = pipe("perform listen()", "perform listen()", words="repl --world tiger").out
    assert [line[-4:] for line in out if "The chance" in line] == ["85%.", "97%."]


def test_a_world_with_no_agent_can_be_driven_by_hand(pipe, writing):
    source = "from domains.tiger.world import TigerWorld as T\nclass Bare(T): default_agent = None"
    writing("bare.py", source)()
    result = pipe("perform listen()", "Hear(?door)??", words="repl --world bare:Bare")
    assert (result.status, result.out) == (0, ["> listen", "Hear(left)"])


def test_a_failure_in_the_repl_is_told_once_and_in_its_turn(walker):
    result = walker(
        "perform snsequence(try(fail(sore), left()), fail(tired))",
        "perform try(fail(slow), noop())",
        "A?",
    )
    assert result.out == ["> failed: sore", "> left", "> failed: slow", "I don't know: A"]
    assert "tired" in result.err
