"""The examples check themselves with `expect`, and so do the SNePS programs beside this file."""

from pathlib import Path

import pytest

from thinkaloud import Mind

HERE = Path(__file__).parent
PROGRAMS = [*(HERE.parents[1] / "docs/examples").glob("*.snlog"), *HERE.glob("sneps/*.snlog")]


@pytest.mark.parametrize("path", sorted(PROGRAMS), ids=lambda path: path.stem)
def test_program(path):
    assert "\nexpect " in path.read_text(encoding="utf-8")
    Mind().load(path)
