"""Where games are played: in local processes, or on a Dask cluster."""

from __future__ import annotations

import importlib
import logging
import queue
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import partial
from itertools import islice
from typing import NamedTuple

from kr.errors import InputError
from thinkaloud.evaluation.games import Game, Result
from thinkaloud.evaluation.referee import Referee, play_refereed, referee_of_thread

_CONNECT_SECONDS = 10
_QUEUED_FOR_EACH_SEAT = 4
_SCHEDULER_GONE = "the games cannot go on, as the Dask scheduler has gone"


class Venue(NamedTuple):
    """How to start a task, and how many can run at once. Dask's futures serve as well as ours."""

    submit: Callable[..., Future[Result]]
    seats: int

    def play(
        self, games: Iterable[tuple[int, Game]], timeout: float
    ) -> Iterator[tuple[int, Result]]:
        """The result of each numbered game, as soon as there is one."""
        waiting = iter(games)
        running: dict[Future[Result], int] = {}
        finished: queue.Queue[Future[Result]] = queue.Queue()
        with _blamed_on_venue():
            while True:
                vacancies = self.seats * _QUEUED_FOR_EACH_SEAT - len(running)
                for number, game in islice(waiting, vacancies):
                    future = self.submit(play_refereed, game, timeout)
                    running[future] = number
                    future.add_done_callback(finished.put)
                if not running:
                    return
                # Without a timeout, Windows would not deliver Ctrl-C during the wait.
                with suppress(queue.Empty):
                    future = finished.get(timeout=1)
                    yield running.pop(future), future.result()


@contextmanager
def local_venue(jobs: int) -> Iterator[Venue]:
    referees: list[Referee] = []
    executor = ThreadPoolExecutor(jobs, initializer=lambda: referees.append(referee_of_thread()))
    try:
        yield Venue(executor.submit, jobs)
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
        seats = max(1, sum(client.nthreads().values()))
        try:
            # Not get_executor(), whose futures log tracebacks on Ctrl-C and garble a cancellation.
            yield Venue(partial(client.submit, pure=False), seats)
        except InputError:
            if client.status == "running":
                raise
            raise InputError(_SCHEDULER_GONE) from None


@contextmanager
def _blamed_on_venue() -> Iterator[None]:
    """A referee catches whatever a game does, so an error here is the venue's own."""
    try:
        yield
    except CancelledError:
        raise InputError(_SCHEDULER_GONE) from None
    except Exception as error:
        cause = f"{type(error).__name__}: {error}"
        raise InputError(f"the games cannot go on, as a worker failed with {cause}") from error
