"""A transcript as plain lines, for a pipe and for the player."""

from __future__ import annotations

from collections.abc import Iterator

from thinkaloud.replay.timeline import Frame, Line, Timeline
from thinkaloud.views.output import Verbatim
from thinkaloud.views.scenes import Span, scene_lines, text_of

_LARGEST_MAP = (260, 64)


def narration(timeline: Timeline, frame: Frame) -> list[Span]:
    """A frame's lines, each with its kind, worded as they are when a game is played."""
    action = [Line("action", frame.actor, frame.action)] if frame.action else []
    lines = []
    for kind, actor, text in (*action, *frame.lines):
        who = f"{actor}: " if actor and timeline.is_team else ""
        sign = {"action": "> ", "failed": "> ", "typed": ">>> "}.get(kind, "")
        if kind != "perceived":
            lines.append((f"{who}{sign}{text}", kind))
    return lines


def plain_lines(timeline: Timeline, only: int | None = None) -> Iterator[str]:
    """The whole run or one frame of it, and then the map as it was believed by the end."""
    last = len(timeline.frames) - 1 if only is None else only
    yield timeline.title + ("" if only is None else f", step {timeline.frames[only].step}")
    for frame in timeline.frames[only or 0 : last + 1]:
        yield from (text for text, _ in narration(timeline, frame))
    for actor, view in timeline.views.items():
        if lines := scene_lines(view.at(last), *_LARGEST_MAP, actor):
            yield f"\nThe world as {actor if timeline.is_team else 'the agent'} believes it to be:"
            yield from (Verbatim(text_of(each)) for each in lines)
