"""A short cut past the scanner and the grammar, for facts, rules and the commonest commands."""

from __future__ import annotations

import re
import sys
from collections.abc import Callable
from contextlib import suppress

from kr.errors import Place
from kr.statements import (
    QUESTIONS,
    Ask,
    AskWhy,
    Expect,
    Gloss,
    NamedCondition,
    Normally,
    Perform,
    Statement,
    Taken,
    Tell,
)
from kr.syntax.lexicon import COMMAND_TERMINALS, pattern
from kr.syntax.plain_terms import FLAT_ATOM, PlainReader, UnusualError
from kr.syntax.source import Source
from kr.terms import NOT, Term

_FACT = re.compile(rf"\s*+((~?){FLAT_ATOM}\.)")
_BLANK_LINES = r"(?:[^\S\n]*+(?:;.*+)?+\n)"
# A statement is taken to go on in a line that is further in, or that closes a bracket. Where the
# scanner would end it sooner, what is taken here does not parse, unless arithmetic opens the line.
_STATEMENT = re.compile(
    rf"{_BLANK_LINES}*+(?P<margin>[^\S\n]*+)(?P<whole>(?P<opening>[\w-]*+[( ]?+)"
    rf'(?:[^.!?";\n]++|{pattern("STRING")}|\?\w|!=|(?<=\d)\.\d'
    rf"|{_BLANK_LINES}++(?:(?P=margin)[^\S\n]++(?![-+*/;]|mod|div|\Z)|[^\S\n]*+(?=[)}}])))*+"
    r"(?P<ending>(?<=\S)(?:\.|\?(?![(?]))|(?<=[)}])!|))"
)
# What shows that a command with no ending is over.
_FRESH_START = r"(?=[;\n]|\Z)(?:\s+|;.*)*+(?:\Z|(?!and|or|v=>|given)[A-Za-z~({])"
_FORMULA_COMMANDS: dict[str, Callable[[Place, Term, str], Statement]] = {
    "perform": Perform,
    "expect": Expect,
    "taken": Taken,
    "why": AskWhy,
    "whynot": AskWhy,
    "normally": lambda place, formula, _word: Normally(place, formula),
}
_COMMANDS = frozenset(f"{word} " for word in (*_FORMULA_COMMANDS, *QUESTIONS, "condition", "gloss"))
_new = tuple.__new__


def take_plain(
    source: Source, offset: int, statements: list[Statement], before: int = sys.maxsize
) -> int:
    """Append the run of plain statements that starts here, and say where it stopped."""
    text, reader = source.text, PlainReader(source.limits.nesting)
    with suppress(UnusualError, RecursionError):
        while True:
            if found := _FACT.match(text, offset):
                start, end = found.span(1)
                if start >= before:
                    break
                _, denial, functor, arguments = found.groups()
                fact = reader.flat_atom(functor, arguments)
                told = source.place(start, end), (NOT, fact) if denial else fact, False
                statements.append(_new(Tell, told))
            elif (found := _STATEMENT.match(text, offset)) and found.start("whole") < before:
                statements.append(_statement(source, reader, found))
                end = found.end()
            else:
                break
            offset = end
    return offset


def _statement(source: Source, reader: PlainReader, found: re.Match[str]) -> Statement:
    _, whole, opening, ending = found.groups()
    if opening in _COMMANDS:
        return _command(source, reader, found)
    if not ending or (opening[-1:] != "(" and opening.rstrip().lower() in COMMAND_TERMINALS):
        raise UnusualError
    formula = reader.whole_formula(whole[:-1])
    place = source.place(*found.span("whole"))
    return Ask(place, formula) if ending == "?" else _new(Tell, (place, formula, ending == "!"))


def _command(source: Source, reader: PlainReader, found: re.Match[str]) -> Statement:
    _, whole, opening, ending = found.groups()
    word, rest, start = opening[:-1], whole[len(opening) :].removesuffix(ending), found.start(2)
    if ending == "!" or not (rest[:1].isalpha() or rest.startswith(("~", "?", "{"))):
        raise UnusualError
    if word == "normally" and rest.startswith(("and{", "or{")):
        raise UnusualError  # It may be the first member of a formula.
    if not ending and not re.compile(_FRESH_START).match(source.text, found.end()):
        raise UnusualError
    place = source.place(start, start + len(whole.rstrip()))
    if word == "condition":
        return NamedCondition(place, *reader.definition(rest))
    if word == "gloss":
        glossed, texts = reader.glossed(rest)
        return Gloss(place, glossed, *texts)
    if word in QUESTIONS:
        return Ask(place, reader.whole_formula(rest), *QUESTIONS[word])
    return _FORMULA_COMMANDS[word](place, reader.whole_formula(rest), word)
