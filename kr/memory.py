"""Keeping Python's cycle collector from rescanning a large network while it grows."""

from __future__ import annotations

import gc

# A pause that made this many objects has them counted as old at once, saving two scans of them.
_MANY = 20_000
# The collector does not hear of objects aged that way, so after this many it is run by hand.
_MOST_UNSEEN = 5_000_000


class CollectorPause:
    """A context in which no cycles are collected. It changes no result, only how long one takes."""

    __slots__ = ("_pausing",)
    _unseen = 0

    def __enter__(self) -> None:
        self._pausing = gc.isenabled()
        gc.disable()

    def __exit__(self, *_: object) -> None:
        if not self._pausing:
            return
        made = gc.get_count()[0]
        if made > _MANY and not gc.get_freeze_count():
            if CollectorPause._unseen > _MOST_UNSEEN:
                CollectorPause._unseen = 0
                gc.collect()
            else:
                CollectorPause._unseen += made
                gc.freeze()
                gc.unfreeze()
        gc.enable()
