"""`thinkaloud evaluate`, run as a user runs it."""

import csv
import json
import re
import signal
import statistics
import subprocess
import sys
import time

import pytest

# Quick agents whose scores differ from cave to cave.
AGENTS = {
    "bold.snlog": "load walk.snlog\nActPlan(main(), walk()).",
    "walk.snlog": "ActPlan(walk(), snsequence(forward(), left(), left(), forward(), climb())).",
    "shy.snlog": "ActPlan(main(), climb()).",
    "frail.snlog": "ActPlan(main(), snif({if(Feel(breeze), fail(draughty)), else(climb())})).",
    "stuck.snlog": "ActPlan(main(), snif({if(Feel(breeze), main()), else(climb())})).",
}


@pytest.fixture(autouse=True)
def _agents(folder):
    for name, text in AGENTS.items():
        (folder / name).write_text(text)


@pytest.fixture
def run(command):
    """Checks the status, and gives what was printed: after bad input, on standard error."""

    def checked(line, status=0):
        result = command(line)
        assert result.status == status, result
        return result.err if status == 2 else result.out

    return checked


@pytest.fixture
def events(run):
    def timeless(line, status=0):
        printed = map(json.loads, run(f"{line} --json", status).splitlines())
        return [event for event in printed if event["event"] != "time"]

    return timeless


def rows(name):
    with open(name, newline="") as file:
        return [{**row, "seconds": None} for row in csv.DictReader(file)]


def test_two_agents_are_compared_cave_by_cave_whatever_the_jobs(run, events, folder):
    line = "evaluate --agent bold.snlog --agent shy.snlog --episodes 30 --seed 7"
    printed = events(f"{line} --jobs 1 --csv one.csv --plot scores.svg")
    assert printed == events(f"{line} --jobs 2 --csv two.csv")
    assert rows("one.csv") == rows("two.csv")

    bold = [int(row["score"]) for row in rows("one.csv") if row["agent"] == "bold.snlog"]
    summary = printed[-1]
    assert (summary["event"], summary["episodes"]) == ("summary", 30)
    assert summary["mean"] == pytest.approx(statistics.mean(bold))
    assert summary["stderr"] == pytest.approx(statistics.stdev(bold) / 30**0.5)
    assert summary["outcomes"] == {"left": bold.count(-5), "died": bold.count(-1001)}
    assert summary["difference"]["mean"] == pytest.approx(statistics.mean(bold) + 1)
    assert "shy.snlog" in (folder / "scores.svg").read_text()

    text = run(f"{line} --csv one.csv")
    assert f"bold.snlog minus shy.snlog, cave by cave: {statistics.mean(bold) + 1:.1f}" in text


def test_the_command_of_a_worst_game_plays_it_again(events):
    options = "--size 3x2 --pits 0.3 --rules cassie --noise 0.1 --tell-size --max-actions 12"
    worst = events(f"evaluate --episodes 4 --seed -2 --worst 4 --jobs 1 {options}")[:-1]
    assert len({game["score"] for game in worst}) > 2
    for game in worst:
        end = events(game["command"].removeprefix("thinkaloud "))[-1]
        assert (end["score"], end["outcome"]) == (game["score"], game["outcome"])


def test_a_folder_of_caves_gives_one_warning(events, folder):
    caves = folder / "my caves"
    caves.mkdir()
    (caves / "README.md").write_text("Not a cave.")
    (caves / "world_10.txt").write_bytes(b"3\t2\r\n2\t1\r\n1\t1\r\n2\r\n1\t0\r\n1\t2")
    (caves / "world_2.txt").write_bytes(b"3\t2\r\n2\t1\r\n1\t1\r\n1\r\n0\t2")
    (caves / "wsu").write_text("size 2\nwumpus 2 2\ngold 1 2\n")
    printed = events("evaluate --agent bold.snlog --caves 'my caves' --jobs 1 --csv games.csv")
    (warning,) = [event for event in printed if event["event"] == "warning"]
    assert "2 pits" in warning["message"]
    assert [row["score"] for row in rows("games.csv")] == ["-5", "-1001", "-5"]
    assert events(printed[1]["command"].removeprefix("thinkaloud "))[-1]["score"] == -1001


def test_a_stray_file_is_passed_over_but_a_faulty_cave_is_not(run, events, folder):
    (folder / "caves").mkdir()
    strays = {"a.txt": b"my notes", "b.py": b"import os\nx = 1", "c.db": b"\0\1\2", "d": b""}
    for name, data in {**strays, "z": b". G"}.items():
        (folder / "caves" / name).write_bytes(data)
    line = "evaluate --agent shy.snlog --caves caves --jobs 1"
    warning, *_, summary = events(line)
    assert "passed over 4 files" in warning["message"] and summary["episodes"] == 1
    for faulty in ("4 4\n1 1", "4 x\n1 1", "size 4\ngold 2 2", "X . .\n. G .", "..X\n.G."):
        (folder / "caves" / "z").write_text(faulty)
        assert re.search(r"z:\d", run(line, status=2))
    (folder / "caves" / "z").unlink()
    assert "holds no cave" in run(line, status=2)


