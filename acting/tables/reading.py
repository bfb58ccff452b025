"""The rows of a CSV text, as terms."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from functools import cached_property

from acting.tables import cells
from acting.tables.columns import Columns, excerpt, too_many_facts
from acting.tables.layout import layout_of
from kr.arithmetic import NUMBERS
from kr.errors import InputError, Place, ThinkaloudError
from kr.limits import Limits
from kr.terms import Term, Var

_TOTAL = re.compile(r"(?i)\s*(?:grand )?totals?:?\s*")


class CsvTable:
    """`warn` hears of each cell that may not mean what it is read as: one at most in a column."""

    def __init__(
        self,
        text: str,
        file: str,
        variables: Sequence[Var],
        limits: Limits,
        warn: Callable[[str, Place], None],
    ) -> None:
        self._file, self._limits, self._warn = file, limits, warn
        self._layout = layout = layout_of(text, file, variables)
        try:
            self._positions = {each: layout.header.position(each) for each in variables}
        except InputError as error:
            raise error.at(Place(file, layout.line)) from None

    def columns(self, most: int) -> Columns:
        places: list[Place] = []
        kept: list[tuple[int, list[str]]] = [(each, []) for each in self._positions.values()]
        row: list[str] = []
        for line, row in self._layout.rows():
            places.append(Place(self._file, line))
            if len(places) > most:
                raise too_many_facts(self._limits, places[-1])
            for position, column in kept:
                column.append(row[position])
        if _TOTAL.fullmatch(next(filter(None, row), "")):
            self._warn("this looks like a row of totals, and is loaded like any other", places[-1])
        columns = (self._column(column, places) for _, column in kept)
        return Columns(places, dict(zip(self._positions, columns, strict=True)))

    def _column(self, column: Sequence[str], places: list[Place]) -> list[Term | None]:
        values: dict[str, Term | None] = {}
        try:
            for cell in dict.fromkeys(column):
                mark = self._mark_for(cell) if "," in cell or "." in cell else "."
                values[cell] = cells.read(cell, mark, self._limits)
        except ThinkaloudError as error:
            raise error.at(places[column.index(cell)]) from None
        has_numbers = not NUMBERS.isdisjoint(map(type, values.values()))
        for cell, value in values.items():
            if doubt := self._doubt(cell, value, has_numbers):
                self._warn(doubt, places[column.index(cell)])
                break
        return [values[cell] for cell in column]

    def _doubt(self, cell: str, value: Term | None, has_numbers: bool) -> str:
        if type(value) is not str:
            is_guess = self._layout.separator == ";" and "." in cell and not self._marks_shown
            if is_guess and len(cells.marks_of(cell)) > 1:
                return f"{cell.strip()} is read as a decimal; if the point marks thousands, drop it"
        elif has_numbers and cells.stands_in_for_a_number(cell):
            return f"{excerpt(value)} is text among numbers; write a number, or leave it empty"
        elif cells.is_almost_a_number(cell):
            return f"{excerpt(value)} is read as text; write a number plainly, as in -1234.5"
        return ""

    def _mark_for(self, cell: str) -> str:
        if self._layout.separator == "," or not (marks := cells.marks_of(cell)):
            return "."
        if len(self._marks_shown) == 1:
            return next(iter(self._marks_shown))
        if len(marks) == 1 or not (self._marks_shown or "," in cell):
            return marks[0] if marks[0] in cell else "."
        whole, fraction = re.split("[.,]", cell.strip())
        raise InputError(
            f"{cell.strip()} may have a decimal mark or a mark for thousands, and the other cells "
            f"do not say which; write {whole}{fraction} or {whole}.{fraction}0"
        )

    @cached_property
    def _marks_shown(self) -> set[str]:
        """The decimal marks in cells that can be read in only one way, such as 12,5."""
        marked = (c for _, row in self._layout.rows() for c in row if "," in c or "." in c)
        readings = ((cell, cells.marks_of(cell)) for cell in marked)
        return {marks[0] for cell, marks in readings if len(marks) == 1 and marks[0] in cell}
