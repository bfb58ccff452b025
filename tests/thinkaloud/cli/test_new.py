"""`thinkaloud new`."""

import runpy
import sys

import pytest


def test_what_it_writes_passes_its_own_tests_and_the_commands_it_suggests(command, monkeypatch):
    advice = command("new Treasure-Hunt").out.splitlines()
    assert "  cd Treasure-Hunt" in advice
    monkeypatch.chdir("Treasure-Hunt")
    played, evaluated = (each.removeprefix("  thinkaloud") for each in advice if "SPEC" in each)
    assert "So the prize is in box" in command(played).out
    assert command(f"{evaluated} --episodes 5 --jobs 1 --json").events[-1]["won"] == 1
    world = "check --world treasure_hunt:SPEC"
    assert [command(f"{world} {agent}").status for agent in ("", "treasure_hunt/agent.snlog")] == [
        0,
        0,
    ]
    tests = [v for k, v in runpy.run_path("test_treasure_hunt.py").items() if k.startswith("test")]
    assert [test() for test in tests] == [None, None]
    del sys.modules["treasure_hunt"]


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("tiger", "already a world"),
        ("random", "already has a module"),
        ("2048", "begin with a letter"),
        ("class", "cannot name"),
        ("mine", "nothing is overwritten"),
    ],
)
def test_a_name_that_would_not_work_is_refused(command, folder, name, message):
    status, _, err = command(f"new {name}", mine__notes_txt="keep")
    assert status == 2 and message in err
    assert [path.name for path in folder.rglob("*")] == ["mine", "notes.txt"]
