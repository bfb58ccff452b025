"""The garbage collector's settings, for the processes that are the command line's own."""

import atexit
import gc

# Python's usual few hundred would have it scan a growing network over and over, to find nothing.
_NEW_OBJECTS_BETWEEN_COLLECTIONS = 200_000


def tune_collector(skip_last: bool = False) -> None:
    """Collect cycles less often. They are still collected, so a long run's memory stays flat.

    `skip_last` spares the collection at exit, and is for a process with no user's objects to close.
    """
    gc.set_threshold(_NEW_OBJECTS_BETWEEN_COLLECTIONS, 20, 2)
    if skip_last:
        atexit.register(gc.freeze)
