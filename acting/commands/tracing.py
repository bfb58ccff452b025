"""The commands `trace` and `untrace`."""

from __future__ import annotations

from typing import TYPE_CHECKING

from acting.commands.table import command
from acting.tracing import TOPICS
from kr.errors import InputError
from kr.statements import Command

if TYPE_CHECKING:
    from acting.core import Core

_SNEPS_TOPICS = ("parsing", "translation")


@command("trace", "untrace")
def _trace(core: Core, trace: Command) -> None:
    """With no topic named, both are meant."""
    on = True if trace.name == "trace" else None
    for topic in [word.lower() for word in trace.words] or TOPICS:
        if topic in _SNEPS_TOPICS:
            core.warn(f"`{trace.name} {topic}` is skipped: there is no such trace", trace.place)
            continue
        if topic not in TOPICS:
            raise InputError(f"`{trace.name}` takes {' or '.join(TOPICS)}, not {topic}")
        if topic == "inference":
            if on:
                core.reasoner.watch_everything()
            # What was told before this statement belongs to the time before it.
            core.beliefs.catch_up()
        core.tracer.restore(topic, on)
