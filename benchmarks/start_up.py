"""Whole processes, with their bytecode already cached."""

from __future__ import annotations

import os
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.table import Figures


def _process(*command: str) -> Figures:
    environment = {k: v for k, v in os.environ.items() if k != "PYTHONDONTWRITEBYTECODE"}
    spent = []
    for _ in range(10):
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        subprocess.run(command, env=environment, stdout=subprocess.DEVNULL, check=True)
        spent.append(sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before)
    return {"seconds": min(spent)}


def run() -> Figures:
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "owls.snlog")
        file.write_text("all(x)(Owl(x) => Hunts(x)).\nOwl(hoot).\nHunts(?x)?\n")
        return _process(str(Path(sys.executable).with_name("thinkaloud")), "run", str(file))


def imports() -> Figures:
    return _process(sys.executable, "-c", "import clingo")
