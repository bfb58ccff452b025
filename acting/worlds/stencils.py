"""Copying a web of objects again and again, far faster than `deepcopy` or `pickle` would.

It is taken apart once into columns, so that a copy is a few loops which run in C.

>>> def make():
...     ring = [{}, len]
...     ring[0]["ring"] = ring
...     return ring
>>> copy = Stencil(make(), twin=make(), blanks=[len]).copy([max])
>>> copy[0]["ring"] is copy, copy[1] is max
(True, True)
"""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Sequence
from typing import Any

from acting.worlds.webs import Web
from kr.terms import tuple_picker


class Stencil:
    """`twin` was made in the same way as `original`. What both reach belongs to neither, so the
    copies share it too, but for the `blanks`. Nothing else of the two is kept."""

    def __init__(self, original: object, twin: object, blanks: Sequence[object] = ()) -> None:
        makes, fills = Web(original, twin, blanks).batches()
        own = [*blanks, *(row[0] for _, rows in makes for row in rows)]
        places = {id(each): place for place, each in enumerate(own)}
        # Those that stand in a column beside a copy's own objects. Their places count from the end.
        shared: list[object] = []

        def column(parts: Sequence[object]) -> Callable[[Any], Sequence[Any]]:
            if not any(places.get(id(part), -1) >= 0 for part in parts):
                return lambda _made: parts
            for part in parts:
                if id(part) not in places:
                    shared.append(part)
                    places[id(part)] = -len(shared)
            return tuple_picker([places[id(part)] for part in parts])

        self._makes = [
            (make, len(rows), [*map(column, [*zip(*rows, strict=True)][1:])])
            for make, rows in makes
        ]
        self._fills = [(put, [*map(column, zip(*rows, strict=True))]) for put, rows in fills]
        self._unmade = [*[None] * len(own), *reversed(shared)]
        self._root = places[id(original)]

    def copy(self, values: Sequence[object] = ()) -> Any:
        """A new web, with these in place of the blanks."""
        made, place = self._unmade.copy(), len(values)
        made[:place] = values
        for make, count, columns in self._makes:
            made[place : place + count] = map(make, *[column(made) for column in columns])
            place += count
        for put, columns in self._fills:
            deque(map(put, *[column(made) for column in columns]), maxlen=0)
        return made[self._root]
