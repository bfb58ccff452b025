"""The process that plays games. It reads each from standard input and writes back its result."""

from __future__ import annotations

import faulthandler
import gc
import math
import os
import pickle
import signal
import sys
import time
from contextlib import suppress
from pathlib import Path

from acting.worlds.episode import Episode
from acting.worlds.world import WorldError
from domains.registry import find_spec, make_world
from kr.errors import ThinkaloudError
from thinkaloud.evaluation.cells import one_line
from thinkaloud.evaluation.games import Game, Result
from thinkaloud.evaluation.shipping import WorldCode
from thinkaloud.process.collector import tune_collector


def play(game: Game, world_name: str) -> Result:
    """The same episode as `game.command` plays, in silence."""
    settings, started = game.settings, time.perf_counter()
    try:
        episode = Episode(
            make_world(world_name, settings.limits, **game.options),
            game.contestant.program,
            seed=game.seed,
            max_actions=settings.max_actions,
            narration="quiet",
            limits=settings.limits,
        )
        ending, figures = episode.play(), episode.figures()
        if not math.isfinite(ending.score):
            raise WorldError(f"step() must give finite rewards, but they come to {ending.score}")
    except (Exception, SystemExit) as error:
        return Result("crashed", seconds=time.perf_counter() - started, problem=_cause(error))
    seconds = time.perf_counter() - started
    return Result(
        one_line(ending.outcome) or "none",
        ending.score,
        len(ending.actions),
        seconds,
        figures=figures,
    )


def _cause(error: BaseException) -> str:
    if not isinstance(error, ThinkaloudError):
        return f"{type(error).__name__}: {error}"
    headline = error.message.partition("\n")[0]
    return f"{error.place}: {headline}" if error.place else headline


def _serve() -> None:
    # Ctrl-C is for the command, which then stops its workers.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    tune_collector()
    # Whatever a world prints, from Python or from C, must stay out of the results.
    requests, results = sys.stdin.buffer, os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    sys.stdout, world_name = sys.stderr, ""
    with open(os.devnull, "w") as nowhere:
        while True:
            try:
                request, result = pickle.load(requests), None
                if isinstance(request[0], WorldCode):
                    world_name = request[0].settle(Path(request[1]))
                    # If it cannot be imported, each game says so.
                    with suppress(ThinkaloudError):
                        find_spec(world_name)
                else:
                    game, timeout = request
                    # Ends a hung game even if its runner has been killed meanwhile.
                    faulthandler.dump_traceback_later(timeout + 5, exit=True, file=nowhere)
                    result = play(game, world_name)
                    faulthandler.cancel_dump_traceback_later()
                pickle.dump(result, results)
                results.flush()
                # A finished mind is cheapest to collect while it is in the processor's cache.
                gc.collect(1)
            except (EOFError, OSError, pickle.UnpicklingError):
                os._exit(0)


if __name__ == "__main__":
    _serve()
