"""Keeping Python's cycle collector from rescanning a large structure while it grows."""

from __future__ import annotations

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def collector_paused(worthwhile: bool = True) -> Iterator[None]:
    pausing = worthwhile and gc.isenabled()
    if pausing:
        gc.disable()
    try:
        yield
    finally:
        if pausing:
            gc.enable()
