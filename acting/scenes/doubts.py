"""What one might expect to see drawn in a place, and so might ask `whynot` about."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from acting.scenes.strokes import style_of
from kr.matching import is_ground, matches, substitute
from kr.statements import Draw
from kr.terms import TESTS, Term, conjuncts, functor_of, row_of, subterms


def wanted_at(place: Term, drawings: Sequence[Draw]) -> Iterator[Term]:
    """The parts of their conditions that speak of this place. Grey marks are of too little note."""
    for drawing in drawings:
        kind, where, *style = row_of(drawing.shape)
        if kind not in ("mark", "ground") or drawing.range is None:
            continue
        if style_of(kind, *style)["colour"] == "grey":
            continue
        for bindings in matches(where, place, {}):
            for part in conjuncts(drawing.range):
                if where in subterms(part) and functor_of(part) not in (*TESTS, "unless"):
                    yield from filter(is_ground, [substitute(part, bindings)])
