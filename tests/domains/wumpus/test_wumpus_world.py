"""The rules of the Wumpus World, its rewards, and its Gymnasium and PettingZoo faces."""

import json
import warnings
from fractions import Fraction

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

from acting.worlds import check_world
from domains.wumpus.cave_files import load_cave
from domains.wumpus.events import Bumped, Died, Grabbed, Left, Moved, Shot
from domains.wumpus.rewards import ExplorationBonus, StandardScore
from domains.wumpus.world import ACTIONS, WumpusWorld
from kr.errors import InputError

SENSES = ("breeze", "stench", "glitter", "bump", "scream")


def play(world, acts, actor="agent"):
    return sum(world.step(actor, ACTIONS.index((act,))) for act in acts.split())


def sensed(world, actor="agent"):
    return " ".join(sense for sense, on in zip(SENSES, world.observe(actor), strict=True) if on)


@pytest.mark.parametrize(
    ("rows", "acts", "score", "senses", "outcome", "last"),
    [
        ([". . P"], "forward", -1, "breeze", "timeout", Moved("agent", (1, 0))),
        ([". P"], "forward", -1001, "", "died", Died("agent", "pit")),
        ([". W"], "forward", -1001, "stench", "died", Died("agent", "wumpus")),
        ([". G"], "left forward", -2, "bump", "timeout", Bumped("agent")),
        ([".", "G"], "right forward", -2, "glitter", "timeout", Moved("agent", (0, 1))),
        ([". G"], "forward grab", -2, "", "timeout", Grabbed("agent")),
        ([". P W"], "shoot", -11, "breeze scream", "timeout", Shot("agent", True)),
        ([". .", "W ."], "shoot", -11, "stench", "timeout", Shot("agent", False)),
        ([". W"], "shoot shoot forward", -13, "stench", "timeout", Moved("agent", (1, 0))),
        ([". G"], "grab climb", -2, "", "left", Left("agent", False)),
        (
            [". G"],
            "forward climb grab left left forward climb",
            993,
            "",
            "gold",
            Left("agent", True),
        ),
    ],
)
def test_rules(rows, acts, score, senses, outcome, last):
    world = WumpusWorld(rows)
    assert play(world, acts) == score
    assert (sensed(world), world.outcome(), world.events[-1]) == (senses, outcome, last)


def test_the_briefing_holds_only_what_was_asked_for():
    assert WumpusWorld().briefing("agent") == []
    world = WumpusWorld(size=(5, 3), tell_size=True, noise=0.1, team=2, faulty=["bravo"])
    assert world.briefing("alfa") == [("Size", 5, 3), ("Me", "alfa"), ("Teammate", "bravo")]
    assert ("Noise", Fraction(1, 10)) in world.briefing("bravo")


def test_teammates_notice_a_scream_and_the_loss_of_the_gold():
    world = WumpusWorld([". G W"], team=2)
    assert play(world, "forward", "bravo").tolist() == [0, -1]
    assert sensed(world, "bravo") == "stench glitter"
    assert play(world, "forward grab shoot", "alfa").tolist() == [-13, 0]
    assert sensed(world, "bravo") == "stench scream"


def test_options_rebuild_the_same_noisy_game():
    first = WumpusWorld(size=(6, 5), noise=0.3)
    first.reset(7)
    second = WumpusWorld(**json.loads(json.dumps(first.options())))
    second.reset(7)
    heard = [[(play(world, "left"), sensed(world)) for _ in range(30)] for world in (first, second)]
    assert first.cave == second.cave
    assert heard[0] == heard[1] and len(set(heard[0])) > 2


def test_a_clone_continues_with_the_same_shaped_rewards():
    world = WumpusWorld([". . ."], rewards=StandardScore() + ExplorationBonus(5))
    assert play(world, "forward") == 4
    twin = world.clone()
    for one in (world, twin):
        assert play(one, "forward left left forward forward") == 5 - 5


@pytest.mark.parametrize("options", [{}, {"noise": 0.2, "team": 3, "size": (5, 2)}])
def test_the_world_keeps_the_contract(options):
    world = WumpusWorld(**options)
    check_world(world)
    assert len(world.actors) == options.get("team", 1)


@pytest.mark.parametrize("options", [{"noise": 2}, {"team": 0}, {"faulty": ["zulu"]}, {"pits": -1}])
def test_bad_options_are_refused(options):
    with pytest.raises(InputError):
        WumpusWorld(**options)


def make_env(**options):
    return gymnasium.make("domains.wumpus.gym:Wumpus-v0", **options)


def test_gymnasium_accepts_the_environment_without_a_warning():
    env = make_env(noise=0.1, render_mode="rgb_array")
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        check_env(env.unwrapped)
    env.reset(seed=3)
    assert env.step(5)[1:] == (-1.0, True, False, {"outcome": "left"})


def test_rendering():
    cave = load_cave("nrac05").cave
    text, pixels = make_env(cave=cave, render_mode="ansi"), make_env(render_mode="rgb_array")
    text.reset()
    assert text.render().splitlines() == [
        "    0   1   2   3",
        " 0  >   o   o   o",
        " 1  o   o   P   o",
        " 2  o   G   o   o",
        " 3  P   o   o   W",
    ]
    pixels.reset(seed=0)
    before = pixels.render()
    pixels.step(1)
    assert before.shape == (128, 128, 3) and not np.array_equal(before, pixels.render())


def test_pettingzoo_accepts_the_team():
    api = pytest.importorskip("pettingzoo.test")
    from domains.wumpus.zoo import TeamWumpusEnv

    api.parallel_api_test(TeamWumpusEnv(team=3, noise=0.1), num_cycles=200)
    api.parallel_seed_test(lambda: TeamWumpusEnv(noise=0.1), num_cycles=50)
    env = TeamWumpusEnv(cave=[". W"], max_cycles=2)
    env.reset(seed=0)
    seen, rewards, *_ = env.step({"alfa": 4, "bravo": 0})
    assert rewards == {"alfa": -11, "bravo": -1}
    assert [observation[4] for observation in seen.values()] == [1, 1]
    _, _, ended, cut_short, _ = env.step({"alfa": 5, "bravo": 1})
    assert (ended, cut_short) == ({"alfa": True, "bravo": False}, {"alfa": False, "bravo": True})
    assert env.agents == []
