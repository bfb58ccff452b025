"""The rules of UCI's and WSU's courses, beside the textbook's."""

import gymnasium
import pytest

from domains.wumpus.world import WumpusWorld
from kr.errors import InputError
from tests.domains.wumpus.playing import Game
from tests.domains.wumpus.test_wumpus_world import play

# The textbook's own cave, as a course's file has it, and a way through it as the course draws it.
CAVE = ["size 4", "wumpus 1 3", "gold 2 3", "pit 3 1", "pit 3 3", "pit 4 4"]
WAY = "left forward shoot forward right forward grab right forward forward right forward climb"


@pytest.mark.parametrize(("rules", "score"), [("uci", 977), ("wsu", 978)])
def test_a_way_through_a_courses_cave_scores_as_it_does_there(rules, score):
    world = WumpusWorld(CAVE, rules=rules)
    assert (play(world, WAY), world.outcome(), world.wumpus_dead) == (score, "gold", True)


def test_by_default_the_same_turn_leads_into_the_wall():
    world = WumpusWorld(CAVE)
    assert (play(world, "left forward shoot"), world.locate("agent")) == (-13, (0, 0))


@pytest.mark.parametrize(
    ("rules", "first", "actions", "score"),
    [
        ("uci", "left", 1001, -1001),
        ("uci", "shoot", 991, -1001),
        ("wsu", "left", 1000, -1000),
        ("wsu", "shoot", 1000, -1009),
    ],
)
def test_a_course_stops_a_long_game(rules, first, actions, score):
    world = WumpusWorld(CAVE, rules=rules)
    paid = play(world, first + " shoot" * (first == "shoot") + " left" * (actions - 3))
    paid += play(world, "left" * (first == "left"))
    assert not world.is_done("agent")
    assert (paid + play(world, "left"), world.is_done("agent")) == (score, True)
    assert world.outcome() == "timeout"


def test_the_last_action_still_counts_and_the_textbook_has_no_last():
    course, textbook = WumpusWorld(CAVE, rules="wsu"), WumpusWorld(CAVE)
    play(course, "left " * 999 + "climb")
    play(textbook, "left " * 1100)
    assert (course.outcome(), textbook.is_done("agent")) == ("left", False)


def test_to_gymnasium_a_stopped_game_is_truncated():
    env = gymnasium.make("domains.wumpus.gym:Wumpus-v0", rules="uci")
    env.reset(seed=0)
    ends = [env.step(action)[2:4] for action in [4, *[1] * 990]]
    assert ends == [(False, False)] * 990 + [(False, True)]


@pytest.mark.parametrize("agent", ["cassie", "scout", "seeker"])
def test_a_shipped_agent_allows_for_the_mirror(agent):
    cave = [". . .", ". . .", ". G ."]
    plain, mirrored = (Game(agent, cave, rules=rules, audit=True) for rules in ("textbook", "uci"))
    assert mirrored.outcome == plain.outcome == "gold"
    assert mirrored.false_beliefs == []
    assert mirrored.mind.ask("Clockwise(south, east)").truth.name == "TRUE"


def test_a_recorded_game_keeps_its_rules(command, tmp_path):
    path = tmp_path / "game.jsonl"
    assert command(f"wumpus --rules wsu --agent scout --seed 3 --record '{path}'").status == 0
    assert '"wsu"' in path.read_text()
    assert command(f"replay '{path}' --verify").status == 0


def test_unknown_rules_are_refused_with_the_choices():
    with pytest.raises(InputError, match="textbook, cassie, uci or wsu, not 'mit'"):
        WumpusWorld(CAVE, rules="mit")
