"""A text as an editor holds it, and the way to and from the tidied text that the parser reads.

>>> buffer = Buffer("p.\\r\\n\\ufb01ne(a).")
>>> buffer.to_raw(Position(2, 6)), buffer.from_raw(1, 4)
((1, 4), Position(line=2, column=6))
"""

from __future__ import annotations

import re
from bisect import bisect_right
from functools import cached_property

from kr.syntax.nodes import Position
from kr.syntax.text import normalise

_BREAK = re.compile(r"\r\n|\r|\n")
# The parser ends a line at these too, and an editor does not.
_ODD_BREAK = re.compile("[\x85\u2028\u2029]")


class Buffer:
    """Raw lines and characters count from 0, and the parser's from 1."""

    def __init__(self, text: str, version: int | None = None) -> None:
        self.text, self.version = text, version

    @cached_property
    def lines(self) -> list[str]:
        return _BREAK.split(self.text) if "\r" in self.text else self.text.split("\n")

    @property
    def newline(self) -> str:
        first = _BREAK.search(self.text)
        return "\r\n" if "\r\r\n" in self.text else first[0] if first else "\n"

    def offset(self, line: int, character: int) -> int:
        if line >= len(self.lines):
            return len(self.text)
        return self._offsets[line] + min(character, len(self.lines[line]))

    def raw_from(self, position: Position) -> str:
        """What the rest of the parser's line was made from."""
        return self._rest(*self.to_raw(position))

    def to_raw(self, position: tuple[int, int]) -> tuple[int, int]:
        line, column = position
        number, start = self._starts[min(line, len(self._starts)) - 1]
        raw = self._rest(number, start)
        if raw.isascii() or normalise(raw) == raw:
            return number, start + min(column - 1, len(raw))
        ends = range(1, len(raw) + 1)
        taken = bisect_right(ends, column - 1, key=lambda end: len(normalise(raw[:end])))
        return number, start + taken

    def from_raw(self, line: int, character: int) -> Position:
        index = bisect_right(self._starts, (line, character)) - 1
        number, start = self._starts[index]
        return Position(index + 1, len(normalise(self.lines[number][start:character])) + 1)

    def _rest(self, line: int, character: int) -> str:
        rest = self.lines[line][character:]
        return rest if rest.isascii() else _ODD_BREAK.split(rest, maxsplit=1)[0]

    @cached_property
    def _offsets(self) -> list[int]:
        return [0, *(found.end() for found in _BREAK.finditer(self.text))]

    @cached_property
    def _starts(self) -> list[tuple[int, int]]:
        """Where each of the parser's lines starts."""
        starts = [(number, 0) for number in range(len(self.lines))]
        if "\r\r\n" in self.text:
            # It is one line break to the parser, and two to an editor.
            starts = [
                (number, 0)
                for number, offset in enumerate(self._offsets)
                if not self.text.startswith("\r\r\n", max(0, offset - 1)) or not number
            ]
        for found in _ODD_BREAK.finditer(self.text):
            number = bisect_right(self._offsets, found.start()) - 1
            starts.append((number, found.end() - self._offsets[number]))
        return sorted(starts)
