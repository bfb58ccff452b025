"""What Ctrl-C does while a statement runs."""

from __future__ import annotations

import signal
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_SECONDS_TO_TIDY = 2.0


@contextmanager
def _on_ctrl_c(handle: Callable[[], None]) -> Iterator[None]:
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    before = signal.signal(signal.SIGINT, lambda _signal, _frame: handle())
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, before)


@contextmanager
def interruptible() -> Iterator[None]:
    """Ctrl-C raises as usual, but a hasty second one cannot break into the undoing of the first."""
    deaf_until = 0.0

    def interrupt() -> None:
        nonlocal deaf_until
        if time.monotonic() >= deaf_until:
            deaf_until = time.monotonic() + _SECONDS_TO_TIDY
            raise KeyboardInterrupt

    with _on_ctrl_c(interrupt):
        yield


@contextmanager
def deferred() -> Iterator[Callable[[], bool]]:
    """Gives a test for whether Ctrl-C was pressed. Only pressing it again, later, raises."""
    pressed_at: float | None = None

    def note() -> None:
        nonlocal pressed_at
        if pressed_at is None:
            pressed_at = time.monotonic()
        elif time.monotonic() > pressed_at + _SECONDS_TO_TIDY / 2:
            pressed_at = time.monotonic()
            raise KeyboardInterrupt

    with _on_ctrl_c(note):
        yield lambda: pressed_at is not None
