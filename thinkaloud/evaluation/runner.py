"""Has games played in a separate process, so that one which crashes or hangs costs only itself.

The process pools of libraries rest on `multiprocessing`, which will not start in a Dask worker.
"""

from __future__ import annotations

import contextlib
import pickle
import subprocess
import sys
import tempfile
import threading
import time
import weakref
from pathlib import Path

from thinkaloud.evaluation.games import Game, Result
from thinkaloud.evaluation.shipping import WorldCode

# Starting there makes the worker import this very copy of the package, and nothing of the user's.
_PACKAGE_ROOT = Path(__file__).parents[2]
_START_SECONDS = 120
# Windows has no signal mask to inherit, but sends no Ctrl-C to a new group of processes.
_DEAF_TO_CTRL_C = getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0)
_of_thread = threading.local()


class Runner:
    """Keeps one worker process, and replaces it when it is lost or has imported another world."""

    def __init__(self) -> None:
        self._worker: subprocess.Popen[bytes] | None = None
        self._code: WorldCode | None = None

    def play(self, game: Game, timeout: float) -> Result:
        code = game.settings.code
        if self._worker is not None and (self._worker.poll() is not None or code != self._code):
            self._lose_worker()
        started = time.monotonic()
        try:
            if self._worker is None:
                self._start(code)
                started = time.monotonic()
            result = self._exchange((game, timeout), timeout)
        except (OSError, EOFError, pickle.UnpicklingError):
            if self._worker is None:
                raise
            seconds = time.monotonic() - started
            status = self._lose_worker()
            if seconds >= timeout:
                return Result("hung", seconds=seconds, problem=f"no end after {timeout:g} s")
            return Result("crashed", seconds=seconds, problem=_how_it_ended(status))
        assert isinstance(result, Result)
        return result

    def interrupt(self) -> None:
        """Cut short the game being played. Any thread may call this."""
        if worker := self._worker:
            worker.kill()

    def _start(self, code: WorldCode) -> None:
        scratch = tempfile.TemporaryDirectory(prefix="thinkaloud-", ignore_cleanup_errors=True)
        self._worker = subprocess.Popen(
            [sys.executable, "-m", "thinkaloud.evaluation.worker"],
            cwd=_PACKAGE_ROOT,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            creationflags=_DEAF_TO_CTRL_C,
        )
        self._dismiss = weakref.finalize(self, _dismiss, self._worker, scratch)
        self._code = code
        # The first answer comes once its imports are done, which no game should be timed for.
        self._exchange((code, scratch.name), _START_SECONDS)

    def _lose_worker(self) -> int:
        """Clear up after the worker, and give its exit status."""
        worker, self._worker = self._worker, None
        assert worker is not None
        self._dismiss()
        return worker.returncode

    def _exchange(
        self, request: tuple[Game, float] | tuple[WorldCode, str], timeout: float
    ) -> object:
        worker = self._worker
        assert worker is not None and worker.stdin is not None and worker.stdout is not None
        timer = threading.Timer(timeout, worker.kill)
        timer.daemon = True
        timer.start()
        try:
            pickle.dump(request, worker.stdin)
            worker.stdin.flush()
            return pickle.load(worker.stdout)
        finally:
            timer.cancel()


def runner_of_thread() -> Runner:
    if not hasattr(_of_thread, "runner"):
        _of_thread.runner = Runner()
    runner: Runner = _of_thread.runner
    return runner


def run_game(game: Game, timeout: float) -> Result:
    """The one task of a tournament, whether a local thread or a Dask worker runs it."""
    return runner_of_thread().play(game, timeout)


def _how_it_ended(status: int) -> str:
    if status < 0:
        return f"its process was killed by signal {-status}"
    return f"its process ended with status {status}"


def _dismiss(worker: subprocess.Popen[bytes], scratch: tempfile.TemporaryDirectory[str]) -> None:
    worker.kill()
    # Leaving the block closes the pipes, which may be broken by now, and waits for the process.
    with contextlib.suppress(OSError), scratch, worker:
        pass
