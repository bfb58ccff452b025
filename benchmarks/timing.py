"""Runs one piece of work and prints its figures as JSON. Times are CPU times."""

from __future__ import annotations

import json
import resource
import sys
import time
from collections.abc import Callable
from importlib import import_module

from benchmarks.table import UNTUNED, Figures
from thinkaloud.process.collector import tune_collector


def megabytes() -> float:
    """The most memory that this process has held."""
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak / (1e6 if sys.platform == "darwin" else 1e3)


def _seconds() -> float:
    """With those of child processes, since a peer may run a solver as one."""
    return time.process_time() + sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def timed(work: Callable[[], object], times: int = 1) -> Figures:
    """The figures for work that does something so many times over, for one of those."""
    start = _seconds()
    work()
    return {"seconds": (_seconds() - start) / times, "megabytes": megabytes()}


def require(found: object, expected: object) -> None:
    """A fast wrong answer is no result."""
    if found != expected:
        raise SystemExit(f"expected {expected}, but got {found}")


if __name__ == "__main__":
    if UNTUNED not in sys.argv:
        tune_collector()
    module, function, *arguments = (each for each in sys.argv[1:] if each != UNTUNED)
    values = [int(each) if each.isdigit() else each for each in arguments]
    print(json.dumps(getattr(import_module(f"benchmarks.{module}"), function)(*values)))
