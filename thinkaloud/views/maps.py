"""A map of a cave, with text beside it."""

from __future__ import annotations

import shutil
import sys
import textwrap
from collections.abc import Sequence
from itertools import zip_longest

from domains.wumpus.drawing import LEGEND, ROOM_WIDTH, Span, draw_spans
from domains.wumpus.picture import Picture
from thinkaloud.views.output import in_colour, printable

# Its spaces do not break, so that a sign stays on one line with its meaning.
MAP_KEY = ", ".join(f"{sign} {mark}".replace(" ", "\u00a0") for mark, sign in LEGEND.items())
REAL_CAVE = "The cave as it really is."

_MARK_STYLES = {
    "axis": "dim",
    "wall": "dim",
    "unknown": "dim",
    "safe": "green",
    "pit": "red",
    "wumpus": "red",
    "gold": "yellow",
    "agent": "bold",
}
_NARROWEST_MAP = 3 + 5 * ROOM_WIDTH
_TALLEST_MAP = 12
_NARROWEST_TEXT = 30


def print_map(picture: Picture, is_real: bool) -> None:
    heading = REAL_CAVE if is_real else "The cave as I believe it to be."
    print_beside(picture, [(heading, ""), (MAP_KEY, "dim")])


def print_beside(picture: Picture | None, text: Sequence[tuple[str, str]]) -> None:
    """Print a map, with `(line, style)` pairs wrapped to fit on its right, or else below it."""
    from rich.console import Console
    from rich.text import Text

    columns = shutil.get_terminal_size().columns
    is_stacked = columns < _NARROWEST_MAP + _NARROWEST_TEXT
    map_columns = columns if is_stacked else columns // 2
    most = (max(3, (map_columns - 3) // ROOM_WIDTH), _TALLEST_MAP)
    left: list[list[Span]] = draw_spans(picture, most) if picture else []
    margin = 2 + max([_NARROWEST_MAP, *(sum(len(sign) for sign, _ in line) for line in left)])
    room = columns - 1 - (0 if is_stacked else margin)
    right = [
        Text(piece, style)
        for line, style in text
        for piece in textwrap.wrap(printable(line), max(10, room), subsequent_indent="  ")
    ]
    console = Console(color_system="standard" if in_colour(sys.stdout) else None, soft_wrap=True)
    drawn = [
        Text.assemble(*((sign, _MARK_STYLES.get(mark, "")) for sign, mark in line)) for line in left
    ]
    if is_stacked:
        lines = drawn + right
    else:
        pairs = zip_longest(drawn, right, fillvalue=Text())
        lines = [row + " " * (margin - len(row)) + words for row, words in pairs]
    for line in lines:
        line.rstrip()
    console.print(Text("\n").join(lines), end="\n\n")
