"""The cells of a CSV file: text, and numbers as spreadsheets write them in any country."""

from __future__ import annotations

import math
import re

_GROUPED = re.compile(r"-?[1-9]\d{0,2}([,.])\d{3}(\1\d{3})*")
_PLAIN = str.maketrans(
    {"\N{MINUS SIGN}": "-", "\N{RIGHT SINGLE QUOTATION MARK}": "", "'": "", " ": ""}
)
# A narrow column keeps three digits, as in 1.23E+15.
_ROUNDING = 0.01


def one_line(text: str) -> str:
    return "".join(letter if letter.isprintable() else " " for letter in text).strip()


def number(cell: str) -> float:
    """The last comma or point is the decimal mark."""
    *groups, last = re.split("[,.]", cell.translate(_PLAIN))
    value = float(f"{''.join(groups)}.{last}" if groups else last)
    if math.isnan(value):
        raise ValueError(f"{cell} is not a number")
    return value


def whole_number(cell: str) -> int:
    """Being whole, 1,001 and 1.001 are both a thousand and one. But 1.000 could be one."""
    cell = cell.translate(_PLAIN)
    if _GROUPED.fullmatch(cell) and not re.fullmatch(r"-?\d+.000", cell):
        return int(re.sub("[,.]", "", cell))
    if _GROUPED.fullmatch(cell) or not (value := number(cell)).is_integer():
        raise ValueError(f"{cell} is not plainly a whole number")
    return int(value)


def number_like(cell: str, sample: str) -> float:
    """A number, in a file whose decimal mark `sample` shows. Only that tells what 1,125 is."""
    grouped = _GROUPED.fullmatch(cell.translate(_PLAIN))
    if grouped and (grouped[2] or grouped[1] not in sample or cell.endswith("000")):
        return whole_number(cell)
    if math.isinf(value := number(cell)):
        raise ValueError(f"{cell} is not finite")
    return int(value) if value.is_integer() else value


def is_rounding_of(cell: str, text: str) -> bool:
    """Whether a spreadsheet that took the text for a number could have saved it as this cell."""
    try:
        return math.isclose(number(cell), float(text), rel_tol=_ROUNDING)
    except ValueError:
        return False
