"""Between the text of a cell and a term.

>>> [written(term) for term in ("Cy, Jr.", 12, "12", "=A1", ("cell", 1, 2))]
['Cy, Jr.', '12', "'12", "'=A1", '`cell(1, 2)`']
>>> [read(cell, ".") for cell in _]
['Cy, Jr.', 12, '12', '=A1', ('cell', 1, 2)]
"""

from __future__ import annotations

import re
import unicodedata
from contextlib import suppress
from decimal import Decimal

from acting.values import to_term
from kr.arithmetic import MOST_BITS
from kr.errors import InputError, LimitError
from kr.limits import USUAL_LIMITS, Limits
from kr.matching import is_ground, substitute
from kr.syntax import parse_term, show
from kr.terms import Term, Var

# The typographic minus, and the full-width forms of an East Asian keyboard.
_NARROW = {0x2212: "-", **{0xFEE0 + ord(plain): plain for plain in "0123456789.-+=@"}}
_GAPS = "\N{NO-BREAK SPACE}\N{NARROW NO-BREAK SPACE}\N{THIN SPACE}"
# A plus before so many digits begins a telephone number.
_SIGN = r"(?:-|\+(?!\d{7}))?"
_NUMBERS = {
    mark: re.compile(
        rf"{_SIGN}(?=[{mark}]?\d)(?:0|(?!0)\d{{1,3}}(?:[{other}{_GAPS}]\d{{3}})+|(?!0)\d+)?"
        rf"(?:[{mark}]\d+)?(?:[eE][-+]?\d{{1,3}})?",
        re.ASCII,
    )
    for mark, other in (".,", ",.")
}
_PLAIN = {
    mark: str.maketrans({**dict.fromkeys(other + _GAPS), mark: "."}) for mark, other in (".,", ",.")
}
_TRUTHS = {"TRUE": "true", "True": "true", "FALSE": "false", "False": "false"}
_CURRENCY = "[$€£¥]"
_AMOUNT = rf"{_SIGN}(?:\d+[.,{_GAPS}])*\d+"
_ADORNED = re.compile(
    rf"\({_AMOUNT}\)|{_AMOUNT}(?:-|\s?(?:%|{_CURRENCY})|\s[a-z]{{1,3}})|-?{_CURRENCY}\s?{_AMOUNT}"
    r"|-?\d+,\d+"
)
_STAND_IN = re.compile(
    rf"(?i)n/?a|nan|null|none|-?inf(?:inity)?|[-?]|#[a-z/0]+[!?]?|(?:[a-z.]+ |[<>~] ?){_AMOUNT}"
)
# What a spreadsheet would run or take for a number, and what `read` would change.
_UNSAFE = re.compile(rf"(?s)[-=+@\s].*|.*\s|`.*`|[\d.,{_GAPS}]*\d(?:[eE][-+]?\d+)?|")
_LONGEST_INTEGER = 18


def read(cell: str, mark: str, limits: Limits = USUAL_LIMITS) -> Term | None:
    """None for an empty cell. `mark` is the decimal mark."""
    if cell[:1] == "'" and _needs_apostrophe(cell[1:]):
        return cell[1:]
    cell = cell.strip()
    if not cell:
        return None
    if cell[0].isalpha():
        return _TRUTHS.get(cell) or unicodedata.normalize("NFC", cell)
    if cell.isascii() and cell.isdecimal() and cell[0] != "0" and len(cell) <= _LONGEST_INTEGER:
        return int(cell)
    if number := _NUMBERS[mark].fullmatch(cell.translate(_NARROW)):
        if len(cell) > MOST_BITS:
            raise LimitError(f"this number needs more than {MOST_BITS:,} bits")
        return to_term(Decimal(number[0].translate(_PLAIN[mark])))
    if cell[0] == cell[-1] == "`":
        with suppress(InputError, LimitError):
            term = substitute(parse_term(cell[1:-1], "<cell>", limits), {})
            if is_ground(term) and written(term) == cell:
                return term
    return unicodedata.normalize("NFC", cell)


def written(term: Term) -> str:
    """The cell that reads as this term. A variable, having no value, leaves it empty."""
    if type(term) is str:
        return f"'{term}" if _needs_apostrophe(term) else term
    if type(term) is Var:
        return ""
    text = show(term)
    return text if _NUMBERS["."].fullmatch(text) else f"`{text}`"


def _needs_apostrophe(text: str) -> bool:
    text = text.lstrip("'")
    is_changed = text in _TRUTHS or not unicodedata.is_normalized("NFC", text)
    return (
        is_changed or bool(_UNSAFE.fullmatch(text.translate(_NARROW))) or is_almost_a_number(text)
    )


def marks_of(cell: str) -> list[str]:
    """The decimal marks under which a cell is a number."""
    plain = cell.strip().translate(_NARROW)
    return [mark for mark, number in _NUMBERS.items() if number.fullmatch(plain)]


def is_almost_a_number(cell: str) -> bool:
    """Such as 12%, $5 and (3.5)."""
    return bool(_ADORNED.fullmatch(cell.strip()))


def stands_in_for_a_number(cell: str) -> bool:
    """Such as n/a, #DIV/0! and <5."""
    return bool(_STAND_IN.fullmatch(cell.strip()))
