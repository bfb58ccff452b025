"""Between Python values and terms."""

from __future__ import annotations

import math
import numbers
import sys
import unicodedata
import warnings
from collections.abc import Iterable, Mapping
from decimal import Decimal
from fractions import Fraction
from types import FrameType
from typing import Any

from kr.arithmetic import MOST_BITS
from kr.errors import InputError, LimitError
from kr.lists import list_of
from kr.matching import substitute
from kr.syntax import show
from kr.terms import (
    Op,
    Term,
    TermList,
    TermSet,
    Var,
    free_variables,
    members_of,
    number,
    set_of,
    sort_key,
)

_DEEPEST = 100
_LOSES_REPEATS = "a Python list makes a set, which drops its repeats; thinkaloud.List keeps them"


class Compound(tuple[Any, ...]):
    """A compound term as a tuple: `cell(1, 2)` equals `("cell", 1, 2)`, and prints as written."""

    __slots__ = ()

    @property
    def functor(self) -> str:
        return str(self[0].value if isinstance(self[0], Op) else self[0])

    @property
    def args(self) -> tuple[Any, ...]:
        return tuple(self[1:])

    def __repr__(self) -> str:
        return show(to_term(self))


class List(tuple[Any, ...]):
    """A list of the language, where Python's `list` makes a set. It equals a `list` of its items.

    >>> List(["a", 2, "a"])
    [a, 2, a]
    """

    __slots__ = ()
    __hash__ = tuple.__hash__

    def __eq__(self, other: object) -> bool:
        is_sequence = isinstance(other, list | tuple) and not isinstance(other, Compound)
        return is_sequence and tuple(self) == tuple(other)  # type: ignore[arg-type]

    def __ne__(self, other: object) -> bool:
        return not self == other

    # A slice or a sum that was a plain tuple would be taken for a compound.
    def __getitem__(self, index: Any) -> Any:
        found = super().__getitem__(index)
        return List(found) if isinstance(index, slice) else found

    def __add__(self, other: Iterable[Any]) -> List:
        return List((*self, *other))

    def __repr__(self) -> str:
        return show(to_term(self))


def to_value(term: Term) -> Any:
    """A symbol is a `str`, and a number an `int`, a `float` where that is exact in decimal, or
    else a `Fraction`."""
    if type(term) is tuple:
        return Compound(map(to_value, term))
    if type(term) is Fraction and abs(term) < 1e300 and Fraction(repr(float(term))) == term:
        return float(term)
    if type(term) is TermList:
        return List(map(to_value, term))
    return frozenset(map(to_value, term.members)) if type(term) is TermSet else term


def to_term(value: object, depth: int = 0) -> Term:
    """The reverse of `to_value`. A string is always one symbol, and is never parsed."""
    if depth > _DEEPEST:
        raise InputError(f"a Python value nests more than {_DEEPEST} deep")
    if isinstance(value, str):
        return unicodedata.normalize("NFC", str.__str__(value))
    if type(value) is int and value.bit_length() <= MOST_BITS:
        return value
    if isinstance(value, List):
        return list_of([to_term(item, depth + 1) for item in value])
    if isinstance(value, tuple) and value and isinstance(value[0], (str, Op, Var)):
        return tuple([to_term(part, depth + 1) for part in value])
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, numbers.Rational):
        return _number(Fraction(int(value.numerator), int(value.denominator)))
    if isinstance(value, numbers.Real | Decimal) and math.isfinite(value):
        return _number(Fraction(str(value)))
    if isinstance(value, Op | Var):
        return value
    if isinstance(value, set | frozenset | list):
        made = set_of(sorted((to_term(member, depth + 1) for member in value), key=sort_key))
        if isinstance(value, list) and len(members_of(made)) < len(value):
            warnings.warn(_LOSES_REPEATS, stacklevel=_levels_to_caller())
        return made
    raise InputError(
        f"{value!r} has no form in the language; give a string, a finite number, a set, a List, "
        'or a tuple that starts with a name, such as ("cell", 1, 2)'
    )


def _levels_to_caller() -> int:
    """Python shows a warning once for each line, so that must be a line of the user's."""
    frame: FrameType | None = sys._getframe()
    levels = 0
    while frame and frame.f_globals.get("__name__", "").partition(".")[0] in ("acting", "kr"):
        frame, levels = frame.f_back, levels + 1
    return levels


def _number(value: Fraction) -> Term:
    if max(value.numerator.bit_length(), value.denominator.bit_length()) > MOST_BITS:
        raise LimitError(f"a number needs more than {MOST_BITS:,} bits")
    return number(value)


def fill_in(term: Term, parameters: Mapping[str, object]) -> Term:
    """The term with the value of each parameter in place of the free variable of its name."""
    return substitute(term, {Var(name): to_term(value) for name, value in parameters.items()})


def check_used(parameters: Mapping[str, object], terms: list[Term]) -> None:
    names = {variable.name for term in terms for variable in free_variables(term)}
    for name in parameters:
        if name not in names:
            raise InputError(f"the parameter {name} is not used: write ?{name} where it belongs")
