"""The grammar's terminals, in the forms that the scanner and the printer need."""

from __future__ import annotations

import re

from grammars import SNLOG
from kr.syntax.text import normalise

_DEFINITIONS: dict[str, str] = dict(
    re.findall(r"^([A-Z_]+): (.*(?:\n +\|.*)*)", SNLOG, re.MULTILINE)
)


def pattern(terminal: str) -> str:
    """The regular expression that defines a terminal."""
    return _DEFINITIONS[terminal][1:-1]


def spellings(*terminals: str) -> dict[str, str]:
    """Each way to write these terminals, with the terminal that it stands for."""
    return {
        spelling: terminal
        for terminal in terminals
        for spelling in _DEFINITIONS[terminal].split('"')[1::2]
    }


COMMAND_TERMINALS = spellings(
    *(terminal for terminal in _DEFINITIONS if terminal.endswith("_COMMAND")),
    *("SHOW", "GLOSS", "CONDITION", "PRIOR", "DEFINE_FRAME", "NORMALLY", "SOLUTIONS", "PLAN"),
    "DRAW",
)
COMMANDS = tuple(COMMAND_TERMINALS)
PUNCTUATION = spellings(
    *("IFF", "COMPARISON", "ADDITION", "POWER", "MULTIPLICATION", "TILDE", "DEFINED_AS", "COLON"),
    *("LPAR", "RPAR", "LBRACE", "RBRACE", "LSQB", "RSQB", "BAR", "COMMA"),
)
BEFORE_BRACKETS = spellings("ANDOR", "THRESH", "ALL", "NEXISTS")
BEFORE_BRACES = spellings("CONNECTIVE")
KEYWORDS = (*BEFORE_BRACES, *BEFORE_BRACKETS)
# Unquoted before a bracket, these words are never taken for the name of a predicate.
RESERVED_FUNCTORS = frozenset({*BEFORE_BRACKETS, "and", "or", "not"})

MISPLACED_GIVEN = (
    "`given` belongs in a chance or a prior, once: `chance P given E`, `Chance(P given E, ?p)` "
    "or `prior P 0.9 given G`; a rule is written G => P"
)

CLOSERS = {"(": ")", "{": "}", "[": "]"}
OPERAND_ENDS = frozenset({"NAME", "STRING", "NUMBER", "VARIABLE", "RPAR", "RBRACE", "RSQB"})

_ESCAPE = r"\\(u[0-9a-fA-F]{4}|U000[0-9a-fA-F]{5}|U0010[0-9a-fA-F]{4}|[\\\"nrt])"
_ESCAPED = {"n": "\n", "r": "\r", "t": "\t", '"': '"', "\\": "\\"}
_ESCAPES = {character: f"\\{letter}" for letter, character in _ESCAPED.items()}


def unquote(string: str) -> str:
    """The text that a STRING stands for. A backslash that escapes nothing stays."""
    return re.sub(_ESCAPE, lambda m: _ESCAPED.get(m[1]) or chr(int(m[1][1:], 16)), string[1:-1])


def quote(text: str) -> str:
    """A STRING for this text, safe to print, and proof against the tidying of files."""
    body = "".join(_ESCAPES.get(c) or (c if c.isprintable() else _by_number(c)) for c in text)
    if normalise(f'"{body}"') != f'"{body}"':
        body = "".join(c if c.isascii() else _by_number(c) for c in body)
    return f'"{body}"'


def _by_number(character: str) -> str:
    code = ord(character)
    return f"\\u{code:04x}" if code <= 0xFFFF else f"\\U{code:08x}"
