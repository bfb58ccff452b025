"""`thinkaloud wumpus` and `thinkaloud play`, as a user runs them."""

import pytest

import domains
from domains.wumpus.world import AGENTS

GARDEN = """
    import numpy as np
    from acting.worlds import ActionSpec, ObservationSpec, World

    class Garden(World):
        observation_spec = ObservationSpec.flags(["Dry"])
        action_spec = ActionSpec(["water", "dig"])

        def __init__(self, thirst=2):
            self.thirst = thirst

        def reset(self, seed):
            pass

        def observe(self, actor):
            return np.array([self.thirst > 0])

        def step(self, actor, action):
            self.thirst -= 1 // (1 - action)
            return 1.5

        def is_done(self, actor):
            return self.thirst == 0

    not_a_world = 3
"""


def test_json_closes_with_the_result(command):
    result = command("wumpus --cave my.cave --json", my_cave=". G")
    *played, end = result.events
    assert (result.status, end["event"], end["outcome"]) == (0, "end", "gold")
    assert end["score"] == 1000 - len(end["actions"]) and end["actions"][-1] == "climb"
    assert end["actions"] == [event["action"] for event in played if event["event"] == "step"]


def test_each_level_of_narration_says_more_of_the_same_game(command):
    runs = [
        command(f"wumpus --cave nrac05 --max-actions 8 --json --narrate {level}").events
        for level in ("quiet", "acts", "beliefs", "reasons")
    ]
    quiet, acts, beliefs, reasons = (
        sum(len(e["text"]) for e in run if e["event"] == "say") for run in runs
    )
    assert 0 == quiet < acts < beliefs < reasons
    assert all(run[-1] == runs[0][-1] for run in runs) and runs[0][-1]["outcome"] == "timeout"


def test_an_edited_copy_of_cassie_plays_from_anywhere(command):
    coward = (AGENTS / "cassie.snlog").read_text().replace("main(), get(gold)", "main(), climb()")
    _, out, _ = command("wumpus --agent mine/coward.snlog", mine__coward_snlog=coward)
    assert out.splitlines()[-1] == "Outcome: left. Score -1 after 1 action."


def test_a_death_is_reported_with_its_cause(command):
    _, out, _ = command("wumpus --cave p.cave --narrate quiet", p_cave=". P\nP G")
    assert out.startswith("The agent fell into the pit in (") and "Outcome: died" in out


def test_an_agents_own_trace_is_shown(command):
    agent = "trace acting\nActPlan(main(), ponder()). ActPlan(ponder(), climb())."
    assert "ponder()" in command("wumpus --agent a.snlog", a_snlog=agent)[1]


def test_a_team_names_who_speaks(command):
    *played, end = command("wumpus --team 3 --max-actions 6 --json").events
    assert {event["actor"] for event in played} == {"alfa", "bravo", "charlie"} == {*end["scores"]}


def test_ignored_pits_get_one_warning(command):
    _, _, err = command("wumpus --cave w.txt --max-actions 0", w_txt="3 2\n1 1\n2 0\n2\n0 2\n1 2")
    assert err == "w.txt:5:1: warning: ignored 2 pits that lie outside the cave\n"


@pytest.mark.parametrize(
    ("name", "file"), [("domains.garden", "domains__garden_py"), ("plot.py", "plot_py")]
)
def test_a_users_world_is_found_here_even_in_a_folder_named_like_ours(command, name, file):
    files = {file: GARDEN, "a_snlog": "ActPlan(main(), sniterate({if(Dry, water())}))."}
    status, out, _ = command(f"play {name}:Garden --agent a.snlog --option thirst=3", **files)
    assert (status, out.splitlines()[-1]) == (0, "Outcome: done. Score 4.5 after 3 actions.")


