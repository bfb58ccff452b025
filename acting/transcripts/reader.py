"""Reading a transcript. Nothing in it is run, and all of it is checked before anything is shown."""

from __future__ import annotations

import json
import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from acting.events import Json
from acting.transcripts.format import EVENTS, FORMAT, HEADER, VERSION, misfit
from kr.errors import InputError, Place
from kr.limits import Limits
from kr.records import NamedTuple
from kr.syntax import read_text

#: For each kind of event that is no longer written, what turns it into one of today's.
Upgrades = Mapping[str, Callable[[Json], Json]]


class NumberedEvent(NamedTuple):
    number: int
    event: Json
    is_upgraded: bool = False


@dataclass(frozen=True)
class Transcript:
    """`lines` has the events that this version knows. A run that was killed has no `end`."""

    file: str
    header: Json
    lines: list[NumberedEvent]

    @property
    def events(self) -> list[Json]:
        return [line.event for line in self.lines]

    @property
    def edition(self) -> int:
        return int(self.header.get("edition", 1))

    @property
    def first_step(self) -> int:
        """How many actions had been done when the recording began."""
        return int(self.header["repl"]["step"]) if "repl" in self.header else 0

    @property
    def end(self) -> Json | None:
        return next((line.event for line in self.lines[-1:] if line.event["event"] == "end"), None)


def read_transcript(
    path: str | os.PathLike[str], limits: Limits | None = None, upgrades: Upgrades | None = None
) -> Transcript:
    return parse_transcript(read_text(path, limits), os.fspath(path), upgrades)


def parse_transcript(text: str, file: str, upgrades: Upgrades | None = None) -> Transcript:
    """A last line that breaks off is left out, since that is how a killed run ends."""
    places = [Place(file, n, 1, line) for n, line in enumerate(text.split("\n"), 1) if line.strip()]
    if not places:
        raise InputError(f"{file} is empty, not a transcript")
    transcript = Transcript(file, _header(places[0]), [])
    steps = transcript.first_step
    for place in places[1:]:
        if transcript.end:
            raise InputError(
                "the run has ended, but the file goes on; one file holds one run", place
            )
        try:
            event = _decoded(place)
        except InputError:
            if place is places[-1] and _breaks_off(place.text, text.endswith("\n")):
                break
            raise
        upgrade = (upgrades or {}).get(str(event.get("event"))) if type(event) is dict else None
        try:
            event = upgrade(event) if upgrade else event
        except InputError as error:
            raise error.at(place) from None
        if _is_known(event, transcript.header, place):
            if event["event"] == "step" and event["step"] != (steps := steps + 1):
                message = f"this is step {event['step']}, but step {steps} comes next"
                raise InputError(f"{message}; lines are missing or out of order", place)
            transcript.lines.append(NumberedEvent(place.line, event, upgrade is not None))
    return transcript


def _decoded(place: Place) -> Any:
    try:
        return json.loads(place.text)
    except json.JSONDecodeError as error:
        cause = error.msg.removesuffix(" at").removesuffix(" starting").lower()
        raise InputError(
            f"this line is damaged: {cause}", place._replace(column=error.colno)
        ) from None
    except (ValueError, RecursionError):
        raise InputError(
            "this line is nested too deeply, or has too long a number", place
        ) from None


def _breaks_off(text: str, is_terminated: bool) -> bool:
    """Whether a line that is not JSON could be the start of an event."""
    opening = '{"event":'
    looks_whole = is_terminated and text.rstrip().endswith("}")
    return not looks_whole and opening.startswith(text.strip()[: len(opening)])


def _header(place: Place) -> Json:
    try:
        header = _decoded(place)
    except InputError:
        if FORMAT in place.text:
            raise
        header = None
    if type(header) is not dict or header.get("format") != FORMAT:
        raise InputError(f"this is not a transcript: {_instead(header, place.text)}", place)
    version = header.get("version")
    if type(version) is not int or version < 1:
        raise InputError("the header must give the format's version, such as 1", place)
    if version > VERSION:
        raise InputError(
            f"this transcript is in version {version} of the format, and this thinkaloud reads "
            f"up to version {VERSION}; upgrade thinkaloud to open it",
            place._replace(text=""),
        )
    if fault := misfit(header, HEADER, "header") or _header_fault(header):
        raise InputError(fault, place)
    return header


def _instead(first: Any, text: str) -> str:
    if type(first) is dict and "event" in first:
        return (
            "it has events but no header (--json prints those; --record FILE writes a transcript)"
        )
    if text.strip() in ("{", "["):
        return "a transcript has one whole JSON object on each line"
    return "its first line is not the header that --record FILE writes"


def _header_fault(header: Json) -> str | None:
    actors = header["actors"]
    if not actors or len(set(actors)) < len(actors):
        return "header.actors must name one actor or more, each once"
    if header["world"] is not None:
        for field in ("options", "max_actions", "narration", "agent"):
            if field not in header:
                return f"header has no {field}"
    return None if header["world"] is not None or "repl" in header else "header has no world"


def _is_known(event: Any, header: Json, place: Place) -> bool:
    """Later releases may add kinds of event without a new version, so others are passed over."""
    if type(event) is dict and event.get("format") == FORMAT:
        raise InputError("a second transcript begins here; one file holds one run", place)
    if type(event) is not dict or type(kind := event.get("event")) is not str:
        raise InputError('each line must be an object with an "event" that names its kind', place)
    if kind not in EVENTS:
        return False
    if fault := misfit(event, EVENTS[kind], kind) or _actor_fault(event, header):
        raise InputError(fault, place)
    return True


def _actor_fault(event: Json, header: Json) -> str | None:
    if "actor" in event and event["actor"] not in header["actors"]:
        return f"the actor must be one of those in the header: {', '.join(header['actors'])}"
    return None
