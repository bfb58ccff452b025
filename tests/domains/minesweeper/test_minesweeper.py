"""The rules of Minesweeper."""

from collections import Counter

import pytest

from domains.minesweeper.world import Minesweeper
from kr.errors import InputError


def click(world, x, y):
    reward = world.step("agent", world.action_spec.index(("open", ("cell", x, y))))
    return reward, world.observation_spec.percepts(world.observe("agent"))


@pytest.mark.parametrize(
    ("options", "size", "mines"),
    [
        ({}, (9, 9), 10),
        ({"level": "intermediate"}, (16, 16), 40),
        ({"level": "expert"}, (30, 16), 99),
        ({"level": "expert", "height": 5, "mines": 7}, (30, 5), 7),
    ],
)
def test_the_briefing_gives_the_board(options, size, mines):
    world = Minesweeper(**options)
    assert world.briefing("agent") == [("Size", *size), ("Mines", mines)]
    assert len(world.mines) == mines


def test_the_first_click_is_safe_and_favours_no_other_cell():
    world, laid = Minesweeper(width=4, height=1, mines=1), Counter()
    for seed in range(900):
        world.reset(seed)
        click(world, 2, 1)
        laid.update(world.mines)
    assert sorted(laid) == [(1, 1), (3, 1), (4, 1)]
    assert all(260 < times < 340 for times in laid.values())


def test_a_zero_opens_its_neighbours_and_the_last_safe_cell_wins():
    world = Minesweeper(width=5, height=1, mines=1)
    world.mines = {(4, 1)}
    opened = [("Shows", ("cell", x, 1), n) for x, n in [(1, 0), (2, 0), (3, 1)]]
    assert click(world, 1, 1) == (0, opened)
    assert click(world, 1, 1) == (0, [])
    assert click(world, 5, 1) == (1, [("Shows", ("cell", 5, 1), 1)])
    assert world.outcome() == "won"


def test_a_mine_ends_the_game():
    world = Minesweeper(width=5, height=1, mines=1)
    world.mines = {(4, 1)}
    click(world, 3, 1)
    assert click(world, 4, 1) == (0, [])
    assert (world.outcome(), world.epilogue()) == ("lost", "There was a mine in (4, 1).")
    with pytest.raises(InputError, match="the game is over"):
        click(world, 5, 1)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"level": "exprt"}, "expert"),
        ({"width": 0}, "width must be a whole number, 1 or more"),
        ({"mines": 2.5}, "mines must be a whole number"),
        ({"width": 3, "height": 3}, "most mines that fit a 3x3 board is 8"),
        ({"width": 10**9}, "at most 10,000 cells"),
    ],
)
def test_a_board_that_cannot_be_is_refused(options, cause):
    with pytest.raises(InputError, match=cause):
        Minesweeper(**options)


def test_it_is_evaluated_by_name(command):
    result = command("evaluate --world minesweeper --option mines=0 --episodes 2 --jobs 1 --json")
    summary = result.events[-1]
    assert (summary["mean"], summary["won"], summary["outcomes"]) == (1, 1, {"won": 2})
