"""Worlds by name: the shipped ones, and a user's own as `module:name`."""

from __future__ import annotations

import importlib
import importlib.util
import inspect
import os
import sys
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import Any

import domains
from acting.worlds.world import World, WorldError
from domains.lookup import find_file, unknown_name
from kr.errors import InputError, ThinkaloudError
from kr.limits import Limits

WORLDS = {
    "wumpus": "domains.wumpus.world:WumpusWorld",
    "tiger": "domains.tiger.world:TigerWorld",
    "blocks": "domains.blocks.world:BlocksWorld",
    "playroom": "domains.playroom.world:Playroom",
    "taxi": "domains.taxi.world:taxi",
    "frozenlake": "domains.frozenlake.world:frozen_lake",
    "minesweeper": "domains.minesweeper.world:Minesweeper",
    "pddl": "domains.pddl.world:PddlWorld",
}


def make_world(name: str, limits: Limits | None = None, /, **options: Any) -> World:
    """Build a world. A name outside `WORLDS` imports and runs the user's Python."""
    module_name, _, attribute = WORLDS.get(name, name).rpartition(":")
    if not module_name or not attribute:
        error = unknown_name("world", name, list(WORLDS))
        raise InputError(f"{error.message} (name a world of your own as module:name)")
    try:
        module = importlib.import_module(module_name) if name in WORLDS else _import(module_name)
        if not hasattr(module, attribute):
            offered = [key for key in vars(module) if not key.startswith("_")]
            raise unknown_name(f"world in {module_name}", attribute, (), offered)
        maker = getattr(module, attribute)
        bounds = {"limits": limits} if limits and name in ("wumpus", "pddl") else {}
        world = _call(maker, name, options | bounds) if callable(maker) else maker
    except ThinkaloudError:
        raise
    except Exception as cause:
        raise InputError(WorldError.during(f"{name} was being built", cause).message) from cause
    if not isinstance(world, World):
        raise InputError(
            f"{name} must be a World, or a class or function that makes one, but it gives "
            f"{type(world).__name__} (wrap a Gymnasium environment in GymWorld)"
        )
    for spec in ("observation_spec", "action_spec"):
        if not hasattr(world, spec):
            raise InputError(f"the world {name} has no {spec}")
    world.name, world.made_with = name, options
    return world


def find_agent(world: World, name: str | Path) -> Path:
    """The program of an agent: a file, or one of the world's own by name."""
    files = Path(world.default_agent).parent.glob("*.snlog") if world.default_agent else ()
    # A file with no plan for main() is only there to be loaded.
    agents = [
        file
        for file in files
        if file == world.default_agent or b"ActPlan(main(" in file.read_bytes()
    ]
    return find_file(name, "agent", agents, ".snlog")


def _call(maker: Callable[..., object], name: str, options: dict[str, Any]) -> object:
    signature = inspect.signature(maker)
    try:
        signature.bind(**options)
    except TypeError as mismatch:
        known = ", ".join(signature.parameters) or "none"
        raise InputError(f"{name}: {mismatch}; its options are: {known}") from None
    return maker(**options)


def _import(name: str) -> ModuleType:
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
