"""The viewer: one HTML page that holds its own styles, scripts and data."""

from __future__ import annotations

import html
import json
import re
from importlib.resources import files
from typing import Any

from acting.events import Json
from thinkaloud.replay.pair import Pair
from thinkaloud.replay.timeline import SceneHistory, Timeline
from thinkaloud.views.output import printable

_STYLES = ("page", "scene", "reading")
_SCRIPTS = (
    *("dom", "record", "beliefs", "outline", "proofs", "inspector", "lists", "reasons"),
    *("story", "plans", "tiles", "camera", "board", "stage", "pane", "address", "viewer"),
)


def page_of(timeline: Timeline, frame: int = 0) -> str:
    """The page, opening at a frame. What was recorded reaches it only as JSON."""
    return _page(timeline.title, {"runs": [_run(timeline)], "opening": timeline.frames[frame].step})


def page_of_pair(pair: Pair, step: int) -> str:
    runs = [_run(each) | {"name": name} for each, name in zip(pair.runs, pair.names, strict=True)]
    parting = {"step": pair.parting, "text": pair.summary(), "isOneGame": pair.is_one_game}
    return _page(pair.title, {"runs": runs, "opening": step, "parting": parting})


def _page(title: str, contents: Json) -> str:
    data = json.dumps(_legible(contents), separators=(",", ":"))
    parts = {
        "title": html.escape(printable(title)).encode("ascii", "xmlcharrefreplace").decode(),
        "style": "\n".join(_asset(f"{name}.css") for name in _STYLES),
        "script": "\n".join(_asset(f"{name}.js") for name in _SCRIPTS),
        # With no `<` in it, no text can close the element or open a comment.
        "data": data.replace("<", "\\u003c"),
    }
    return re.sub(r"\{\{(\w+)\}\}", lambda slot: parts[slot[1]], _asset("viewer.html"))


def _asset(name: str) -> str:
    return (files("thinkaloud.replay") / "assets" / name).read_text(encoding="utf-8")


def _run(timeline: Timeline) -> Json:
    """Actors are given by their positions, and with -1 for nobody."""
    number = {name: position for position, name in enumerate([None, *timeline.actors], -1)}
    frames = [
        vars(frame)
        | {
            "actor": number[frame.actor],
            "lines": [[kind, number[actor], text] for kind, actor, text in frame.lines],
        }
        for frame in timeline.frames
    ]
    minds = [
        {
            "name": name,
            "view": _view(view),
            "beliefs": list(timeline.beliefs[name].items()),
            "lines": timeline.answers[name].lines,
            "answers": [(*key, *rest) for key, rest in timeline.answers[name].asked.items()],
            "plans": list(timeline.plans[name].values()),
        }
        for name, view in timeline.views.items()
    ]
    revisions = [
        [frame, number[actor], event["dropped"], event["conflict"], event["text"]]
        for frame, actor, event in timeline.revisions
    ]
    return {
        "hasWorld": timeline.header["world"] is not None,
        "frames": frames,
        "minds": minds,
        "real": _view(timeline.real),
        "icons": list(timeline.icons.items()),
        "revisions": revisions,
        "deaths": timeline.deaths,
        "sources": [(name, sorted(texts.items())) for name, texts in timeline.sources.items()],
    }


def _view(view: SceneHistory) -> Json:
    return {"places": list(view.places.items()), **view.wholes}


def _legible(value: Any) -> Any:
    """The same data with control characters spelled out, as a terminal would show them."""
    if isinstance(value, str):
        return printable(value)
    if isinstance(value, dict):
        return {key: _legible(each) for key, each in value.items()}
    return [*map(_legible, value)] if isinstance(value, list | tuple) else value
