"""The process that plays games. It reads each from standard input and writes back its result."""

from __future__ import annotations

import faulthandler
import os
import pickle
import signal
import sys
import time

from acting.worlds.episode import Episode
from kr.errors import ThinkaloudError
from thinkaloud.evaluation.games import Game, Result
from thinkaloud.process.collector import tune_collector


def episode_of(game: Game) -> Episode:
    """The same episode as `game.command` plays, in silence."""
    settings = game.settings
    return Episode(
        settings.world(game.cave),
        game.contestant.program,
        seed=game.seed,
        max_actions=settings.max_actions,
        narration="quiet",
        limits=settings.limits,
    )


def play(game: Game) -> Result:
    started = time.perf_counter()
    try:
        ending = episode_of(game).play()
    except Exception as error:
        return Result("crashed", seconds=time.perf_counter() - started, problem=_cause(error))
    seconds = time.perf_counter() - started
    return Result(ending.outcome, round(ending.score), len(ending.actions), seconds)


def _cause(error: Exception) -> str:
    if not isinstance(error, ThinkaloudError):
        return f"{type(error).__name__}: {error}"
    headline = error.message.partition("\n")[0]
    return f"{error.place}: {headline}" if error.place else headline


def _serve() -> None:
    # Ctrl-C is for the command, which then stops its workers.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    tune_collector()
    requests, results = sys.stdin.buffer, sys.stdout.buffer
    sys.stdout = sys.stderr
    with open(os.devnull, "w") as nowhere:
        while True:
            try:
                request, result = pickle.load(requests), None
                if request is not None:
                    game, timeout = request
                    # Ends a hung game even if its runner has been killed meanwhile.
                    faulthandler.dump_traceback_later(timeout + 5, exit=True, file=nowhere)
                    result = play(game)
                    faulthandler.cancel_dump_traceback_later()
                pickle.dump(result, results)
                results.flush()
            except (EOFError, OSError, pickle.UnpicklingError):
                os._exit(0)


if __name__ == "__main__":
    _serve()