@pytest.mark.parametrize(("agent", "outcome"), [("frail", "crashed"), ("stuck", "hung")])
def test_a_game_that_crashes_or_hangs_loses_no_other(events, folder, agent, outcome):
    (folder / "caves").mkdir()
    for name, grid in {"a": ". . G", "b": ". P G", "c": ". . G"}.items():
        (folder / "caves" / name).write_text(grid)
    timeout = 2 if outcome == "hung" else 60
    line = f"evaluate --agent {agent}.snlog --caves caves --jobs 1 --timeout {timeout}"
    failure, *_, summary = events(f"{line} --limit acts=1e12", status=1)
    assert (failure["event"], failure["outcome"], failure["seed"]) == ("failure", outcome, 1)
    assert summary["outcomes"] == {"left": 2, outcome: 1}
    assert (summary["episodes"], summary["scored"], summary["mean"]) == (3, 2, -1)


@pytest.mark.skipif(sys.platform == "win32", reason="sends a POSIX signal")
def test_an_interrupted_run_keeps_its_rows_and_resumes(events, spawn, folder):
    options = "--agent bold.snlog --jobs 1 --csv games.csv --episodes"
    sheet = folder / "games.csv"
    with spawn(f"evaluate {options} 1000000") as process:
        while process.poll() is None and (not sheet.exists() or len(rows(sheet)) < 3):
            time.sleep(0.02)
        process.send_signal(signal.SIGTERM)
        assert "Run the same command" in process.communicate(timeout=60)[1]
    assert process.returncode == 130
    kept = sheet.read_text().splitlines()
    assert events(f"evaluate {options} {len(kept) + 5}")[-1]["episodes"] == len(kept) + 5
    assert sheet.read_text().splitlines()[: len(kept)] == kept


def test_dask_workers_need_no_copy_of_the_agent(events, folder):
    distributed = pytest.importorskip("distributed")
    line = "evaluate --agent bold.snlog --episodes 12"
    options = {"n_workers": 1, "threads_per_worker": 1, "dashboard_address": None}
    with distributed.LocalCluster(host="127.0.0.1", **options) as cluster:
        assert events(f"{line} --scheduler {cluster.scheduler_address}") == events(
            f"{line} --jobs 1"
        )


@pytest.mark.skipif(sys.platform == "win32", reason="sends a POSIX signal")
def test_a_dask_run_that_is_cut_short_says_why_in_one_line(spawn, folder):
    distributed = pytest.importorskip("distributed")
    options = {"n_workers": 1, "threads_per_worker": 1, "dashboard_address": None}

    def cut_short(sheet, cut):
        words = f"--agent shy.snlog --episodes 1000000 --csv {sheet} --scheduler {address}"
        with spawn(f"evaluate {words}") as process:
            while process.poll() is None and not ((folder / sheet).exists() and rows(sheet)):
                time.sleep(0.02)
            cut(process)
            (line,) = process.communicate(timeout=60)[1].splitlines()
        return line

    with distributed.LocalCluster(host="127.0.0.1", **options) as cluster:
        address = cluster.scheduler_address
        assert "Run the same command" in cut_short("a.csv", subprocess.Popen.terminate)
        assert "scheduler has gone" in cut_short("b.csv", lambda _: cluster.close())


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ("--agent scuot", "did you mean scout"),
        ("--agent cassie --agent cassie --agent cassie", "two to compare"),
        ("--caves nowhere", "no folder"),
        ("--size 0x4", "at least 1 room"),
        ("--timeout nan", "--timeout takes"),
        ("--agent shy.snlog --scheduler 'no port::x'", "Dask"),
        ("--plot scores.gif", "ends in .png"),
        ("--agent shy.snlog --csv shy.snlog", "not a file of scores"),
        ("--agent shy.snlog --csv nowhere/games.csv", "there is no folder nowhere"),
        ("--csv both.svg --plot both.svg", "would overwrite the scores"),
    ],
)
def test_bad_input_is_refused_before_any_game(run, folder, options, complaint):
    assert complaint in run(f"evaluate {options}", status=2)
    assert (folder / "shy.snlog").read_text() == AGENTS["shy.snlog"]


def test_uci_caves_are_written_once_and_never_over_other_files(run, folder):
    assert "Wrote 3 caves" in run("uci-caves worlds --count 3")
    assert len(list((folder / "worlds").iterdir())) == 3
    assert "not empty" in run("uci-caves worlds", status=2)
