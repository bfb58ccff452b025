"""A text being parsed, and the way from an offset in it to a line and column."""

from __future__ import annotations

from kr.errors import LimitError, ParseError, Place
from kr.limits import Limits, how_to_raise
from kr.syntax.text import normalise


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
        self._line = first_line
        self._start, self._end = 0, -1
        self._shown = ""

    def place(self, offset: int) -> Place:
        if not self._start <= offset <= self._end:
            self._move_to(offset)
        return Place(self.file, self._line, offset - self._start + 1, self._shown)

    def error(self, message: str, offset: int) -> ParseError:
        return ParseError(_printable(message), self.place(offset))

    def too_deep(self, offset: int) -> LimitError:
        return LimitError(
            f"this is nested more than {self.limits.nesting} deep; {how_to_raise('nesting')}",
            self.place(offset),
        )

    def line_end(self, offset: int) -> int:
        end = self.text.find("\n", offset)
        return len(self.text) if end < 0 else end

    def _move_to(self, offset: int) -> None:
        text = self.text
        self._line += text.count("\n", self._start, offset) - text.count("\n", offset, self._start)
        self._start = text.rfind("\n", 0, offset) + 1
        self._end = self.line_end(offset)
        self._shown = _printable(text[self._start : self._end].replace("\t", " "))


def _printable(text: str) -> str:
    """Errors quote the user's text, which must not reach a terminal as escape codes."""
    if text.isprintable():
        return text
    return "".join(character if character.isprintable() else "\ufffd" for character in text)
