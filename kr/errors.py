"""One family of errors, each of which can point at the text that caused it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Self

from kr.records import NamedTuple

_SHOWN_WIDTH = 120


class Position(NamedTuple):
    """Lines and columns count from 1. An end is just past the last character."""

    line: int
    column: int


class Place(NamedTuple):
    """Where something was written. Lines and columns count from 1; `text` is the whole line.

    The end is just past the last character, and is 0, 0 where only the start is known.
    """

    file: str
    line: int
    column: int = 1
    text: str = ""
    end_line: int = 0
    end_column: int = 0

    def __str__(self) -> str:
        return f"{self.file}:{self.line}"

    def excerpt(self) -> str:
        """The line with a caret under the column, trimmed if it is long."""
        start = max(0, self.column - 1 - _SHOWN_WIDTH // 2) if len(self.text) > _SHOWN_WIDTH else 0
        shown = self.text[start : start + _SHOWN_WIDTH].replace("\t", " ")
        return f"    {shown}\n    {' ' * (self.column - 1 - start)}^"


class ThinkaloudError(Exception):
    """Anything that the product reports instead of crashing."""

    exit_status = 2
    #: Whether it was raised on purpose, at a point where nothing is half done.
    is_orderly = True

    def __init__(self, message: str, place: Place | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.place = place

    def at(self, place: Place | None) -> Self:
        """Locate the error, unless it already knows a closer place."""
        self.place = self.place or place
        return self

    def __str__(self) -> str:
        if self.place is None:
            return self.message
        heading, *details = self.message.split("\n")
        excerpt = [self.place.excerpt()] if self.place.text else []
        return "\n".join([f"{self.place}:{self.place.column}: {heading}", *excerpt, *details])


class InputError(ThinkaloudError):
    """A file, statement or argument that cannot be used."""


class ParseError(InputError):
    """Text that is not in the language. `others` are the later errors of the same text."""

    def __init__(
        self, message: str, place: Place | None = None, others: Sequence[ParseError] = ()
    ) -> None:
        super().__init__(message, place)
        self.others = tuple(others)

    def __str__(self) -> str:
        return "\n".join([super().__str__(), *map(str, self.others)])


class LimitError(ThinkaloudError):
    """Work that would pass one of the stated limits."""


class StackError(LimitError):
    """Python's own stack ran out, which can happen anywhere."""

    is_orderly = False


class ContradictionError(ThinkaloudError):
    """Hypotheses that cannot all be true, with nobody to choose between them."""

    exit_status = 1


class ExpectationError(ThinkaloudError):
    """An `expect` that does not hold."""

    exit_status = 1
