import json
import os
import subprocess
import sys

import pytest

OWLS = """\
all(x)(Owl(x) => Hunts(x)).
Owl(hoot).
~Hunts(daisy).
Owl(?x)?
Owl(rex)?
perform snsequence(say("\\u001b[31mred"), believe(~Owl(hoot)))
"""


@pytest.fixture
def thinkaloud(tmp_path):
    def run(program, *arguments, **environment):
        (tmp_path / "a.snlog").write_text(program, encoding="utf-8")
        command = [sys.executable, "-m", "thinkaloud", *arguments]
        env = {**os.environ, **environment}
        return subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True)

    return run


@pytest.mark.parametrize("options", [[], ["--seed", "3"]])
def test_run_as_json(thinkaloud, options):
    result = thinkaloud(OWLS, "run", "a.snlog", "--json", *options)
    events = [json.loads(line) for line in result.stdout.splitlines()]
    assert result.returncode == 0
    assert events[:3] == [
        {"event": "answer", "line": 4, "answers": ["Owl(hoot)", "~Owl(daisy)"]},
        {"event": "answer", "line": 5, "answers": []},
        {"event": "say", "text": "\x1b[31mred"},
    ]
    assert (events[3]["event"], events[3]["dropped"]) == ("revision", ["Owl(hoot)"])


def test_run_as_text_lets_no_escape_through(thinkaloud):
    lines = thinkaloud(OWLS, "run", "a.snlog").stdout.splitlines()
    assert lines[:4] == ["Owl(hoot)", "~Owl(daisy)", "I don't know: Owl(rex)", "\\x1b[31mred"]


@pytest.mark.parametrize(
    ("program", "status"),
    [("A().\nexpect B().", 1), ("A().\n~A().", 1), ("A().\nperform fly()", 1), ("A().\nB(.", 2)],
)
def test_exit_status_with_file_and_line(thinkaloud, program, status):
    result = thinkaloud(program, "run", "a.snlog", "--json")
    error = json.loads(result.stdout)
    assert (result.returncode, error["event"]) == (status, "error")
    assert (error["file"], error["line"]) == ("a.snlog", 2)


def test_test_reports_each_file(thinkaloud, tmp_path):
    (tmp_path / "b.snlog").write_text("A().\nexpect A().")
    result = thinkaloud("A().\nexpect B().", "test", ".")
    assert result.returncode == 1
    assert "a.snlog:2:1: expected B(), but it is unknown" in result.stdout
    assert result.stdout.endswith("1 passed, 1 failed\n")


def test_a_limit_can_be_changed(thinkaloud):
    program = "perform snsequence(noop(), noop(), noop())"
    assert thinkaloud(program, "run", "a.snlog", "--limit", "acts=2").returncode == 2
    assert (
        "there is no limit named act" in thinkaloud("", "run", "a.snlog", "--limit", "act=2").stderr
    )


def test_the_hash_seed_changes_nothing(thinkaloud):
    program = """
        Item({a, b, c, d}). xor{P(a), P(b), P(c)}.
        perform withall(?x, Item(?x), do-one({say(?x, 1), say(?x, 2), believe(P(?x))}))
        P(?x)?
    """
    outputs = {thinkaloud(program, "run", "a.snlog", PYTHONHASHSEED=n).stdout for n in "123"}
    assert len(outputs) == 1 and outputs != {""}


def test_a_closed_pipe_is_quiet(tmp_path):
    (tmp_path / "a.snlog").write_text("A().\nperform sniterate({if(A(), say(again))})")
    command = [sys.executable, "-m", "thinkaloud", "run", str(tmp_path / "a.snlog")]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stdout.readline().strip() == b"again"
        process.stdout.close()
        assert process.stderr.read() == b""


def test_hidden_files_are_passed_over_unless_named(thinkaloud, tmp_path):
    (tmp_path / "._a.snlog").write_bytes(b"\0\5\26\7\0\2\0\0Mac OS X")
    (tmp_path / ".drafts").mkdir()
    (tmp_path / ".drafts" / "b.snlog").write_text("Owl(")
    assert thinkaloud("Owl(hoot).", "test", ".").stdout.endswith("1 passed, 0 failed\n")
    named = thinkaloud("Owl(hoot).", "test", ".drafts", "._a.snlog")
    assert named.stdout.endswith("0 passed, 2 failed\n")
