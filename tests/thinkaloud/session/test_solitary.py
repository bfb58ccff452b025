"""`undo` and `reload`, with no world."""

import pytest

RULE = "all(x)(Owl(x) => Hunts(x))."


def test_a_failed_act_uses_up_no_luck(pipe):
    toss = f"do-one({{{', '.join(f'say({n})' for n in range(50))}}})"
    failed, again = pipe(f"perform snsequence({toss}, fail(no))", f"perform {toss}").out
    assert failed == again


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
    out = pipe("b.", "undo 5", "a?", words="repl start.snlog").out
    assert out == ["Undone: b.", "There is nothing to undo.", "a"]


def test_reload_follows_the_files_and_keeps_what_was_typed(pipe, writing):
    writing("first.snlog", "Owl(a). load inner.snlog")()
    writing("inner.snlog", "Owl(b).")()
    writing("second.snlog", "Owl(c).")()
    edits = writing("inner.snlog", "Owl(d)."), writing("second.snlog", "Owl(e).")
    typed = "load second.snlog", "perform snsequence(say(once), believe(Owl(f)))"
    ask = "ask Owl(?x)"
    then = "reload", ask, "undo", ask, "reload fresh", ask
    out = pipe(*typed, *edits, *then, words="repl first.snlog").out
    owls = "".join(line[4] if line.startswith("Owl") else " " for line in out)
    assert owls.split() == ["adef", "abcf", "ade"]
    assert out.count("once") == 1


def test_a_failed_reload_changes_nothing(pipe, writing):
    writing("owls.snlog", "Owl(a).")()
    broken = writing("owls.snlog", "Owl(b). Owl(")
    result = pipe("Owl(c).", broken, "reload", "undo", "Owl(?x)?", words="repl owls.snlog")
    assert result[:2] == (2, ["Undone: Owl(c).", "Owl(a)"])


def test_reload_leaves_out_what_no_longer_fits(pipe, writing):
    writing("f.snlog", "")()
    result = pipe("a.", "b.", writing("f.snlog", "~a."), "reload", "a? b?", words="repl f.snlog")
    assert result.out[1:] == ["~a", "b"]
    assert "`a.` is left out" in result.err


@pytest.mark.parametrize(("typed", "words"), [("load f.snlog", "repl"), ("", "repl f.snlog")])
def test_reload_tries_a_mended_file_again(pipe, writing, typed, words):
    writing("f.snlog", "a")()
    assert pipe(typed, writing("f.snlog", "a."), "reload", "a?", words=words).out[-1] == "a"


def test_reload_after_clearkb_brings_the_files_back(pipe, writing):
    out = pipe(writing("f.snlog", "a."), "load f.snlog", "b.", "clearkb", "reload", "a? b?").out
    assert out[-2:] == ["a", "I don't know: b"]


def test_why_forgets_what_was_undone(pipe):
    lines = "Owl(pip).", "perform believe(~Owl(pip))", "undo 2", "why Owl(pip)", "why believe(?p)"
    assert pipe(*lines).out[-2:] == [
        "I do not know whether Owl(pip).",
        "I do not remember doing believe(?p).",
    ]


def test_undo_takes_back_an_attached_act(pipe):
    attach = "attach-primaction zap, say"
    result = pipe(attach, "perform zap(once)", "undo", "perform zap(twice)")
    assert result.out == ["once", f"Undone: {attach}"]
    assert result.status == 1 and "zap(twice)" in result.err


def test_an_act_that_was_attached_to_lisp_is_gone_after_undo(pipe):
    never = pipe("", "", "perform zap()")
    undone = pipe("attach-primaction zap lispfn", "undo", "perform zap()")
    assert undone.out == ["Undone: attach-primaction zap, lispfn"]
    assert undone.status == never.status == 1 and undone.err.endswith(never.err)
