"""The LALR parser. Building its tables takes longer than a short run, so they are cached."""

from __future__ import annotations

import os
import sys
import zlib
from contextlib import suppress
from functools import cache

import lark

from grammars import SNLOG


@cache
def lalr_parser() -> lark.Lark:
    """The parser for the rules `statement` and `term`."""
    return load_or_build(_cache_folder())


def load_or_build(folder: str) -> lark.Lark:
    """Use the tables cached in this folder if they can be trusted, else build and cache them."""
    versions = f"lark{lark.__version__}-{sys.implementation.cache_tag}"
    path = os.path.join(folder, f"grammar-{zlib.crc32(SNLOG.encode()):08x}-{versions}.pickle")
    # A damaged pickle can raise anything, and the cure is always to build afresh.
    with suppress(Exception), open(path, "rb") as file:
        if _is_private(os.fstat(file.fileno())):
            return lark.Lark.load(file)
    parser = lark.Lark(SNLOG, parser="lalr", lexer="basic", start=["statement", "term"])
    if os.path.isabs(path):
        with suppress(OSError):
            _store(parser, path)
    return parser


def _cache_folder() -> str:
    chosen = os.environ.get("XDG_CACHE_HOME") or os.environ.get("LOCALAPPDATA")
    return os.path.join(chosen or os.path.expanduser(os.path.join("~", ".cache")), "thinkaloud")


def _is_private(status: os.stat_result) -> bool:
    """Loading a pickle runs code, so nobody else may have been able to write it."""
    if sys.platform == "win32":
        return True
    return status.st_uid == os.getuid() and not status.st_mode & 0o022


def _store(parser: lark.Lark, path: str) -> None:
    import tempfile

    os.makedirs(os.path.dirname(path), mode=0o700, exist_ok=True)
    descriptor, draft = tempfile.mkstemp(dir=os.path.dirname(path))
    try:
        with open(descriptor, "wb") as file:
            parser.save(file)
        os.replace(draft, path)
    except OSError:
        os.unlink(draft)
        raise
