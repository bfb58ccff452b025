"""Where parsers' tables are kept. Building them takes longer than a short run."""

from __future__ import annotations

import marshal
import os
import sys
import zlib
from contextlib import suppress
from functools import cache
from typing import Literal

from grammars import SNLOG
from kr.syntax.lalr import ParseTable, tabulate

# Goes up when `tabulate` lays its tables out in another way.
_LAYOUT = "layout1"


@cache
def parse_table() -> ParseTable:
    """For the rules `statement` and `term`."""
    return load_or_build(cache_folder())


def cache_folder() -> str:
    chosen = os.environ.get("XDG_CACHE_HOME") or os.environ.get("LOCALAPPDATA")
    return os.path.join(chosen or os.path.expanduser(os.path.join("~", ".cache")), "thinkaloud")


def load_or_build(folder: str) -> ParseTable:
    """The file begins with a checksum, so one that is damaged or half written is replaced."""
    path, table = cache_file(folder, SNLOG, _LAYOUT), None
    with suppress(OSError), open(path or os.devnull, "rb") as file:
        checksum, data = file.read(4), file.read()
        table = marshal.loads(data) if checksum == _checksum(data) else None
    if table is None:
        table = tabulate(SNLOG, ["statement", "term"])
        data = marshal.dumps(table)
        with suppress(OSError), open(path or os.devnull, "wb") as copy:
            copy.write(_checksum(data) + data)
    return table


def _checksum(data: bytes) -> bytes:
    return zlib.crc32(data, 1).to_bytes(4)


def cache_file(folder: str, grammar: str, version: str) -> str | Literal[False]:
    """Where to keep a grammar's tables: in this folder if it can be trusted, or else nowhere."""
    # A file for each version, so that two installations do not keep replacing each other's.
    name = f"{zlib.crc32(grammar.encode()):08x}-{version}-{sys.implementation.cache_tag}"
    return _make_private(folder) and os.path.join(folder, f"grammar-{name}.cache")


def _make_private(folder: str) -> bool:
    """Whether the folder is now there, and closed to others. Loading a cache runs code."""
    if not os.path.isabs(folder):
        return False
    try:
        os.makedirs(folder, mode=0o700, exist_ok=True)
        status = os.stat(folder)
    except OSError:
        return False
    return sys.platform == "win32" or (status.st_uid == os.getuid() and not status.st_mode & 0o077)
