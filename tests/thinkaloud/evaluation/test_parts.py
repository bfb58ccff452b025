"""The scoresheet, the referee and UCI's mix."""

import threading
from collections import Counter

import pytest

from domains.wumpus.cave_files import parse_cave
from domains.wumpus.uci import tournament_cave, uci_text
from kr.errors import InputError
from kr.limits import Limits
from thinkaloud.evaluation.games import Result, Settings, Tournament, enter
from thinkaloud.evaluation.referee import Referee
from thinkaloud.evaluation.scoresheet import Scoresheet
from thinkaloud.evaluation.statistics import estimate, paired_difference

WON, LEFT, HUNG = Result("gold", 990, 10, 0.5), Result("left", -1, 1, 0.25), Result("hung")
USUAL = Settings()


def tournament(folder, plan="climb()", settings=USUAL, seed=0):
    """Three games, for an agent whose file is gone by the time they are played."""
    file = folder / "agent.snlog"
    file.write_text(f"ActPlan(main(), {plan}).")
    contestants = enter([str(file)], settings)
    file.unlink()
    return Tournament(contestants, settings, seed, 3)


def test_resuming_keeps_finished_games_and_drops_a_torn_row(tmp_path):
    path = tmp_path / "games.csv"
    sheet = Scoresheet(tournament(tmp_path), path)
    for number, result in ((2, WON), (0, HUNG), (1, LEFT)):
        sheet.record(number, result)
    assert Scoresheet(tournament(tmp_path), path).results == {1: LEFT, 2: WON}
    path.write_bytes(path.read_bytes()[:-9])
    assert Scoresheet(tournament(tmp_path), path).results == {1: LEFT}


@pytest.mark.parametrize(
    "change", [{"plan": "grab()"}, {"settings": Settings(tell_size=True)}, {"seed": 1}]
)
def test_the_rows_of_another_run_are_neither_used_nor_lost(tmp_path, change):
    path = tmp_path / "games.csv"
    Scoresheet(tournament(tmp_path), path).record(0, WON)
    before = path.read_bytes()
    with pytest.raises(InputError, match=r"games\.csv:2.*not part of this run"):
        Scoresheet(tournament(tmp_path, **change), path)
    assert path.read_bytes() == before


def test_a_cell_is_never_a_formula_or_a_second_line(tmp_path):
    path = tmp_path / "games.csv"
    Scoresheet(tournament(tmp_path), path).record(0, Result("crashed", problem="=1+1\n\x1b[2J"))
    assert ",'=1+1  [2J," in path.read_text().splitlines()[1]


def test_a_player_that_dies_is_replaced(tmp_path):
    referee, quick = Referee(), tournament(tmp_path)[0]
    endless = tournament(tmp_path, "main()", Settings(limits=Limits(acts=10**12)))[0]
    assert referee.play(quick, 60).score == -1
    threading.Timer(0.2, referee.interrupt).start()
    assert referee.play(endless, 60).outcome == "crashed"
    assert referee.play(quick, 60).score == -1


def test_figures_that_cannot_be_had_are_none():
    assert (estimate([]), estimate([4])) == ((0, None, None), (1, 4, None))
    assert paired_difference([WON, HUNG, WON], [LEFT, LEFT, WON]) == pytest.approx(
        (2, 495.5, 495.5)
    )


def test_the_uci_mix_has_its_sizes_and_keeps_pits_in_the_square():
    caves = [tournament_cave(seed) for seed in range(2000)]
    sizes = Counter((cave.width, cave.height) for cave in caves)
    assert sizes.pop((4, 4)) == pytest.approx(500, abs=60)
    assert list(sizes.values()) == pytest.approx([100] * 15, abs=35)
    assert all(max(pit) < min(cave.width, cave.height) for cave in caves for pit in cave.pits)
    squares = sum(min(cave.width, cave.height) ** 2 - 1 for cave in caves)
    assert sum(len(cave.pits) for cave in caves) / squares == pytest.approx(0.2, abs=0.01)
    assert all(parse_cave(uci_text(cave)).cave == cave for cave in caves[:20])
