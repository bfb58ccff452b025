"""Names for an agent's files that say nothing of the folder or machine they were read on."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Mapping
from itertools import count
from pathlib import PurePath

from acting.events import Json


class FileNames:
    """Each file goes by its last part, numbered if another has taken that."""

    def __init__(self, loaded: Callable[[], Iterable[str]]) -> None:
        self._loaded = loaded
        self._names: dict[str, str] = {}

    def __getitem__(self, path: str) -> str:
        if path.startswith("<"):
            return path
        if path not in self._names:
            last = "".join(each if each.isprintable() else "_" for each in PurePath(path).name)
            numbered = (f"{number}-{last}" if number > 1 else last for number in count(1))
            self._names[path] = next(name for name in numbered if name not in self._names.values())
        return self._names[path]

    def in_text(self, text: str) -> str:
        """The text with the file of each `file:line` renamed."""
        paths = sorted((path for path in self._loaded() if path in text), key=len, reverse=True)
        if not paths:
            return text
        places = f"(?:{'|'.join(map(re.escape, paths))})(?=:\\d)"
        return re.sub(places, lambda found: self[found[0]], text)

    def files(self, sources: Mapping[str, str], loads: Mapping[tuple[str, str], str]) -> Json:
        """Some of a mind's `sources` and `loads`, as the format has them."""
        renamed = {self[path]: text for path, text in sources.items()}
        # What Python loads is named by its whole path, and not by the words of some statement.
        return {
            "sources": renamed,
            "loads": [
                [self[naming], self[found] if naming == "<python>" else name, self[found]]
                for (naming, name), found in loads.items()
            ],
        }
