"""The transcript format: what each line may hold. Version 1 is promised for ever.

A shape is a type, `[shape]` for a list, a dict of fields (a `?` marks an optional one, and `*`
stands for every key), a tuple of alternatives, or a `Rule`. Unknown fields are let through.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from acting.events import NARRATION

FORMAT = "thinkaloud-transcript"
VERSION = 1


class Rule(NamedTuple):
    wanted: str
    test: Callable[[Any], bool]


def _one_of(*words: str) -> Rule:
    return Rule(f"one of {', '.join(words)}", lambda value: value in words)


_COUNT = Rule("a whole number, 0 or more", lambda value: type(value) is int and 0 <= value < 2**53)
_NUMBER = Rule("a number", lambda value: type(value) in (int, float) and abs(value) < 1e300)
_CHANCE = Rule("a chance from 0 to 1", lambda value: _NUMBER.test(value) and 0 <= value <= 1)
_FILE = Rule("a file name", lambda value: type(value) is str and value.isprintable())
_LOAD = Rule(
    "three file names",
    lambda value: type(value) is list and [*map(type, value)] == [str] * 3 and _FILE.test(value[2]),
)
_NOTHING = Rule("null", lambda value: value is None)
_PRESENT = Rule("given", lambda _value: False)

_FILES = {"sources": {"*": str}, "loads": [_LOAD]}
_TYPED = {
    "text": str,
    "file": _FILE,
    "line": _COUNT,
    "choices?": [[_COUNT]],
    "files?": _FILES,
    "paused?": _COUNT,
    "error?": str,
}
_BELIEF = {
    "id": _COUNT,
    "formula": str,
    "english": str,
    "by": str,
    "premises?": [_COUNT],
    "rules?": [_COUNT],
    "place?": str,
}

HEADER = {
    "world": (str, _NOTHING),
    "seed": int,
    "actors": [str],
    "options?": dict,
    "max_actions?": int,
    "narration?": _one_of(*NARRATION),
    "limits?": {"*": _NUMBER},
    "agent?": {"file": _FILE, **_FILES},
    "repl?": {**_TYPED, "load": [_FILE], "reacted": bool, "earlier": [_TYPED], "step": _COUNT},
}

EVENTS: dict[str, dict[str, Any]] = {
    "perceived": {"percepts": [str]},
    "say": {"text": str},
    "failed": {"reason": str, "chain": [str]},
    "shown": {"kind": str, "lines": [str]},
    "revision": {"dropped": str, "conflict": [str], "text": str},
    "beliefs": {
        "gained?": [_BELIEF],
        "reproved?": [_BELIEF],
        "dropped?": [{"id": _COUNT, "formula": str, "why": str, "because": [_COUNT]}],
    },
    "picture": {
        "real?": bool,
        "rooms?": [{"x": _COUNT, "y": _COUNT, "marks": [str], "chances?": {"*": _CHANCE}}],
        "gone?": [{"x": _COUNT, "y": _COUNT}],
        "agents?": [
            {
                "name": str,
                "x": _COUNT,
                "y": _COUNT,
                "facing": (_one_of("north", "east", "south", "west"), _NOTHING),
                "has": [str],
            }
        ],
        "wumpus_dead?": bool,
    },
    "step": {
        "step": _COUNT,
        "action": str,
        "reward": _NUMBER,
        "score": _NUMBER,
        "chain": [str],
    },
    "typed": _TYPED,
    "end": {
        "stopped": str,
        "outcome?": str,
        "score?": _NUMBER,
        "epilogue?": str,
        "error?": str,
    },
}

_TYPE_NAMES = {
    str: "text",
    int: "a whole number",
    bool: "true or false",
    dict: "an object",
    list: "a list",
}


def misfit(value: Any, shape: Any, path: str) -> str | None:
    """What is wrong with a value, if it does not have the shape. `path` names the value."""
    if isinstance(shape, Rule):
        return None if shape.test(value) else f"{path} must be {shape.wanted}"
    if isinstance(shape, tuple):
        faults = [misfit(value, each, path) for each in shape]
        return faults[0] if all(faults) else None
    kind = shape if isinstance(shape, type) else type(shape)
    if type(value) is not kind:
        return f"{path} must be {_TYPE_NAMES[kind]}"
    return next(filter(None, (misfit(*part) for part in _parts(value, shape, path))), None)


def _parts(value: Any, shape: Any, path: str) -> Iterator[tuple[Any, Any, str]]:
    if isinstance(shape, list):
        yield from ((item, shape[0], f"{path}[{index}]") for index, item in enumerate(value))
    elif isinstance(shape, dict) and "*" in shape:
        yield from ((item, shape["*"], f"{path}.{key[:40]}") for key, item in value.items())
    elif isinstance(shape, dict):
        for field, inner in shape.items():
            if (key := field.removesuffix("?")) in value:
                yield value[key], inner, f"{path}.{key}"
            elif key == field:
                yield None, _PRESENT, f"{path}.{key}"
