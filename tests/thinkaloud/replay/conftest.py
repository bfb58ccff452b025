import io
import json
import shlex
import sys
from pathlib import Path
from typing import NamedTuple

import pytest

from tests import ROOT
from thinkaloud.launch import start


class Result(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    """Runs `thinkaloud` in an empty folder, with `typed` on its standard input."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))

    def run(words, typed=""):
        monkeypatch.setattr(sys, "argv", ["thinkaloud", *shlex.split(words)])
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(typed.encode())))
        with pytest.raises(SystemExit) as stop:
            start()
        return Result(stop.value.code, *capsys.readouterr())

    return run


@pytest.fixture(scope="session")
def curated():
    return ROOT / "transcripts"


@pytest.fixture
def doctored(tmp_path, curated):
    """Writes x.jsonl: a transcript whose lines, as a list of dicts, `change` has altered."""

    def write(source, change=lambda lines: None):
        path = Path(source) if source.endswith(".jsonl") else curated / f"{source}.jsonl"
        lines = [json.loads(line) for line in path.read_text().splitlines()]
        change(lines)
        (tmp_path / "x.jsonl").write_text("".join(f"{json.dumps(line)}\n" for line in lines))
        return lines

    return write
