"""What Ctrl-C does while a statement runs."""

from __future__ import annotations

import signal
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import FrameType

_SECONDS_TO_TIDY = 1.0


@contextmanager
def interruptible(spared: int = 0) -> Iterator[Callable[[], bool]]:
    """Let Ctrl-C raise, once in a while.

    The first `spared` presses are only noted. What this gives says whether there has been one.
    """
    presses, deaf_until = 0, 0.0

    def handle(_signal: int, _frame: FrameType | None) -> None:
        nonlocal presses, deaf_until
        # A hasty second press must not break into the undoing of the first.
        if time.monotonic() < deaf_until:
            return
        presses, deaf_until = presses + 1, time.monotonic() + _SECONDS_TO_TIDY
        if presses > spared:
            raise KeyboardInterrupt

    if threading.current_thread() is not threading.main_thread():
        yield lambda: False
        return
    before = signal.signal(signal.SIGINT, handle)
    try:
        yield lambda: presses > 0
    finally:
        signal.signal(signal.SIGINT, before)
