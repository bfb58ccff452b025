"""PDDL text to Lark's trees, and the place of each token."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache
from typing import Any, Protocol

import lark
from lark import Lark, Token, UnexpectedCharacters, UnexpectedToken

from grammars import grammar
from kr.errors import InputError, LimitError, ParseError, Place
from kr.limits import Limits, how_to_raise
from kr.syntax.tables import cache_file, cache_folder


class Branch(Protocol):
    """A tree of Lark's. The grammar says which of its children are tokens."""

    data: str
    children: list[Any]


_BRACKETS = re.compile(r";[^\n]*|[()]")
_SECTION = re.compile(
    r"\(\s*(:(?:action|derived|types|predicates|functions|constants|objects|init|goal|metric))\b",
    re.IGNORECASE,
)
# What a word processor or a PDF makes of a hyphen.
_DASHES = dict.fromkeys((*range(0x2010, 0x2015), 0x2212), "-")
_WANTED = {"NAME": "a name", "VARIABLE": "a ?variable", "LPAR": "`(`", "RPAR": "`)`"}
# Whatever `nesting` is raised to, the readers and the translation must fit Python's stack.
_DEEPEST = 150


@cache
def _parser() -> Lark:
    text = grammar("pddl")
    return Lark(text, parser="lalr", cache=cache_file(cache_folder(), text, lark.__version__))


class PddlFile:
    def __init__(self, name: str, text: str) -> None:
        self.name, self.text = name, text
        self._lines = text.split("\n")

    def place(self, where: Token | Branch) -> Place:
        """Of a token, or of the first one in a tree."""
        token = next(_tokens(where), None)
        return self._at(token.line or 1, token.column or 1) if token else Place(self.name, 1)

    def error(self, message: str, where: Token | Branch) -> InputError:
        return InputError(message, self.place(where))

    def parse(self, limits: Limits) -> list[Branch]:
        unclosed = self._unclosed(min(limits.nesting, _DEEPEST))
        try:
            top = _parser().parse(self.text.lower().translate(_DASHES))
        except UnexpectedCharacters as error:
            place = self._at(error.line, error.column)
            raise ParseError(f"`{error.char}` needs a name straight after it", place) from None
        except UnexpectedToken as error:
            if error.token.type == "$END" and unclosed:
                raise ParseError("this `(` is never closed", self._offset(unclosed[-1])) from None
            raise ParseError(_mistake(error, unclosed), self.place(error.token)) from None
        return [each for each in top.children if not isinstance(each, Token)]

    def _unclosed(self, deepest: int) -> list[int]:
        """The brackets left open. A section at the wrong depth shows best where one is amiss."""
        opened: list[int] = []
        for found in _BRACKETS.finditer(self.text):
            if found[0] == "(":
                if len(opened) != 1 and (section := _SECTION.match(self.text, found.start())):
                    slip = "a `)` is missing" if opened else "there is a `)` too many"
                    raise ParseError(f"{slip} before `{section[1]}`", self._offset(found.start()))
                opened.append(found.start())
                if len(opened) > deepest:
                    advice = f"; {how_to_raise('nesting')}" * (deepest < _DEEPEST)
                    message = f"this is nested more than {deepest} deep{advice}"
                    raise LimitError(message, self._offset(found.start()))
            elif found[0] == ")" and opened:
                opened.pop()
        return opened

    def _offset(self, offset: int) -> Place:
        line = self.text.count("\n", 0, offset) + 1
        return self._at(line, offset - self.text.rfind("\n", 0, offset))

    def _at(self, line: int, column: int) -> Place:
        return Place(self.name, line, column, self._lines[line - 1])


def _tokens(where: Token | Branch) -> Iterator[Token]:
    if isinstance(where, Token):
        yield where
    else:
        for child in where.children:
            yield from _tokens(child)


def _mistake(error: UnexpectedToken, unclosed: list[int]) -> str:
    token, accepted = error.token[:60], error.accepts or error.expected
    if token.startswith(":") and unclosed:
        return f"a `)` is missing before `{token}`"
    if "$END" in accepted:
        if token == ")":
            return "this `)` closes nothing"
        return f"`{token}` is outside any `(define ...)`; a comment starts with `;`"
    wanted = [text for name, text in _WANTED.items() if name in accepted]
    wanted += ["a :keyword"] * ("KEYWORD" in accepted) + ["`define`"] * ("DEFINE" in accepted)
    return f"expected {' or '.join(wanted) or '`either`'}, not `{token}`"
