"""How a command ends when it is stopped: the exit status, and the error to show."""

from __future__ import annotations

from kr.errors import ThinkaloudError

INTERRUPTED = 130


def as_error(problem: ThinkaloudError | OSError | MemoryError) -> ThinkaloudError:
    if isinstance(problem, OSError):
        cause = problem.strerror or str(problem)
        return ThinkaloudError(f"{problem.filename}: {cause}" if problem.filename else cause)
    if isinstance(problem, MemoryError):
        return ThinkaloudError(
            "out of memory; a lower --limit instances=N refuses such work sooner"
        )
    return problem
