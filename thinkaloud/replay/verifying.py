"""`replay --verify`: running a transcript again, and saying where the two runs part."""

from __future__ import annotations

import json
from itertools import tee, zip_longest

from acting.events import Json
from acting.transcripts.differences import ACTIONS, CONDUCT, SUBSTANCE, Difference, first_difference
from acting.transcripts.format import EDITION
from thinkaloud.replay.rerun import Rerun
from thinkaloud.session.wording import clipped, counted
from thinkaloud.views.output import Output

_LONGEST_SHOWN = 300


def verify(rerun: Rerun, output: Output) -> bool:
    """An edited agent is sure to believe other things, so only its conduct is compared."""
    transcript = rerun.transcript
    is_foreign = transcript.edition != EDITION
    events, again = tee(rerun.events()) if rerun.agent or is_foreign else (rerun.events(), iter(()))
    difference = reworded = first_difference(transcript, events, CONDUCT if rerun.agent else None)
    if difference and is_foreign and not rerun.agent:
        difference = first_difference(transcript, again, SUBSTANCE)
    if difference is None:
        count = sum(event["event"] == "step" for event in transcript.events)
        who = f"{rerun.agent} does and says the same" if rerun.agent else "the run is the same"
        actions = f" ({counted(count, 'action')})" if transcript.header["world"] else ""
        short = "" if transcript.end else ", as far as it goes: the recording was cut short"
        output.line(f"{transcript.file}: verified: {who}{actions}{short}.", "green")
        if reworded:
            heading = "another release recorded it, whose words, proofs or pictures first differ"
            _report(reworded, heading, transcript.file, output, "yellow")
        return True
    _report(difference, "the run departs from the recording", transcript.file, output)
    if rerun.agent and not all(e and e["event"] in ACTIONS for e in difference[2:]):
        if later := first_difference(transcript, again, ACTIONS):
            _report(later, "its actions depart from the recording", transcript.file, output)
        else:
            output.line("Its actions and rewards are the same throughout.")
    return False


def _report(
    difference: Difference, heading: str, file: str, output: Output, colour: str = "red"
) -> None:
    line, step, recorded, now = difference
    when = f"after step {step}" if step else "before step 1"
    if recorded["event"] == "step":
        when = f"at step {step + 1}"
    output.line(f"{file}:{line}: {heading} {when}", colour)
    shown = [_described(recorded), _described(now)]
    if now and recorded["event"] == now["event"] and (shown[0] == shown[1] or not shown[0]):
        shown = _first_unlike(recorded, now, recorded["event"])
    for label, text, event in zip(("recorded", "now"), shown, (recorded, now), strict=True):
        text = text or json.dumps(event)
        output.line(f"  {label + ':':<9} {clipped(text, _LONGEST_SHOWN)}")


def _described(event: Json | None) -> str:
    """In words, for the kinds of event that have some."""
    if event is None:
        return "nothing more"
    who = f"{event['actor']} " if "actor" in event else ""
    match event["event"]:
        case "step":
            return f"{who}does {event['action']} (reward {event['reward']}, score {event['score']})"
        case "say":
            return f'{who}says "{event["text"]}"'
        case "perceived":
            return f"{who}perceives {', '.join(event['percepts'])}"
        case "failed":
            return f"{who}fails: {event['reason']}"
        case "end":
            result = f"outcome {event.get('outcome')}, score {event.get('score')}"
            return f"ends with {result}" + (f": {event['error']}" if "error" in event else "")
    return ""


def _first_unlike(one: object, other: object, path: str) -> list[str]:
    """The first part in which two values differ, as each has it."""
    parts: list[tuple[object, object, str]] = []
    if isinstance(one, dict) and isinstance(other, dict):
        parts = [(one.get(key), other.get(key), f"{path}.{key}") for key in one | other]
    elif isinstance(one, list) and isinstance(other, list):
        parts = [(*pair, f"{path}[{i}]") for i, pair in enumerate(zip_longest(one, other))]
    for part in parts:
        if part[0] != part[1]:
            return _first_unlike(*part)
    return [f"{path} is {'absent' if each is None else json.dumps(each)}" for each in (one, other)]
