"""The transcripts in transcripts/. If one fails after a deliberate change: `make transcripts`."""

import re
import runpy

import pytest

from acting.transcripts.reader import read_transcript
from tests import ROOT

RECORD = runpy.run_path(str(ROOT / "transcripts" / "record.py"))


@pytest.mark.parametrize("name", RECORD["SHOWCASES"])
def test_it_verifies_and_shows_what_it_is_there_for(name, curated, command):
    path = curated / f"{name}.jsonl"
    status, out, err = command(f"replay '{path}' --verify")
    assert status == 0, f"{out}{err}If the change is meant, run `make transcripts`."
    assert RECORD["SHOWCASES"][name].shows(RECORD["Run"](read_transcript(path).events))


def test_each_has_its_line_in_the_readme(curated):
    listed = re.findall(r"^\| \[(\w+)\.jsonl\]", (curated / "README.md").read_text(), re.MULTILINE)
    assert listed == list(RECORD["SHOWCASES"])
    assert sorted(path.stem for path in curated.glob("*.jsonl")) == sorted(listed)


def test_the_published_run_is_the_demo(curated):
    assert [read_transcript(curated / "published.jsonl").header["seed"]] == RECORD["DEMO_SEEDS"]
