"""Entries from a pipe or a file, with no prompts, and nobody to ask."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from typing import BinaryIO

from kr.errors import LimitError
from kr.limits import Limits, how_to_raise
from kr.syntax import decode
from thinkaloud.process.exits import INTERRUPTED
from thinkaloud.repl.interrupts import working
from thinkaloud.session.base import Session
from thinkaloud.session.entries import gather
from thinkaloud.views.lines import LineView

_SOURCE = "<stdin>"


def converse(session: Session, view: LineView, record: str | None) -> int:
    """Go on past errors to the end of the input, and give the worst status of them."""
    try:
        with working(session, view):
            session.open(record)
        interruptions = int(session.status == INTERRUPTED)
        lines = _lines(sys.stdin.buffer, session.driver.limits) if sys.stdin else ()
        for entry in gather(lines, session.commands, _SOURCE):
            with working(session, view):
                interruptions += session.follow(entry)
            if session.has_quit or interruptions > 1:
                break
    except KeyboardInterrupt:
        return INTERRUPTED
    return session.status


def _lines(stream: BinaryIO, limits: Limits) -> Iterator[str]:
    """Each line as soon as it comes, so that another program can wait for each answer."""
    most = limits.file_bytes
    while data := stream.readline(most + 1):
        if b"\0" in data or data.startswith((b"\xff\xfe", b"\xfe\xff")):
            # UTF-16 cannot be cut at a newline byte.
            data += stream.read(most + 1)
        if len(data) > most:
            message = f"a line of {_SOURCE} is longer than {most:,} bytes"
            raise LimitError(f"{message}; {how_to_raise('file_bytes')}")
        yield from decode(data, _SOURCE).removesuffix("\n").split("\n")
