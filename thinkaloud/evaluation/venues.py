"""Where games are played: in local processes, or on a Dask cluster."""

from __future__ import annotations

import importlib
import logging
from collections.abc import Iterable, Iterator
from concurrent.futures import (
    FIRST_COMPLETED,
    CancelledError,
    Executor,
    Future,
    ThreadPoolExecutor,
    wait,
)
from contextlib import contextmanager
from itertools import islice
from typing import NamedTuple

from kr.errors import InputError
from thinkaloud.evaluation.games import Game, Result
from thinkaloud.evaluation.referee import Referee, play_refereed, referee_of_thread

_CONNECT_SECONDS = 10
_QUEUED_FOR_EACH_SEAT = 4


class Venue(NamedTuple):
    """An executor, and how many games it can play at once."""

    executor: Executor
    seats: int

    def play(
        self, games: Iterable[tuple[int, Game]], timeout: float
    ) -> Iterator[tuple[int, Result]]:
        """The result of each numbered game, as soon as there is one."""
        waiting = iter(games)
        running: dict[Future[Result], int] = {}
        while True:
            for number, game in islice(waiting, self.seats * _QUEUED_FOR_EACH_SEAT - len(running)):
                running[self.executor.submit(play_refereed, game, timeout)] = number
            if not running:
                return
            # Without a timeout, Windows would not deliver Ctrl-C during the wait.
            done, _ = wait(running, timeout=1, return_when=FIRST_COMPLETED)
            for future in sorted(done, key=running.__getitem__):
                yield running.pop(future), _result_of(future)


@contextmanager
def local_venue(jobs: int) -> Iterator[Venue]:
    referees: list[Referee] = []
    executor = ThreadPoolExecutor(jobs, initializer=lambda: referees.append(referee_of_thread()))
    try:
        yield Venue(executor, jobs)
    finally:
        executor.shutdown(wait=False, cancel_futures=True)
        for referee in referees:
            referee.interrupt()


@contextmanager
def dask_venue(address: str) -> Iterator[Venue]:
    try:
        distributed = importlib.import_module("distributed")
    except ImportError:
        raise InputError("--scheduler needs Dask: pip install 'thinkaloud[dask]'") from None
    # Dask logs a traceback for each failure that is reported here in one line.
    for name in ("distributed", "distributed.client"):
        logging.getLogger(name).setLevel(logging.CRITICAL)
    try:
        # A client that is given a malformed address cannot be closed, so that is checked first.
        distributed.comm.get_address_host_port(address)
        client = distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, NotImplementedError) as error:
        raise InputError(f"cannot reach a Dask scheduler at {address}: {error}") from None
    with client:
        try:
            client.wait_for_workers(1, timeout=6 * _CONNECT_SECONDS)
        except TimeoutError:
            raise InputError(f"the Dask scheduler at {address} has no workers") from None
        yield Venue(client.get_executor(pure=False), max(1, sum(client.nthreads().values())))


def _result_of(future: Future[Result]) -> Result:
    """A referee catches whatever a game does, so an error here is the venue's own."""
    try:
        return future.result()
    except CancelledError:
        raise InputError("the games cannot go on, as the Dask scheduler has gone") from None
    except Exception as error:
        cause = f"{type(error).__name__}: {error}"
        raise InputError(f"the games cannot go on, as a worker failed with {cause}") from error
