"""Which column a variable names, and what the columns make of a pattern."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from types import NoneType

from kr.errors import InputError, LimitError, Place, ThinkaloudError
from kr.limits import Limits, how_to_raise
from kr.matching import is_plain, substitute
from kr.records import NamedTuple
from kr.spelling import Speller
from kr.syntax import show
from kr.terms import Compound, Term, Var, free_variables, parts_of

_MOST_LISTED, _LONGEST_SHOWN = 30, 40


class Columns(NamedTuple):
    """Where each row is, and each variable's value in each row: None where the cell is empty."""

    places: Sequence[Place]
    values: Mapping[Var, Sequence[Term | None]]

    def instances(self, pattern: Term) -> Iterator[Term | None]:
        """For each row, the pattern filled in, or None if a cell that it needs is empty."""
        variables = free_variables(pattern)
        is_flat = type(pattern) is tuple and is_plain(pattern) and not any(map(parts_of, pattern))
        # The values of a flat pattern's parts, side by side, are already its instance.
        parts = parts_of(pattern) if is_flat else variables
        size = len(self.places)
        columns = [self.values[part] if type(part) is Var else [part] * size for part in parts]
        rows: Iterable[Compound] = zip(*columns, strict=True) if columns else [()] * size
        for place, row in zip(self.places, rows, strict=True):
            if NoneType in map(type, row):
                yield None
            elif is_flat:
                yield row
            else:
                try:
                    yield substitute(pattern, dict(zip(variables, row, strict=True)))
                except ThinkaloudError as error:
                    raise error.at(place) from None


class Header:
    """The names of the columns. A variable takes the one that is spelt most like it."""

    def __init__(self, names: Sequence[str]) -> None:
        self.names = [name.strip() for name in names]
        self._positions: dict[tuple[int, str], list[int]] = {}
        for position, name in enumerate(self.names):
            for spelling in enumerate(_spellings(name)) if name else ():
                self._positions.setdefault(spelling, []).append(position)

    def positions(self, variable: Var) -> list[int]:
        spellings = enumerate(_spellings(variable.name))
        return next(filter(None, map(self._positions.get, spellings)), [])

    def position(self, variable: Var) -> int:
        match self.positions(variable):
            case [only]:
                return only
            case []:
                raise self.missing(variable)
            case several:
                listed = " and ".join(str(position + 1) for position in several[:_MOST_LISTED])
                raise InputError(f"columns {listed} are each named {variable}; rename all but one")

    def missing(self, variable: Var) -> InputError:
        names = [name for name in self.names if name]
        listed = ", ".join(map(excerpt, names[:_MOST_LISTED])) + ", ..." * bool(
            names[_MOST_LISTED:]
        )
        near = Speller(_spellings(name)[-1] for name in names).near(variable.name)
        hint = f"; did you mean ?{near}?" if near else ""
        return InputError(f"there is no column for {variable}; the columns are {listed}{hint}")


def _spellings(name: str) -> tuple[str, str, str]:
    """From the strictest to the loosest, by which `Weight (kg)` is `weight-kg`."""
    folded = unicodedata.normalize("NFC", name).casefold()
    return name, re.sub(r"[-_\s]+", "-", folded), "-".join(re.findall(r"[^\W_]+", folded))


def excerpt(text: str) -> str:
    """A cell as a message may show it."""
    return show(text[:_LONGEST_SHOWN] + "..." * (len(text) > _LONGEST_SHOWN))


def too_many_facts(limits: Limits, place: Place) -> LimitError:
    message = f"the table has more than {limits.table_facts:,} facts; {how_to_raise('table_facts')}"
    return LimitError(message, place)
