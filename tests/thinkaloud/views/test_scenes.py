"""Scenes as text."""

import re

import pytest

from acting.scenes.studio import Studio
from tests import ROOT
from thinkaloud import Mind
from thinkaloud.views.scenes import scene_lines, text_of, width_of

MANUAL = (ROOT / "docs" / "scenes.md").read_text(encoding="utf-8")


def drawn(program, columns=80, rows=20):
    return [*map(text_of, scene_lines(Studio().believed("me", Mind(program)), columns, rows))]


@pytest.mark.parametrize("example", [0, 1])
def test_the_manual_shows_what_is_drawn(example):
    program, picture = re.findall(r"```snlog\n(.*?)```\n\n```text\n(.*?)```", MANUAL, re.S)[example]
    assert drawn(program) == picture.splitlines()


def test_a_wide_grid_is_narrowed_and_then_cropped_round_the_agent():
    program = "draw grid(cell(1, 1), cell(30, 40))\ndraw agent(cell(20, 30), west)"
    assert [len(drawn(program, width)[1]) for width in (130, 100, 70)] == [121, 92, 62]
    assert [line.split() for line in drawn(program, 15, 2)[1:]] == [
        ["29", ".", ".", "."],
        ["30", ".", "<", "."],
    ]


def test_each_link_is_either_drawn_or_listed():
    roads = "Road(a, b). Road(b, a). Road(b, c). Road(b, d). Toll(c, d, 5)."
    links = "draw link(?p, ?q) for Road(?p, ?q)\ndraw link(?p, ?q, ?n) for Toll(?p, ?q, ?n)"
    assert drawn(f"{roads}\n{links}") == [
        "[ a ]---[ b ]->-[ c ]",
        "                  v",
        "                [ d ]",
        "b -> d",
        "c -> d: 5",
    ]


def test_wide_signs_keep_the_columns_and_escapes_stay_text():
    scene = Studio().believed(
        "me", Mind('draw label(1, "宝")\ndraw label(2, "\x1b[2J")\ndraw place(3)')
    )
    _, row = scene_lines(scene, 80, 20)
    assert width_of(row) == 3 + 3 * len(r"\x1b[2J ") and "\x1b" not in text_of(row)


def test_places_that_are_far_apart_cost_no_more():
    lines = drawn("draw agent(cell(-5, 0))\ndraw place(cell(900000000, 900000000))")
    assert len(lines) == 2 and "@" in lines[1] and max(map(len, lines)) <= 80


@pytest.mark.parametrize("world", ["tiger", "blocks", "taxi", "playroom", "frozenlake"])
def test_replay_draws_what_the_repl_drew(command, world):
    talk = command(f"repl --world {world} --seed 1 --record run.jsonl", "step 2\nmap").out
    picture = command("replay run.jsonl").out.partition("believes it to be:\n")[2].splitlines()
    assert picture and all(f"\n{line}" in talk for line in picture)
