"""Finding the table in a file as people save one: its separator, its header and its rows."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice

from acting.tables.columns import Header
from kr.errors import InputError, Place
from kr.records import NamedTuple
from kr.terms import Var

_SEPARATORS = ",;\t"
_HEADER_WITHIN = 50


class CsvLayout(NamedTuple):
    """`line` is that of the header."""

    text: str
    file: str
    separator: str
    header: Header
    line: int

    def rows(self) -> Iterator[tuple[int, list[str]]]:
        """The line and the cells of each row that holds anything."""
        names, width = self.header.names, len(self.header.names)
        named = max(position for position, name in enumerate(names, 1) if name)
        first: tuple[int, int] | None = None
        for line, cells in _records(self.text, self.file, self.separator, self.line):
            if not "".join(cells).strip():
                continue
            if first is None:
                # Some programs end each row with a separator, or only the header.
                fits = len(cells) >= named and not "".join(cells[width:]).strip()
                first = line, len(cells) if fits else width
            if len(cells) != first[1] or (len(cells) > width and "".join(cells[width:]).strip()):
                raise self._ragged(*(first if len(cells) == width else (line, len(cells))))
            yield line, cells

    def _ragged(self, line: int, count: int) -> InputError:
        width = len(self.header.names)
        advice = "put a cell in quotes if it has the separator in it" if count > width else ""
        return InputError(
            f"this row has {count} cell{'s' * (count != 1)}, but the header on line {self.line} "
            f"has {width}; {advice or 'an empty cell needs its separator too'}",
            Place(self.file, line),
        )


def layout_of(text: str, file: str, variables: Sequence[Var]) -> CsvLayout:
    """The header is the early row that names the most variables, and then the fullest."""
    candidates = [
        (score, CsvLayout(text, file, separator, header, line))
        for separator in _SEPARATORS
        for score, header, line in _headers(text, file, separator, variables)
    ]
    if not candidates:
        list(_records(text, file, _SEPARATORS[0]))
        raise InputError(f"{file} has no header: its first lines are empty")
    return max(candidates, key=lambda candidate: candidate[0])[1]


def _headers(
    text: str, file: str, separator: str, variables: Sequence[Var]
) -> Iterator[tuple[tuple[int, int], Header, int]]:
    fullest_above = 0
    # Under the wrong separator, quotes seem misplaced.
    with suppress(InputError):
        for line, cells in islice(_records(text, file, separator), _HEADER_WITHIN):
            header = Header(cells)
            filled = sum(map(bool, header.names))
            named = sum(bool(header.positions(variable)) for variable in variables)
            # Below a row as full as itself, one familiar name is likelier to be data.
            if filled and (named > 1 or filled > fullest_above or fullest_above == 1 == named):
                yield (named, filled), header, line
            fullest_above = filled and max(fullest_above, filled)


def _records(
    text: str, file: str, separator: str, below: int = 0
) -> Iterator[tuple[int, list[str]]]:
    if '" ' in text:
        quoted = rf'((?<![^{separator}\r\n]) *+"(?:[^"]|"")*+") *'
        text = re.sub(quoted, r"\1", text)
    lines = io.StringIO(text, newline="")
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    line = 1
    try:
        for cells in reader:
            if line > below:
                yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        cause = 'a quote is left open, or one inside a quoted cell is not written ""'
        if "limit" in str(error):
            cause = f"a cell passes {csv.field_size_limit():,} characters, or a quote is left open"
        raise InputError(cause, Place(file, line)) from None
