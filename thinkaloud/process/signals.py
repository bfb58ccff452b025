"""Ctrl-C in the command's own process, where it may land in any library's code."""

from __future__ import annotations

import _thread
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_SECONDS_TO_RETRY = 0.01
_STOPS = (signal.SIGINT, signal.SIGTERM)


@contextmanager
def quiet_interrupts() -> Iterator[None]:
    """Have Ctrl-C leave the block as a KeyboardInterrupt. After the block, it ends the process."""
    pressed = False

    def note(*_: object) -> None:
        nonlocal pressed
        pressed = True
        raise KeyboardInterrupt

    # A shell has its background jobs ignore Ctrl-C.
    if signal.getsignal(signal.SIGINT) is not signal.default_int_handler:
        yield
        return
    sys.unraisablehook = _press_again
    signal.signal(signal.SIGINT, note)
    try:
        yield
    except Exception:
        # An extension module reports it as an ImportError, and a class body as a RuntimeError.
        if pressed:
            raise KeyboardInterrupt from None
        raise
    finally:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        # If the last `exec` was interrupted (a dataclass has one), Python ends by the signal.
        exec("")


@contextmanager
def deferred_interrupts() -> Iterator[Callable[[], bool]]:
    """Only note Ctrl-C or SIGTERM, and raise after the block. A second one raises at once.

    What this gives says whether one has come. It is for code such as Dask's, which an exception
    from nowhere leaves half done.
    """
    pressed = False

    def note(*_: object) -> None:
        nonlocal pressed
        if pressed:
            raise KeyboardInterrupt
        pressed = True

    heeded = (each for each in _STOPS if signal.getsignal(each) is not signal.SIG_IGN)
    before = {each: signal.signal(each, note) for each in heeded}
    try:
        yield lambda: pressed
    finally:
        for each, handler in before.items():
            signal.signal(each, handler)
        # Whatever else went wrong may be its doing, as workers get the signal too.
        if pressed:
            raise KeyboardInterrupt


def _press_again(unraisable: sys.UnraisableHookArgs) -> None:
    """In a finalizer, which each import has, Python would print the interruption and go on."""
    if unraisable.exc_type is KeyboardInterrupt:
        from threading import Timer

        Timer(_SECONDS_TO_RETRY, _thread.interrupt_main).start()
    else:
        sys.__unraisablehook__(unraisable)
