"""One answer to the condition of a `draw` statement, as a part of a scene."""

from __future__ import annotations

from collections.abc import Sequence

from acting.events import Json
from acting.scenes.layout import spot_of
from acting.shapes import COLOURS, FACINGS, MARKS
from kr.errors import InputError
from kr.matching import is_ground, substitute
from kr.records import NamedTuple
from kr.statements import Draw
from kr.syntax import show
from kr.terms import TESTS, Bindings, Term, conjuncts, functor_of, row_of, sort_key

MOST_PLACES = 100_000
_LONGEST_SIGN = 3


class Stroke(NamedTuple):
    """`data` goes into the scene. `subject` is the formula whose chance is wanted."""

    kind: str
    places: Sequence[Term]
    data: Json
    order: tuple[int, tuple[object, ...], list[str]]
    subject: Term | None = None


def stroke_of(number: int, drawing: Draw, bindings: Bindings) -> Stroke:
    """`number` is the statement's position, since an earlier one is drawn first."""
    shape = substitute(drawing.shape, bindings)
    if not is_ground(shape):
        raise InputError(f"its condition leaves {show(shape)} with a variable")
    kind, first, *rest = row_of(shape)
    parts = [] if drawing.range is None else conjuncts(drawing.range)
    formulas = [
        show(substitute(part, bindings))
        for part in parts
        if functor_of(part) not in TESTS and functor_of(part) not in ("unless", "between", "member")
    ]
    data: Json = {"formulas": formulas} if formulas else {}
    places, subject = [first], None
    if kind in MARKS:
        data = {"kind": kind, **style_of(kind, *rest), **data}
    elif kind == "label":
        data = {"kind": kind, "sign": plain_text(rest[0]), "colour": _colour(*rest[1:]), **data}
    elif kind == "chance":
        subject = rest[0]
        name = plain_text(rest[1]) if rest[1:] else show(subject)
        data = {"kind": kind, "name": name, "formulas": [show(subject)]}
    elif kind == "agent":
        data |= {"place": show(first)} | ({"name": plain_text(rest[1])} if rest[1:] else {})
        data |= {"facing": rest[0]} if rest and rest[0] in FACINGS else {}
    elif kind in ("link", "on"):
        places.append(rest[0])
        ends = {"from": show(first), "to": show(rest[0])}
        data = ends | ({"text": plain_text(rest[1])} if rest[1:] else {}) | data
    elif kind == "note":
        places, data = [], {"text": "".join(map(plain_text, (first, *rest)))}
    elif kind == "grid":
        places, data = _between(first, rest[0]), {}
    return Stroke(kind, places, data, (number, sort_key(shape), formulas), subject)


def style_of(kind: str, name: Term, sign: Term | None = None, colour: Term = "plain") -> Json:
    """With no sign, a mark goes by its initial, which is a capital unless it is a lesser one."""
    words = plain_text(name)
    initial = words[:1].upper() if kind == "mark" else words[:1].lower()
    text = initial if sign is None else plain_text(sign)[:_LONGEST_SIGN]
    return {"name": words, "sign": text, "colour": _colour(colour)}


def plain_text(term: Term) -> str:
    return term if type(term) is str else show(term)


def _colour(name: Term = "plain") -> Term:
    return name if name in COLOURS else "plain"


def _between(corner: Term, other: Term) -> list[Term]:
    start, end = spot_of(corner), spot_of(other)
    if start is None or end is None:
        raise InputError("the corners of a grid are named by numbers, as cell(1, 1) is")
    (left, right), (top, bottom) = (sorted(pair) for pair in zip(start, end, strict=True))
    if (right - left + 1) * (bottom - top + 1) > MOST_PLACES:
        raise InputError(f"a grid has at most {MOST_PLACES:,} places")
    spots = [(x, y) for y in range(top, bottom + 1) for x in range(left, right + 1)]
    if type(corner) is not tuple:
        return [x for x, _ in spots]
    return [(corner[0], *spot)[: len(corner)] for spot in spots]
