"""Build a wheel, install it in a clean environment, and use it as a stranger would."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
DEMO = re.findall(r"/thinkaloud (wumpus .*)", (ROOT / "Makefile").read_text())[0].split()


def run(*command: object, cwd: Path, expect: str = "", typed: str = "") -> None:
    words = list(map(str, command))
    done = subprocess.run(words, cwd=cwd, input=typed, capture_output=True, text=True)
    if done.returncode or expect not in done.stdout:
        sys.exit(f"failed: {' '.join(words)}\n{done.stdout}\n{done.stderr}")


with tempfile.TemporaryDirectory() as scratch:
    home = Path(scratch)
    venv.create(home / "env", with_pip=True)
    scripts = home / "env" / ("Scripts" if os.name == "nt" else "bin")
    python, thinkaloud = scripts / "python", scripts / "thinkaloud"
    run(python, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", home, ROOT, cwd=home)
    run(python, "-m", "pip", "install", *home.glob("*.whl"), cwd=home)

    # The user's own package has the same name as one of ours.
    work = home / "work"
    (work / "domains").mkdir(parents=True)
    (work / "domains" / "__init__.py").write_text("raise ImportError('the wrong domains')")
    demo = [*DEMO, "--record", "demo.jsonl"]
    for command in ([thinkaloud], [python, "-m", "thinkaloud"]):
        run(*command, "--version", cwd=work, expect="thinkaloud")
        run(*command, *demo, cwd=work, expect="966")
        run(*command, cwd=work, typed="A => B.\nA.\nwhy B\n", expect="because")
        run(*command, "replay", "demo.jsonl", "--html", "demo.html", cwd=work)
        page = work / "demo.html"
        if "</html>" not in page.read_text(encoding="utf-8"):
            sys.exit("the viewer's page is incomplete")
        page.unlink()

    # A world in a package of its own, installed beside ours, with its source gone.
    run(thinkaloud, "new", "orchard", cwd=home)
    run(python, "-m", "pip", "install", "--no-deps", home / "orchard", cwd=home)
    shutil.rmtree(home / "orchard")
    run(thinkaloud, "worlds", cwd=work, expect="orchard\n  options  boxes\n  agents   agent")
    run(thinkaloud, "check", "--world", "orchard", cwd=work, expect="keeps every promise")
    world = ["orchard", "--option", "boxes=5"]
    run(thinkaloud, "play", *world, "--record", "own.jsonl", cwd=work, expect="So the prize")
    run(thinkaloud, "replay", "own.jsonl", cwd=work, expect="believes it to be")
    run(thinkaloud, "replay", "own.jsonl", "--verify", cwd=work, expect="verified")
    games = ["--episodes", "4", "--jobs", "2", "--json"]
    run(thinkaloud, "evaluate", "--world", *world, *games, cwd=work, expect='"won": 1.0')
print("The wheel works from a clean environment.")
