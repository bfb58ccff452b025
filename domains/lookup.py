"""Finding the file that a user means: their own, or a shipped one by its short name."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from pathlib import Path

from kr.errors import InputError


def find_file(name: str | Path, kind: str, shipped: Iterable[Path], suffix: str) -> Path:
    """The file at `name`, or else the shipped one of that name. The suffix may be left out."""
    if os.path.exists(name) and not os.path.isdir(name):
        return Path(name)
    ours = {path.stem: path for path in sorted(shipped)}
    if (short := str(name).removesuffix(suffix)) in ours:
        return ours[short]
    if os.path.isfile(f"{name}{suffix}"):
        return Path(f"{name}{suffix}")
    if os.path.isdir(name):
        raise InputError(f"{name} is a folder, but the {kind} must be one file")
    folder = Path(name).parent
    theirs = sorted(map(str, folder.glob(f"*{suffix}"))) if os.path.isdir(folder) else []
    raise unknown_name(kind, str(name), list(ours), theirs)


def unknown_name(
    kind: str, name: str, known: Sequence[str], nearby: Sequence[str] = ()
) -> InputError:
    """The error for a name that is not known, with the likeliest spelling or else the choices."""
    spellings = {choice.lower(): choice for choice in (*known, *nearby)}
    message = f"there is no {kind} called {name[:200]!r}"
    if close := get_close_matches(name.lower(), spellings, n=1):
        return InputError(f"{message}; did you mean {spellings[close[0]]}?")
    return InputError(f"{message}; built in: {', '.join(known)}" if known else message)
