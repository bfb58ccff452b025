"""What a `draw` statement can draw. `run`, `check` and a world's own scene are all held to this."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from difflib import get_close_matches
from typing import Any

from kr.errors import InputError
from kr.statements import Draw
from kr.syntax import parse_program, show
from kr.terms import Term, Var, free_variables, row_of

COLOURS = ("plain", "red", "green", "yellow", "blue", "cyan", "magenta", "grey")
FACINGS = ("north", "east", "south", "west")
MARKS = ("ground", "mark", "badge")

#: The arguments of each shape, and how many of them are required.
SHAPES: dict[Term, tuple[tuple[str, ...], int]] = {
    "place": (("place",), 1),
    "grid": (("corner", "corner"), 2),
    **dict.fromkeys(MARKS, (("place", "name", "sign", "colour"), 2)),
    "label": (("place", "text", "colour"), 2),
    "chance": (("place", "formula", "name"), 2),
    "agent": (("place", "facing", "name"), 1),
    "link": (("place", "place", "text"), 2),
    "on": (("place", "place"), 2),
    "note": (("text", "text", "text", "text"), 1),
}


def vet(statement: Draw) -> None:
    """Refuse what could never be drawn."""
    name, *given = row_of(statement.shape)
    if name not in SHAPES:
        advice = _choices(name, [*map(str, SHAPES)])
        raise InputError(f"there is no shape called {show(name)}; {advice}")
    slots, required = SHAPES[name]
    if not required <= len(given) <= len(slots):
        usage = ", ".join(slots[:required]) + "".join(f"[, {each}]" for each in slots[required:])
        raise InputError(f"write {name}({usage})")
    for slot, value in zip(slots, given, strict=False):
        words = {"colour": COLOURS, "facing": FACINGS}.get(slot)
        if words and type(value) is not Var and value not in words:
            raise InputError(
                f"there is no {slot} called {show(value)}; {_choices(value, [*words])}"
            )
    known = [] if statement.range is None else free_variables(statement.range)
    for variable in free_variables(statement.shape):
        if variable not in known:
            raise InputError(f"nothing gives {show(variable)} a value; add `for` and a condition")


def read_scene(text: str) -> list[Draw]:
    """The statements of a world's scene. Each may be indented, as text is in Python."""
    flush = "\n".join(line.strip() for line in text.split("\n"))
    drawings = []
    for statement in parse_program(flush, "<scene>"):
        try:
            if not isinstance(statement, Draw):
                raise InputError("a scene holds only `draw` statements")
            vet(statement)
        except InputError as error:
            raise error.at(statement.place) from None
        drawings.append(statement)
    return drawings


def is_paint(colour: object) -> bool:
    """Whether an icon may have this colour."""
    return colour in (*COLOURS, "paper") or bool(re.fullmatch("#[0-9a-fA-F]{3,8}", str(colour)))


def vet_icons(icons: Mapping[str, object]) -> None:
    tests: dict[str, Callable[[Any], bool]] = {
        "d": lambda d: type(d) is str,
        "fill": is_paint,
        "stroke": is_paint,
    }
    tests["width"] = lambda width: type(width) in (int, float) and 0 <= width <= 100
    for name, paths in icons.items():
        if not isinstance(paths, list | tuple) or not all(
            isinstance(path, dict)
            and "d" in path
            and all(k in tests and tests[k](v) for k, v in path.items())
            for path in paths
        ):
            example = '[{"d": "M20 20H80V80z", "fill": "red", "stroke": "#336699", "width": 2}]'
            raise InputError(f"the icon {name} must be a list of paths, such as {example}")


def _choices(wrong: Term, words: list[str]) -> str:
    close = get_close_matches(show(wrong).lower(), words, n=1)
    return f"did you mean {close[0]}?" if close else f"there are {', '.join(words)}"
