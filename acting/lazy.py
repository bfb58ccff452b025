"""Exports that load on first use, so that importing a package costs nothing."""

from collections.abc import Callable, Sequence
from importlib import import_module


def lazy_exports(
    package: str, names: Sequence[str], modules: Sequence[str]
) -> Callable[[str], object]:
    """A `__getattr__` for the package, which finds each name in the first module that has it."""

    def find(name: str) -> object:
        if name in names:
            for module in modules:
                if hasattr(home := import_module(f"{package}.{module}"), name):
                    return getattr(home, name)
        raise AttributeError(f"module {package!r} has no attribute {name!r}")

    return find
