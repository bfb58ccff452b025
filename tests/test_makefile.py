"""How `make` chooses a Python, shown with scripts that stand in for an old one and a new one."""

import shutil
import subprocess
import sys

import pytest

from tests import ROOT

MAKE = shutil.which("make")
pytestmark = pytest.mark.skipif(not MAKE or sys.platform == "win32", reason="needs make and sh")
OLD, NEW = 'test "$1" = --version && echo Python 3.9.6', "true"


@pytest.fixture
def make(folder):
    def run(scripts, *words):
        for name, body in {"pyproject.toml": "", **scripts}.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(f"#!/bin/sh\n{body}\n")
            (folder / name).chmod(0o755)
        command = [MAKE, "--file", ROOT / "Makefile", "demo", *words]
        return subprocess.run(command, env={"PATH": folder / "bin"}, capture_output=True, text=True)

    return run


@pytest.mark.parametrize("words", [(), ("PYTHON=python3",)])
def test_with_only_an_old_python_it_says_what_is_needed_and_makes_nothing(make, folder, words):
    done = make({"bin/python3": OLD}, *words)
    assert done.returncode and not (folder / ".venv").exists()
    assert "needs Python 3.11 or later, and python3 is: Python 3.9.6" in done.stderr


@pytest.mark.parametrize(
    ("left", "is_stale"),
    [
        ({}, True),
        ({".venv/bin/python": OLD, ".venv/installed": ""}, True),
        ({".venv/bin/python": NEW, ".venv/bin/pip": "false", ".venv/installed": ""}, True),
        ({".venv/bin/python": NEW, ".venv/bin/pip": "true"}, False),
    ],
)
def test_a_newer_python_replaces_a_venv_only_if_that_is_stale(make, left, is_stale):
    plan = make({"bin/python3": OLD, "bin/python3.12": NEW, **left}, "--dry-run").stdout
    assert ("python3.12 -m venv --clear .venv" in plan) == is_stale
    assert "pip install" in plan
