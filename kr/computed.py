"""The tests that bind: what each takes, and the values that it gives for its output.

>>> outputs_of(("between", 1, 3, 2))
range(1, 4)
"""

from __future__ import annotations

import math
import re
import unicodedata
from collections.abc import Callable, Collection
from fractions import Fraction
from functools import lru_cache

from kr.arithmetic import NUMBERS
from kr.errors import LimitError
from kr.lists import list_of
from kr.records import NamedTuple
from kr.syntax import show
from kr.terms import EMPTY, Compound, Number, Term, TermList, number, sort_key

LISTS: frozenset[type] = frozenset({TermList})
_TEXTS = NUMBERS | {str}
_TERMS = _TEXTS | {tuple, TermList}
_LONGEST_TEXT = 10_000_000
_MOST_PARTS = 1_000_000
_NUMERAL = re.compile(r"-?[0-9]{1,100}(?:\.[0-9]{1,50})?")


class Computation(NamedTuple):
    """`inputs` has the types that each input may have. One with no `output` gives `[]` to hold."""

    inputs: tuple[frozenset[type], ...]
    output: int | None
    give: Callable[..., Collection[Term]]
    usage: str


@lru_cache(maxsize=16)
def _members(items: TermList) -> Collection[Term]:
    """Remembered, since a rule may look for thousands of things in one list."""
    return dict.fromkeys(items)


def _between(least: Number, most: Number) -> range:
    return range(math.ceil(least), math.floor(most) + 1)


def _text(term: Term) -> str:
    if type(term) is Fraction:
        return show(term).replace(" ", "")
    return term if type(term) is str else show(term)


def _joined(items: TermList) -> list[Term]:
    texts = list(map(_text, items)) if items.size <= _LONGEST_TEXT else None
    if texts is None or sum(map(len, texts)) > _LONGEST_TEXT:
        raise LimitError(f"`joined` would give a text of more than {_LONGEST_TEXT:,} characters")
    return [unicodedata.normalize("NFC", "".join(texts))]


def _split(whole: Term, separator: Term) -> list[Term]:
    text, mark = _text(whole), _text(separator)
    parts = text.split(mark) if mark else text
    if len(parts) > _MOST_PARTS:
        raise LimitError(f"`split` would give more than {_MOST_PARTS:,} parts")
    return [list_of(map(_read, parts))]


def _read(part: str) -> Term:
    """A number, if it is written as that number prints, so that `007` stays text."""
    if _NUMERAL.fullmatch(part) and show(value := number(Fraction(part))) == part:
        return value
    return part


def _sorted(items: TermList) -> list[Term]:
    return [list_of(sorted(items, key=sort_key))]


def _precedes(one: Term, other: Term) -> list[Term]:
    return [EMPTY] if sort_key(one) < sort_key(other) else []


COMPUTATIONS: dict[Term, Computation] = {
    "member": Computation((LISTS,), 1, _members, "the list comes second"),
    "length": Computation((LISTS,), 2, lambda items: [items.length], "the list comes first"),
    "between": Computation((NUMBERS, NUMBERS), 3, _between, "it starts with two numbers"),
    "sorted": Computation((LISTS,), 2, _sorted, "the list to sort comes first"),
    "precedes": Computation((_TERMS, _TERMS), None, _precedes, "it takes no set"),
    "joined": Computation((LISTS,), 2, _joined, "the list comes first"),
    "split": Computation((_TEXTS, _TEXTS), 3, _split, "it takes a text, a separator and a list"),
}


def flow_of(atom: Compound) -> tuple[Compound, Term]:
    """The arguments that must have values, and the one that is matched."""
    output = COMPUTATIONS[atom[0]].output
    if output is None:
        return atom[1:], EMPTY
    return atom[1:output] + atom[output + 1 :], atom[output]


def outputs_of(atom: Compound) -> Collection[Term] | None:
    """None if an input is of the wrong kind: then neither the test nor its denial holds."""
    computation, inputs = COMPUTATIONS[atom[0]], flow_of(atom)[0]
    if all(type(each) in kinds for each, kinds in zip(inputs, computation.inputs, strict=True)):
        return computation.give(*inputs)
    return None
