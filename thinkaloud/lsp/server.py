"""Following the editor's documents, and publishing diagnostics from a thread of their own."""

from __future__ import annotations

import asyncio
import gc
import time
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import TypeVar, cast

from lsprotocol import types
from pygls.exceptions import PyglsError
from pygls.lsp.server import LanguageServer
from pygls.protocol import LanguageServerProtocol, lsp_method

from acting.check import Finding
from kr.errors import ThinkaloudError
from kr.limits import Limits
from thinkaloud import __version__
from thinkaloud.editing.buffers import Buffer
from thinkaloud.editing.diagnosis import ERRORS, Checker, syntax_errors
from thinkaloud.editing.project import Project, Shelf
from thinkaloud.lsp.documents import Documents

T = TypeVar("T")

MOST_DIAGNOSTICS = 5_000
_ERROR, _WARNING = types.DiagnosticSeverity.Error.value, types.DiagnosticSeverity.Warning.value
# A check that takes longer than this does not keep syntax errors waiting.
_PATIENCE = 3.0
_LONG = 0.3


class _Protocol(LanguageServerProtocol):
    @lsp_method(types.TEXT_DOCUMENT_DID_CHANGE)
    def lsp_text_document__did_change(self, params: types.DidChangeTextDocumentParams) -> None:
        """pygls's own would first trim the positions to fit its idea of the lines."""
        server, document = cast(SnlogServer, self._server), params.text_document
        server.documents.change(document.uri, document.version, params.content_changes)
        server.recheck()

    def publish(self, params: object) -> None:
        """As plain JSON, since thousands of the library's objects take longer than the check."""
        method = types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS
        self._send_data({"jsonrpc": self.VERSION, "method": method, "params": params})


class SnlogServer(LanguageServer):
    def __init__(self, limits: Limits) -> None:
        super().__init__("thinkaloud", __version__, protocol_cls=_Protocol)
        self.documents, self.checker = Documents(), Checker()
        self.shelf = Shelf(limits)
        self._worker = ThreadPoolExecutor(max_workers=1)
        self._published: dict[Path, object] = {}
        self._tasks: list[asyncio.Task[None]] = []
        self._edited = asyncio.Event()

    def project(self) -> Project:
        workspace = self.workspace
        uris = [each.uri for each in workspace.folders.values()] or [workspace.root_uri]
        folders = [self.documents.path(uri) for uri in uris if uri]
        return Project(self.shelf, self.documents.buffers, folders)

    def with_checker(self, work: Callable[[], T]) -> asyncio.Future[T]:
        return asyncio.wrap_future(self._worker.submit(work))

    async def _keep_nudging(self) -> None:
        while True:
            await asyncio.sleep(_PATIENCE)
            self.checker.nudge()

    def recheck(self) -> None:
        """Edits that come during a check are all covered by the next one."""
        self._edited.set()
        if not self._tasks:
            self._tasks += map(asyncio.create_task, (self._keep_checking(), self._keep_nudging()))

    async def _keep_checking(self) -> None:
        while True:
            await self._edited.wait()
            try:
                await self._check()
            except Exception as error:
                self.report_server_error(error, PyglsError)

    async def _check(self) -> None:
        self._edited.clear()
        project, flawed = self.project(), set[Path]()
        checking = self.with_checker(lambda: self._findings(project))
        while not (await asyncio.wait([checking], timeout=_PATIENCE))[0]:
            errors = await asyncio.to_thread(syntax_errors, latest := self.project())
            flawed.update(errors)
            self._publish(latest, {path: errors.get(path, []) for path in flawed})
        found = checking.result()
        if not self._edited.is_set():
            self._publish(project, {path: [] for path in self._published} | found)

    def _findings(self, project: Project) -> dict[Path, list[Finding]]:
        start, found = time.thread_time(), self.checker.findings(project)
        if time.thread_time() - start > _LONG:
            # Or the collector would go through all that it made during some later edit.
            gc.collect(1)
        return found

    def _publish(self, project: Project, found: Mapping[Path, list[Finding]]) -> None:
        """An open file hears of each of its versions, and any other only of a change."""
        for path, findings in found.items():
            opened = project.opened.get(path)
            is_current = opened is self.documents.buffers.get(path)
            if is_current and self._published.get(path) != (opened, findings):
                params = {
                    "uri": self.documents.uri(path),
                    "diagnostics": self._diagnostics(project, path, findings),
                    **({"version": opened.version} if opened else {}),
                }
                cast(_Protocol, self.protocol).publish(params)
                self._published[path] = opened, findings

    def _diagnostics(self, project: Project, path: Path, findings: list[Finding]) -> list[object]:
        if len(findings) > MOST_DIAGNOSTICS:
            findings = sorted(findings, key=lambda each: each.kind not in ERRORS)[:MOST_DIAGNOSTICS]
        buffer, diagnostics = Buffer(""), list[object]()
        with suppress(ThinkaloudError):
            buffer = project.buffer(path) if findings else buffer
        for place, kind, message in findings:
            start, end = (
                {"line": line, "character": character}
                for line, character in self.documents.ends(buffer, place)
            )
            diagnostics.append(
                {
                    "range": {"start": start, "end": end},
                    "message": message,
                    "severity": _ERROR if kind in ERRORS else _WARNING,
                    "code": kind,
                    "source": "thinkaloud",
                }
            )
        return diagnostics
