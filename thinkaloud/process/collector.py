"""The garbage collector's settings, for the processes that are the command line's own."""

import atexit
import gc

# Python's usual few hundred would have it scan a growing network over and over, to find nothing.
_NEW_OBJECTS_BETWEEN_COLLECTIONS = 50_000
_BACK_OFF = 5
# The threshold is a C int.
_LONGEST_WAIT = 2**31 - 1


def tune_collector(skip_last: bool = False) -> None:
    """Collect cycles less often. They are still collected, so a long run's memory stays flat.

    `skip_last` spares the collection at exit, and is for a process with no user's objects to close.
    """
    gc.set_threshold(_NEW_OBJECTS_BETWEEN_COLLECTIONS, 20, 2)
    if _pace not in gc.callbacks:
        gc.callbacks.append(_pace)
    if skip_last:
        atexit.register(gc.freeze)


def _pace(phase: str, info: dict[str, int]) -> None:
    """Wait longer after a collection in vain: garbage then stays in proportion to what is alive."""
    if phase == "stop" and info["generation"] == 0:
        waited = gc.get_threshold()[0]
        was_in_vain = info["collected"] < waited // 10
        longer = min(waited * _BACK_OFF, _LONGEST_WAIT)
        gc.set_threshold(longer if was_in_vain else _NEW_OBJECTS_BETWEEN_COLLECTIONS)
