"""Install from a wheel and from a git URL, with no extra, and use it as a stranger would."""

import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
POSIX = os.name != "nt"
DEMO = re.findall(r"/thinkaloud (wumpus .*)", (ROOT / "Makefile").read_text())[0].split()


def run(*command: object, cwd: Path, expect: str = "", typed: str = "") -> None:
    words = list(map(str, command))
    done = subprocess.run(words, cwd=cwd, input=typed, capture_output=True, text=True)
    if done.returncode or expect not in done.stdout:
        sys.exit(f"failed: {' '.join(words)}\n{done.stdout}\n{done.stderr}")


def advice(*command: object, cwd: Path) -> list[str]:
    """The install command that this one names, as it lacks an extra."""
    done = subprocess.run(list(map(str, command)), cwd=cwd, capture_output=True, text=True)
    if "install it with" not in done.stderr:
        sys.exit(f"no install command from {command}\n{done.stdout}\n{done.stderr}")
    return [word.strip('"') for word in shlex.split(done.stderr.splitlines()[-1], posix=POSIX)]


with tempfile.TemporaryDirectory() as scratch:
    home = Path(scratch).resolve()
    venv.create(home / "env", with_pip=True)
    scripts = home / "env" / ("bin" if POSIX else "Scripts")
    python, thinkaloud = scripts / "python", scripts / "thinkaloud"
    run(python, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", home, ROOT, cwd=home)
    [wheel] = home.glob("*.whl")
    run(python, "-m", "pip", "install", wheel, cwd=home)

    # The user's own package has the same name as one of ours.
    work = home / "work"
    (work / "domains").mkdir(parents=True)
    (work / "domains" / "__init__.py").write_text("raise ImportError('the wrong domains')")
    demo = [*DEMO, "--record", "demo.jsonl"]
    for command in ([thinkaloud], [python, "-m", "thinkaloud"]):
        run(*command, "--version", cwd=work, expect="thinkaloud")
        run(*command, *demo, cwd=work, expect="966")
        run(*command, cwd=work, typed="A => B.\nA.\nwhy B\n", expect="If A, then B")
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

    shown = "from thinkaloud import Mind; print(Mind('A.').ask('A')._repr_mimebundle_())"
    run(python, "-P", "-c", shown, cwd=work, expect="<table")
    if advice(thinkaloud, "evaluate", "--plot", "a.png", cwd=work)[-1] != f"{wheel}[plot]":
        sys.exit("the command that installs an extra does not name the wheel")

    # A repository of the files as they are now, committed or not.
    repository = home / "repository.git"
    git = ["git", "--git-dir", repository, "--work-tree", ROOT]
    author = ["-c", "user.name=check", "-c", "user.email=", "-c", "commit.gpgsign=false"]
    run("git", "init", "--bare", repository, cwd=home)
    run(*git, "add", "--all", cwd=ROOT)
    run(*git, *author, "commit", "--message", "All", cwd=ROOT)
    run(python, "-m", "pip", "uninstall", "--yes", "thinkaloud", cwd=home)
    run(python, "-m", "pip", "install", f"git+{repository.as_uri()}", cwd=home)
    run(thinkaloud, *DEMO, cwd=work, expect="966")
    team = [python, "-P", "-c", "import domains.wumpus.zoo"]
    run(*advice(*team, cwd=work), cwd=work)
    run(*team, cwd=work)
print("It works from a wheel and from a git URL, in a clean environment.")
