"""Starting the command line, and turning whatever stops it into a message and an exit status."""

from __future__ import annotations

import os
import sys

from kr.errors import ThinkaloudError
from kr.limits import Limits
from thinkaloud.process.exits import INTERRUPTED, as_error
from thinkaloud.process.streams import prepare_streams
from thinkaloud.views.output import Output
from thinkaloud.views.running import run_files

# What a POSIX shell expands. On Windows that is left to the program, and typer does it.
_EXPANDED = frozenset("*?[~%$")


def start() -> None:
    prepare_streams()
    try:
        try:
            _dispatch(sys.argv[1:])
        finally:
            sys.stdout.flush()
    except BrokenPipeError:
        # Python flushes again as it exits, and must find somewhere to write.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(0)
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    except (ThinkaloudError, OSError, MemoryError) as problem:
        # Its traceback holds the mind, which may be what has used up the memory.
        error = as_error(problem.with_traceback(None))
        Output(as_json="--json" in sys.argv[1:]).error(error)
        sys.exit(error.exit_status)


def _dispatch(arguments: list[str]) -> None:
    """A plain `run` or `plan` goes round typer, which loads more slowly than a small one runs."""
    files = [each for each in arguments[1:] if each != "--json"]
    if files and not any(each.startswith("-") or _EXPANDED & {*each} for each in files):
        if arguments[0] == "run":
            run_files(files, "--json" in arguments, 0, Limits())
            sys.exit(0)
        if arguments[0] == "plan" and len(files) == 2:
            from thinkaloud.views.planning import plan_files

            sys.exit(plan_files(files[0], files[1], Limits(), as_json="--json" in arguments))
    from thinkaloud.cli import app

    app(prog_name="thinkaloud")
