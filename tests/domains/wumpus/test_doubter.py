"""Doubter's odds, when she pays for another reading, and how she recovers from a wrong one."""

import re

import pytest

from tests.domains.wumpus.playing import Game

# At noise 0.1, these seeds get wrong none, the first, and the first three of the opening breezes.
NO_ERROR, ONE_ERROR, THREE_ERRORS = 6, 25, 594


def odds_on(game, words):
    return [int(n) for n in re.findall(rf"(\d+) to 1 that {re.escape(words)}", "".join(game.said))]


def test_each_reading_multiplies_the_odds_until_the_doubt_is_not_worth_a_point():
    game = Game("doubter", [". G", ". ."], NO_ERROR, noise=0.1)
    prior = 0.8**2 / (1 - 0.8**2)
    assert odds_on(game, "there is no breeze in (0, 0)") == [round(prior * 9**n) for n in (1, 2, 3)]
    assert game.actions[:3] == ["grab", "grab", "forward"]
    assert game.outcome == "gold"


def test_the_false_reading_that_kills_scout_costs_her_a_few_points():
    cave = [". P", ". G"]
    assert Game("scout", cave, ONE_ERROR, noise=0.1).outcome == "died"
    game = Game("doubter", cave, ONE_ERROR, noise=0.1)
    assert game.outcome == "left" and game.score > -10
    assert len(game.mind.ask("Breezy(cell(0, 0))")) == 1


def test_readings_on_her_way_back_overturn_a_verdict_before_she_steps_into_the_pit():
    game = Game("doubter", [". . P", "P . G"], THREE_ERRORS, noise=0.1, tell_size=True)
    assert game.lines_with("So (0, 1) is safe.")
    assert game.lines_with("I was wrong to think that there is no breeze in (0, 0).")
    assert game.lines_with("I am no longer sure that (0, 1) is safe")
    assert (0, 1) not in game.path and game.outcome != "died"


def test_she_senses_by_turning_where_she_would_have_to_turn_anyway():
    game = Game("doubter", [".", "G"], NO_ERROR, noise=0.1, tell_size=True)
    assert game.actions[: game.actions.index("forward")] == ["right", "grab"]


def test_with_the_gold_she_goes_straight_home():
    game = Game("doubter", [". . G", ". . ."], 1, noise=0.1)
    assert game.actions[-6:] == ["grab", "left", "left", "forward", "forward", "climb"]


@pytest.mark.parametrize("noise", [0, 1])
def test_senses_that_are_always_right_or_always_wrong_need_one_reading(noise):
    cave = [". . W G", ". . . .", ". P . ."]
    game = Game("doubter", cave, noise=noise, audit=True)
    assert game.actions == Game("scout", cave).actions
    assert game.audited and game.false_beliefs == []


def test_with_senses_that_tell_her_nothing_she_leaves():
    game = Game("doubter", [". G"], noise=0.5)
    assert game.actions == ["climb"]
    assert game.lines_with("too poor")


def test_every_game_ends_under_heavy_noise():
    games = [Game("doubter", None, n, "quiet", noise=0.25, size=(3, 2)) for n in range(4)]
    assert {"gold", "left"} <= {game.outcome for game in games} <= {"gold", "left", "died"}
