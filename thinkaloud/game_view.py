"""A game as it is played: JSON, plain lines, or narration beside a map of the believed cave."""

from __future__ import annotations

import shutil
import sys
import textwrap
from collections.abc import Sequence
from itertools import zip_longest

from acting.events import Event, Failed, Perceived, Revised, Said
from acting.worlds.episode import Episode
from acting.worlds.events import Ending, Stepped, plain_number
from acting.worlds.world import blamed_on_world
from domains.wumpus.beliefs import believed_picture
from domains.wumpus.drawing import LEGEND, ROOM_WIDTH, Span, draw_spans
from domains.wumpus.picture import Picture, real_picture
from domains.wumpus.world import WumpusWorld
from thinkaloud.output import Output, in_colour, printable
from thinkaloud.wording import SHOWN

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
_STOPS = {
    "main": "main() ended before the game did.",
    "max-actions": "Play stopped at the limit; raise it with --max-actions N.",
}


def view_for(episode: Episode, output: Output) -> GameView:
    """The best view for where the output is going, already listening."""
    if output.as_json:
        return JsonView(episode, output)
    if isinstance(episode.world, WumpusWorld) and sys.stdout.isatty():
        return CaveView(episode, output)
    return GameView(episode, output)


class GameView:
    """A line for each thing said and each action."""

    # Not revisions: every turn and step makes one, and an agent tells of those that matter.
    heard = (Stepped, Failed, *(kind for kind in SHOWN if kind is not Revised))

    def __init__(self, episode: Episode, output: Output) -> None:
        self.episode = episode
        self.output = output
        self.is_team = len(episode.world.actors) > 1
        episode.subscribe(self.show, *self.heard)

    def show(self, actor: str, event: Event) -> None:
        who = f"{actor}: " if self.is_team else ""
        if isinstance(event, Said):
            self.output.line(who + event.text)
        elif not isinstance(event, Stepped | Failed):
            self.output.event(event)
        elif self.episode.narration != "quiet":
            self.output.line(f"{who}> {_deed(event)}", "dim")

    def flush(self) -> None:
        """Print whatever is being held back."""

    def close(self, ending: Ending) -> None:
        """Print the result."""
        if ending.stopped in _STOPS:
            self.output.line(_STOPS[ending.stopped])
        with blamed_on_world("summing up"):
            epilogue = self.episode.world.epilogue()
        if epilogue:
            self.output.line(epilogue)
        count = len(ending.actions)
        shares = ", ".join(f"{who} {plain_number(score)}" for who, score in ending.scores.items())
        self.output.line(
            f"Outcome: {ending.outcome}. Score {ending.score}"
            + (f" ({shares})" if self.is_team else "")
            + f" after {count} action{'s' * (count != 1)}.",
            "bold",
        )


class JsonView(GameView):
    """One object a line. In a team, each names its actor."""

    heard = (*GameView.heard, Perceived)

    def show(self, actor: str, event: Event) -> None:
        self.output.json(event.as_json() | ({"actor": actor} if self.is_team else {}))

    def close(self, ending: Ending) -> None:
        self.output.json(ending.as_json())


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
            self._said.append(event.text if isinstance(event, Said) else f"> {_deed(event)}")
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
            key = ", ".join(f"{sign}\u00a0{mark}" for mark, sign in LEGEND.items())
            print_beside(None, [(f"The map shows what she believes: {key}.", "dim")])
        if text:
            heading = [(self._actor, "bold")] if self.is_team else []
            print_beside(picture, [*heading, *text])

    def close(self, ending: Ending) -> None:
        self.flush()
        assert isinstance(self.episode.world, WumpusWorld)
        if self.episode.narration != "quiet":
            print_beside(real_picture(self.episode.world), [("The cave as it really is.", "")])
        super().close(ending)


def print_beside(picture: Picture | None, text: Sequence[tuple[str, str]]) -> None:
    """Print a map, with `(line, style)` pairs wrapped to fit on its right."""
    from rich.console import Console
    from rich.text import Text

    columns = shutil.get_terminal_size().columns
    most = (max(3, (columns // 2 - 3) // ROOM_WIDTH), _TALLEST_MAP)
    left: list[list[Span]] = draw_spans(picture, most) if picture else []
    margin = 2 + max([_NARROWEST_MAP, *(sum(len(sign) for sign, _ in line) for line in left)])
    right = [
        Text(piece, style)
        for line, style in text
        for piece in textwrap.wrap(
            printable(line), max(20, columns - margin - 1), subsequent_indent="  "
        )
    ]
    console = Console(color_system="standard" if in_colour(sys.stdout) else None, soft_wrap=True)
    for spans, words in zip_longest(left, right):
        drawn = Text.assemble(*((sign, _MARK_STYLES.get(mark, "")) for sign, mark in spans or ()))
        drawn.align("left", margin)
        console.print(drawn + (words or ""))
    console.print()


def _deed(event: Stepped | Failed) -> str:
    return event.action if isinstance(event, Stepped) else f"failed: {event.reason}"
