"""A game at a terminal."""

import sys

import pytest


def test_a_terminal_gets_the_map_beside_the_narration_with_no_escapes(command, monkeypatch):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    monkeypatch.setenv("NO_COLOR", "1")
    monkeypatch.setenv("COLUMNS", "80")
    agent = 'load cave\nActPlan(main(), snsequence(say("[red]\x1b[2J"), forward(), left())).'
    _, out, _ = command("wumpus --cave nrac05 --agent a.snlog", a_snlog=agent)
    assert "[red]\\x1b[2J" in out and "\x1b" not in out
    assert any(line.startswith(" 0  >   o ") and line[20:].strip() for line in out.splitlines())
    assert " 3  P   o~  os  W" in out and max(map(len, out.splitlines())) <= 80


@pytest.mark.parametrize("columns", [24, 40, 53, 80])
def test_the_map_and_narration_fit_the_terminal(command, monkeypatch, columns):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    monkeypatch.setenv("NO_COLOR", "1")
    monkeypatch.setenv("COLUMNS", str(columns))
    _, out, _ = command("wumpus --size 20x3 --pits 0 --max-actions 30")
    frames = out[: out.index("The world as it")].splitlines()
    assert max(map(len, frames)) <= columns and "\x1b" not in out


def test_an_agents_own_drawing_gets_a_frame_for_each_change(command, monkeypatch):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    monkeypatch.setenv("NO_COLOR", "1")
    agent = """
        draw label(1, ?n) for count(?door, Hear(?door), ?n)
        ActPlan(main(), snsequence(listen(), open(left))).
    """
    lines = command("play tiger --agent a.snlog", a_snlog=agent).out.splitlines()
    assert [line.split()[1] for line in lines if line.startswith(" 0 ")] == ["0", "1", "0"]
    assert [line.split("> ")[1] for line in lines if "> " in line] == ["listen", "open(left)"]
