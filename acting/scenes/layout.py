"""Where places go. Those named by numbers have their own spot; the rest are piled or layered."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from kr.terms import Term

#: `x`, `y` and a width.
Spot = tuple[int, int, int]

_FARTHEST = 10**9
_IN_A_ROW = 6


def spot_of(place: Term) -> tuple[int, int] | None:
    """`cell(2, 5)` is on a grid, with y growing downward. `room(3)` and `3` are in a row."""
    numbers = place[1:] if type(place) is tuple else (place,)
    whole = [each for each in numbers if type(each) is int and abs(each) < _FARTHEST]
    if len(whole) != len(numbers) or len(whole) not in (1, 2):
        return None
    return whole[0], whole[1] if whole[1:] else 0


def distance(place: Term | None, other: Term | None) -> int:
    """In steps on the grid. What is not on it is near to everything."""
    here, there = (None if each is None else spot_of(each) for each in (place, other))
    return abs(here[0] - there[0]) + abs(here[1] - there[1]) if here and there else 0


def arranged(
    names: Sequence[Term], bases: Mapping[Term, Term], links: Iterable[tuple[Term, Term]]
) -> dict[Term, Spot]:
    """A spot for each name. `bases` says what lies on what."""
    known = set(names)
    if piled := {top: base for top, base in bases.items() if {top, base} <= known}:
        return _piles(names, piled)
    if joined := [link for link in links if known.issuperset(link)]:
        return _layers(names, joined)
    return {name: (at % _IN_A_ROW, at // _IN_A_ROW, 1) for at, name in enumerate(names)}


def _piles(names: Sequence[Term], bases: Mapping[Term, Term]) -> dict[Term, Spot]:
    """Each is as wide as all that stands on it. The floor stays at 0, however high they grow."""
    above = defaultdict(list)
    for name in names:
        if name in bases:
            above[bases[name]].append(name)
    spots: dict[Term, Spot] = {}
    column = 0
    # Whatever is left after the roots stands in a circle, which is cut at its first member.
    for root in sorted(names, key=bases.__contains__):
        pending = [(root, 0, False)]
        while pending:
            name, y, is_done = pending.pop()
            if is_done:
                x = spots[name][0]
                column = max(column, x + 1)
                spots[name] = x, y, column - x
            elif name not in spots:
                spots[name] = column, y, 1
                pending += [(name, y, True), *((top, y - 1, False) for top in above[name][::-1])]
    return spots


def _layers(names: Sequence[Term], links: list[tuple[Term, Term]]) -> dict[Term, Spot]:
    """A column for each distance from the first name, and each island below the last."""
    near = defaultdict(list)
    for one, other in links:
        near[one].append(other)
        near[other].append(one)
    spots: dict[Term, Spot] = {}
    top = 0
    for start in names:
        layer, x, bottom = [] if start in spots else [start], 0, top
        while layer:
            spots |= {name: (x, top + row, 1) for row, name in enumerate(layer)}
            x, bottom = x + 1, max(bottom, top + len(layer))
            layer = [*dict.fromkeys(n for name in layer for n in near[name] if n not in spots)]
        top = bottom
    return spots
