"""The `new` command."""

from __future__ import annotations

import keyword
import re
from importlib.resources import files
from importlib.util import find_spec
from pathlib import Path
from string import Template
from typing import Annotated

import typer

from kr.errors import InputError
from kr.extras import shell_word
from thinkaloud.views.output import Output

_FILES = {
    "$name/__init__.py": "world.py.in",
    "$name/agent.snlog": "agent.snlog.in",
    "test_$name.py": "test.py.in",
    "pyproject.toml": "pyproject.toml.in",
}
_NEXT = """
Try:
  cd $folder
  thinkaloud play $name:SPEC
  thinkaloud evaluate --world $name:SPEC --option boxes=12
  python -m pytest"""


def new(folder: Annotated[Path, typer.Argument(metavar="NAME", help="A folder to make.")]) -> None:
    """Write a small world, an agent and a test to start from.

    \b
    Example: thinkaloud new garden
    """
    name = _package_name(folder)
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError(f"{folder} exists; choose another name, so that nothing is overwritten")
    title = name.title().replace("_", "") + "World"
    words = {"name": name, "title": title, "folder": shell_word(str(folder))}
    output = Output(as_json=False)
    for path, template in _FILES.items():
        file = folder / Template(path).substitute(words)
        text = (files("thinkaloud.cli") / "starter" / template).read_text(encoding="utf-8")
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(Template(text).substitute(words), encoding="utf-8")
        output.line(f"Wrote {file}")
    output.line(Template(_NEXT).substitute(words))


def _package_name(folder: Path) -> str:
    from domains.registry import named_worlds

    name = re.sub(r"[- ]", "_", folder.resolve().name.lower())
    if not re.fullmatch(r"[a-z](\w*[a-z0-9])?", name, re.ASCII) or keyword.iskeyword(name):
        raise InputError(
            f"{name!r} cannot name a Python package; begin with a letter, as in garden or maze_2"
        )
    if name in named_worlds():
        raise InputError(f"there is already a world called {name}; choose another name")
    # A folder with no `__init__.py`, such as the one to be filled, has no origin.
    if (module := find_spec(name)) and module.origin:
        raise InputError(f"Python already has a module called {name}; choose another name")
    return name
