"""The version of the format of saved files."""

from __future__ import annotations

import re

from kr.errors import InputError, Place

FORMAT = 1
_HEADER = re.compile(r"(?:\s|;[^\n]*+)*+(format +([0-9]{1,9}))(?![\w(])")


def check_format(version: str, place: Place | None = None) -> None:
    if not re.fullmatch(r"[1-9][0-9]{0,8}", version):
        raise InputError(f"`format` takes a version number, as in `format {FORMAT}`", place)
    if int(version) > FORMAT:
        raise InputError(
            f"this file is in format {version}, and this thinkaloud reads only format {FORMAT}; "
            "upgrade thinkaloud to load it",
            place,
        )


def has_header(text: str, file: str) -> bool:
    """Whether this is a saved file. A newer one is refused unparsed: its syntax may be new too."""
    if header := _HEADER.match(text):
        line = text.count("\n", 0, header.start(1)) + 1
        check_format(header[2], Place(file, line, 1, header[1]))
    return header is not None
