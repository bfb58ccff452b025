"""A scene, with text beside it."""

from __future__ import annotations

import shutil
import sys
import textwrap
from collections.abc import Sequence
from itertools import zip_longest

from acting.scenes.scene import Scene
from thinkaloud.views.output import in_colour, printable
from thinkaloud.views.scenes import key_of, scene_lines, width_of

AS_IT_IS = "The world as it really is."

_STYLES = {"axis": "dim", "grey": "dim", "agent": "bold", "plain": ""}
_NARROWEST_MAP = 23
_TALLEST_MAP = 20
_NARROWEST_TEXT = 30


def key_line(scene: Scene) -> str:
    """Its spaces do not break, so that a sign stays on one line with its meaning."""
    return ", ".join(each.replace(" ", "\u00a0") for each in key_of(scene))


def print_map(scene: Scene, is_real: bool) -> None:
    heading = AS_IT_IS if is_real else "The world as I believe it to be."
    print_beside(
        scene, [(heading, ""), *((note, "") for note in scene.notes), (key_line(scene), "dim")]
    )


def print_beside(scene: Scene | None, text: Sequence[tuple[str, str]]) -> None:
    """Print a scene, with `(line, style)` pairs wrapped to fit on its right, or else below it."""
    from rich.console import Console
    from rich.text import Text

    columns = shutil.get_terminal_size().columns
    left = scene_lines(scene, columns - 1, _TALLEST_MAP) if scene else []
    margin = 2 + max([_NARROWEST_MAP, *map(width_of, left)])
    is_stacked = columns - margin < _NARROWEST_TEXT
    room = columns - 1 - (0 if is_stacked else margin)
    right = [
        Text(piece, style)
        for line, style in text
        for piece in textwrap.wrap(printable(line), max(10, room), subsequent_indent="  ")
    ]
    console = Console(color_system="standard" if in_colour(sys.stdout) else None, soft_wrap=True)
    drawn = [Text.assemble(*((sign, _STYLES.get(c, c)) for sign, c in line)) for line in left]
    if is_stacked:
        lines = drawn + right
    else:
        pairs = zip_longest(drawn, right, fillvalue=Text())
        lines = [row + " " * (margin - row.cell_len) + words for row, words in pairs]
    for line in lines:
        line.rstrip()
    console.print(Text("\n").join(lines), end="\n\n")
