"""Typing into a REPL session again what a transcript says was typed."""

from __future__ import annotations

import io
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from dataclasses import replace

from acting.driver import Driver
from acting.transcripts.logbook import Entry
from kr.errors import InputError
from kr.knowledge import Hypothesis
from thinkaloud.repl.game import GameSession
from thinkaloud.repl.session import Session


class Typist:
    """Types recorded entries into a session, which prints nothing and touches no file meanwhile."""

    def __init__(self, session: Session, entries: Sequence[Entry]) -> None:
        self.session = session
        self._was_asked = any(entry.choices for entry in entries)
        self._commands, self._source = dict(session.commands), session.source
        session.commands["record"] = lambda _argument: None
        if isinstance(session, GameSession):
            session.commands["reload"] = _refuse_reload

    def enter(self, entry: Entry) -> None:
        session, answers = self.session, iter(entry.choices)

        def choose(candidates: Sequence[Hypothesis]) -> list[Hypothesis]:
            chosen = dict.fromkeys(next(answers, ()))
            return [candidates[index] for index in chosen if index < len(candidates)]

        for mind in session.log.minds.values():
            files = Driver(mind).files
            files.sealed = True
            files.sources |= entry.sources
            files.loads |= entry.loads
        session.source = entry.file
        session.arbiter = choose if self._was_asked else None
        with muted():
            if session.follow(replace(entry, choices=[])):
                raise KeyboardInterrupt

    def hand_over(self) -> Session:
        """The session, for a person to go on with."""
        session = self.session
        for mind in session.log.minds.values():
            Driver(mind).files.sealed = False
        session.commands = self._commands | {"reload": _refuse_reload}
        session.source, session.arbiter = self._source, None
        session.status, session.has_quit = 0, False
        return session


def _refuse_reload(_argument: str) -> None:
    raise InputError("this mind came from a transcript, so there are no files to reload")


@contextmanager
def muted() -> Iterator[None]:
    with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
        yield
