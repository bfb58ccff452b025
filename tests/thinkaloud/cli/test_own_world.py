"""Playing in a user's world: its dice, and the faults in its code."""

import json

import pytest

from acting.worlds import Episode
from domains.registry import make_world

LOTTERY = """
    import random
    import sys

    from acting import ActionSpec, ObservationSpec, World, WorldSpec

    class Lottery(World):
        observation_spec = ObservationSpec.flags([])
        action_spec = ActionSpec(("buy", n) for n in range(10))

        def __init__(self, prize=1, word="won", faulty=""):
            self.prize, self.word, self.faulty = prize, word, faulty

        def reset(self, seed):
            self.lucky, self.bought = random.Random(seed).choice(range(10)), None

        def observe(self, actor):
            return []

        def step(self, actor, action):
            if self.faulty == "exit":
                sys.exit(3)
            self.bought = action
            return self.prize * (action == self.lucky)

        def is_done(self, actor):
            return self.bought is not None

        def outcome(self):
            return self.word

        def epilogue(self):
            return str(1 // (self.faulty != "epilogue"))

    figures = lambda world: {"odd": 1 // (world.faulty != "figures")}
    SPEC = WorldSpec(Lottery, agents="punter.snlog", figures=figures)
"""


@pytest.fixture(autouse=True)
def _lottery(writing):
    writing("lottery.py", LOTTERY)()
    writing("punter.snlog", "ActPlan(main(), withsome(?n, between(0, 9, ?n), buy(?n))).")()


def test_a_free_choice_does_not_follow_the_dice_that_hid_the_prize():
    world = make_world("lottery.py")

    def wins():
        return sum(Episode(world, seed=seed).play().score for seed in range(-20, 20))

    assert wins() < 12
    world.salts_seed = True
    assert wins() == 40


def test_a_game_recorded_with_shared_dice_is_still_verified(command, folder):
    verify, file = "replay run.jsonl --verify --world lottery.py", folder / "run.jsonl"
    assert "Score 0" in command("play lottery.py --record run.jsonl").out
    assert command(verify).status == 0

    shared = "from lottery import Lottery\nclass Old(Lottery): salts_seed = True"
    line = "play old.py:Old --agent punter.snlog --record run.jsonl"
    assert "Score 1" in command(line, old_py=shared).out
    assert "own_dice" not in json.loads(file.read_text().splitlines()[0])
    assert command(verify).status == 0


@pytest.mark.parametrize(
    ("option", "message"),
    [
        ("faulty=epilogue", "at lottery.py:33 while summing up"),
        ("faulty=figures", "at lottery.py:35 while giving its figures"),
        ("prize=NaN", "step() must give a number, not nan"),
    ],
)
def test_a_fault_in_the_world_is_told_once(command, option, message):
    status, _, err = command(f"play lottery.py --option {option}")
    assert (status, err.count(message)) == (1, 1), err


def test_a_world_that_exits_is_not_said_to_have_been_killed(command):
    line = "evaluate --world lottery.py --option faulty=exit --episodes 1 --jobs 1 --json"
    assert command(line).events[0]["problem"] == "SystemExit: 3"


def test_an_outcome_is_one_line_whether_played_or_resumed(command):
    line = """evaluate --world lottery.py --option 'word="=a\\nb"' --csv a.csv --jobs 1 --json"""
    found = [command(f"{line} --episodes 2").events[-1]["outcomes"] for _ in "12"]
    assert found == [{"=a b": 2}] * 2
