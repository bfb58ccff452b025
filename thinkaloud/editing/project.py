"""The files that an editor has open, those on disk, and which of them load which."""

from __future__ import annotations

import os
import re
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import chain, islice
from pathlib import Path
from threading import Lock

from acting.check import is_network
from acting.check.rechecking import DraftLoader
from kr.errors import InputError, ThinkaloudError
from kr.journal import Journal
from kr.limits import Limits
from kr.statements import Load, Loading, LoadTable
from kr.syntax import read_text
from kr.syntax.passages import Script
from thinkaloud.editing.buffers import Buffer
from thinkaloud.session.checking import shipped_folders

MOST_ROWS = 10_000
_SEARCH_SECONDS = 3.0
_PASSED_OVER = re.compile(r"\..*|node_modules|site-packages|__pycache__")


class Shelf:
    """What has been read and parsed, kept from one edit to the next. Threads may share it."""

    def __init__(self, limits: Limits) -> None:
        self.limits = limits
        self._read: dict[Path, tuple[object, Buffer]] = {}
        self._scripts: dict[Path, tuple[str, Script]] = {}
        self._parsing: dict[Path, Lock] = {}

    def read(self, path: Path, limits: Limits) -> Buffer:
        stamp = None
        with suppress(OSError, ValueError):
            status = path.stat()
            stamp = status.st_mtime_ns, status.st_size, status.st_ino
        # A pipe would never end, and the standard input is the editor's.
        if stamp and not path.is_file() and not path.is_dir():
            raise InputError(f"{path} is not an ordinary file")
        if (known := self._read.get(path)) is None or known[0] != stamp:
            known = self._read[path] = stamp, Buffer(read_text(path, limits, tidy=False))
        return known[1]

    def script(self, path: Path, text: str) -> Script:
        with self._parsing.setdefault(path, Lock()):
            known, script = self._scripts.get(path, (None, None))
            if script is None or known != text:
                script = Script(text, str(path), self.limits, script)
                self._scripts[path] = text, script
            return script

    def forget(self, path: Path) -> None:
        self._read.pop(path, None)
        self._scripts.pop(path, None)


class Project:
    """The files at one moment. What is `opened` hides the file of its path, saved or not.

    Loaders of a file are sought in the `folders`; `was_searched_whole` unless time ran out.
    """

    def __init__(
        self, shelf: Shelf, opened: Mapping[Path, Buffer], folders: Sequence[Path] = ()
    ) -> None:
        self.opened, self.limits, self._shelf = dict(opened), shelf.limits, shelf
        self._folders = folders
        self.was_searched_whole = True
        self._by_real_path = {os.path.realpath(path): path for path in opened}
        self._buffers = dict(opened)
        self._loader = DraftLoader(Journal(), self.limits, self)
        self._loader.files.library += shipped_folders()
        self._loads: dict[Path, list[tuple[Loading, Path]]] = {}

    def known_as(self, path: Path) -> Path:
        """The editor may have opened it through a link."""
        with suppress(ValueError):
            return self._by_real_path.get(os.path.realpath(path), path)
        return path

    def has(self, path: Path) -> bool:
        return self.known_as(path) in self.opened

    def buffer(self, path: Path, limits: Limits | None = None) -> Buffer:
        if path not in self._buffers:
            buffer = self.opened.get(self.known_as(path))
            self._buffers[path] = buffer or self._shelf.read(path, limits or self.limits)
        return self._buffers[path]

    def text(self, path: Path) -> str:
        return self.buffer(path).text

    def whole_table(self, path: Path) -> str:
        return self.buffer(path, Limits()).text

    def table(self, path: Path) -> str:
        """Its first rows, which end where no quotation is open."""
        text = self.whole_table(path)
        if len(lines := text.split("\n", MOST_ROWS + 1)) <= MOST_ROWS + 1:
            return text
        quotes = text.count('"', 0, len(text) - len(lines.pop()))
        while quotes % 2 and len(lines) > MOST_ROWS // 2:
            quotes -= lines.pop().count('"')
        return "\n".join([*lines, ""])

    def script(self, path: Path) -> Script:
        return self._shelf.script(path, self.text(path))

    def target(self, statement: Loading) -> Path:
        suffix = ".csv" if isinstance(statement, LoadTable) else ".snlog"
        return self.known_as(self._loader.locate(statement.file, statement.place.file, suffix))

    def loads(self, path: Path) -> list[tuple[Loading, Path]]:
        if path not in self._loads:
            self._loads[path] = [
                (statement, self.target(statement))
                for script in self.scripts([path])
                for _, passage in script.passages
                for statement in passage.statements
                if type(statement) is Load or type(statement) is LoadTable
            ]
        return self._loads[path]

    def scripts(self, paths: Iterable[Path]) -> Iterator[Script]:
        """Of those that are programs, and can be read."""
        for path in paths:
            with suppress(ThinkaloudError):
                if not is_network(path.name):
                    yield self.script(path)

    def program(self, root: Path) -> list[Path]:
        """A file and all that it loads, but for tables."""
        files = [root]
        for file in files:
            loaded = (path for statement, path in self.loads(file) if type(statement) is Load)
            files += [path for path in dict.fromkeys(loaded) if path not in files]
        return files

    def roots(self, candidates: Iterable[Path]) -> list[Path]:
        """Those that none of the others loads, unless it loads that one in turn."""
        programs = {path: self.program(path) for path in candidates}
        return [
            path
            for path, files in programs.items()
            if not any(path in others and other not in files for other, others in programs.items())
        ]

    def loaders(self, path: Path, on_disk: bool) -> list[Path]:
        """A file, and all that load it, directly or not."""
        found = [path]
        for file in found:
            for other in (*self.opened, *(self.on_disk if on_disk else ())):
                is_candidate = other not in found and self._may_name(other, file)
                if is_candidate and any(target == file for _, target in self.loads(other)):
                    found.append(other)
        return found

    def around(self, path: Path, on_disk: bool = False) -> list[Path]:
        """The files of every program that this one is part of, itself first."""
        roots = self.loaders(path, on_disk)
        return [*dict.fromkeys(file for root in roots for file in self.program(root))]

    def _may_name(self, path: Path, other: Path) -> bool:
        with suppress(ThinkaloudError):
            return other.stem in self.text(path)
        return False

    @cached_property
    def on_disk(self) -> list[Path]:
        """The programs of the workspace, and those beside or just above an open file."""
        near = [folder for path in self.opened for folder in path.parents[:2]]
        walks = [*(islice(os.walk(folder), 1) for folder in near), *map(os.walk, self._folders)]
        files: dict[str, Path] = {}
        deadline = time.monotonic() + _SEARCH_SECONDS
        for folder, inner, names in chain(*walks):
            inner[:] = sorted(name for name in inner if not _PASSED_OVER.fullmatch(name))
            for name in sorted(names):
                if name.endswith(".snlog") and not name.startswith("."):
                    path = Path(folder, name)
                    files.setdefault(os.path.realpath(path), self.known_as(path))
            if time.monotonic() > deadline:
                self.was_searched_whole = False
                break
        return [*files.values()]
