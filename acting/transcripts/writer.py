"""Putting a transcript's lines in a file."""

from __future__ import annotations

import json
import os
from typing import BinaryIO

from acting.events import Json
from kr.errors import InputError


def as_line(event: Json) -> str:
    """ASCII alone, so that no editor's choice of encoding or of quotes can change a transcript."""
    try:
        return json.dumps(event, separators=(",", ":"), allow_nan=False)
    except (TypeError, ValueError) as error:
        what = "a reward" if "event" in event else "the world's options()"
        raise InputError(f"{what} cannot be recorded: {error}") from None


class Writer:
    """Each line reaches the file at once. The file is not touched until there is a line for it."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self._path = path
        self._file: BinaryIO | None = None

    def write(self, event: Json) -> None:
        try:
            self._write(as_line(event))
        except OSError as error:
            raise InputError(f"cannot record in {self._path}: {error.strerror}") from None

    def _write(self, line: str) -> None:
        if self._file is None:
            self._file = open(self._path, "wb", buffering=0)  # noqa: SIM115
        data = f"{line}\n".encode("ascii")
        while data:
            data = data[self._file.write(data) :]

    def close(self) -> None:
        if self._file is not None:
            self._file.close()
