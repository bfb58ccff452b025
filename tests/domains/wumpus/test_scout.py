"""Scout's routes, her arrow, and the risks that she takes and refuses."""

import pytest

from domains.wumpus.uci import tournament_cave
from tests.domains.wumpus.playing import Game


def test_she_refuses_a_bad_risk_and_says_why():
    game = Game("scout", [". . P .", ". P . .", ". . . .", "W . . G"], tell_size=True)
    assert game.outcome == "left"
    assert game.lines_with("there is a 31% chance of a pit there, and that is not worth it")


def test_she_leaves_at_once_when_home_is_breezy():
    game = Game("scout", [". P", ". G"])
    assert game.actions == ["climb"]
    assert game.lines_with("56% chance of a pit")


def test_the_same_risk_is_worth_it_where_few_rooms_are_left():
    small = Game("scout", [". . G", ". P ."], tell_size=True)
    large = Game("scout", [". . G" + " ." * 12, ". P ." + " ." * 12], tell_size=True)
    assert small.lines_with("20% chance of a pit")
    assert large.lines_with("20% chance of a pit")
    assert (small.outcome, large.outcome) == ("gold", "left")


def test_she_shoots_to_learn_and_a_miss_places_the_wumpus():
    game = Game("scout", [". G . .", "W . . ."])
    assert (game.actions[:2], game.outcome) == (["shoot", "forward"], "gold")
    assert game.lines_with("So the wumpus is in (0, 1).")


def test_she_shoots_to_kill_when_the_wumpus_sits_on_the_gold():
    game = Game("scout", [". . GW"], tell_size=True)
    assert game.actions[:4] == ["forward", "shoot", "forward", "grab"]
    assert game.outcome == "gold"


def test_she_takes_the_shortest_way_home_and_not_the_way_she_came():
    game = Game("scout", [". . . .", "G . . ."], tell_size=True)
    found = game.path.index((0, 1))
    assert found > 4
    assert game.path[found:] == [(0, 1), (0, 0)]


def test_told_the_size_she_never_bumps():
    cave = [". . .", ". . ."]
    assert len(Game("scout", cave).lines_with("Ouch")) == 2
    assert Game("scout", cave, tell_size=True).lines_with("Ouch") == []


def test_every_game_ends_and_every_belief_is_true():
    games = [Game("scout", tournament_cave(n), n, "quiet", audit=True) for n in range(20)]
    assert [belief for game in games for belief in game.false_beliefs] == []
    assert {"gold", "left"} <= {game.outcome for game in games} <= {"gold", "left", "died"}


@pytest.mark.parametrize("agent", ["cassie", "scout"])
def test_under_noise_she_says_what_she_gave_up_and_plays_to_the_end(agent):
    games = [Game(agent, None, seed, noise=0.15, size=(3, 3)) for seed in range(4)]
    assert all(game.outcome != "timeout" for game in games)
    assert any(game.lines_with("I gave up believing that") for game in games)
    for game in games:
        # What her own feet have told her never gives way to a sensor.
        for x, y in game.path[: -1 if game.outcome == "died" else None]:
            assert len(game.mind.ask(f"Visited(cell({x}, {y}))")) == 1


def test_at_reasons_she_says_why_a_room_is_safe():
    said = Game("scout", [". G"], narration="reasons").said
    why = next(line for line in said if line.startswith("So (0, 1) is safe, because"))
    assert "So (1, 0) is safe, for the same reasons." in said
    assert "there is no breeze in (0, 0)" in why
    assert "there is no stench in (0, 0)" in why
