"""Breaking lines between words, to fit a terminal."""

from __future__ import annotations

import os
import re
import shutil
from collections.abc import Iterator
from contextlib import suppress
from typing import TextIO

_HANG = 2
_WORDS = re.compile(r"( *)([^ ]+)")
# An excerpt would part from its caret, and a command to install something could not be pasted.
_LINES = re.compile(r"(^.*\n *\^$|(?<=install it with\n).*)|^.+", re.M)


def columns_of(terminal: TextIO) -> int:
    """`shutil` asks only standard output, which may be a file while errors go to the screen."""
    size = 0
    with suppress(OSError):
        size = os.get_terminal_size(terminal.fileno()).columns
    return shutil.get_terminal_size((size or 80, 0)).columns


def wrapped(text: str, columns: int) -> str:
    """The rest of a long line hangs a little further in than its start."""
    return _LINES.sub(lambda found: found[1] or "\n".join(_rows(found[0], columns)), text)


def _rows(line: str, columns: int) -> Iterator[str]:
    spaced = line.expandtabs()
    if _width(spaced) <= columns:
        yield line
        return
    margin = min(len(spaced) - len(spaced.lstrip(" ")) + _HANG, columns // 2)
    row, used = "", 0
    for gap, word in _pieces(spaced.rstrip(" "), columns - margin):
        width = _width(word)
        if row and used + len(gap) + width > columns:
            yield row
            row, used, gap = "", 0, " " * margin
        row, used = row + gap + word, used + len(gap) + width
    yield row


def _pieces(line: str, room: int) -> Iterator[tuple[str, str]]:
    """Each word, after its spaces. Chinese has none, so it may break at any wide character."""
    for gap, word in _WORDS.findall(line):
        if _width(word) <= max(room, len(word)):
            yield gap, word
            continue
        start = 0
        for end, character in enumerate(word):
            if end and _width(character) > 1 and word[end - 1] != "\N{ZERO WIDTH JOINER}":
                yield gap, word[start:end]
                gap, start = "", end
        yield gap, word[start:]


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)
