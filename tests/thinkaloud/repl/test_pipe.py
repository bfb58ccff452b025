"""The REPL with no world, fed from a pipe."""

import json

import pytest

RULE = "all(x)(Owl(x) => Hunts(x))."


def test_the_bare_command_opens_it(pipe):
    assert pipe(RULE, "Owl(hoot).", "Hunts(?x)?", words="") == (0, ["Hunts(hoot)"], "")


@pytest.mark.parametrize(
    "text",
    [
        "all(x)(Owl(x) =>\nHunts(x)).",
        "all(x)(\n  Owl(x)\n\n  ; so\n  => Hunts(x)\n).",
        "Owl(hoot)\n=> Hunts(hoot).",
        "Owl(hoot) \\\n=> Hunts(hoot)\n.",
        "Hunts({hoot,\nhoot}).",
        "condition Hunts(?x) := Owl(?x)\n  and ?x = hoot",
        "^^\n(defun f (x)\n  x)\n^^\nHunts(hoot).",
    ],
)
def test_a_statement_may_take_several_lines(pipe, text):
    assert pipe("Owl(hoot). Owl(pip).", text, "Hunts(hoot)?")[:2] == (0, ["Hunts(hoot)"])


@pytest.mark.parametrize(
    ("mistake", "status", "words"),
    [
        ("Owl(pip)", 2, "full stop"),
        ("Owl(pip", 2, "`)`"),
        ("Owl(pip.", 2, "`)`"),
        ("udno", 2, "did you mean `undo`?"),
        ("step", 2, "--world"),
        ("undo twice", 2, "number"),
        ("help owls", 2, "no help"),
        ("load nowhere.snlog", 2, "no file"),
        ("wff99.", 2, "wff99"),
        ("~Owl(hoot).", 1, "contradiction"),
        ("expect Owl(pip)", 1, "unknown"),
        ("perform snsequence(believe(Owl(pip)), disbelieve(Owl(hoot)), fail(no))", 1, "no"),
        pytest.param("(" * 5000 + ")" * 5000, 2, "deep", id="deep"),
    ],
)
def test_an_error_costs_only_its_statement(pipe, mistake, status, words):
    result = pipe("Owl(hoot).", mistake, "Owl(?x)?")
    assert result[:2] == (status, ["Owl(hoot)"])
    assert words in result.err


def test_errors_name_the_line_of_the_input(pipe):
    assert pipe("a.", "", "f(\n  b).", "c -> d.").err.startswith("<stdin>:5:3: ")


def test_input_that_stops_halfway_is_an_error(pipe):
    assert pipe("all(x)(Owl(x) =>").status == 2


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_input_as_windows_sends_it(pipe, encoding):
    assert pipe("Owl(Zoë).\r\nOwl(?x)?".encode(encoding)) == (0, ["Owl(Zoë)"], "")


def test_command_words_can_still_be_symbols(pipe):
    result = pipe("undo(x). ", "help => quit(now).", '"help".', "quit(?when)?", "quit.", "undo(x)?")
    assert result == (0, ["quit(now)"], "")


def test_json_is_all_that_json_prints(pipe):
    result = pipe("a.", "a?", "undo", "help undo", "b b.", words="repl --json")
    events = [json.loads(line)["event"] for line in result.out]
    assert list(dict.fromkeys(events)) == ["answer", "listing", "error"]


@pytest.mark.parametrize(
    "options", ["--cave nrac05", "--agent scout", "--world tiger --team 2", "--world nowhere"]
)
def test_options_that_do_not_fit_are_refused(pipe, options):
    result = pipe("a.", "a?", words=f"repl {options}")
    assert result[:2] == (2, [])
    assert "world" in result.err


def test_a_pipe_gets_every_answer(pipe):
    facts = " ".join(f"T(t{number})." for number in range(40))
    assert len(pipe(facts, "T(?x) and T(?y)?").out) == 1600


def test_a_closed_pipe_is_quiet(spawn):
    repl = spawn("")
    repl.stdin.write("a?\n")
    repl.stdin.flush()
    assert repl.stdout.readline() == "I don't know: a\n"
    repl.stdout.close()
    assert repl.communicate("a?\n" * 100, timeout=60)[1] == ""
