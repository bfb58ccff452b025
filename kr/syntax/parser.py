"""Parsing whole texts: statement by statement, so that one mistake does not hide the next.

The grammar is loaded only when a statement is past the short cuts.
"""

from __future__ import annotations

import re
from contextlib import suppress
from functools import lru_cache
from itertools import groupby

from kr.errors import ParseError
from kr.limits import USUAL_LIMITS, Limits
from kr.statements import Statement
from kr.syntax.plain_statements import take_plain
from kr.syntax.plain_terms import PlainReader, UnusualError
from kr.syntax.source import Source, skip_gap
from kr.terms import Term

_MOST_ERRORS = 100
_THREE_PRIORS = re.compile(r"(?:prior [^?\n]*+\n\s*+){3}")
# The sizes of an agent's files, which an evaluation loads again for every game.
_WORTH_REMEMBERING = range(500, 100_000)


def parse_program(
    text: str, file: str = "<text>", limits: Limits = USUAL_LIMITS, first_line: int = 1
) -> list[Statement]:
    """The statements of a program. One `ParseError` carries all of its mistakes."""
    if len(text) in _WORTH_REMEMBERING:
        return list(_remembered_program(text, file, limits, first_line))
    return _program(text, file, limits, first_line)


def _program(text: str, file: str, limits: Limits, first_line: int) -> list[Statement]:
    source = Source(text, file, limits, first_line)
    statements: list[Statement] = []
    errors: list[ParseError] = []
    offset = 0
    while (offset := _take_short_cuts(source, offset, statements)) < len(source.text):
        from kr.syntax.by_grammar import take_statement

        if len(errors) == _MOST_ERRORS:
            errors.append(source.error("too many errors; the rest was not read", offset))
            break
        offset = take_statement(source, offset, statements, errors)
    if errors:
        from kr.syntax.mistakes import python_program

        raise python_program(source) or _as_one(errors)
    return statements


def _take_short_cuts(source: Source, offset: int, statements: list[Statement]) -> int:
    """Append what the short cuts can read, and say where the next statement starts."""
    offset = skip_gap(source, take_plain(source, offset, statements))
    # Its patterns take a while to compile, which a lone prior would never win back.
    if _THREE_PRIORS.match(source.text, offset):
        from kr.syntax.plain_priors import take_priors

        return skip_gap(source, take_priors(source, offset, statements))
    return offset


_remembered_program = lru_cache(maxsize=16)(_program)


def parse_term(
    text: str, file: str = "<text>", limits: Limits = USUAL_LIMITS, takes_given: bool = False
) -> Term:
    """One formula, act, condition or other term. A final full stop is allowed."""
    source = Source(text, file, limits)
    with suppress(UnusualError, RecursionError):
        return PlainReader(limits.nesting).whole_term(source.text)
    from kr.syntax.by_grammar import read_term

    return read_term(source, takes_given)


def _as_one(errors: list[ParseError]) -> ParseError:
    # What follows a mistake on its line is too often only the rest of that mistake.
    first, *others = (next(same) for _, same in groupby(errors, lambda error: str(error.place)))
    return ParseError(first.message, first.place, others)
