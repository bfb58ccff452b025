"""A program with all that it loads, and the way back from a name to where it is written."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import zip_longest
from pathlib import Path

from acting.check.findings import Finding
from acting.commands.files import find_file
from acting.interpreter import terms_of, with_terms
from acting.wffs import Wffs
from kr.errors import InputError, Place, ThinkaloudError
from kr.journal import Journal
from kr.limits import USUAL_LIMITS, Limits
from kr.statements import Command, Statement
from kr.syntax import parse_program, read_text

_CLEARS = frozenset({"clearkb", "set-mode-1", "set-mode-2", "set-mode-3"})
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


@dataclass(slots=True)
class Program:
    """Statements in the order in which they would run, each loaded file counted once."""

    limits: Limits = USUAL_LIMITS
    library: Sequence[Path] = ()
    sites: list[Site] = field(default_factory=list)
    files: list[Path] = field(default_factory=list)

    @classmethod
    def from_text(cls, text: str) -> Program:
        """A program that is not in a file; what it loads is sought in the current folder."""
        program = cls()
        program._add(text, Path("<text>"), [])
        return program

    def read(self, path: Path) -> None:
        """Add a file and whatever it loads."""
        self._read(path, [])

    def lives(self) -> Iterator[list[Site]]:
        """The runs of statements between those that clear the mind, with `wff` names spelt out."""
        life: list[Site] = []
        wffs = Wffs(Journal())
        for site in self.sites:
            if isinstance(site.statement, Command) and site.statement.name in _CLEARS:
                yield life
                life = []
                wffs.clear()
            if "wff" in site.statement.place.text:
                with suppress(InputError):
                    site = replace(site, statement=with_terms(site.statement, wffs.resolve))
            for term in terms_of(site.statement):
                wffs.note(term)
            life.append(site)
        yield life

    def _read(self, path: Path, loading: list[Path]) -> None:
        text, identity = read_text(path, self.limits), path.resolve()
        if identity in loading:
            cycle = [*loading[loading.index(identity) :], identity]
            raise InputError(f"these files load each other: {' -> '.join(f.name for f in cycle)}")
        if len(loading) > self.limits.nesting:
            raise InputError(f"loads are nested more than {self.limits.nesting} deep")
        if identity not in self.files:
            self.files.append(identity)
            self._add(text, path, [*loading, identity])

    def _add(self, text: str, path: Path, loading: list[Path]) -> None:
        statements, lines = parse_program(text, str(path), self.limits), text.split("\n")
        written: set[str] = set()
        for statement, following in zip_longest(statements, statements[1:]):
            self.sites.append(Site(statement, lines, following.place if following else None))
            if not isinstance(statement, Command):
                continue
            if statement.name in _CLEARS:
                self.files = list(loading)
            elif statement.name == "save":
                written.add(statement.words[0])
            elif statement.name in ("load", "demo") and statement.words[0] not in written:
                try:
                    self._read(find_file(statement.words[0], str(path), self.library), loading)
                except ThinkaloudError as error:
                    raise error.at(statement.place) from None
