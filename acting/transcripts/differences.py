"""Where a run first departs from its transcript."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence

from acting.events import Json
from acting.transcripts.format import as_known
from acting.transcripts.reader import Transcript
from kr.records import NamedTuple

#: For some kinds of event, the fields to compare.
Aspect = Mapping[str, Sequence[str]]

ACTIONS: Aspect = {
    "step": ("step", "action", "reward", "score"),
    "end": ("stopped", "outcome", "score"),
}
CONDUCT: Aspect = {**ACTIONS, "perceived": ("percepts",), "say": ("text",), "failed": ("reason",)}
#: All but the words, proofs and pictures, which one edition may put better than the last.
SUBSTANCE: Aspect = {
    **ACTIONS,
    "perceived": ("percepts",),
    "failed": ("chain",),
    "revision": ("dropped",),
    "beliefs": ("gained",),
}


class Difference(NamedTuple):
    """At `line` of the file, after `step` actions. `now` is None if the new run has no more."""

    line: int
    step: int
    recorded: Json
    now: Json | None


def first_difference(
    transcript: Transcript, events: Iterable[Json], aspect: Aspect | None = None
) -> Difference | None:
    """Compare all that both writers knew, or one aspect. Takes no more `events` than it needs."""
    # A recording from before its world had a scene cannot be faulted for having none.
    has_scenes = any(e["event"] == "scene" and not is_old for _, e, is_old in transcript.lines)

    def counts(event: Json) -> bool:
        kind = event["event"]
        if aspect is not None and kind == "beliefs" and not _hypotheses(event):
            return False
        return has_scenes or kind != "scene" if aspect is None else kind in aspect

    edition = transcript.edition
    fresh = filter(None, (as_known(event, edition) for event in events if counts(event)))
    step = transcript.first_step
    for number, event, _ in transcript.lines:
        if counts(event) and (recorded := as_known(event, edition)):
            now = next(fresh, None)
            if now is None or _seen(recorded, aspect) != _seen(now, aspect):
                return Difference(number, step, recorded, now)
            step += recorded["event"] == "step"
    return None


def _hypotheses(event: Json) -> list[str]:
    """Those that a `beliefs` event gains. Whatever else is believed follows from them."""
    gained = event.get("gained", ())
    return sorted(each["formula"] for each in gained if each["by"] in ("told", "taken"))


def _seen(event: Json, aspect: Aspect | None) -> Json:
    if aspect is not None and event["event"] == "beliefs":
        event = event | {"gained": _hypotheses(event)}
    if aspect is not None:
        return {field: event.get(field) for field in ("event", "actor", *aspect[event["event"]])}
    # The error that an entry met may have come from the files of the machine that it was typed on.
    return event | {"error": None} if event["event"] == "typed" else event
