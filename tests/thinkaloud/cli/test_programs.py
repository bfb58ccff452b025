import pytest

OWLS = """\
all(x)(Owl(x) => Hunts(x)).
Owl(hoot).
~Hunts(daisy).
Owl(?x)?
Owl(rex)?
perform snsequence(say("\\u001b[31mred"), believe(~Owl(hoot)))
"""


@pytest.mark.parametrize("options", ["", "--seed 3"])
def test_run_as_json(command, options):
    result = command(f"run a.snlog --json {options}", a_snlog=OWLS)
    events = result.events
    assert result.status == 0
    assert events[:3] == [
        {"event": "answer", "line": 4, "answers": ["Owl(hoot)", "~Owl(daisy)"]},
        {"event": "answer", "line": 5, "answers": []},
        {"event": "say", "text": "\x1b[31mred"},
    ]
    assert (events[3]["event"], events[3]["dropped"]) == ("revision", ["Owl(hoot)"])


def test_run_as_text_lets_no_escape_through(command):
    lines = command("run a.snlog", a_snlog=OWLS).out.splitlines()
    assert lines[:4] == ["Owl(hoot)", "~Owl(daisy)", "I don't know: Owl(rex)", "\\x1b[31mred"]


@pytest.mark.parametrize(
    ("program", "status"),
    [("A().\nexpect B().", 1), ("A().\n~A().", 1), ("A().\nperform fly()", 1), ("A().\nB(.", 2)],
)
def test_exit_status_with_file_and_line(command, program, status):
    result = command("run a.snlog --json", a_snlog=program)
    (error,) = result.events
    assert (result.status, error["event"]) == (status, "error")
    assert (error["file"], error["line"]) == ("a.snlog", 2)


def test_test_reports_each_file(command, tmp_path):
    (tmp_path / "b.snlog").write_text("A().\nexpect A().")
    result = command("test .", a_snlog="A().\nexpect B().")
    assert result.status == 1
    assert "a.snlog:2:1: expected B(), but it is unknown" in result.out
    assert result.out.endswith("1 passed, 1 failed\n")


def test_a_limit_can_be_changed(command):
    program = "perform snsequence(noop(), noop(), noop())"
    assert command("run a.snlog --limit acts=2", a_snlog=program).status == 2
    assert "there is no limit named act" in command("run a.snlog --limit act=2", a_snlog="").err


def test_the_hash_seed_changes_nothing(spawn, writing):
    program = """
        Item({a, b, c, d}). xor{P(a), P(b), P(c)}.
        perform withall(?x, Item(?x), do-one({say(?x, 1), say(?x, 2), believe(P(?x))}))
        P(?x)?
    """
    writing("a.snlog", program)()
    outputs = {spawn("run a.snlog", PYTHONHASHSEED=n).communicate()[0] for n in "123"}
    assert len(outputs) == 1 and outputs != {""}


def test_a_closed_pipe_is_quiet(spawn, tmp_path):
    (tmp_path / "a.snlog").write_text("A().\nperform sniterate({if(A(), say(again))})")
    process = spawn("run a.snlog")
    assert process.stdout.readline().strip() == "again"
    process.stdout.close()
    assert process.stderr.read() == ""


def test_hidden_files_are_passed_over_unless_named(command, tmp_path):
    (tmp_path / "._a.snlog").write_bytes(b"\0\5\26\7\0\2\0\0Mac OS X")
    (tmp_path / ".drafts").mkdir()
    (tmp_path / ".drafts" / "b.snlog").write_text("Owl(")
    assert command("test .", a_snlog="Owl(hoot).").out.endswith("1 passed, 0 failed\n")
    named = command("test .drafts ._a.snlog", a_snlog="Owl(hoot).")
    assert named.out.endswith("0 passed, 2 failed\n")
