"""The events that a session or a game adds to those of its minds."""

from __future__ import annotations

import textwrap
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from acting.events import Answered, Event, Json, located
from acting.scenes.scene import Scene
from kr.errors import ThinkaloudError

if TYPE_CHECKING:
    from acting.worlds.events import Ending

Emit = Callable[[Event], object]
Tone = Literal["plain", "aside", "alert", "heading", "example"]


@dataclass(slots=True)
class Note(Event):
    """The session's own words. With an `indent` they are prose, to be wrapped with that indent."""

    name = "listing"
    text: str
    tone: Tone = "plain"
    indent: int | None = None

    def lines(self, width: int = 79) -> list[str]:
        lines = self.text.split("\n")
        if self.indent is None:
            return lines
        wrapper = textwrap.TextWrapper(width, "", " " * self.indent, break_on_hyphens=False)
        return [piece for line in lines for piece in wrapper.wrap(line) or [""]]

    def details(self) -> Json:
        return {"lines": self.lines()}


@dataclass(slots=True)
class Errored(Event):
    """An error has ended an entry, or a game."""

    name = "error"
    error: ThinkaloudError

    def details(self) -> Json:
        return located(self.error.place, self.error.message)


@dataclass(slots=True)
class Abridged(Event):
    """The first answers to a question that has more than the session's `most_answers`."""

    name = "answer"
    first: Answered

    def details(self) -> Json:
        return self.first.details() | {"has_more": True}


@dataclass(slots=True)
class Mapped(Event):
    """A map of the world, as it is or as it is believed to be."""

    name = "map"
    scene: Scene
    is_real: bool

    def details(self) -> Json:
        return self.scene.changes_since(Scene())


@dataclass(slots=True)
class InGame(Event):
    """An event of one actor, who is named only in a team. A reader can skip what `is_routine`."""

    name = "in-game"
    event: Event
    actor: str | None
    is_routine: bool

    def as_json(self) -> Json:
        return self.event.as_json() | ({"actor": self.actor} if self.actor else {})


@dataclass(slots=True)
class GameOver(Event):
    """`epilogue` asks the world for its last words, which may raise."""

    name = "end"
    ending: Ending
    epilogue: Callable[[], str | None]
    figures: Mapping[str, float]

    def details(self) -> Json:
        return self.ending.details() | ({"figures": dict(self.figures)} if self.figures else {})
