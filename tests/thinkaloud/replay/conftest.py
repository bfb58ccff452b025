import json
from pathlib import Path

import pytest

from tests import ROOT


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
