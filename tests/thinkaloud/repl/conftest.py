import io
import shlex
import sys
from textwrap import dedent
from typing import NamedTuple

import pytest

from thinkaloud.launch import start


class Result(NamedTuple):
    status: int
    out: list[str]
    err: str


class Script(io.RawIOBase):
    """Input that is read a piece at a time. A function among the pieces is called in its turn."""

    def __init__(self, pieces):
        self.pieces = list(pieces)

    def readable(self):
        return True

    def readinto(self, buffer):
        while self.pieces and callable(self.pieces[0]):
            self.pieces.pop(0)()
        piece = self.pieces.pop(0) if self.pieces else b""
        data = piece if isinstance(piece, bytes) else f"{dedent(piece)}\n".encode()
        if rest := data[len(buffer) :]:
            self.pieces.insert(0, rest)
        buffer[: len(data) - len(rest)] = data[: len(buffer)]
        return len(data) - len(rest)


@pytest.fixture(autouse=True)
def _elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))


@pytest.fixture
def pipe(monkeypatch, capsys):
    """Run `thinkaloud COMMAND` with these lines as its input."""

    def run(*pieces, command="repl"):
        monkeypatch.setattr(sys, "argv", ["thinkaloud", *shlex.split(command)])
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BufferedReader(Script(pieces))))
        with pytest.raises(SystemExit) as stop:
            start()
        out, err = capsys.readouterr()
        return Result(stop.value.code, out.splitlines(), err)

    return run


@pytest.fixture
def writing(tmp_path):
    """A piece of input that saves a file, as an editor in another window would."""
    return lambda name, text: lambda: (tmp_path / name).write_text(dedent(text), encoding="utf-8")
