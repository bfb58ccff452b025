"""The one harness for the command line: `command` in this process, `spawn` for a real one."""

import gc
import io
import json
import os
import shlex
import signal
import subprocess
import sys
from contextlib import ExitStack
from functools import cache
from pathlib import Path
from textwrap import dedent
from typing import NamedTuple

import pytest
from typer.main import get_command

from tests import ROOT
from thinkaloud.launch import start

# Typer builds every command anew for each run, which takes longer than most of these runs.
built_once = cache(get_command)


class Result(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def events(self):
        return [json.loads(line) for line in self.out.splitlines()]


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


def pytest_configure():
    # A shell's background job starts with Ctrl-C ignored, and its children would inherit that.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    # By default a sixth of the time goes on looking for cycles, mostly among pytest's own objects.
    gc.set_threshold(30_000)


def pytest_collection_finish():
    gc.freeze()


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """An empty folder to work in."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    return tmp_path


@pytest.fixture
def writing(folder):
    """Gives a function that saves a file: now, or amid input, as an editor might."""

    def write(name, text):
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text(dedent(text), encoding="utf-8")

    return lambda name, text: lambda: write(name, text)


@pytest.fixture
def command(writing, monkeypatch, capsys):
    """Runs `thinkaloud WORDS` on some input. `lib__a_snlog=TEXT` first writes lib/a.snlog."""
    monkeypatch.setattr("typer.main.get_command", built_once)

    def run(words, *typed, **files):
        for name, text in files.items():
            writing(".".join(name.replace("__", "/").rsplit("_", 1)), text)()
        monkeypatch.setattr(sys, "argv", ["thinkaloud", *shlex.split(words)])
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BufferedReader(Script(typed))))
        with pytest.raises(SystemExit) as stop:
            start()
        return Result(stop.value.code, *capsys.readouterr())

    return run


@pytest.fixture
def pipe(command):
    """`command` for a conversation: the input comes first, and the output is a list of lines."""

    def run(*typed, words="repl"):
        result = command(words, *typed)
        return result._replace(out=result.out.splitlines())

    return run


@pytest.fixture
def spawn(folder):
    """Starts `thinkaloud WORDS`, with pipes, or through pexpect on a `screen` of (rows, columns).

    `python` replaces the interpreter's own arguments, and other keywords go in the environment.
    """

    def run(words, screen=None, python=("-m", "thinkaloud"), **variables):
        arguments = [*python, *shlex.split(words)]
        env = {k: v for k, v in os.environ.items() if k not in ("NO_COLOR", "LINES", "COLUMNS")}
        env |= {"TERM": "xterm", "XDG_STATE_HOME": str(folder), "PYTHONPATH": str(ROOT)}
        options = {"env": env | variables, "encoding": "utf-8"}
        if screen is None:
            pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
            child = subprocess.Popen([sys.executable, *arguments], **pipes, **options)
            children.enter_context(child)
            children.callback(child.kill)
            return child
        if sys.platform == "win32":
            pytest.skip("needs a pseudo-terminal")
        pexpect = pytest.importorskip("pexpect")
        child = pexpect.spawn(sys.executable, arguments, dimensions=screen, timeout=120, **options)
        child.delaybeforesend = None
        children.callback(child.close, force=True)
        return child

    with ExitStack() as children:
        yield run
