"""A program with all that it loads, rehearsed in a mind that neither acts nor infers."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from itertools import zip_longest
from pathlib import Path

from acting.check.findings import Finding
from acting.statements.loader import FROM_PYTHON, beside
from acting.statements.saving import saved_text
from acting.wiring import assemble
from kr.errors import InputError, Place, ThinkaloudError
from kr.knowledge import KnowledgeBase
from kr.limits import USUAL_LIMITS, Limits
from kr.statements import Clear, Load, Save, Statement

_STRING_OR_COMMENT = r'"(?:[^"\\]|\\.)*"|;.*'


@dataclass(eq=False, slots=True)
class Site:
    """A statement, in the lines of its file. Its text runs up to `following`."""

    statement: Statement
    lines: list[str]
    following: Place | None

    def find(self, spelling: str) -> Place | None:
        """Where this name or sign is first written in the statement, outside strings."""
        start, end = self.statement.place, self.following
        edge = r"[\w?/-]" if re.match(r"[\w?]", spelling) else r"[\w&<]"
        ending = r"(?![/-]*\w)" if re.search(r"\w$", spelling) else ""
        wanted = re.compile(rf"{_STRING_OR_COMMENT}|(?<!{edge})({re.escape(spelling)}){ending}")
        for line in range(start.line, (end.line if end else len(self.lines)) + 1):
            text = self.lines[line - 1]
            first = start.column - 1 if line == start.line else 0
            last = end.column - 1 if end and line == end.line else len(text)
            for found in wanted.finditer(text, first, last):
                if found[1]:
                    shown = re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", text)
                    return Place(start.file, line, found.start() + 1, shown)
        return None

    def finding(self, kind: str, message: str, *spellings: str) -> Finding:
        """A finding at the first of these spellings that the statement has, else at its start."""
        places = filter(None, map(self.find, spellings))
        return Finding(next(places, self.statement.place), kind, message)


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
        (statements, has_names), lines = self._interpreter.parse(text, file), text.split("\n")
        for written, following in zip_longest(statements, statements[1:]):
            statement = self._rehearse(written, has_names)
            if isinstance(statement, Clear) and statement.word != "clear-infer":
                self.lives.append([])
                self._loaded.clear()
            if is_written:
                self.lives[-1].append(Site(statement, lines, following and following.place))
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
