"""What a `draw` statement can draw. `run`, `check` and a world's own scene are all held to this."""

from __future__ import annotations

from difflib import get_close_matches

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


def _choices(wrong: Term, words: list[str]) -> str:
    close = get_close_matches(show(wrong).lower(), words, n=1)
    return f"did you mean {close[0]}?" if close else f"there are {', '.join(words)}"
