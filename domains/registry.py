"""Worlds by name: shipped, installed, or a user's own as `module:name` or `file.py:name`.

A shipped world is the `SPEC` of `domains/NAME/spec.py`, so a clone finds it with no new install.
"""

from __future__ import annotations

import importlib
import inspect
import re
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import Any

from acting.worlds.world import World, WorldError
from acting.worlds.world_spec import WorldSpec, spec_of
from domains.importing import import_theirs
from domains.lookup import find_file, unknown_name
from kr.errors import InputError, ThinkaloudError
from kr.limits import Limits

GROUP = "thinkaloud.worlds"
SHIPPED = {
    file.parent.name: f"domains.{file.parent.name}.spec:SPEC"
    for file in sorted(Path(__file__).parent.glob("*/spec.py"))
}


def named_worlds() -> dict[str, list[str]]:
    """Each name that needs no colon, with the objects that claim it. None of them is imported."""
    from importlib.metadata import entry_points

    installed: dict[str, list[str]] = {}
    for point in entry_points(group=GROUP):
        if point.value not in installed.setdefault(point.name, []):
            installed[point.name].append(point.value)
    return installed | {name: [target] for name, target in SHIPPED.items()}


def find_spec(name: str) -> WorldSpec:
    """The spec that a user means. Any but a shipped one imports and runs other people's Python."""
    found = _load(name)[1]
    if isinstance(found, WorldSpec):
        return found
    maker: Callable[..., Any] = found if callable(found) else lambda: found
    return WorldSpec(maker)


def home_of(name: str) -> ModuleType:
    """The module in which a world's name is looked up."""
    return _load(name)[0]


def make_world(name: str, limits: Limits | None = None, /, **options: Any) -> World:
    return find_spec(name).make(options, limits=limits, name=name)


def find_agent(world: World, name: str | Path) -> Path:
    """The program of an agent: a file, or one of the world's own by name."""
    return find_file(name, "agent", spec_of(world).agent_files(world), ".snlog")


def spec_that_draws(world: World) -> WorldSpec:
    """A world's own spec or, if that has no scene, that of a shipped world that it is a kind of."""
    spec = spec_of(world)
    for kind in () if spec.scene or spec.truth else type(world).__mro__:
        package, name, *_ = (*kind.__module__.split("."), "")
        if package == "domains" and name in SHIPPED:
            return find_spec(name)
    return spec


def _load(name: str) -> tuple[ModuleType, object]:
    is_theirs = ":" in name or name.endswith(".py")
    target = name if is_theirs else SHIPPED.get(name) or _installed(name)
    has_attribute = ":" in target and not target.endswith(".py")
    module_name, attribute = target.rsplit(":", 1) if has_attribute else (target, "")
    if not module_name:
        raise InputError(f"{name} names no module; write module:name or file.py:name")
    try:
        module = (import_theirs if is_theirs else importlib.import_module)(module_name.strip())
    except ThinkaloudError:
        raise
    except Exception as cause:
        raise InputError(
            WorldError.during(f"{target} was being imported", cause).message
        ) from cause
    attribute = attribute.strip() or _only_world_in(module, module_name)
    if not hasattr(module, attribute):
        offered = [key for key in vars(module) if not key.startswith("_")]
        raise unknown_name(f"world in {module_name}", attribute, (), offered)
    return module, getattr(module, attribute)


def _installed(name: str) -> str:
    known = named_worlds()
    match known.get(name):
        case [target]:
            return target
        case [*targets]:
            choices = " or ".join(sorted(targets))
            raise InputError(f"several packages have a world called {name}; name {choices}")
    if Path(f"{name}.py").is_file():
        raise InputError(f"there is no world called {name!r}; for that file's, write {name}.py")
    if re.search(r"[-_]v\d+$", name):
        raise InputError(f"{name} needs names for its acts and percepts: wrap it in a GymWorld")
    error = unknown_name("world", name, sorted(known))
    raise InputError(f"{error.message} (name a world of your own as module:name or file.py:name)")


def _only_world_in(module: ModuleType, called: str) -> str:
    specs = [key for key, each in vars(module).items() if isinstance(each, WorldSpec)]
    classes = [
        key
        for key, each in vars(module).items()
        if inspect.isclass(each) and issubclass(each, World) and each.__module__ == module.__name__
    ]
    if len(found := specs or classes) != 1:
        choices = " or ".join(f"{called}:{each}" for each in found or ["NAME"])
        raise InputError(f"say which world in {called} you mean, as in {choices}")
    return found[0]
