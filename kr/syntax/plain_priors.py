"""A short cut past the grammar for priors without variables, which are most of a large network."""

from __future__ import annotations

import re
from fractions import Fraction
from functools import lru_cache, partial

from kr.statements import Prior, PriorTable, Statement
from kr.syntax.lexicon import pattern
from kr.syntax.plain_terms import FLAT_ATOM, SYMBOL, PlainReader, UnusualError
from kr.syntax.scanner import SPECIAL_WORDS
from kr.syntax.source import Source
from kr.terms import NOT, Number, Term, conjunction, number

_INSIDE = rf'[^()";\n]++|{pattern("STRING")}'
_ATOM = rf"{SYMBOL}(?:\((?:{_INSIDE}|\((?:{_INSIDE})*+\))*+\))?+"
_CHANCE = r"0\.[0-9]{1,18}+|[0-9]{1,18}+ / [1-9][0-9]{0,18}+|[01](?:\.0)?+"
_FLAT_ATOM = re.compile(FLAT_ATOM)
_SHARE = re.compile(rf"({_ATOM}):? ++({_CHANCE})")
_LITERAL = re.compile(rf" (?:given|and) ++(~?)({_ATOM})")
# Only another prior on the next line shows, without the scanner, that this one has ended.
_PRIOR = re.compile(
    rf"(?:\s+|;.*)*+(prior (?:one \{{((?:{_ATOM}: (?:{_CHANCE})(?:, (?!\}})|(?=\}})))++)\}}"
    rf"|({_ATOM} ++(?:{_CHANCE})))( ++given ++~?{_ATOM}(?: ++and ++~?{_ATOM})*+)?+)"
    r"(?= *+(?:;.*+)?+\n(?:\s+|;.*)*+prior )"
)
# How deep an atom may go, and with a negation and a conjunction round it.
_DEEPEST_ATOM, _DEEPEST = 30, 32


def take_priors(source: Source, offset: int, statements: list[Statement]) -> int:
    """Append the run of plain priors that starts at this offset, and say where it stopped."""
    atom = lru_cache(maxsize=4096)(partial(_atom, PlainReader(_DEEPEST_ATOM)))
    while source.limits.nesting >= _DEEPEST and (found := _PRIOR.match(source.text, offset)):
        _, table, single, given = found.groups("")
        try:
            shares = [(atom(p), _chance(share)) for p, share in _SHARE.findall(table or single)]
            literals = [(NOT, atom(p)) if sign else atom(p) for sign, p in _LITERAL.findall(given)]
        except UnusualError:
            break
        condition = conjunction(literals) if literals[1:] else literals[0] if literals else None
        place, offset = source.place(*found.span(1)), found.end()
        if table:
            statements.append(PriorTable(place, tuple(shares), None, condition))
        else:
            statements.append(Prior(place, *shares[0], None, condition))
    return offset


def _atom(reader: PlainReader, text: str) -> Term:
    if text.partition("(")[0] in SPECIAL_WORDS:
        raise UnusualError
    flat = _FLAT_ATOM.fullmatch(text)
    return reader.flat_atom(*flat.groups()) if flat else reader.whole_formula(text)


@lru_cache(maxsize=4096)
def _chance(text: str) -> Number:
    chance = number(Fraction(text.replace(" ", "")))
    if chance > 1:
        raise UnusualError
    return chance
