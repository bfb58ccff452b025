"""A program with all that it loads, rehearsed in a mind that neither acts nor infers."""

from __future__ import annotations

import os
from collections.abc import Iterable
from functools import partial
from pathlib import Path

from acting.check.findings import Finding
from acting.check.sites import Site
from acting.statements.loader import FROM_PYTHON, beside
from acting.statements.saving import saved_text
from acting.wiring import assemble
from kr.errors import InputError, ThinkaloudError
from kr.knowledge import KnowledgeBase
from kr.limits import USUAL_LIMITS, Limits
from kr.statements import Clear, Load, Save, Statement
from kr.syntax import Document


class _Unreasoning(KnowledgeBase):
    def settle(self) -> None:
        """What is told is compiled, which is where it is refused, and no more is done."""


class Rehearsal:
    """`lives` are the runs of statements between those that clear the mind, in the order in which
    they would run, with each loaded file once. `refusals` are what `run` would refuse of them."""

    def __init__(self, limits: Limits = USUAL_LIMITS, library: Iterable[Path] = ()) -> None:
        self.lives: list[list[Site]] = [[]]
        self.refusals: list[Finding] = []
        self._interpreter = assemble(0, limits, _Unreasoning)
        self._interpreter.loader.files.library += library
        self._loaded: set[str] = set()
        self._saved: dict[Path, str] = {}

    @classmethod
    def from_text(cls, text: str) -> Rehearsal:
        """A program that is not in a file; what it loads is sought in the current folder."""
        rehearsal = cls()
        rehearsal._add(text, "<text>")
        return rehearsal

    @property
    def sites(self) -> list[Site]:
        return [site for life in self.lives for site in life]

    def read(self, path: Path) -> None:
        """Add a file and whatever it loads."""
        self._interpreter.loader.load(str(path), FROM_PYTHON, self._add)

    def _add(self, text: str, file: str, is_written: bool = True) -> None:
        if is_written and os.path.realpath(file) in self._loaded:
            return
        self._loaded.add(os.path.realpath(file))
        statements, has_names = self._interpreter.parse(text, file)
        document = Document(text, file, self._interpreter.kb.limits)
        for written in statements:
            statement = self._rehearse(written, has_names)
            if isinstance(statement, Clear) and statement.word != "clear-infer":
                self.lives.append([])
                self._loaded.clear()
            if is_written:
                self.lives[-1].append(Site(statement, document))
            if isinstance(statement, Load | Save):
                try:
                    self._touch_file(statement)
                except ThinkaloudError as error:
                    raise error.at(statement.place) from None

    def _rehearse(self, statement: Statement, has_names: bool) -> Statement:
        interpreter = self._interpreter
        try:
            statement = interpreter.admit(statement, has_names)
            if rehearse := interpreter.handlers[type(statement)].rehearse:
                interpreter.runtime.journal.atomically(partial(rehearse, interpreter, statement))
        except InputError as error:
            self.refusals.append(Finding(statement.place, "refused", error.message))
        return statement

    def _touch_file(self, statement: Load | Save) -> None:
        """What the program saves is kept here instead, in case it loads that again."""
        path = beside(statement.file, statement.place.file)
        if isinstance(statement, Save):
            self._saved[path] = saved_text(self._interpreter)
        elif path in self._saved:
            self._add(self._saved[path], str(path), is_written=False)
        else:
            self._interpreter.loader.load(statement.file, statement.place.file, self._add)
