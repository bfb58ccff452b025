"""What Ctrl-C does while a statement runs."""

from __future__ import annotations

import _thread
import signal
import threading
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import FrameType

from kr import journal

_SECONDS_TO_TIDY = 1.0
_SECONDS_TO_RETRY = 0.002


@contextmanager
def interruptible(spared: int = 0) -> Iterator[Callable[[], bool]]:
    """Let Ctrl-C raise, but only where what it breaks off can still be undone.

    The first `spared` presses are only noted. What this gives says whether there has been one.
    """
    presses, deaf_until = 0, 0.0
    retry: threading.Timer | None = None

    def handle(_signal: int, frame: FrameType | None) -> None:
        nonlocal presses, deaf_until, retry
        # A hasty second press must not break into the undoing of the first.
        if time.monotonic() < deaf_until:
            return
        if presses >= spared and _is_keeping_journal(frame):
            retry = threading.Timer(_SECONDS_TO_RETRY, _thread.interrupt_main)
            retry.start()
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
        if retry:
            retry.cancel()
        signal.signal(signal.SIGINT, before)


def _is_keeping_journal(frame: FrameType | None) -> bool:
    """Whether a change and the journal's note of it may be out of step. Each `restore` is one."""
    return frame is not None and any(
        caller.f_globals is vars(journal) or caller.f_code.co_name == "restore"
        for caller, _ in traceback.walk_stack(frame)
    )
