"""Importing a user's own Python, by the name of a module or of a file."""

from __future__ import annotations

import importlib
import importlib.util
import os
import sys
from pathlib import Path
from types import ModuleType

import domains
from domains.lookup import unknown_name


def import_theirs(name: str) -> ModuleType:
    """A module from the current folder, or else an installed one."""
    # Last on the path, so that its neighbours import, and a folder named like ours hides nothing.
    if os.getcwd() not in sys.path:
        sys.path.append(os.getcwd())
    # Our `domains` hides theirs, so its modules are offered after ours.
    if os.path.isdir(theirs := os.path.abspath("domains")) and theirs not in domains.__path__:
        domains.__path__.append(theirs)
    stem = Path(name[:-3]) if name.endswith(".py") else Path(*name.split("."))
    files = [path for path in (Path(f"{stem}.py"), stem / "__init__.py") if path.is_file()]
    if files and not _is_imported_from(name, files[0]):
        return _import_file(files[0].resolve())
    try:
        return importlib.import_module(name)
    except ModuleNotFoundError as missing:
        if not f"{name}.".startswith(f"{missing.name}."):
            raise
        nearby = sorted(path.stem for path in Path().glob("*.py"))
        raise unknown_name("module here or installed", name, (), nearby) from None


def _is_imported_from(name: str, file: Path) -> bool:
    """Whether a plain `import` would find this file, and not a namesake."""
    try:
        spec = None if name.endswith(".py") else importlib.util.find_spec(name)
    except (ImportError, ValueError):
        return False
    return spec is not None and Path(spec.origin or "").resolve() == file.resolve()


def _import_file(file: Path) -> ModuleType:
    """Import a file as part of a private package for its folder, so relative imports work."""
    module = file.parent if file.name == "__init__.py" else file.with_suffix("")
    package = "_world_in_" + str(module.parent).replace(".", "_")
    if package not in sys.modules:
        sys.modules[package] = ModuleType(package)
        sys.modules[package].__path__ = [str(module.parent)]
    return importlib.import_module(f"{package}.{module.name}")
