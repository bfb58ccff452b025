"""Python mappings as columns of terms."""

from __future__ import annotations

import datetime
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from acting.tables.columns import Columns, Header, too_many_facts
from acting.values import to_term
from kr.errors import InputError, Place, ThinkaloudError
from kr.limits import Limits
from kr.terms import Term, Var

_ROWS = "<rows>"


def columns_of(
    mappings: Iterable[Mapping[Any, object]], variables: Sequence[Var], most: int, limits: Limits
) -> Columns:
    """A key that only some rows lack is an empty cell in those."""
    places: list[Place] = []
    columns: dict[Var, list[Term | None]] = {variable: [] for variable in variables}
    positions: dict[tuple[object, ...], list[int | None]] = {}
    for number, mapping in enumerate(mappings, 1):
        places.append(place := Place(_ROWS, number))
        if number > most:
            raise too_many_facts(limits, place)
        if not hasattr(mapping, "items"):
            message = f"a row must be a mapping, not {type(mapping).__name__}"
            raise InputError(f'{message}; for a DataFrame, give frame.to_dict("records")', place)
        try:
            named = dict(mapping)
            if (keys := tuple(named)) not in positions:
                header = Header(list(map(str, keys)))
                positions[keys] = [
                    header.position(each) if header.positions(each) else None for each in variables
                ]
            values = list(named.values())
            for column, position in zip(columns.values(), positions[keys], strict=True):
                column.append(None if position is None else _term(values[position]))
        except ThinkaloudError as error:
            raise error.at(place) from None
    for index, variable in enumerate(variables if places else ()):
        if all(found[index] is None for found in positions.values()):
            names = dict.fromkeys(str(key) for keys in positions for key in keys)
            raise Header(list(names)).missing(variable)
    return Columns(places, columns)


def _term(value: Any) -> Term | None:
    if _is_empty(value):
        return None
    if isinstance(value, datetime.date | datetime.time):
        return value.isoformat().removesuffix("T00:00:00")
    return to_term(value)


def _is_empty(value: Any) -> bool:
    """NaN and NaT differ from themselves, and pandas' NA answers every comparison with itself."""
    if value is None or isinstance(value, str):
        return not value
    differs = value != value
    if isinstance(value, Iterable) or isinstance(differs, bool):
        return differs is True
    return bool(differs) if hasattr(differs, "dtype") else differs is value
