"""Sweeper's proofs and guesses, against every way that the mines could lie."""

import re
from fractions import Fraction
from itertools import combinations

import pytest

from acting.events import Said
from acting.worlds.episode import Episode
from domains.minesweeper.world import Minesweeper


def are_near(one, other):
    return max(abs(one[0] - other[0]), abs(one[1] - other[1])) == 1


def risks(world, shown):
    covered = [cell for cell in world.cells if cell not in shown]
    ways = [
        way
        for way in combinations(covered, world.mine_count)
        if all(sum(are_near(cell, mine) for mine in way) == n for cell, n in shown.items())
    ]
    return {cell: Fraction(sum(cell in way for way in ways), len(ways)) for cell in covered}


def moves(world, seed):
    """What she said of each click after the first, the cell, and what was open before it."""
    episode, said = Episode(world, seed=seed), []
    episode.subscribe(lambda _, event: said.append((event.text, dict(world.shown))), Said)
    episode.play()
    for text, shown in said[1:]:
        yield text, tuple(map(int, re.search(r"\((\d+), (\d+)\)", text).groups())), shown


@pytest.mark.parametrize(("width", "height", "mines"), [(5, 4, 3), (4, 4, 5), (9, 1, 2)])
def test_she_guesses_only_when_she_must_and_by_the_true_chances(width, height, mines):
    world, kinds = Minesweeper(width=width, height=height, mines=mines), set()
    for seed in range(8):
        for text, cell, shown in moves(world, seed):
            risk, is_proved = risks(world, shown), text.startswith("I have proved")
            kinds.add(is_proved)
            if is_proved:
                assert risk[cell] == 0
                continue
            assert 0 < min(risk.values()) >= risk[cell] - Fraction("0.016")
            assert float(re.search(r"([\d.]+)%", text)[1]) == pytest.approx(100 * risk[cell], abs=1)
        assert world.outcome() != "unfinished"
    assert kinds == {True, False}


def test_of_equal_risks_in_the_open_she_takes_a_corner():
    world = Minesweeper()
    seconds = [next(moves(world, seed)) for seed in range(12)]
    corners = {cell for _, cell, shown in seconds if len(shown) == 1}
    assert corners and corners <= {(9, 1), (1, 9), (9, 9)}


def test_in_an_expert_game_no_cell_that_she_called_safe_has_a_mine():
    world = Minesweeper("expert")
    proved = [cell for text, cell, _ in moves(world, 0) if text.startswith("I have proved")]
    assert len(proved) > 100 and world.mines.isdisjoint(proved)
    assert world.outcome() == "won"
