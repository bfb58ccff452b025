"""An order for solutions that does not depend on how they were found."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import chain
from typing import Any

from kr.terms import Bindings, Compound, sort_key


def in_order(solutions: Iterable[Bindings]) -> list[Bindings]:
    """Distinct solutions, in an order that does not depend on how they were found."""
    listed = list(solutions)
    if len(listed) < 2:
        return listed
    names = sorted({name for each in listed for name in each}, key=lambda name: name.name)
    rows = {tuple([each.get(name, "") for name in names]): each for each in listed}
    return [rows[row] for row in sorted_rows(rows)]


def sorted_rows(rows: Iterable[Compound]) -> list[Compound]:
    listed: list[Any] = list(rows)
    kinds = set(map(type, chain.from_iterable(listed)))
    # Python's own order is the same as ours on symbols alone or integers alone, and much faster.
    return sorted(listed) if kinds in ({str}, {int}) else sorted(listed, key=sort_key)
