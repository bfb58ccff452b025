"""A text being parsed, and the way from an offset in it to a line and column."""

from __future__ import annotations

import re
from functools import cached_property
from itertools import accumulate
from typing import TYPE_CHECKING

from kr.errors import LimitError, ParseError, Place, Position
from kr.limits import Limits, how_to_raise
from kr.syntax.lexicon import pattern
from kr.syntax.text import normalise

if TYPE_CHECKING:
    from kr.syntax.nodes import Node, Word

_GAP = re.compile(rf"(?:\s+|{pattern('COMMENT')})*+")
# Twice as quick as a NamedTuple's constructor, for what every token or fact needs.
_new = tuple.__new__


class Source:
    """Remembers the line last asked about, so that locating every statement is linear."""

    def __init__(self, text: str, file: str, limits: Limits, first_line: int = 1) -> None:
        if len(text) > limits.file_bytes:
            raise LimitError(
                f"{file} is longer than {limits.file_bytes:,} characters; "
                f"{how_to_raise('file_bytes')}"
            )
        self.text = normalise(text)
        self.file = file
        self.limits = limits
        self._line = self._first_line = first_line
        self._start, self._end = 0, -1
        self._shown = ""

    def position(self, offset: int) -> Position:
        if not self._start <= offset <= self._end:
            self._move_to(offset)
        return _new(Position, (self._line, offset - self._start + 1))

    def span(self, start: int, end: int) -> tuple[Position, Position]:
        if start < self._start or end > self._end:
            return self.position(start), self.position(end)
        line, before = self._line, self._start - 1
        return _new(Position, (line, start - before)), _new(Position, (line, end - before))

    def offset(self, position: Position) -> int:
        return self._line_starts[position.line - self._first_line] + position.column - 1

    def place(self, offset: int, end: int | None = None) -> Place:
        if not self._start <= offset <= self._end:
            self._move_to(offset)
        line, before, shown = self._line, self._start - 1, self._shown
        if end is None:
            return Place(self.file, line, offset - before, shown)
        if end <= self._end:
            return _new(Place, (self.file, line, offset - before, shown, line, end - before))
        return Place(self.file, line, offset - before, shown, *self.position(end))

    def place_of(self, node: Node | Word) -> Place:
        return self.place(self.offset(node.start), self.offset(node.end))

    def error(self, message: str, at: int | Node | Word) -> ParseError:
        place = self.place(at) if isinstance(at, int) else self.place_of(at)
        return ParseError(_printable(message), place)

    def too_deep(self, offset: int) -> LimitError:
        return LimitError(
            f"this is nested more than {self.limits.nesting} deep; {how_to_raise('nesting')}",
            self.place(offset),
        )

    def line_end(self, offset: int) -> int:
        end = self.text.find("\n", offset)
        return len(self.text) if end < 0 else end

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *accumulate(len(line) + 1 for line in self.text.split("\n"))]

    def _move_to(self, offset: int) -> None:
        text = self.text
        if offset == self._end + 1 > 0:
            self._line, self._start = self._line + 1, offset
        else:
            start = self._start
            self._line += text.count("\n", start, offset) - text.count("\n", offset, start)
            self._start = text.rfind("\n", 0, offset) + 1
        end = text.find("\n", offset)
        self._end = end = len(text) if end < 0 else end
        line = text[self._start : end]
        self._shown = line if line.isprintable() else _printable(line.replace("\t", " "))


def skip_gap(source: Source, offset: int) -> int:
    """The first offset from this one that is neither blank nor comment."""
    gap = _GAP.match(source.text, offset)
    return gap.end() if gap else offset


def _printable(text: str) -> str:
    """Errors quote the user's text, which must not reach a terminal as escape codes."""
    if text.isprintable():
        return text
    return "".join(character if character.isprintable() else "\ufffd" for character in text)
