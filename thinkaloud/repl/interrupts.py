"""What Ctrl-C does while a session works."""

from __future__ import annotations

import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from thinkaloud.session.base import Session
from thinkaloud.views.lines import LineView

_SECONDS_TO_TIDY = 1.0


@contextmanager
def working(session: Session, view: LineView) -> Iterator[None]:
    """Let Ctrl-C reach the session, and afterwards print all that has come of the work."""
    try:
        with interruptible(session.pause):
            yield
    finally:
        view.flush()
        sys.stdout.flush()


@contextmanager
def interruptible(pause: Callable[[], bool]) -> Iterator[None]:
    """Have Ctrl-C call `pause`, and raise if that is not enough."""
    deaf_until = 0.0

    def handle(*_: object) -> None:
        nonlocal deaf_until
        # A hasty second press must not break into the undoing of the first.
        if time.monotonic() >= deaf_until:
            deaf_until = time.monotonic() + _SECONDS_TO_TIDY
            if not pause():
                raise KeyboardInterrupt

    if threading.current_thread() is not threading.main_thread():
        yield
        return
    before = signal.signal(signal.SIGINT, handle)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, before)
