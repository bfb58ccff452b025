"""The full-screen player of a transcript."""

from __future__ import annotations

import asyncio
import sys
import textwrap
from collections.abc import Callable
from itertools import zip_longest

from prompt_toolkit import Application
from prompt_toolkit.application import get_app
from prompt_toolkit.formatted_text import StyleAndTextTuples
from prompt_toolkit.key_binding import KeyBindings
from prompt_toolkit.layout import FormattedTextControl, Layout, Window
from prompt_toolkit.output import ColorDepth

from thinkaloud.replay.plain import narration
from thinkaloud.replay.timeline import Timeline
from thinkaloud.views.output import in_colour, printable
from thinkaloud.views.scenes import Span, key_of, scene_lines, width_of

_ROOM_FOR_WORDS = 36
_SLOWEST, _FASTEST = 0.25, 64.0
_KEYS = "left/right step  space play  +/- speed  home/end  r real  {}q quit"
_STYLES = {
    **dict.fromkeys(("axis", "grey", "past", "keys"), "fg:ansibrightblack"),
    **dict.fromkeys(("error", "failed"), "fg:ansired"),
    **dict.fromkeys(("agent", "action", "end"), "bold"),
    **{name: f"fg:ansi{name}" for name in ("red", "green", "yellow", "blue", "cyan", "magenta")},
    "typed": "fg:ansiyellow",
    "status": "reverse",
}


class Player:
    """What is on the screen. `speed` is in steps a second."""

    def __init__(self, timeline: Timeline, frame: int, speed: float, is_playing: bool) -> None:
        self.timeline, self.frame, self.speed, self.is_playing = timeline, frame, speed, is_playing
        self.shows_real = False
        #: The one whose map is shown. None follows the turns.
        self.actor: str | None = None
        self._last = len(timeline.frames) - 1

    def go(self, steps: int) -> None:
        self.frame = max(0, min(self._last, self.frame + steps))
        self.is_playing = False

    def tick(self) -> None:
        if self.is_playing:
            self.go(1)
            self.is_playing = self.frame < self._last

    def toggle_play(self) -> None:
        self.is_playing = not self.is_playing
        if self.frame == self._last:
            self.frame = 0

    def toggle_real(self) -> None:
        self.shows_real = not self.shows_real

    def hurry(self, factor: float) -> None:
        self.speed = max(_SLOWEST, min(_FASTEST, self.speed * factor))

    def next_actor(self) -> None:
        choices = [None, *self.timeline.actors]
        self.actor = choices[(choices.index(self.actor) + 1) % len(choices)]

    def screen(self, columns: int, rows: int) -> list[list[Span]]:
        """A status line, the map beside the narration so far, and the keys."""
        height = max(3, rows - 3)
        left = self._map(max(columns // 2, columns - _ROOM_FOR_WORDS), height)
        margin = max((2 + width_of(line) for line in left), default=0)
        right = self._recent(max(10, columns - margin - 1), height)
        body = [
            [*spans, (" " * (margin - width_of(spans)), ""), words or ("", "")]
            for spans, words in ((a or [], b) for a, b in zip_longest(left, right))
        ]
        keys = _KEYS.format("tab agent  " * self.timeline.is_team)
        gap: list[list[Span]] = [[] for _ in range(height - len(body))]
        return [[(self._status().ljust(columns), "status")], [], *body, *gap, [(keys, "keys")]]

    def run(self) -> None:

        def text() -> StyleAndTextTuples:
            rows, columns = app.output.get_size()
            lines = ([*line, ("\n", "")] for line in self.screen(columns, rows))
            return [(_STYLES.get(kind, ""), words) for line in lines for words, kind in line]

        async def clock() -> None:
            while True:
                await asyncio.sleep(1 / max(_SLOWEST, self.speed))
                if self.is_playing:
                    self.tick()
                    app.invalidate()

        def start_clock() -> None:
            app.create_background_task(clock())

        app: Application[None] = Application(
            Layout(Window(FormattedTextControl(text), always_hide_cursor=True)),
            key_bindings=self._keys(),
            full_screen=True,
            color_depth=None if in_colour(sys.stdout) else ColorDepth.MONOCHROME,
        )
        app.run(pre_run=start_clock)

    def _keys(self) -> KeyBindings:

        commands: dict[str, Callable[[], None]] = {
            "right l n enter": lambda: self.go(1),
            "left h p b backspace": lambda: self.go(-1),
            "down pagedown": lambda: self.go(10),
            "up pageup": lambda: self.go(-10),
            "home g": lambda: self.go(-self._last),
            "end G": lambda: self.go(self._last),
            "space": self.toggle_play,
            "+ =": lambda: self.hurry(2),
            "-": lambda: self.hurry(0.5),
            "r": self.toggle_real,
            "tab": self.next_actor,
            "q c-c c-d": lambda: None if get_app().is_done else get_app().exit(),
        }
        bindings = KeyBindings()
        for keys, command in commands.items():
            for key in keys.split():
                bindings.add(key)(lambda _event, command=command: command())
        return bindings

    def _status(self) -> str:
        frames, title = self.timeline.frames, " ".join(printable(self.timeline.title).split())
        now, state = frames[self.frame], "playing" if self.is_playing else "paused"
        place = f"step {now.step} of {frames[-1].step}"
        return f" {place}   score {now.score}   {state} at {self.speed:g} a second   {title}"

    def _map(self, width: int, height: int) -> list[list[Span]]:
        actor = self.actor or self.timeline.thinker(self.frame)
        view = self.timeline.real if self.shows_real else self.timeline.views[actor]
        scene = view.at(self.frame)
        key = ", ".join(each.replace(" ", "\u00a0") for each in key_of(scene))
        below = [
            piece
            for words in (printable(" ".join(scene.notes)), key)
            for piece in textwrap.wrap(words, min(width, _ROOM_FOR_WORDS) - 2)
        ]
        drawn = scene_lines(scene, width - 2, max(3, height - 3 - len(below)), actor)
        whose = " ".join(printable(actor).split())[:12] if self.timeline.is_team else "the agent"
        heading = "As it really is" if self.shows_real else f"As {whose} believes it"
        legend = [[(piece, "keys")] for piece in below]
        return [[(heading, "action")], *drawn, [], *legend][:height] if drawn or scene.notes else []

    def _recent(self, width: int, height: int) -> list[Span]:
        """The lines up to this frame's last, as many as fit."""
        lines: list[Span] = []
        for position in range(self.frame, -1, -1):
            lines[:0] = [
                (piece, kind if position == self.frame else "past")
                for text, kind in narration(self.timeline, self.timeline.frames[position])
                for part in printable(text).split("\n")
                for piece in textwrap.wrap(part, width, subsequent_indent="  ")
            ]
            if len(lines) >= height:
                break
        return lines[-height:]
