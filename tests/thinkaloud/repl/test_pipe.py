"""The REPL with no world, fed from a pipe."""

import json

import pytest

RULE = "all(x)(Owl(x) => Hunts(x))."


def test_the_bare_command_opens_it(pipe):
    assert pipe(RULE, "Owl(hoot).", "Hunts(?x)?", command="") == (0, ["Hunts(hoot)"], "")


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


def test_a_failed_act_uses_up_no_luck(pipe):
    toss = f"do-one({{{', '.join(f'say({n})' for n in range(50))}}})"
    failed, again = pipe(f"perform snsequence({toss}, fail(no))", f"perform {toss}").out
    assert failed == again


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_input_as_windows_sends_it(pipe, encoding):
    assert pipe("Owl(Zoë).\r\nOwl(?x)?".encode(encoding)) == (0, ["Owl(Zoë)"], "")


def test_command_words_can_still_be_symbols(pipe):
    result = pipe("undo(x). ", "help => quit(now).", '"help".', "quit(?when)?", "quit.", "undo(x)?")
    assert result == (0, ["quit(now)"], "")


def test_json_is_all_that_json_prints(pipe):
    result = pipe("a.", "a?", "undo", "help undo", "b b.", command="repl --json")
    events = [json.loads(line)["event"] for line in result.out]
    assert list(dict.fromkeys(events)) == ["answer", "listing", "error"]


@pytest.mark.parametrize(
    "change",
    [
        "Owl(pip).",
        "Owl(pip)!",
        "perform believe(~Hunts(hoot))",
        "perform disbelieve(Owl(hoot))",
        "clearkb",
        "set-mode-3",
        'gloss Owl(x) "{x} hoots"',
        "br-mode auto",
        "trace inference",
        "expert",
        "prior Rain() 0.5",
        "set-context other {Owl(pip)}",
        'load "more.snlog"',
    ],
)
def test_undo_restores_everything(pipe, writing, change):
    start = [writing("more.snlog", "Owl(pip). Cat(tom)."), RULE, "Owl(hoot)."]
    probes = ["Hunts(?x)?", "perform say(Owl(hoot))", "br-mode", "list-wffs", "list-contexts"]
    probes += ["chance Rain()"]
    expected = pipe(*start, *probes).out
    out = pipe(*start, change, "Owl(hoot)?", "nonsense here", "undo", *probes).out
    assert out[-len(expected) - 1 :] == [f"Undone: {change}", *expected]


def test_undo_lets_a_policy_fire_again(pipe):
    out = pipe("whendo(a, say(fired)).", "a!", "undo", "a!").out
    assert out == ["fired", "Undone: a!", "fired"]


def test_undo_takes_a_revision_back_with_its_cause(pipe):
    out = pipe("br-mode auto", "a.", "~a.", "a?", "undo", "a?").out
    assert out[-3:] == ["~a", "Undone: ~a.", "a"]


def test_undo_stops_at_the_start(pipe, writing):
    writing("start.snlog", "a.")()
    out = pipe("b.", "undo 5", "a?", command="repl start.snlog").out
    assert out == ["Undone: b.", "There is nothing to undo.", "a"]


def test_reload_follows_the_files_and_keeps_what_was_typed(pipe, writing):
    writing("first.snlog", "Owl(a). load inner.snlog")()
    writing("inner.snlog", "Owl(b).")()
    writing("second.snlog", "Owl(c).")()
    edits = writing("inner.snlog", "Owl(d)."), writing("second.snlog", "Owl(e).")
    typed = "load second.snlog", "perform snsequence(say(once), believe(Owl(f)))"
    ask = "ask Owl(?x)"
    then = "reload", ask, "undo", ask, "reload fresh", ask
    out = pipe(*typed, *edits, *then, command="repl first.snlog").out
    owls = "".join(line[4] if line.startswith("Owl") else " " for line in out)
    assert owls.split() == ["adef", "abcf", "ade"]
    assert out.count("once") == 1


def test_a_failed_reload_changes_nothing(pipe, writing):
    writing("owls.snlog", "Owl(a).")()
    broken = writing("owls.snlog", "Owl(b). Owl(")
    result = pipe("Owl(c).", broken, "reload", "undo", "Owl(?x)?", command="repl owls.snlog")
    assert result[:2] == (2, ["Undone: Owl(c).", "Owl(a)"])


def test_reload_leaves_out_what_no_longer_fits(pipe, writing):
    writing("f.snlog", "")()
    result = pipe("a.", "b.", writing("f.snlog", "~a."), "reload", "a? b?", command="repl f.snlog")
    assert result.out[1:] == ["~a", "b"]
    assert "`a.` is left out" in result.err


@pytest.mark.parametrize(("typed", "command"), [("load f.snlog", "repl"), ("", "repl f.snlog")])
def test_reload_tries_a_mended_file_again(pipe, writing, typed, command):
    writing("f.snlog", "a")()
    assert pipe(typed, writing("f.snlog", "a."), "reload", "a?", command=command).out[-1] == "a"


def test_reload_after_clearkb_brings_the_files_back(pipe, writing):
    out = pipe(writing("f.snlog", "a."), "load f.snlog", "b.", "clearkb", "reload", "a? b?").out
    assert out[-2:] == ["a", "I don't know: b"]


@pytest.mark.parametrize(
    "options", ["--cave nrac05", "--agent scout", "--world tiger --team 2", "--world nowhere"]
)
def test_options_that_do_not_fit_are_refused(pipe, options):
    result = pipe("a.", "a?", command=f"repl {options}")
    assert result[:2] == (2, [])
    assert "world" in result.err


def test_why_forgets_what_was_undone(pipe):
    lines = "Owl(pip).", "perform believe(~Owl(pip))", "undo 2", "why Owl(pip)", "why believe(?p)"
    assert pipe(*lines).out[-2:] == [
        "I do not know whether Owl(pip).",
        "I do not remember doing believe(?p).",
    ]
