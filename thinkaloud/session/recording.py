"""Recording a game or a REPL in a file."""

from __future__ import annotations

import os
from collections.abc import Callable
from pathlib import Path

from acting.driver import Driver
from acting.events import Event, Json
from acting.transcripts.logbook import Logbook
from acting.transcripts.recorder import Recorder
from acting.transcripts.writer import Writer
from kr.errors import InputError, ThinkaloudError
from thinkaloud.session.drawing import studio_for
from thinkaloud.session.wording import SHOWN, words_for

_SOURCE_SUFFIXES = (".snlog", ".pddl", ".py", ".cave")


def recorder_of(log: Logbook, write: Callable[[Json], object]) -> Recorder:
    """A recorder that words events as the terminal does."""
    return Recorder(log, write, _words, studio_for(log.episode))


class Recording:
    """A transcript that is being written."""

    def __init__(self, log: Logbook, path: str | os.PathLike[str]) -> None:
        self.path = path
        self._log = log
        self._writer = Writer(path)
        self._has_begun = self._has_failed = False
        try:
            self._recorder = recorder_of(log, self._write)
        except BaseException:
            self._writer.close()
            raise
        self._minds = log.minds

    def goes_on_with(self, log: Logbook) -> bool:
        """Whether the file can still be written, and no new mind or game has replaced this one."""
        return not self._has_failed and log.minds == self._minds

    def close(self, error: ThinkaloudError | None = None) -> None:
        try:
            self._recorder.close(error)
        finally:
            self._writer.close()

    def _write(self, event: Json) -> None:
        if not self._has_begun:
            self._has_begun = True
            self._spare_sources()
        # A full disk is reported once, and what was written before it stays a whole transcript.
        if not self._has_failed:
            self._has_failed = True
            self._writer.write(event)
            self._has_failed = False

    def _spare_sources(self) -> None:
        path = Path(self.path)
        loaded = [
            Path(file) for mind in self._log.minds.values() for file in Driver(mind).files.sources
        ]
        if path.is_file() and (
            path.suffix in _SOURCE_SUFFIXES
            or any(file.is_file() and file.samefile(path) for file in loaded)
        ):
            raise InputError(
                f"recording would overwrite {path}; name another file, as in run.jsonl"
            )


def _words(event: Event) -> list[str]:
    return words_for(event) if isinstance(event, SHOWN) else []
