"""The open documents, and positions in the units that the editor counts in."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from urllib.parse import quote

from lsprotocol import types
from pygls.uris import from_fs_path, to_fs_path

from kr.errors import Place
from kr.syntax.nodes import Position
from thinkaloud.editing.buffers import Buffer

_CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


class Documents:
    """Those of pygls end their lines at form feeds and the like, as no editor does."""

    def __init__(self) -> None:
        self.buffers: dict[Path, Buffer] = {}
        self.encoding = "utf-16"
        self._uris: dict[Path, str] = {}

    def path(self, uri: str) -> Path:
        """What was never saved is taken to be in the current folder."""
        is_file = uri.startswith("file:")
        return Path(os.path.abspath((is_file and to_fs_path(uri)) or quote(uri, safe="")))

    def uri(self, path: Path) -> str:
        return self._uris.get(path) or from_fs_path(str(path)) or str(path)

    def open(self, item: types.TextDocumentItem) -> None:
        self._uris[path := self.path(item.uri)] = item.uri
        self.buffers[path] = Buffer(item.text, item.version)

    def change(
        self, uri: str, version: int, changes: Iterable[types.TextDocumentContentChangeEvent]
    ) -> None:
        buffer = self.buffers[path := self.path(uri)]
        for change in changes:
            text = change.text
            if isinstance(change, types.TextDocumentContentChangePartial):
                start, end = (
                    buffer.offset(*self._raw(buffer, each))
                    for each in (change.range.start, change.range.end)
                )
                text = buffer.text[:start] + text + buffer.text[end:]
            buffer = Buffer(text)
        self.buffers[path] = Buffer(buffer.text, version)

    def position(self, buffer: Buffer, position: types.Position) -> Position:
        return buffer.from_raw(*self._raw(buffer, position))

    def range(self, buffer: Buffer, start: Position, end: Position) -> types.Range:
        return self.extent(buffer, Place("", *start, "", *end))

    def extent(self, buffer: Buffer, place: Place) -> types.Range:
        return types.Range(*(types.Position(*each) for each in self.ends(buffer, place)))

    def ends(self, buffer: Buffer, place: Place) -> Iterator[tuple[int, int]]:
        """A place with no end runs to that of its line."""
        end = place[4:] if place.end_line else (place.line, len(buffer.text) + 1)
        for position in (place[1:3], end):
            line, character = buffer.to_raw(position)
            yield line, self.width(buffer.lines[line][:character])

    def width(self, text: str) -> int:
        codec, size = _CODECS[self.encoding]
        return len(text) if text.isascii() else len(text.encode(codec, "replace")) // size

    def _raw(self, buffer: Buffer, position: types.Position) -> tuple[int, int]:
        if position.line >= len(buffer.lines):
            return len(buffer.lines) - 1, len(buffer.lines[-1])
        codec, size = _CODECS[self.encoding]
        before = buffer.lines[position.line].encode(codec, "replace")[: position.character * size]
        return position.line, len(before.decode(codec, "ignore"))
