"""Events and errors as lines of text or of JSON. Users' text never reaches a terminal raw."""

from __future__ import annotations

import os
import re
import sys
from typing import TYPE_CHECKING, Any, TextIO

from kr.errors import ParseError, ThinkaloudError

if TYPE_CHECKING:
    from acting.events import Event
    from acting.worlds.world import World

_UNPRINTABLE = "[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]"
_STYLES = {"red": "31", "green": "32", "yellow": "33", "cyan": "36", "dim": "2", "bold": "1"}
_EVENT_STYLES = {"trace": "dim", "say": "cyan", "warning": "yellow", "revision": "yellow"}


def printable(text: str) -> str:
    """The text with each control character but newline and tab spelled out."""
    if text.replace("\n", "").isprintable():
        return text
    return re.sub(_UNPRINTABLE, lambda found: found[0].encode("unicode_escape").decode(), text)


def in_colour(stream: TextIO) -> bool:
    return stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


class Verbatim(str):
    """A line that is never wrapped: a row of a map, or a command to paste."""


class Output:
    """Text goes to standard output, and its warnings and errors to standard error."""

    def __init__(self, as_json: bool) -> None:
        self.as_json = as_json
        self._known_folder: re.Pattern[str] | None = None

    def cite_by_name(self, world: World) -> None:
        """From now on, leave the folder out where a message cites one of the world's own agents."""
        folder = os.path.dirname(world.default_agent or "")
        if os.path.isabs(folder):
            prefix = re.escape(os.path.join(folder, ""))
            self._known_folder = re.compile(rf"{prefix}(?=[\w-]+\.snlog:\d)")

    def _shortened(self, text: str) -> str:
        return self._known_folder.sub("", text) if self._known_folder else text

    def event(self, event: Event) -> None:
        from thinkaloud.session.wording import words_for

        if self.as_json:
            self.json(event.as_json())
            return
        stream = sys.stderr if event.name in ("warning", "progress") else sys.stdout
        if lines := words_for(event):
            self.line("\n".join(lines), _EVENT_STYLES.get(event.name), stream)

    def error(self, error: ThinkaloudError) -> None:
        from acting.events import located

        if not self.as_json:
            self.line(str(error) if error.place else f"error: {error}", "red", sys.stderr)
            return
        for each in (error, *(error.others if isinstance(error, ParseError) else ())):
            self.json({"event": "error", **located(each.place, self._shortened(each.message))})

    def json(self, record: dict[str, Any]) -> None:
        import json

        print(json.dumps(record))

    def line(self, text: str, style: str | None = None, stream: TextIO | None = None) -> None:
        stream = stream or sys.stdout
        may_wrap = not isinstance(text, Verbatim) and stream.isatty()
        text = printable(self._shortened(text))
        if may_wrap:
            from thinkaloud.views.wrapping import columns_of, wrapped

            text = wrapped(text, columns_of(stream))
        if stream is not sys.stdout:
            sys.stdout.flush()
        print(
            f"\x1b[{_STYLES[style]}m{text}\x1b[0m" if style and in_colour(stream) else text,
            file=stream,
        )
