"""Running each planner as its users do: a whole process, from the PDDL files to a plan."""

from __future__ import annotations

import os
import resource
import shutil
import subprocess
import sys
import tempfile
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from benchmarks.planning.validate import Validator, read

OURS, LAMA, PYPERPLAN = "thinkaloud", "lama-first", "pyperplan"

_MEMORY = 4 << 30


class Run(NamedTuple):
    """`steps` is None if no plan was found in time."""

    seconds: float
    steps: int | None


def _command(planner: str) -> tuple[list[str], str]:
    """The command, less the two files, and the file where the plan will be."""
    if planner == OURS:
        return ["-m", "thinkaloud", "plan"], "printed"
    if planner == PYPERPLAN:
        return ["-m", "pyperplan", "--search", "gbf", "--heuristic", "hff"], "problem.pddl.soln"
    package = find_spec("up_fast_downward")
    assert package is not None and package.origin is not None
    driver = Path(package.origin).parent / "downward" / "fast-downward.py"
    return [str(driver), "--alias", "lama-first"], "sas_plan"


def run(planner: str, domain: Path, problem: Path, seconds: int) -> Run:
    def limit() -> None:
        resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds))
        resource.setrlimit(resource.RLIMIT_AS, (_MEMORY, _MEMORY))

    command, plan = _command(planner)
    with tempfile.TemporaryDirectory() as name, Path(name, "printed").open("w") as printed:
        shutil.copy(domain, Path(name, "domain.pddl"))
        shutil.copy(problem, Path(name, "problem.pddl"))
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        status = subprocess.run(
            [sys.executable, *command, "domain.pddl", "problem.pddl"],
            stdout=printed,
            stderr=subprocess.DEVNULL,
            cwd=name,
            # pyperplan's search follows the order of its sets. Bytecode is cached, as by pip.
            env=os.environ | {"PYTHONHASHSEED": "0", "PYTHONDONTWRITEBYTECODE": ""},
            preexec_fn=limit,
        ).returncode
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        taken = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
        if status or taken > seconds or not Path(name, plan).exists():
            return Run(taken, None)
        steps = read(Path(name, plan).read_text())
    if planner == OURS and not Validator(domain, problem).is_plan(steps):
        raise SystemExit(f"the plan for {problem} is wrong")
    return Run(taken, len(steps))
