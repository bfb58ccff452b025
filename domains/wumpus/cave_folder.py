"""The caves in a folder, which may hold other files too."""

from __future__ import annotations

import os
import re
from collections.abc import Callable
from pathlib import Path

from acting.events import Warned
from domains.wumpus.cave import Cave
from domains.wumpus.cave_files import CaveFile, describe_ignored, is_meant_as_cave, parse_cave
from kr.errors import InputError
from kr.limits import Limits
from kr.syntax import read_text

# What people keep beside their caves, this command's own output included.
_NOT_CAVES = re.compile(r"^\.|^readme|^licen[cs]e|\.(md|csv|svg|png|pdf|snlog)$", re.IGNORECASE)
_STRAYS_NAMED = 3


def load_caves(
    folder: Path, most: int | None, limits: Limits, warn: Callable[[Warned], object]
) -> list[tuple[str, Cave]]:
    """The first caves in and below a folder, by name. A faulty cave is an error."""
    caves: dict[str, CaveFile] = {}
    strays = []
    for file in _files_in(folder):
        if len(caves) == most:
            break
        if (cave := _cave_in(file, limits)) is None:
            strays.append(file)
        else:
            caves[file] = cave
    if not caves:
        raise InputError(f"{folder} holds no cave: no grid, and nothing in UCI's or WSU's format")
    if strays:
        names = ", ".join(strays[:_STRAYS_NAMED]) + ", ..." * (len(strays) > _STRAYS_NAMED)
        files = f"{len(strays):,} file{'s' * (len(strays) > 1)}"
        warn(Warned(f"passed over {files} with no cave: {names}", None))
    if most is not None and most > len(caves):
        warn(Warned(f"--episodes is {most:,}, but {folder} holds only {len(caves):,}", None))
    if ignored := [place for each in caves.values() for place in each.ignored_pits]:
        warn(Warned(describe_ignored(ignored), ignored[0]))
    return [(file, each.cave) for file, each in caves.items()]


def _files_in(folder: Path) -> list[str]:
    """With world_2 before world_10. A file stands for a folder that holds it alone."""
    if os.path.isfile(folder):
        return [str(folder)]
    if not os.path.isdir(folder):
        raise InputError(f"there is no folder called {folder}")
    files = [
        str(path)
        for path in folder.rglob("*")
        if path.is_file() and not any(map(_NOT_CAVES.search, path.relative_to(folder).parts))
    ]
    return sorted(files, key=_natural_order)


def _natural_order(name: str) -> tuple[str, str]:
    return re.sub(r"[0-9]+", lambda digits: digits[0].zfill(20), name), name


def _cave_in(file: str, limits: Limits) -> CaveFile | None:
    try:
        text = read_text(file, limits)
    except InputError:
        if not os.access(file, os.R_OK):
            raise
        return None  # It is not text.
    try:
        return parse_cave(text, file, limits)
    except InputError:
        if is_meant_as_cave(text):
            raise
        return None
