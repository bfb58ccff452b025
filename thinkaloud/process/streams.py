"""Making the standard streams behave alike on every system."""

from __future__ import annotations

import errno
import io
import os
import sys
from typing import TYPE_CHECKING, TextIO

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer


def prepare_streams() -> None:
    if sys.platform == "win32":
        sys.stdin, sys.stdout, sys.stderr = map(as_on_posix, (sys.stdin, sys.stdout, sys.stderr))
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    if sys.platform == "win32":
        import colorama

        colorama.just_fix_windows_console()


def as_on_posix(stream: TextIO) -> TextIO:
    """A stream of Windows, opened again unless it is a console, which has a class of its own."""
    buffer = getattr(stream, "buffer", None)
    file = getattr(buffer, "raw", buffer)
    if not isinstance(stream, io.TextIOWrapper) or type(file) is not io.FileIO:
        return stream
    again = _Redirection(file.fileno(), file.mode, closefd=False)
    return io.TextIOWrapper(
        io.BufferedWriter(again) if again.writable() else io.BufferedReader(again),
        # The code page that Python would choose has no room for most of the world's names.
        stream.encoding if os.environ.get("PYTHONIOENCODING") else "utf-8",
        line_buffering=stream.line_buffering or stream.write_through,
    )


class _Redirection(io.FileIO):
    """Windows calls NUL a terminal, and a closed pipe an invalid argument."""

    def isatty(self) -> bool:
        return False

    def write(self, data: ReadableBuffer, /) -> int:
        try:
            return super().write(data)
        except OSError as error:
            if error.errno == errno.EINVAL:
                raise BrokenPipeError(errno.EPIPE, os.strerror(errno.EPIPE)) from None
            raise
