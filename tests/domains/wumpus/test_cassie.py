"""Cassie's rules of conduct, and the truth of what she believes."""

from collections import Counter

import pytest

from domains.wumpus.world import AGENTS
from tests.domains.wumpus.playing import Game

SIZES = [(1, 2), (2, 1), (1, 5), (6, 1), (2, 2), (2, 3), (3, 2), (3, 3), (4, 4), (2, 5)]


@pytest.mark.parametrize("first", range(0, 100, 50))
def test_in_100_caves_every_game_ends_and_every_belief_is_true(first):
    outcomes, concluded = Counter(), Counter()
    for seed in range(first, first + 50):
        size = (7, 5) if seed % 50 == 0 else SIZES[seed % len(SIZES)]
        rules = "cassie" if seed % 3 == 0 else "textbook"
        game = Game("cassie", None, seed, "quiet", audit=True, size=size, rules=rules)
        assert game.false_beliefs == [], seed
        outcomes[game.outcome] += 1
        concluded.update(belief[0] for belief, _ in game.audited)
    assert outcomes["timeout"] == 0
    assert min(outcomes["gold"], outcomes["died"], concluded["Holds"], concluded["Safe"]) > 0


def test_she_says_where_she_is_what_she_senses_and_what_follows():
    assert Game("cassie", [". G", ". ."], seed=0).said[:5] == [
        "I am in (0, 0), facing east.",
        "I feel no breeze.",
        "I smell nothing.",
        "So (0, 1) is safe.",
        "So (1, 0) is safe.",
    ]


def test_a_breeze_makes_her_believe_an_nexists():
    game = Game("cassie", [". G P"])
    near = "nexists(1, 4, 4)(c)(Adjacent(cell(1, 0), c): Holds(c, pit))"
    assert len(game.mind.ask(near)) == 1


def test_she_goes_home_when_no_room_is_left_to_try():
    game = Game("cassie", [". . P G"])
    assert game.outcome == "left"
    assert game.lines_with("there is a pit in (2, 0)")
    assert game.lines_with("no room left to try")


def test_she_shoots_a_wumpus_that_she_has_located_and_walks_over_it():
    game = Game("cassie", [". . W G"])
    assert (game.outcome, game.actions.count("shoot")) == ("gold", 1)


def test_she_learns_the_far_walls_by_bumping():
    game = Game("cassie", [". . .", ". . ."])
    assert game.outcome == "left"
    assert len(game.mind.ask("Width(3) and Height(2)")) == 1
    assert len(game.lines_with("Ouch")) == 2


def test_gold_at_home_is_taken_at_once():
    assert Game("cassie", ["G ."]).actions == ["grab", "climb"]


def test_an_edited_copy_plays_differently_from_any_folder(tmp_path):
    text = (AGENTS / "cassie.snlog").read_text()
    hasty = tmp_path / "hasty.snlog"
    hasty.write_text(text.replace("if(Bored(4),", "if(Bored(0),"))
    assert Game("cassie", "nrac05", 1).lines_with("A boring move")
    assert Game(hasty, "nrac05", 1).path != Game("cassie", "nrac05", 1).path
