"""The command `compile`."""

from __future__ import annotations

import io
import sys
from pathlib import Path
from typing import Annotated

import typer

from thinkaloud.cli.options import LimitOption, SeedOption, limits_from
from thinkaloud.output import Output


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
