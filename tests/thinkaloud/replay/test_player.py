"""`replay` in a terminal, and down a pipe."""

import pytest

from acting.transcripts.reader import read_transcript
from thinkaloud.replay.player import Player
from thinkaloud.replay.timeline import Timeline


def text_of(player, columns=100, rows=24):
    return ["".join(text for text, _ in line) for line in player.screen(columns, rows)]


@pytest.mark.parametrize("game", ["wumpus --team 2 --seed 3 --max-actions 12", "play blocks"])
def test_a_pipe_gets_the_words_of_the_game(command, game):
    played = command(f"{game} --record run.jsonl").out.splitlines()
    replayed = command("replay run.jsonl").out.splitlines()
    told = played[:-2]
    assert len(told) > 10 and replayed[1 : len(told) + 1] == told


def test_one_step_comes_with_the_map_of_its_time(command, doctored):
    doctored("published")
    lines = command("replay x.jsonl --at 1").out.splitlines()
    assert lines[0].endswith(", step 1") and lines[1] == "> forward"
    assert lines[-3:] == ["    0   1   2", " 0  .   >   o", " 1  o   o"]


def test_escapes_stay_text(command, doctored):
    said = {"event": "say", "text": "\x1b[2J\x9b31m[red]x"}
    doctored("tiger", lambda lines: lines.insert(1, said))
    screen = "".join(text_of(Player(Timeline(read_transcript("x.jsonl")), 0, 1, False)))
    for shown in (command("replay x.jsonl").out, screen):
        assert r"\x1b[2J\x9b31m[red]x" in shown and "\x1b" not in shown


def test_the_screen_fits_and_goes_back_as_it_came(curated):
    player = Player(Timeline(read_transcript(curated / "team.jsonl")), 0, 1, is_playing=True)
    screens = []
    while player.is_playing:
        screens.append(text_of(player, 60, 15)[1:])
        player.tick()
    assert len(screens) == len(player.timeline.frames) - 1
    for screen in reversed(screens):
        player.go(-1)
        assert text_of(player, 60, 15)[1:] == screen
        assert len(screen) == 14 and max(map(len, screen[:-1])) <= 60


def test_in_a_real_terminal(spawn, curated):
    terminal = spawn(f"replay '{curated / 'published.jsonl'}' --speed 60", screen=(24, 80))
    terminal.expect("966")
    terminal.send("r")
    terminal.expect("really")
    terminal.send("q")
    terminal.read()
    assert terminal.wait() == 0


def test_a_failure_is_told_once_whether_or_not_it_is_caught(command, tmp_path):
    plan = "snsequence(try(fail(sore), left()), try(fail(slow), fail(tired)))"
    (tmp_path / "weak.snlog").write_text(f"ActPlan(main(), {plan}).")
    status, out, err = command("wumpus --agent weak.snlog --record run.jsonl")
    assert out.splitlines()[:-1] == ["> failed: sore", "> left", "> failed: slow"]
    assert status == 1 and err.startswith("error: tired")
    replayed = command("replay run.jsonl").out
    assert [replayed.count(f"{why}\n") for why in ("sore", "slow", "tired")] == [1, 1, 1]

    (tmp_path / "weak.snlog").write_text("ActPlan(main(), try(fail(sore), noop())).")
    assert command("wumpus --agent weak.snlog").out.startswith("> failed: sore\n")
