"""A mind as it was at some step of a transcript."""

from __future__ import annotations

from dataclasses import replace

from acting.driver import Driver
from acting.transcripts.logbook import Entry, Logbook
from acting.worlds.events import Stepped
from kr.errors import InputError
from thinkaloud.replay.rerun import Rerun
from thinkaloud.session.base import NO_FILES, Session


def reopen(rerun: Rerun, step: int) -> Session:
    """A session whose mind believes all that it did after that step, and has gone no further.

    So a change of belief can still affect whatever was decided next.
    """
    transcript, session = rerun.transcript, rerun.session()
    episode = session.log.episode
    if episode is None:
        entries = rerun.entries[: 1 + len(transcript.header["repl"]["earlier"]) + step]
    else:
        entries = _entries_until(rerun, step)
    for entry in entries:
        rerun.repeat(session, entry)
    recorded = [event["action"] for event in transcript.events if event["event"] == "step"]
    first = transcript.first_step
    if episode and episode.ending().actions[first:] != recorded[: step - first]:
        raise InputError(
            f"the run no longer reaches step {step} as it was recorded; --verify shows where it "
            "departs"
        )
    session.commands["reload"] = _refuse_reload
    session.arbiter = session.most_answers = None
    session.status, session.has_quit, session.is_sealed = 0, False, False
    return session


def _refuse_reload(_argument: str) -> None:
    raise InputError(NO_FILES)


def _entries_until(rerun: Rerun, step: int) -> list[Entry]:
    """Which thought was the last of a step shows only afterwards, so this takes a trial run."""
    session, entries = rerun.session(), rerun.entries
    watch = _StepFinder(session.log, step)
    for position, entry in enumerate(entries):
        watch.last_move = 0
        rerun.repeat(session, entry)
        if watch.steps > step:
            begun = watch.last_move or position == 0
            return entries[:position] + [replace(entry, paused=watch.last_move or 1)] * bool(begun)
    return entries


class _StepFinder:
    """Finds the last move before the next step in which a belief changed or a policy acted."""

    def __init__(self, log: Logbook, step: int) -> None:
        assert log.episode is not None
        self._log, self._episode, self._step = log, log.episode, step
        self.steps = self.last_move = 0
        self._state = self._state_now()
        log.on_move = self._look
        log.episode.subscribe(self._count, Stepped)

    def _count(self, _actor: str, event: Stepped) -> None:
        self.steps = event.number

    def _state_now(self) -> list[int]:
        return [self.steps, *(Driver(mind).version for mind in self._log.minds.values())]

    def _look(self) -> None:
        log, last_act = self._log, Driver(self._episode.mind).last_act
        if self.steps > self._step:
            assert log.current is not None
            log.current.paused = log.moves
            return
        before, self._state = self._state, self._state_now()
        causes = last_act.upward() if last_act else ()
        if before != self._state or any(link.kind == "policy" for link in causes):
            self.last_move = log.moves
