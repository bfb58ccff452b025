"""The agents that have only knowledge, effects and a goal."""

import pytest

from acting.events import Said
from acting.worlds import Episode
from benchmarks.agents import shortest_trip
from domains.registry import make_world
from kr.errors import InputError
from tests.domains.wumpus.playing import Game


def played(world, seed):
    episode, said = Episode(world, seed=seed), []
    episode.subscribe(lambda _, event: said.append(event.text), Said)
    return episode.play(), said


@pytest.mark.parametrize("seed", range(6))
def test_the_taxi_delivers_by_a_shortest_route(seed):
    world = make_world("taxi")
    ending, said = played(world, seed)
    assert (ending.outcome, len(ending.actions)) == ("done", shortest_trip(world.env, seed))
    assert said[0] == "I mean to deliver the passenger."
    assert said[1].startswith("My plan: ")
    assert len(said) == 2


def test_the_tower_is_built_though_blocks_are_moved():
    games = [played(make_world("playroom", blocks=5, moves=3), seed) for seed in range(5)]
    assert {ending.outcome for ending, _ in games} == {"built"}
    assert any(line.startswith("New plan: ") for _, said in games for line in said)


def test_she_names_the_block_that_was_moved():
    _, said = played(make_world("playroom"), 2)
    assert said[2] == "That didn't work, because c is on the table."


def test_left_in_peace_she_needs_one_plan():
    ending, said = played(make_world("playroom", moves=0), 1)
    assert (ending.outcome, len(said)) == ("built", 3)


def test_what_she_sees_outweighs_what_she_expected_and_costs_her_no_rule():
    ending, said = played(make_world("playroom"), 1)
    assert "That didn't work, because a is not on the table." in said
    assert ending.outcome == "built"


@pytest.mark.parametrize("moves", [-1, 1.5, "many"])
def test_the_child_makes_a_whole_number_of_moves(moves):
    with pytest.raises(InputError, match="whole number of moves"):
        make_world("playroom", moves=moves)


def test_seeker_says_what_she_does_not_know_and_how_she_will_find_out():
    game = Game("seeker", [". G", ". ."])
    assert game.said[0] == "I mean to get the gold."
    assert game.said[1].startswith("I don't know that (1, 0) is safe, so I'll ")
    assert "feel for a breeze" in game.said[1]
    assert "sniff for a stench" in game.said[1]
    assert (game.outcome, game.path) == ("gold", [(0, 0), (1, 0), (0, 0)])


def test_seeker_shoots_her_way_in():
    game = Game("seeker", [". . GW"])
    assert ("shoot" in game.actions, game.outcome) == (True, "gold")


def test_seeker_leaves_when_nothing_is_known_to_be_safe():
    assert Game("seeker", [". G", "P ."]).actions == ["climb"]


def test_seeker_learns_where_the_cave_ends():
    game = Game("seeker", [". .", ". ."])
    assert (game.outcome, len(set(game.path)), len(game.lines_with("is a wall"))) == ("left", 4, 2)


def test_seeker_never_dies_and_believes_only_what_is_true():
    games = [Game("seeker", None, seed, "quiet", audit=True) for seed in range(3, 9)]
    assert [belief for game in games for belief in game.false_beliefs] == []
    assert {game.outcome for game in games} == {"gold", "left"}
