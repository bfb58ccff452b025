"""`evaluate` in a world that a user has brought."""

import csv
import pickle
import shutil
import statistics
import sys
from pathlib import Path

import pytest

from domains.registry import make_world
from thinkaloud import InputError, Limits
from thinkaloud.evaluation import evaluate
from thinkaloud.evaluation.games import Game, enter, settings_for
from thinkaloud.evaluation.runner import Runner
from thinkaloud.evaluation.shipping import WorldCode

RALLY = """
    from acting.worlds import ActionSpec, ObservationSpec, World, WorldSpec
    from rally_roads import length

    class Rally(World):
        observation_spec = ObservationSpec.flags(["Icy"])
        action_spec = ActionSpec(["race", "crawl"])

        def __init__(self, prize=1):
            self.prize = prize

        def reset(self, seed):
            print("a line of its own")
            self.seed, self.act = seed, None

        def observe(self, actor):
            return [self.seed % 2]

        def step(self, actor, action):
            self.act = action
            return 0 if self.outcome() == "crashed" else self.prize + length(self.seed) - action

        def is_done(self, actor):
            return self.act is not None

        def outcome(self):
            return "crashed" if self.act == 0 and self.seed % 2 else "home"

    def figures(world):
        won = world.outcome() == "home"
        return {"won": won} | ({} if won else {"Dents": world.seed})

    SPEC = WorldSpec(Rally, agents=["fast.snlog", "slow.snlog"], figures=figures)
"""
WORLD = "--world rally.py:SPEC --jobs 1"


@pytest.fixture(autouse=True)
def _rally(writing, monkeypatch):
    monkeypatch.delitem(sys.modules, "rally_roads", raising=False)
    writing("rally.py", RALLY)()
    writing("rally_roads.py", "length = lambda seed: seed / 8")()
    writing("fast.snlog", "ActPlan(main(), race()).")()
    writing("slow.snlog", "ActPlan(main(), crawl()).")()


def summary(result):
    assert result.status == 0, result
    return result._replace(out=result.out.splitlines()[-1]).events[0]


def test_two_agents_are_compared_by_score_and_by_each_figure(command):
    line = f"evaluate {WORLD} --option prize=2 --agent fast --agent slow --episodes 4"
    found = summary(command(f"{line} --json --csv games.csv"))
    assert (found["episodes"], found["mean"]) == (4, statistics.mean([2, 0, 2.25, 0]))
    assert (found["won"], found["Dents"], found["stderrs"]["Dents"]) == (0.5, 2, 1)
    assert found["outcomes"] == {"home": 2, "crashed": 2} and found["scored"] == 4
    assert (found["agents"][1]["won"], found["difference"]["won"]) == (1, -0.5)

    text = command(f"{line} --csv games.csv").out
    assert "fast minus slow, seed by seed: -0.12" in text and "  won         -0.50 " in text
    again = next(each for each in text.splitlines() if "--agent slow" in each)
    end = summary(command(again.partition("thinkaloud ")[2] + " --json"))
    assert (end["score"], end["figures"]) == (1, {"won": 1})


@pytest.mark.parametrize(("delimiter", "mark"), [(",", "."), (";", ",")])
def test_fractions_and_figures_resume_whole(command, folder, delimiter, mark):
    line = f"evaluate {WORLD} --agent slow --option prize=2 --json --csv games.csv --episodes"
    first, sheet = summary(command(f"{line} 3")), folder / "games.csv"
    clean = sheet.read_text()
    assert ",1.125,home," in clean
    sheet.write_text(clean.replace(",", delimiter).replace(".", mark))
    assert summary(command(f"{line} 3")) == first and sheet.read_text() == clean


def test_scores_of_other_options_or_other_code_are_not_mixed_in(command, folder):
    line = f"evaluate {WORLD} --episodes 2 --csv games.csv"
    assert command(line).status == 0
    assert [
        row["Dents"] for row in csv.DictReader((folder / "games.csv").read_text().splitlines())
    ] == ["", "1"]
    assert "not part of this run" in command(f"{line} --option prize=3").err
    (folder / "rally_roads.py").write_text("length = lambda seed: seed")
    assert "not part of this run" in command(line).err


def test_a_worker_needs_no_copy_of_the_world_and_takes_up_a_new_one(folder, monkeypatch):
    world = make_world("rally.py:SPEC")
    game = Game(*enter([], world, Limits()), settings_for(world, [], None, Limits()), 4)
    edited = pickle.loads(pickle.dumps(game))
    edited.settings.code.modules[str(folder / "rally_roads.py")] = b"length = lambda seed: seed"
    monkeypatch.chdir(folder.parent)
    shutil.rmtree(folder)
    runner = Runner()
    assert [runner.play(each, 60).score for each in (game, edited)] == [1.5, 5]


def test_a_world_that_is_sent_from_windows_settles_on_any_worker(folder):
    home = r"C:\Users\zoë\work"
    code = WorldCode(r"mine\maze.py:SPEC", home, (home,), {rf"{home}\mine\maze.py": b"SPEC = 1"})
    file, _, attribute = code.settle(folder).rpartition(":")
    assert (Path(file).read_bytes(), attribute) == (b"SPEC = 1", "SPEC")


def test_from_python_the_report_is_a_table_too():
    report = evaluate("rally.py:SPEC", "fast", "slow", options={"prize": 2}, episodes=2, jobs=1)
    assert report.scores() == {"fast": [2, 0], "slow": [1, 1.125]}
    assert "--option prize=2" in str(report)
    columns = report.columns()
    assert columns["fast"]["worst"] == "seed 1: 0, seed 0: 2"
    assert columns["fast minus slow"]["won"].startswith("-0.50 ")


@pytest.mark.parametrize(
    ("words", "settings", "cause"),
    [
        ([object()], {}, "name the world"),
        (["tiger", "a", "b", "c"], {}, "or two to compare"),
        (["tiger"], {"episodes": 0}, "more than 0"),
    ],
)
def test_from_python_bad_arguments_are_refused(words, settings, cause):
    with pytest.raises(InputError, match=cause):
        evaluate(*words, **settings)
