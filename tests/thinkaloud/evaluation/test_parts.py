"""The scoresheet, the runner and UCI's mix."""

import csv
import io
import threading
from collections import Counter

import pytest

from domains.registry import make_world
from domains.wumpus.cave_files import parse_cave
from domains.wumpus.uci import tournament_cave, uci_text
from kr.errors import InputError
from kr.limits import Limits
from thinkaloud.evaluation.games import Game, Result, Tournament, enter, settings_for
from thinkaloud.evaluation.runner import Runner
from thinkaloud.evaluation.scoresheet import Scoresheet
from thinkaloud.evaluation.statistics import estimate, paired_difference

WON, LEFT, HUNG = Result("gold", 990, 10, 0.5), Result("left", -1, 1, 0.25), Result("hung")


def tournament(folder, plan="climb()", limits=None, seed=0, **options):
    """Three games, for an agent whose file is gone by the time they are played."""
    file = folder / "agent.snlog"
    file.write_text(f"ActPlan(main(), {plan}).")
    world, limits = make_world("wumpus", **options), limits or Limits()
    contestants, settings = enter([str(file)], world, limits), settings_for(world, [], None, limits)
    file.unlink()
    return Tournament(contestants, settings, seed, 3, has_figures=True)


def test_resuming_keeps_finished_games_and_drops_a_torn_row(tmp_path):
    path = tmp_path / "games.csv"
    sheet = Scoresheet(tournament(tmp_path), path)
    for number, result in ((2, WON), (0, HUNG), (1, LEFT)):
        sheet.record(number, result)
    assert Scoresheet(tournament(tmp_path), path).results == {1: LEFT, 2: WON}
    path.write_bytes(path.read_bytes()[:-9])
    assert Scoresheet(tournament(tmp_path), path).results == {1: LEFT}


@pytest.mark.parametrize("change", [{"plan": "grab()"}, {"tell_size": True}, {"seed": 1}])
def test_the_rows_of_another_run_are_neither_used_nor_lost(tmp_path, change):
    path = tmp_path / "games.csv"
    Scoresheet(tournament(tmp_path), path).record(0, WON)
    before = path.read_bytes()
    with pytest.raises(InputError, match=r"games\.csv:2.*not part of this run"):
        Scoresheet(tournament(tmp_path, **change), path)
    assert path.read_bytes() == before


def saved_again(path, respell=str, encoding="utf-8", frame="{}", step=1, **dialect):
    rows = list(csv.reader(path.read_text().splitlines()))
    text = io.StringIO()
    csv.writer(text, **dialect).writerows([map(respell, row[::step]) for row in rows])
    path.write_bytes(frame.format(text.getvalue().rstrip("\r\n")).encode(encoding))


@pytest.mark.parametrize(
    "how",
    [
        {"quoting": csv.QUOTE_ALL, "encoding": "utf-8-sig"},
        {"delimiter": ";", "respell": lambda cell: cell.replace(".", ","), "encoding": "cp1252"},
        {"delimiter": "\t", "encoding": "utf-16"},
        {"delimiter": ";", "frame": "sep=;\r\n{}\r\n;;;;;;;;\r\n"},
        {"step": -1, "respell": lambda cell: cell.replace("seed", "Seed")},
        {"lineterminator": ",,\r"},
        {"respell": lambda cell: {"-1001": "-1,001", "990": "990,00"}.get(cell, cell)},
        {"frame": "{}\n" + "\0" * 50},
    ],
)
def test_a_file_that_a_spreadsheet_saved_resumes_like_the_clean_one(tmp_path, how):
    path = tmp_path / "games.csv"
    sheet = Scoresheet(tournament(tmp_path), path)
    for number, result in enumerate((WON, LEFT, Result("died", -1001, 1, 0.125))):
        sheet.record(number, result)
    clean = path.read_bytes()
    saved_again(path, **how)
    assert Scoresheet(tournament(tmp_path), path).results == sheet.results
    assert path.read_bytes() == clean


@pytest.mark.parametrize(
    ("key", "saved"),
    [
        ("1234567890123456", "1.23457E+15"),
        ("1234567890123456", "1234567890123450"),
        ("0034567890123456", "34567890123456"),
        ("1234567890123e45", '"1,23E+57"'),
    ],
)
def test_a_key_that_was_taken_for_a_number_is_still_known(tmp_path, monkeypatch, key, saved):
    monkeypatch.setattr(Game, "key", property(lambda game: key if game.seed == 1 else "f" * 16))
    path = tmp_path / "games.csv"
    Scoresheet(tournament(tmp_path), path).record(1, WON)
    clean = path.read_text()
    path.write_text(clean.replace(key, saved))
    assert Scoresheet(tournament(tmp_path), path).results == {1: WON}
    path.write_text(clean.replace(key, "9.87654E+15"))
    with pytest.raises(InputError, match="not part of this run"):
        Scoresheet(tournament(tmp_path), path)


@pytest.mark.parametrize("score", ["-1.000", "inf", "nan", ""])
def test_a_score_in_doubt_is_not_guessed_at(tmp_path, score):
    path = tmp_path / "games.csv"
    Scoresheet(tournament(tmp_path), path).record(0, WON)
    path.write_text(path.read_text().replace(",990,", f",{score},"))
    with pytest.raises(InputError, match=r"games\.csv:2.*damaged"):
        Scoresheet(tournament(tmp_path), path)


def test_a_cell_is_never_a_formula_or_a_second_line(tmp_path):
    path = tmp_path / "games.csv"
    Scoresheet(tournament(tmp_path), path).record(0, Result("crashed", problem="=1+1\n\x1b[2J"))
    assert ",'=1+1  [2J," in path.read_text().splitlines()[1]


def test_a_worker_that_dies_is_replaced(tmp_path):
    runner, quick = Runner(), tournament(tmp_path)[0]
    endless = tournament(tmp_path, "main()", Limits(acts=10**12))[0]
    assert runner.play(quick, 60).score == -1
    threading.Timer(0.2, runner.interrupt).start()
    assert runner.play(endless, 60).outcome == "crashed"
    assert runner.play(quick, 60).score == -1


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
