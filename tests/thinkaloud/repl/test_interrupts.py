"""Where and when Ctrl-C raises."""

import signal
import sys

import pytest

from thinkaloud.repl import interrupts
from thinkaloud.repl.interrupts import interruptible


def press():
    signal.raise_signal(signal.SIGINT)


def test_a_spared_press_is_noted_and_the_next_raises(monkeypatch):
    monkeypatch.setattr(interrupts, "_SECONDS_TO_TIDY", 0)
    answers = [False, True]
    with interruptible(answers.pop):
        assert len(answers) == 2
        press()
        assert len(answers) == 1
        with pytest.raises(KeyboardInterrupt):
            press()


def test_a_hasty_second_press_is_ignored(monkeypatch):
    monkeypatch.setattr(interrupts, "_SECONDS_TO_TIDY", 600)
    raised = 0
    with interruptible(lambda: False):
        for _ in range(2):
            try:
                press()
            except KeyboardInterrupt:
                raised += 1
    assert raised == 1


@pytest.mark.skipif(sys.platform == "win32", reason="sends a POSIX signal")
def test_a_real_ctrl_c_leaves_the_mind_as_it_was(spawn, folder):
    repl = spawn("repl --limit acts=1e9", PYTHONUNBUFFERED="1")
    repl.stdin.write(
        "fluent At\nAt(0). a. a => b. all(x)(whendo(At(x), believe(Seen(x)))).\n"
        "all(n)(ActPlan(walk(n), snsequence(believe(At(n)), say(n), walk(n + 1)))).\n"
        "save before.snlog\n"
        "perform snsequence(believe(~b), walk(1))\n"
    )
    repl.stdin.flush()
    assert "50\n" in iter(repl.stdout.readline, "")
    repl.send_signal(signal.SIGINT)
    assert "Interrupted. The mind is as it was.\n" in iter(repl.stdout.readline, "")
    out, err = repl.communicate("save after.snlog\nb? Seen(1)?\nundo\n", timeout=60)
    assert (folder / "after.snlog").read_text() == (folder / "before.snlog").read_text()
    assert out.startswith("b\nI don't know: Seen(1)\nUndone: all(n)(ActPlan(walk(n)")
    assert (repl.returncode, err) == (130, "")
