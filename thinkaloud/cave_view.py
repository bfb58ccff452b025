"""A Wumpus game in a terminal: narration beside a map of the cave as the agent believes it."""

from __future__ import annotations

import shutil
import sys
import textwrap
from collections.abc import Sequence
from itertools import zip_longest

from acting.events import Event, Failed, Said
from acting.worlds.episode import Episode
from acting.worlds.events import Stepped
from domains.wumpus.beliefs import believed_picture
from domains.wumpus.drawing import LEGEND, ROOM_WIDTH, Span, draw_spans
from domains.wumpus.picture import Picture, real_picture
from domains.wumpus.world import WumpusWorld
from thinkaloud.game_view import GameView, deed
from thinkaloud.output import Output, in_colour, printable

# Its spaces do not break, so that a sign stays on one line with its meaning.
MAP_KEY = ", ".join(f"{sign} {mark}".replace(" ", "\u00a0") for mark, sign in LEGEND.items())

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


class CaveView(GameView):
    """Frames that scroll: what was said, then what was done, beside the map as it was between."""

    def __init__(self, episode: Episode, output: Output) -> None:
        super().__init__(episode, output)
        self._actor = episode.actor
        self._said: list[str] = []
        self._deeds: list[str] = []
        self._picture: Picture | None = None
        self._has_shown_key = False

    def show(self, actor: str, event: Event) -> None:
        if not isinstance(event, Said | Stepped | Failed):
            self.output.event(event)
            return
        if self.episode.narration == "quiet":
            return
        if actor != self._actor or (self._deeds and not isinstance(event, Stepped)):
            self.flush()
        self._actor = actor
        if not isinstance(event, Stepped):
            self._said.append(event.text if isinstance(event, Said) else f"> {deed(event)}")
            return
        self._deeds.append(event.action)
        has_moved = event.action == "forward"
        if self._picture is None and (self._said or has_moved):
            # The mind hears of a step only afterwards, so this is the map on which she chose it.
            self._picture = believed_picture(self.episode.minds[actor], actor)
        if has_moved:
            self.flush()

    def flush(self) -> None:
        text = [(line, "") for line in self._said]
        text += [(f"> {', '.join(self._deeds)}", "dim")] if self._deeds else []
        picture, self._said, self._deeds, self._picture = self._picture, [], [], None
        if text and not self._has_shown_key:
            self._has_shown_key = True
            print_beside(None, [(f"The map shows what she believes: {MAP_KEY}.", "dim")])
        if text:
            heading = [(self._actor, "bold")] if self.is_team else []
            print_beside(picture, [*heading, *text])

    def show_last_map(self) -> None:
        assert isinstance(self.episode.world, WumpusWorld)
        if self.episode.narration != "quiet":
            print_beside(real_picture(self.episode.world), [("The cave as it really is.", "")])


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
