"""What `check` finds in the open files, and in those that they load."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from ctypes import c_ulong, py_object, pythonapi
from pathlib import Path
from threading import get_ident
from typing import NamedTuple

from acting.check import Finding, Given
from acting.check.rechecking import Carryover, Recheck
from kr.errors import ThinkaloudError
from kr.statements import Loading
from thinkaloud.editing.project import Project
from thinkaloud.session.checking import best_guess, shipped_folders

#: The kinds of finding at which a run would stop.
ERRORS = ("error", "refused")
_MOST_NUDGES = 3


class Checkup(NamedTuple):
    """`texts` are those that it was made from, with None for a file that could not be read."""

    texts: dict[Path, str | None]
    given: Given
    findings: list[Finding]


class _Overdue(BaseException):
    """Raised in the checking thread by another."""


class Checker:
    """It is for one thread. A file that another open one loads is checked as part of that."""

    def __init__(self) -> None:
        self._carryovers: dict[Path, Carryover] = {}
        self._reports: dict[Path, Checkup] = {}
        self._running = 0, Carryover()
        self._seen_at: deque[object] = deque(maxlen=_MOST_NUDGES)

    def nudge(self) -> bool:
        """From another thread, now and then: give up a statement that it is found at each time.

        Some formulas take exponential time to compile, and that work has no place to stop.
        """
        thread, carryover = self._running
        self._seen_at.append(site := carryover.at)
        if site is None or isinstance(site.statement, Loading):
            return False
        if is_stuck := self._seen_at.count(site) == _MOST_NUDGES:
            carryover.too_slow.add(site.statement[1:])
            carryover.at = None
            pythonapi.PyThreadState_SetAsyncExc(c_ulong(thread), py_object(_Overdue))
        return is_stuck

    def findings(self, project: Project) -> dict[Path, list[Finding]]:
        for path in self._carryovers.keys() - project.opened.keys():
            del self._carryovers[path]
            self._reports.pop(path, None)
        found: dict[Path, dict[Finding, None]] = {path: {} for path in project.opened}
        for root in project.roots(project.opened):
            homes: dict[str, dict[Finding, None]] = {}
            for finding in self.report(project, root).findings:
                if (file := finding.place.file) not in homes:
                    homes[file] = found.setdefault(project.known_as(Path(file)), {})
                homes[file][finding] = None
        return {path: list(findings) for path, findings in found.items()}

    def report(self, project: Project, root: Path) -> Checkup:
        texts, report = dict(_texts(project, root)), self._reports.get(root)
        if report is None or report.texts != texts:
            program = self._rehearsal(project, root)
            given, findings = best_guess(program)
            report = Checkup(texts, given.with_names(program.vouched_for), findings)
            self._reports[root] = report
        return report

    def _rehearsal(self, project: Project, root: Path) -> Recheck:
        carryover = self._carryovers.setdefault(root, Carryover())
        while True:
            self._running = get_ident(), carryover
            self._seen_at.clear()
            with suppress(_Overdue):
                program = Recheck(project, carryover, project.limits, shipped_folders())
                program.read(root)
                return program


def syntax_errors(project: Project) -> dict[Path, list[Finding]]:
    """Of the open files that have some. This needs no check, and so no checker."""
    return {
        Path(script.file): [Finding(e.place, "error", e.message) for e in errors if e.place]
        for script in project.scripts(project.opened)
        if (errors := script.errors())
    }


def _texts(project: Project, root: Path) -> Iterator[tuple[Path, str | None]]:
    files = project.program(root)
    tables = [path for file in files for _, path in project.loads(file) if path not in files]
    for path in (*files, *tables):
        text = None
        with suppress(ThinkaloudError):
            text = project.whole_table(path) if path in tables else project.text(path)
        yield path, text
