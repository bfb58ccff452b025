"""A program with all that it loads, rehearsed in a mind that neither acts nor infers."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path

from acting.check.findings import Finding
from acting.check.sites import Site
from acting.check.trials import Trials
from acting.check.usage import Usage
from acting.statements.loader import FROM_PYTHON, Files, is_network
from acting.wiring import assemble
from kr.errors import InputError, ThinkaloudError
from kr.knowledge import KnowledgeBase
from kr.limits import USUAL_LIMITS, Limits
from kr.statements import Clear, Load, LoadTable, Statement, Tell
from kr.syntax import Document


class _Unreasoning(KnowledgeBase):
    def settle(self) -> None:
        """What is told is compiled, which is where it is refused, and no more is done."""


class Rehearsal:
    """`lives` are the runs of statements between those that clear the mind, in the order in which
    they would run, with each loaded file once. `refusals` are what `run` would refuse of them."""

    def __init__(self, limits: Limits = USUAL_LIMITS, library: Iterable[Path] = ()) -> None:
        self._interpreter = assemble(0, limits, _Unreasoning)
        self._files = self._interpreter.loader.files
        self._files.library += library
        self._files.unwritten = {}
        self._trials = Trials(self._interpreter)
        self._loaded: set[str] = set()
        self.lives = [Usage(self._interpreter, self._trials)]
        self.refusals: list[Finding] = []

    @classmethod
    def from_text(cls, text: str) -> Rehearsal:
        """A program that is not in a file; what it loads is sought in the current folder."""
        rehearsal = cls()
        rehearsal._add(text, "<text>")
        rehearsal._finish()
        return rehearsal

    def read(self, path: Path) -> None:
        """Add a file and whatever it loads."""
        self._interpreter.loader.load(str(path), FROM_PYTHON, self._add)
        self._finish()

    def follow(
        self, loaded: Files, names: Iterable[str], typed: Iterable[tuple[Statement, Document]]
    ) -> None:
        """Add files as a mind has read them, and then the statements that were typed to it."""
        files = self._files
        files.sources, files.loads, files.sealed = loaded.sources, loaded.loads, True
        for name in names:
            self._interpreter.loader.load(name, FROM_PYTHON, self._add)
        for statement, document in typed:
            self._take(statement, document, has_names=False, is_new=True)
        self._finish()

    def _finish(self) -> None:
        self.lives[-1].finish()
        try:
            self._interpreter.kb.defaults.vet()
        except InputError as error:
            assert error.place is not None
            self.refusals.append(Finding(error.place, "refused", error.message))

    def _add(self, text: str, file: str) -> None:
        """A file that was seen before, or that the program saved, is rehearsed but not checked."""
        interpreter, path = self._interpreter, os.path.realpath(file)
        is_new = path not in self._loaded and path not in (self._files.unwritten or ())
        self._loaded.add(path)
        statements, has_names = interpreter.parse(text, file)
        document = None if is_network(file) else Document(text, file, interpreter.kb.limits)
        for written in statements:
            self._take(written, document, has_names, is_new)

    def _take(
        self, written: Statement, document: Document | None, has_names: bool, is_new: bool
    ) -> None:
        if isinstance(written, Clear) and written.word != "clear-infer":
            self._finish()
            self.lives.append(Usage(self._interpreter, self._trials))
            self._loaded.clear()
        try:
            statement, facts = self._rehearse(written, has_names)
            if is_new:
                for site in (Site(statement, document), *(Site(fact, None) for fact in facts)):
                    self.lives[-1].add(site)
            if isinstance(statement, Load):
                self._interpreter.loader.load(statement.file, statement.place.file, self._add)
        except ThinkaloudError as error:
            raise error.at(written.place) from None

    def _rehearse(self, statement: Statement, has_names: bool) -> tuple[Statement, Sequence[Tell]]:
        interpreter, facts = self._interpreter, None
        try:
            statement = interpreter.admit(statement, has_names)
            if rehearse := interpreter.handlers[type(statement)].rehearse:
                work = partial(rehearse, interpreter, statement)
                facts = interpreter.runtime.journal.atomically(work)
        except InputError as error:
            is_in_table = isinstance(statement, LoadTable)
            place = error.place if error.place and is_in_table else statement.place
            self.refusals.append(Finding(place, "refused", error.message))
        return statement, facts or ()
