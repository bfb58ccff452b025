"""The transcript format: what each line may hold. Version 1 is promised for ever."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

from voluptuous import (
    ALLOW_EXTRA,
    ExactSequence,
    Extra,
    In,
    Maybe,
    Msg,
    MultipleInvalid,
    Optional,
    Schema,
    truth,
)

from acting.events import NARRATION, Json
from acting.shapes import COLOURS, FACINGS, is_paint

FORMAT = "thinkaloud-transcript"
VERSION = 1
#: Goes up with each release that adds fields or kinds of event. A header with none is of the first.
EDITION = 2


class _Since(Optional):
    """A field that writers of earlier editions did not know."""

    def __init__(self, edition: int, name: str) -> None:
        super().__init__(name)
        self.edition = edition


def _must_be(wanted: str, test: Callable[[Any], bool]) -> Msg:
    return Msg(truth(test), wanted)


def one_of(*words: str | None) -> In:
    return In(words, f"one of {', '.join(filter(None, words))}")


# Unknown fields are let through, since a later release may add them.
schema_of = partial(Schema, required=True, extra=ALLOW_EXTRA)

_WHOLE = _must_be("a whole number", lambda n: type(n) is int)
COUNT = _must_be("a whole number, 0 or more", lambda n: type(n) is int and 0 <= n < 2**53)
_NUMBER = _must_be("a number", lambda n: type(n) in (int, float) and abs(n) < 1e300)
CHANCE = _must_be("a chance from 0 to 1", lambda n: type(n) in (int, float) and 0 <= n <= 1)
_FILE = _must_be("a file name", lambda name: type(name) is str and name.isprintable())
_LOAD = ExactSequence([str, str, _FILE], msg="three file names")
_AXIS = _must_be("a whole number", lambda n: type(n) is int and abs(n) < 2**53)
_PAINT = _must_be("a colour, such as red or #f7c531", is_paint)

_REASONS: dict[Any, Any] = {Optional("formulas"): [str]}
_MARK = {
    "kind": str,
    Optional("name"): str,
    Optional("sign"): str,
    Optional("colour"): one_of(*COLOURS),
    Optional("chance"): CHANCE,
    **_REASONS,
}
_PLACE = {
    "name": str,
    "x": _AXIS,
    "y": _AXIS,
    Optional("width"): _must_be("a width", lambda n: type(n) is int and 0 < n < 2**53),
    Optional("title"): str,
    Optional("marks"): [_MARK],
    **_REASONS,
}
_PATH = {"d": str, Optional("fill"): _PAINT, Optional("stroke"): _PAINT, Optional("width"): _NUMBER}
_FILES = {"sources": {Extra: str}, "loads": [_LOAD]}
_TYPED = {
    "text": str,
    "file": _FILE,
    "line": COUNT,
    Optional("choices"): [[COUNT]],
    Optional("files"): _FILES,
    Optional("paused"): COUNT,
    Optional("most"): COUNT,
    Optional("error"): str,
}
_REMARK = schema_of(
    {
        "kind": str,
        "text": str,
        Optional("place"): str,
        Optional("formulas"): [str],
        Optional("reasons"): [lambda reason: _reason(reason)],
    }
)


def _reason(reason: Any) -> Any:
    return _REMARK(reason) if type(reason) is dict else Schema(COUNT)(reason)


_BELIEF = {
    "id": COUNT,
    "formula": str,
    "english": str,
    "by": str,
    Optional("premises"): [COUNT],
    Optional("rules"): [COUNT],
    Optional("place"): str,
    _Since(2, "sentence"): str,
    _Since(2, "step"): COUNT,
    _Since(2, "fixed"): bool,
    _Since(2, "reasons"): [_reason],
}

_LINE = _must_be("text, or the number of a line", lambda x: type(x) in (str, int))
_ANSWER = {"formula": str, "lines": [_LINE], Optional("english"): str}
_AIM = schema_of(
    {"kind": str, "text": str, Optional("because"): str, Optional("place"): str, **_REASONS}
)

_HEADER = {
    Optional("edition"): COUNT,
    "world": Maybe(str, "text"),
    "seed": _WHOLE,
    "actors": [str],
    Optional("options"): dict,
    Optional("max_actions"): _WHOLE,
    Optional("narration"): one_of(*NARRATION),
    Optional("own_dice"): bool,
    Optional("limits"): {Extra: _NUMBER},
    Optional("agent"): {"file": _FILE, **_FILES},
    Optional("repl"): {
        **_TYPED,
        "load": [_FILE],
        "reacted": bool,
        "earlier": [_TYPED],
        "step": COUNT,
    },
}

_EVENTS = {
    "perceived": {"percepts": [str]},
    "say": {"text": str},
    "failed": {"reason": str, "chain": [str]},
    "shown": {"kind": str, "lines": [str]},
    "revision": {"dropped": str, "conflict": [str], "text": str},
    "beliefs": {
        Optional("gained"): [_BELIEF],
        Optional("reproved"): [_BELIEF],
        Optional("dropped"): [{"id": COUNT, "formula": str, "why": str, "because": [COUNT]}],
    },
    "scene": {
        Optional("real"): bool,
        Optional("places"): [_PLACE],
        Optional("gone"): [str],
        Optional("agents"): [
            {"name": str, "place": str, Optional("facing"): one_of(*FACINGS, None), **_REASONS}
        ],
        Optional("links"): [{"from": str, "to": str, Optional("text"): str, **_REASONS}],
        Optional("notes"): [str],
        Optional("key"): [{"name": str, "sign": str, "colour": one_of(*COLOURS)}],
        Optional("focus"): Maybe(str, "text"),
        Optional("icons"): {Extra: [_PATH]},
    },
    "step": {
        "step": COUNT,
        "action": str,
        "reward": _NUMBER,
        "score": _NUMBER,
        "chain": [str],
        _Since(2, "aims"): [lambda aim: aim if aim is None else _AIM(aim)],
    },
    "plan": {
        "id": COUNT,
        "done": COUNT,
        Optional("aim"): str,
        Optional("steps"): [{"act": str, "purpose": str}],
        Optional("dropped"): str,
        Optional("reached"): bool,
    },
    "answers": {Optional("whynot"): [_ANSWER], Optional("workings"): [_ANSWER]},
    "typed": _TYPED,
    "end": {
        "stopped": str,
        Optional("outcome"): str,
        Optional("score"): _NUMBER,
        Optional("epilogue"): str,
        _Since(2, "died"): [str],
        Optional("error"): str,
    },
}

#: The edition in which each kind of event came, if not the first.
_KINDS_SINCE = {"plan": 2, "answers": 2}

HEADER = schema_of(_HEADER)
EVENTS = {kind: schema_of(fields) for kind, fields in _EVENTS.items()}


def as_known(event: Json, edition: int) -> Json | None:
    """What a writer of that edition would have put for an event, as far as this one knows it."""

    def cut(value: Any, shape: Any) -> Any:
        if type(shape) is list:
            return [cut(each, shape[0]) for each in value]
        if type(shape) is not dict or Extra in shape:
            return value
        known = (key for key in shape if getattr(key, "edition", 1) <= edition)
        return {str(key): cut(value[key], shape[key]) for key in known if key in value}

    kind = event["event"]
    if _KINDS_SINCE.get(kind, 1) > edition:
        return None
    fields = cut(event, _EVENTS[kind])
    return cut(event, {"event": str, "actor": str}) | fields if fields else None


_OUR_WORDS = {
    "required key not provided": "given",
    "expected str": "text",
    "expected bool": "true or false",
    "expected dict": "an object",
    "expected a dictionary": "an object",
    "expected a list": "a list",
}


def misfit(record: object, schema: Schema, name: str) -> str | None:
    """What is wrong with a record, if anything. The path to the field begins with `name`."""
    try:
        schema(record)
    except RecursionError:
        return f"{name} is nested too deeply"
    except MultipleInvalid as faults:
        fault = min(faults.errors, key=str)  # Their own order depends on the hash seed.
        path = "".join(f"[{at}]" if type(at) is int else f".{at!s:.40}" for at in fault.path)
        return f"{name}{path} must be {_OUR_WORDS.get(fault.msg, fault.msg)}"
    return None
