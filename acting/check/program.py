"""A program with all that it loads, rehearsed in a mind that neither acts nor infers."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path

from acting.check.findings import Finding
from acting.check.sites import Site
from acting.check.trials import Trials
from acting.check.usage import Usage
from acting.statements.loader import FROM_PYTHON, Files, Loader, is_network
from acting.wiring import assemble
from kr.errors import InputError, ThinkaloudError
from kr.knowledge import KnowledgeBase
from kr.limits import USUAL_LIMITS, Limits
from kr.statements import Clear, Load, LoadTable, Statement
from kr.syntax.document import Document

_VOUCHING = re.compile(r"(?m)^[^\S\n]*;+ *check +--given[ =](.*)")


class Unreasoning(KnowledgeBase):
    def settle(self) -> None:
        """What is told is compiled, which is where it is refused, and no more is done."""


class Rehearsal:
    """`lives` are the runs of statements between those that clear the mind, in the order in which
    they would run, with each loaded file once. `refusals` are what `run` would refuse of them.

    The names in a comment `; check --given a, b` are `vouched_for`.
    """

    _knowledge_base = Unreasoning

    def __init__(self, limits: Limits = USUAL_LIMITS, library: Iterable[Path] = ()) -> None:
        self._interpreter = assemble(0, limits, self._knowledge_base)
        self._interpreter.loader = self._loader()
        self._files = self._interpreter.loader.files
        self._files.library += library
        self._files.unwritten = {}
        self._trials = Trials(self._interpreter, self._catch_up)
        self._loaded: set[str] = set()
        self.lives = [Usage(self._interpreter, self._trials, self._setting)]
        self.refusals: list[Finding] = []
        self.vouched_for: list[str] = []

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
            self._take(Site(statement, document), has_names=False, is_new=True)
        self._finish()

    def _loader(self) -> Loader:
        return self._interpreter.loader

    def _catch_up(self) -> None:
        """Have the mind hold all that it was told."""

    def _setting(self, site: Site) -> object:
        """What of the mind bears on a site. It matters only to one that is checked again."""

    def _finish(self) -> None:
        self.lives[-1].finish()
        self._vet_defaults()

    def _vet_defaults(self) -> None:
        try:
            self._interpreter.kb.defaults.vet()
        except InputError as error:
            assert error.place is not None
            self.refusals.append(Finding(error.place, "refused", error.message))

    def _add(self, text: str, file: str) -> None:
        """A file that was seen before, or that the program saved, is rehearsed but not checked."""
        path = os.path.realpath(file)
        is_new = path not in self._loaded and path not in (self._files.unwritten or ())
        self._loaded.add(path)
        self.vouched_for += " ".join(_VOUCHING.findall(text)).replace(",", " ").split()
        sites, has_names = self._sites_in(text, file)
        for site in sites:
            self._take(site, has_names, is_new)

    def _sites_in(self, text: str, file: str) -> tuple[list[Site], bool]:
        """And whether `wffN` is a name in them."""
        statements, has_names = self._interpreter.parse(text, file)
        document = None if is_network(file) else Document(text, file, self._interpreter.kb.limits)
        return [Site(statement, document) for statement in statements], has_names

    def _take(self, site: Site, has_names: bool, is_new: bool) -> None:
        written = site.statement
        if isinstance(written, Clear) and written.word != "clear-infer":
            self._finish()
            self.lives.append(Usage(self._interpreter, self._trials, self._setting))
            self._loaded.clear()
        try:
            for each in self._rehearse(site, has_names):
                if is_new:
                    self.lives[-1].add(each)
            if isinstance(written, Load):
                self._interpreter.loader.load(written.file, written.place.file, self._add)
        except ThinkaloudError as error:
            self._stop(error.at(written.place), written)

    def _stop(self, error: ThinkaloudError, statement: Statement) -> None:
        """A file cannot be read, or a limit is passed."""
        raise error from None

    def _rehearse(self, site: Site, has_names: bool) -> Sequence[Site]:
        """The site with its names spelt out, and those of the facts that it brings in."""
        interpreter, statement, facts = self._interpreter, site.statement, None
        try:
            statement = interpreter.admit(statement, has_names)
            if rehearse := interpreter.handlers[type(statement)].rehearse:
                work = partial(rehearse, interpreter, statement)
                facts = interpreter.runtime.journal.atomically(work)
        except InputError as error:
            is_in_table = isinstance(statement, LoadTable)
            place = error.place if error.place and is_in_table else statement.place
            self.refusals.append(Finding(place, "refused", error.message))
        if has_names and statement != site.statement:
            site = site.restated(statement)
        return [site, *(Site(fact, None) for fact in facts or ())]
