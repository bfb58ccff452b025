"""Finding and reading the files that a program loads."""

from __future__ import annotations

import os
from collections.abc import Callable
from copy import deepcopy
from typing import TYPE_CHECKING

from kr.errors import InputError, ParseError
from kr.journal import Fixture, Journal, Scratch
from kr.limits import Limits
from kr.syntax import read_text

if TYPE_CHECKING:
    from pathlib import Path  # To import it takes longer than a short program runs.

FROM_PYTHON = "<python>"
_DEEPEST_LOAD = 50


class Files:
    """`sources` has the text of each file loaded, and `loads` the file that each `load` found.

    While it is `sealed` nothing else is read, and nothing is written, as for an agent that a
    transcript carries. If there is an `unwritten`, what is saved is kept there, by its real path.
    """

    def __init__(self) -> None:
        self.library: list[Path] = []
        self.sources: dict[str, str] = {}
        self.loads: dict[tuple[str, str], str] = {}
        self.sealed = False
        self.unwritten: dict[str, str] | None = None

    def add_to_library(self, folder: str | os.PathLike[str]) -> None:
        from pathlib import Path

        self.library.append(Path(folder))


class Loader:
    def __init__(self, journal: Journal, limits: Limits) -> None:
        self._limits = limits
        # A load that fails must still be recorded with the text that it read.
        self._files = Fixture(journal, Files(), export=deepcopy)
        self._loading: Scratch[tuple[str, ...]] = Scratch(journal, ())

    @property
    def files(self) -> Files:
        return self._files.value

    def load(self, name: str, naming_file: str, run: Callable[[str, str], None]) -> None:
        """Give `run` the text and the path of a program."""
        loading = self._loading.value
        text, file = self._read(name, naming_file, ".snlog", tidy=True)
        if self.is_loading(file):
            raise InputError(f"these files load each other: {' -> '.join([*loading, file])}")
        if len(loading) >= _DEEPEST_LOAD:
            raise InputError(f"files load each other more than {_DEEPEST_LOAD} deep")
        try:
            self._loading.during((*loading, file), lambda: run(text, file))
        except ParseError:
            if not file.lower().endswith((".csv", ".tsv")):
                raise
            example = f"`load {name} as Fact(?column)`"
            raise InputError(f"{file} is no program; for a table, write {example}") from None

    def read_table(self, name: str, naming_file: str) -> tuple[str, str]:
        """The text and the path. Curly quotes and the like are data here, so they stay."""
        return self._read(name, naming_file, ".csv", tidy=False)

    def _read(self, name: str, naming_file: str, suffix: str, tidy: bool) -> tuple[str, str]:
        """A file is read afresh unless sealed."""
        files = self.files
        if files.sealed and files.loads.get((naming_file, name)) not in files.sources:
            raise InputError(f"{name} is not among the files that came with this agent")
        if not files.sealed:
            path = self._find(name, naming_file, suffix)
            files.sources[path] = self._unwritten(path) or read_text(path, self._limits, tidy)
            files.loads[naming_file, name] = path
        file = files.loads[naming_file, name]
        return files.sources[file], file

    def is_loading(self, file: str) -> bool:
        return os.path.realpath(file) in map(os.path.realpath, self._loading.value)

    def _find(self, name: str, naming_file: str, suffix: str) -> str:
        """Look beside the naming file, then in the library; the suffix may be left out."""
        path = beside(name, naming_file)
        places = [path, *(str(folder / name) for folder in self.files.library)]
        candidates = [each for place in places for each in (place, place + suffix)]
        found = (it for it in candidates if self._unwritten(it) or os.path.isfile(it))
        return next(found, path)

    def _unwritten(self, path: str | Path) -> str | None:
        return (self.files.unwritten or {}).get(os.path.realpath(path))


def is_network(file: str) -> bool:
    return file.lower().endswith(".bif")


def beside(name: str, naming_file: str) -> str:
    """The path that a file means by a name: relative to that file, if it is one."""
    folder = "" if naming_file.startswith("<") else os.path.dirname(naming_file)
    return os.path.normpath(os.path.join(folder, os.path.expanduser(name)))
