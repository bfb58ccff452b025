"""Where and when Ctrl-C raises."""

import signal

import pytest

from thinkaloud.repl import interrupts
from thinkaloud.repl.interrupts import interruptible


def press():
    signal.raise_signal(signal.SIGINT)


def test_a_spared_press_is_noted_and_the_next_raises(monkeypatch):
    monkeypatch.setattr(interrupts, "_SECONDS_TO_TIDY", 0)
    with interruptible(spared=1) as was_pressed:
        assert not was_pressed()
        press()
        assert was_pressed()
        with pytest.raises(KeyboardInterrupt):
            press()


def test_a_hasty_second_press_is_ignored(monkeypatch):
    monkeypatch.setattr(interrupts, "_SECONDS_TO_TIDY", 600)
    raised = 0
    with interruptible():
        for _ in range(2):
            try:
                press()
            except KeyboardInterrupt:
                raised += 1
    assert raised == 1
