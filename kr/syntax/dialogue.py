"""The replies that a SNePS file holds for the dialogue which SNePS opens on a contradiction."""

from __future__ import annotations

import re

from kr.statements import Replies
from kr.syntax.scanner import scan_statement
from kr.syntax.source import Source, skip_gap

_REPLY = r"(?ai:yes|no|[acdiknqruy]|[0-9]{1,4})"
_LINE = re.compile(rf"({_REPLY}(?:[ \t]+{_REPLY})*+)[ \t]*(?:;.*)?$", re.MULTILINE)
_DENIES_OR_LOADS = r"~|\b(?i:nor|nand|xor|andor|thresh|nexists|load|demo)\b"


def read_replies(source: Source, start: int) -> tuple[Replies, int] | None:
    """The lines of replies that start at this offset, and where to go on.

    Where nothing before it could be contradicted, a lone `q` is a fact that lacks its full stop.
    """
    words: list[str] = []
    offset = end = start
    while line := _LINE.match(source.text, offset):
        following = skip_gap(source, line.end())
        if scan_statement(source, offset).end != following:
            break  # A formula goes on in the next line.
        words += line[1].split()
        offset, end = following, line.end(1)
    if not words or source.text[source.text.rfind("\n", 0, start) + 1 : start].strip():
        return None
    if not re.compile(_DENIES_OR_LOADS).search(source.text, 0, start):
        return None
    return Replies(source.place(start, end), tuple(words)), offset
