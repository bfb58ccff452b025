"""Signals that wait until the work in hand is done."""

import signal

import pytest

from thinkaloud.process.signals import deferred_interrupts


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_waits_for_the_end_of_the_block(stop):
    before, seen = signal.signal(stop, signal.default_int_handler), []
    with pytest.raises(KeyboardInterrupt), deferred_interrupts() as stopped:
        seen.append(stopped())
        signal.raise_signal(stop)
        seen.append(stopped())
    assert signal.signal(stop, before) is signal.default_int_handler
    assert seen == [False, True]