def test_an_exception_in_a_users_world_fails_the_act_and_still_ends(command):
    files = {"bog_py": GARDEN, "a_snlog": "ActPlan(main(), snsequence(water(), dig()))."}
    result = command("play bog:Garden --agent a.snlog --json", **files)
    *_, error, end = result.events
    assert result.status == 1 and "ZeroDivisionError at bog.py:" in error["message"]
    assert (end["actions"], end["stopped"]) == (["water"], "error")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("wumpus --agent casie", "did you mean cassie?"),
        ("wumpus --cave nrac5", "did you mean nrac05?"),
        ("wumpus --size 0x4", "at least 1 room"),
        ("wumpus --size 9999x9999", "cave_rooms"),
        ("wumpus --rules mine", "textbook, cassie, uci or wsu"),
        ("wumpus --noise 7", "between 0 and 1"),
        ("play tigre", "did you mean tiger?"),
        ("play tiger --option doors=3", "its options are: none"),
        ("play yard.py:Gardn", "did you mean Garden?"),
        ("play yart:Garden", "did you mean yard?"),
        ("play yard.py:not_a_world", "must be a World"),
        ("play yard.py:Garden", "--agent FILE"),
        ("play broken:Garden", "no_such_package"),
    ],
)
def test_mistakes_get_a_message_and_status_2(command, words, message):
    status, out, err = command(words, yard_py=GARDEN, broken_py="import no_such_package")
    assert (status, out) == (2, "") and message in err


def test_json_has_the_revisions_that_run_would_print(command):
    events = command("wumpus --cave nrac05 --seed 10 --json").events
    dropped = [each["dropped"] for each in events if each["event"] == "revision"]
    assert any("In(cell(0, 0))" in each for each in dropped)
    assert "I give up" not in command("wumpus --cave nrac05 --seed 10")[1]


def test_a_file_with_no_main_is_not_offered_as_an_agent(command):
    assert command("wumpus --agent zzz")[2].endswith(
        "built in: cassie, doubter, scout, seeker, team\n"
    )


def test_the_teams_agent_can_play_alone(command):
    status, out, _ = command("wumpus --agent team --cave tiny", tiny_cave=". G")
    assert status == 0 and "Outcome: gold" in out


@pytest.mark.parametrize("as_json", ["", "--json"])
def test_a_shipped_agents_file_is_cited_by_its_name(command, as_json):
    broken = "load cassie.snlog\nPrecondition(go-home(), Impossible)."
    _, out, err = command(f"wumpus --agent broken --cave nrac05 {as_json}", broken_snlog=broken)
    assert "(cassie.snlog:" in out + err and str(AGENTS) not in out + err


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("play blocks --option blocks=x", "1 to 26 blocks, not x"),
        ("play frozenlake --option size=5x5", "4x4 or 8x8, not 5x5"),
        ("play wumpus --option team=two", "1 to 9 members, not two"),
        ("play wumpus --option team=2 --option faulty=zulu", "zulu is not playing; the team is"),
        ("wumpus --faulty bravo", "there is no team"),
    ],
)
def test_a_bad_option_of_a_shipped_world_is_named(command, words, message):
    status, _, err = command(words)
    assert status == 2 and message in err


def test_an_exception_is_placed_in_the_users_code_and_never_in_ours(command):
    agent = "ActPlan(main(), water())."
    in_library = GARDEN.replace("return 1.5", "return np.stack([])")
    _, _, err = command("play one:Garden --agent a.snlog", one_py=in_library, a_snlog=agent)
    assert "ValueError at one.py:20 while" in err
    _, _, err = command("play two:Garden --agent a.snlog", two_py=GARDEN.replace("1.5", "None"))
    assert "TypeError while taking a step" in err


def test_no_summary_of_a_command_is_cut_short(command, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    assert "..." not in command("--help")[1].partition("Commands:")[2]


def test_a_world_in_the_users_domains_folder_can_import_its_neighbours(command, monkeypatch):
    monkeypatch.setattr(domains, "__path__", list(domains.__path__))
    files = {"domains__soil_py": GARDEN, "domains__plot_py": "from domains.soil import Garden"}
    agent = "ActPlan(main(), water())."
    status, out, _ = command("play domains.plot:Garden --agent a", a_snlog=agent, **files)
    assert status == 0 and "Score 1.5" in out
