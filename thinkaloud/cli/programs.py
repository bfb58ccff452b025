"""The commands that run programs: `run`, `test` and `compile`."""

from __future__ import annotations

import io
import sys
from pathlib import Path
from typing import Annotated

import typer

from kr.errors import InputError, ThinkaloudError
from thinkaloud.cli.options import JsonOption, LimitOption, SeedOption, limits_from
from thinkaloud.views.output import Output
from thinkaloud.views.running import run_files


def run(
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="Programs, for one mind.")],
    as_json: JsonOption = False,
    seed: SeedOption = 0,
    limit: LimitOption = None,
) -> None:
    """Run programs, and print the answers and what is said.

    \b
    Example: thinkaloud run owls.snlog --json
    """
    run_files(files, as_json, seed, limits_from(limit))


def test(
    paths: Annotated[list[Path], typer.Argument(metavar="PATH...", help="Programs or folders.")],
    seed: SeedOption = 0,
    limit: LimitOption = None,
) -> None:
    """Check the `expect` statements of programs.

    Each program is run in a mind of its own. In a folder, hidden files and folders are passed over.

    \b
    Example: thinkaloud test examples/
    """
    from acting.events import Warned
    from acting.mind import Mind

    output, limits = Output(as_json=False), limits_from(limit)
    files = [file for path in paths for file in programs_in(path)]
    statuses = []
    for file in files:
        mind = Mind(seed=seed, limits=limits)
        mind.subscribe(output.event, Warned)
        try:
            mind.load(file)
        except ThinkaloudError as error:
            statuses.append(error.exit_status)
            output.line(f"FAIL {file}", "red")
            output.line(str(error))
        else:
            output.line(f"ok   {file}")
    output.line(f"{len(files) - len(statuses)} passed, {len(statuses)} failed")
    raise typer.Exit(max(statuses, default=0))


def compile_files(
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="Programs, in order.")],
    seed: SeedOption = 0,
    limit: LimitOption = None,
) -> None:
    """Print a mind as one clingo program.

    The programs are run first, and what the mind then holds is printed.

    \b
    Example: thinkaloud compile owls.snlog | clingo --enum-mode=cautious --quiet=1
    """
    from acting.driver import Driver
    from acting.events import Warned
    from acting.mind import Mind

    mind = Mind(seed=seed, limits=limits_from(limit))
    mind.subscribe(Output(as_json=False).event, Warned)
    for file in files:
        mind.load(file)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    sys.stdout.write(Driver(mind).as_clingo())


def programs_in(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    found = (file for file in path.rglob("*.snlog") if not _is_hidden(file.relative_to(path)))
    files = sorted(file for file in found if file.is_file())
    if not files:
        raise InputError(f"there are no .snlog files under {path}")
    return files


def _is_hidden(path: Path) -> bool:
    return any(part.startswith(".") for part in path.parts)
