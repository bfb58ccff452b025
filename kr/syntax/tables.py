"""The LALR parser. Building its tables takes longer than a short run, so Lark caches them."""

from __future__ import annotations

import os
import sys
import zlib
from functools import cache

import lark

from grammars import SNLOG


@cache
def lalr_parser(transformer: object = None) -> lark.Lark:
    """The parser for the rules `statement` and `term`."""
    return load_or_build(cache_folder(), transformer)


def cache_folder() -> str:
    chosen = os.environ.get("XDG_CACHE_HOME") or os.environ.get("LOCALAPPDATA")
    return os.path.join(chosen or os.path.expanduser(os.path.join("~", ".cache")), "thinkaloud")


def load_or_build(folder: str, transformer: object = None) -> lark.Lark:
    path = cache_file(folder, SNLOG)
    options = {"start": ["statement", "term"], "cache": path, "transformer": transformer}
    return lark.Lark(SNLOG, parser="lalr", lexer="basic", **options)


def cache_file(folder: str, grammar: str) -> str | bool:
    """Where to keep a grammar's tables: in this folder if it can be trusted, or else nowhere."""
    # A file for each version, so that two installations do not keep replacing each other's.
    name = f"{zlib.crc32(grammar.encode()):08x}-{lark.__version__}-{sys.implementation.cache_tag}"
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
