"""Install each dependency at its very lower bound, and run the tests that lean on a library.

Arguments go to pytest, in place of those tests. The oldest wheels exist only for Python 3.11.
"""

import os
import re
import subprocess
import sys
import tempfile
import tomllib
import venv
from itertools import chain
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
TESTS = [
    "acting/plans/search/test_downward.py",
    "acting/worlds",
    "domains/wumpus/test_routes.py",
    "domains/wumpus/test_wumpus_world.py",
    "kr/engine/test_against_truth_table.py",
    "kr/revision",
    "kr/solutions",
    "kr/syntax",
    "thinkaloud",
]

if sys.version_info[:2] != (3, 11):
    sys.exit("the oldest wheels need Python 3.11: make lower-bounds PYTHON=python3.11")
settings = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
project, builders = settings["project"], settings["build-system"]["requires"]
needs = chain(builders, project["dependencies"], *project["optional-dependencies"].values())
bounds = (re.match(r"([\w-]+)(?:\[.*\])?>=([\d.]+)", each) for each in needs)
pins = [f"{bound[1]}=={bound[2]}" for bound in bounds if bound]

with tempfile.TemporaryDirectory() as scratch:
    venv.create(scratch, with_pip=True)
    scripts = Path(scratch, "Scripts" if os.name == "nt" else "bin")
    python, pinned = scripts / "python", Path(scratch, "pins.txt")
    pinned.write_text("\n".join(pins))
    # pip would take many minutes to find the other packages that agree with these.
    install = [scripts / "uv", "pip", "install", "--quiet", "--compile", "--python", python]
    for command in (
        [python, "-m", "pip", "install", "--quiet", "uv"],
        [*install, "-c", pinned, "-b", pinned, "--editable", ".[dev,fast-downward]"],
        [scripts / "lint-imports", "--no-cache"],
        [python, "-m", "pytest", "-q", *(sys.argv[1:] or (f"tests/{each}" for each in TESTS))],
    ):
        if subprocess.run(command, cwd=ROOT).returncode:
            sys.exit(f"failed with {', '.join(pins)}")
print(f"It works with {', '.join(pins)}.")
