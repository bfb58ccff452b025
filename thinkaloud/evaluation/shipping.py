"""A user's own world, packed so that a worker can import it on any machine."""

from __future__ import annotations

import os
import sys
import sysconfig
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath, PureWindowsPath

from domains.registry import SHIPPED, home_of

_ROOT = Path(__file__).parents[2]
_OURS = [_ROOT / name for name in ("thinkaloud", "domains", "acting", "kr", "grammars")]


@dataclass(frozen=True)
class WorldCode:
    """A world's name, where that was given, and the user's modules that it imported."""

    name: str
    folder: str = ""
    search_path: tuple[str, ...] = ()
    modules: dict[str, bytes] = field(default_factory=dict)
    #: The source of an installed world's module. It is not sent, but tells its versions apart.
    installed: bytes = b""

    @classmethod
    def of(cls, name: str) -> WorldCode:
        """Call it once the world has been made, which may import more."""
        if name in SHIPPED:
            return cls(name)
        home = Path(getattr(home_of(name), "__file__", None) or "").absolute()
        where = os.getcwd(), tuple(map(os.path.abspath, sys.path))
        if ":" not in name and not name.endswith(".py"):
            return cls(name, *where, installed=home.read_bytes() if home.is_file() else b"")
        libraries = [Path(sysconfig.get_path(kind)) for kind in ("stdlib", "purelib", "platlib")]
        files = (
            getattr(module, "__dict__", {}).get("__file__") for module in [*sys.modules.values()]
        )
        theirs = [
            file
            for file in sorted({Path(each).absolute() for each in files if isinstance(each, str)})
            if file.suffix == ".py"
            and any(map(file.is_relative_to, (Path.cwd(), home.parent)))
            and not any(map(file.is_relative_to, (*libraries, *_OURS)))
            and not {"site-packages", "dist-packages"} & {*file.parts}
            and file != Path(sys.argv[0]).absolute()
            and file.is_file()
        ]
        return cls(name, *where, {str(file): file.read_bytes() for file in theirs})

    @property
    def sources(self) -> list[bytes]:
        return [*self.modules.values(), self.installed]

    def settle(self, scratch: Path) -> str:
        """Make this process able to import the world, and give the name that now finds it.

        Modules that are absent, or have been edited since, are written under `scratch`.
        """
        if not self.folder:
            return self.name
        if os.path.isdir(self.folder) and all(map(self._is_here, self.modules)):
            os.chdir(self.folder)
            sys.path += [each for each in self.search_path if each not in sys.path]
            return self.name

        sender = PurePosixPath if self.folder.startswith("/") else PureWindowsPath

        def moved(path: str) -> Path:
            return scratch.joinpath(*sender(path).parts[1:])

        for file, source in self.modules.items():
            moved(file).parent.mkdir(parents=True, exist_ok=True)
            moved(file).write_bytes(source)
        moved(self.folder).mkdir(parents=True, exist_ok=True)
        os.chdir(moved(self.folder))
        sys.path += [str(moved(each)) for each in self.search_path]
        return (
            str(moved(self.name))
            if sender(self.name).is_absolute()
            else self.name.replace("\\", "/")
        )

    def _is_here(self, file: str) -> bool:
        return os.path.isfile(file) and Path(file).read_bytes() == self.modules[file]
