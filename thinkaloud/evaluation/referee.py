"""Has games played in a separate process, so that one which crashes or hangs costs only itself."""

from __future__ import annotations

import contextlib
import pickle
import subprocess
import sys
import threading
import time
import weakref
from pathlib import Path

from thinkaloud.evaluation.games import Game, Result

# Starting there makes the player import this very copy of the package, and nothing of the user's.
_PACKAGE_ROOT = Path(__file__).parents[2]
_START_SECONDS = 120
_of_thread = threading.local()


class Referee:
    """Keeps one player process, and replaces it when it is lost."""

    def __init__(self) -> None:
        self._player: subprocess.Popen[bytes] | None = None

    def play(self, game: Game, timeout: float) -> Result:
        if self._player is not None and self._player.poll() is not None:
            self._lose_player()
        started = time.monotonic()
        try:
            if self._player is None:
                self._start()
                started = time.monotonic()
            result = self._exchange((game, timeout), timeout)
        except (OSError, EOFError, pickle.UnpicklingError):
            if self._player is None:
                raise
            seconds = time.monotonic() - started
            status = self._lose_player()
            if seconds >= timeout:
                return Result("hung", seconds=seconds, problem=f"no end after {timeout:g} s")
            return Result("crashed", seconds=seconds, problem=_how_it_ended(status))
        assert isinstance(result, Result)
        return result

    def interrupt(self) -> None:
        """Cut short the game being played. Any thread may call this."""
        if player := self._player:
            player.kill()

    def _start(self) -> None:
        self._player = subprocess.Popen(
            [sys.executable, "-m", "thinkaloud.evaluation.player"],
            cwd=_PACKAGE_ROOT,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        self._dismiss = weakref.finalize(self, _dismiss, self._player)
        # The first answer comes once its imports are done, which no game should be timed for.
        self._exchange(None, _START_SECONDS)

    def _lose_player(self) -> int:
        """Clear up after the player, and give its exit status."""
        player, self._player = self._player, None
        assert player is not None
        self._dismiss()
        return player.returncode

    def _exchange(self, request: tuple[Game, float] | None, timeout: float) -> object:
        player = self._player
        assert player is not None and player.stdin is not None and player.stdout is not None
        whistle = threading.Timer(timeout, player.kill)
        whistle.daemon = True
        whistle.start()
        try:
            pickle.dump(request, player.stdin)
            player.stdin.flush()
            return pickle.load(player.stdout)
        finally:
            whistle.cancel()


def referee_of_thread() -> Referee:
    if not hasattr(_of_thread, "referee"):
        _of_thread.referee = Referee()
    referee: Referee = _of_thread.referee
    return referee


def play_refereed(game: Game, timeout: float) -> Result:
    """The one task of a tournament, whether a local thread or a Dask worker runs it."""
    return referee_of_thread().play(game, timeout)


def _how_it_ended(status: int) -> str:
    if status < 0:
        return f"its process was killed by signal {-status}"
    return f"its process ended with status {status}"


def _dismiss(player: subprocess.Popen[bytes]) -> None:
    player.kill()
    # Leaving the block closes the pipes, which may be broken by now, and waits for the process.
    with contextlib.suppress(OSError), player:
        pass
