"""Loading programs from files."""

from __future__ import annotations

import os
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from acting.commands.table import command
from kr.errors import InputError
from kr.statements import Command
from kr.syntax import read_text

if TYPE_CHECKING:
    from acting.core import Core

_DEEPEST_LOAD = 50


def beside(name: str, naming_file: str) -> Path:
    """The path that a file means by a name: relative to that file, if it is one."""
    folder = Path() if naming_file.startswith("<") else Path(naming_file).parent
    return Path(os.path.normpath(folder / os.path.expanduser(name)))


@command("load", "demo")
def _load(core: Core, load: Command) -> None:
    load_file(core, load.words[0], load.place.file, echo=load.name == "demo")


def load_file(core: Core, name: str, naming_file: str = "<python>", echo: bool = False) -> None:
    """Run a file's statements. Unless the mind is sealed, its text is read afresh."""
    from acting.interpreter import run_text

    if core.sealed and core.loads.get((naming_file, name)) not in core.sources:
        raise InputError(f"{name} is not among the files that came with this agent")
    if not core.sealed:
        path = find_file(name, naming_file, core.library)
        core.sources[str(path)] = read_text(path, core.limits)
        core.loads[naming_file, name] = str(path)
    file = core.loads[naming_file, name]
    if any(os.path.realpath(file) == os.path.realpath(other) for other in core.loading):
        raise InputError(f"these files load each other: {' -> '.join([*core.loading, file])}")
    if len(core.loading) >= _DEEPEST_LOAD:
        raise InputError(f"files load each other more than {_DEEPEST_LOAD} deep")
    core.loading.append(file)
    try:
        run_text(core, core.sources[file], file, echo)
    finally:
        core.loading.pop()


def find_file(name: str, naming_file: str, library: Iterable[Path]) -> Path:
    """Look beside the naming file, then in the library; `.snlog` may be left out."""
    path = beside(name, naming_file)
    places = [path, *(folder / name for folder in library)]
    candidates = [each for place in places for each in (place, Path(f"{place}.snlog"))]
    return next(filter(os.path.isfile, candidates), path)
