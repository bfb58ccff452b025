"""Where games are played: in local processes, or on a Dask cluster."""

from __future__ import annotations

import importlib
import logging
import os
import queue
import signal
import sys
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import partial
from itertools import islice
from typing import NamedTuple

from kr.errors import InputError
from kr.extras import require_extra
from thinkaloud.evaluation.games import Game, Result
from thinkaloud.evaluation.runner import Runner, run_game, runner_of_thread

_CONNECT_SECONDS = 10
_QUEUED_FOR_EACH_SLOT = 4
_SECONDS_BETWEEN_CHECKS = 0.1
_SCHEDULER_GONE = "the games cannot go on, as the Dask scheduler has gone"


class Backend(NamedTuple):
    """How to start a task, and how many can run at once. Dask's futures serve as well as ours."""

    submit: Callable[..., Future[Result]]
    slots: int

    def play(
        self, games: Iterable[tuple[int, Game]], timeout: float, stopped: Callable[[], bool]
    ) -> Iterator[tuple[int, Result]]:
        """The result of each numbered game, as soon as there is one, until `stopped` says so."""
        waiting = iter(games)
        running: dict[Future[Result], int] = {}
        finished: queue.Queue[Future[Result]] = queue.Queue()
        with _blamed_on_backend():
            while not stopped():
                vacancies = self.slots * _QUEUED_FOR_EACH_SLOT - len(running)
                for number, game in islice(waiting, vacancies):
                    future = self.submit(run_game, game, timeout)
                    running[future] = number
                    future.add_done_callback(finished.put)
                if not running:
                    return
                with suppress(queue.Empty):
                    future = finished.get(timeout=_SECONDS_BETWEEN_CHECKS)
                    yield running.pop(future), future.result()


@contextmanager
def local_backend(jobs: int | None = None) -> Iterator[Backend]:
    """So many games at once, or one for each core."""
    jobs = (
        jobs or (len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count()) or 1
    )
    runners: list[Runner] = []

    def prepare_thread() -> None:
        runners.append(runner_of_thread())
        if sys.platform != "win32":
            # Its workers inherit this, so that Ctrl-C cannot break into their imports.
            signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})

    executor = ThreadPoolExecutor(jobs, initializer=prepare_thread)
    try:
        yield Backend(executor.submit, jobs)
    finally:
        executor.shutdown(wait=False, cancel_futures=True)
        for runner in runners:
            runner.interrupt()


@contextmanager
def dask_backend(address: str) -> Iterator[Backend]:
    require_extra("dask", "distributed", "--scheduler")
    distributed = importlib.import_module("distributed")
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
        slots = max(1, sum(client.nthreads().values()))
        try:
            # Not get_executor(), whose futures log tracebacks on Ctrl-C and garble a cancellation.
            yield Backend(partial(client.submit, pure=False), slots)
        except InputError:
            if client.status == "running":
                raise
            raise InputError(_SCHEDULER_GONE) from None


@contextmanager
def _blamed_on_backend() -> Iterator[None]:
    """A runner catches whatever a game does, so an error here is the backend's own."""
    try:
        yield
    except CancelledError:
        raise InputError(_SCHEDULER_GONE) from None
    except Exception as error:
        cause = f"{type(error).__name__}: {error}"
        raise InputError(f"the games cannot go on, as a worker failed with {cause}") from error
