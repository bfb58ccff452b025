"""The blocks of a BIF file, as they are written."""

from __future__ import annotations

import re
from functools import cache
from typing import Any

import lark
from lark import Lark, Token, Transformer, UnexpectedCharacters, UnexpectedToken

from grammars import grammar
from kr.errors import ParseError
from kr.records import NamedTuple
from kr.syntax.source import Source
from kr.syntax.tables import cache_file, cache_folder

_WANTED = {
    **{word.upper(): f"`{word}`" for word in ("network", "variable", "probability", "type")},
    "DISCRETE": "`discrete`",
    "NAME": "a name",
    "COUNT": "the number of states",
    "STATES": "the states, as in { yes, no }",
    "ROW": "a row such as (yes, no) 0.2, 0.8;",
    "TABLE": "`table`",
    "NUMBERS": "a number",
    "SEMICOLON": "`;`",
    "LPAR": "`(`",
    "RPAR": "`)`",
    "LSQB": "`[`",
    "RSQB": "`]`",
    "LBRACE": "`{`",
    "RBRACE": "`}`",
}
_WORD = re.compile(r"[\w.-]{1,30}|.", re.DOTALL)


class VariableBlock(NamedTuple):
    """Each of `types` is a count and a list of states."""

    name: Token
    types: list[list[Token]]


class ProbabilityBlock(NamedTuple):
    """Each of `entries` is a row's states, `table` or `default`, and then runs of numbers."""

    name: Token
    parents: list[Token]
    entries: list[list[Token]]


class _Builder(Transformer[Token, Any]):
    def start(self, blocks: list[Any]) -> list[Any]:
        return list(filter(None, blocks))

    def network(self, _: list[Token]) -> None:
        return None

    def variable(self, parts: list[Any]) -> VariableBlock:
        return VariableBlock(parts[0], parts[1:])

    def probability(self, parts: list[Any]) -> ProbabilityBlock:
        name, *parents = [part for part in parts if isinstance(part, Token)]
        return ProbabilityBlock(name, parents, parts[1 + len(parents) :])

    def entry(self, tokens: list[Token]) -> list[Token]:
        return tokens

    type = entry


@cache
def _parser() -> Lark:
    text = grammar("bif")
    tables = cache_file(cache_folder(), text, lark.__version__)
    return Lark(text, parser="lalr", cache=tables, transformer=_Builder())


def blocks_of(source: Source) -> list[VariableBlock | ProbabilityBlock]:
    if source.text.lstrip().startswith("<"):
        raise source.error("this is XML; save the network as plain BIF, not XMLBIF", 0)
    try:
        blocks: Any = _parser().parse(source.text)
    except UnexpectedToken as error:
        offset = len(source.text) if error.token.type == "$END" else error.token.start_pos
        raise _mistake(source, offset or 0, error.accepts or error.expected) from None
    except UnexpectedCharacters as error:
        raise _mistake(source, error.pos_in_stream or 0, error.allowed) from None
    return list(blocks)


def _mistake(source: Source, offset: int, expected: set[str]) -> ParseError:
    wanted = " or ".join(words for name, words in _WANTED.items() if name in expected)
    word, end_of_last = _WORD.match(source.text, offset), len(source.text[:offset].rstrip())
    if word is None:
        return source.error(f"the file is cut short: expected {wanted}", end_of_last)
    if word[0].lower() == "continuous":
        return source.error("only discrete variables can be read", offset)
    if word[0].lower() == "property" and "_PROPERTY" in expected:
        return source.error("this property does not end with `;`", offset)
    if source.text.startswith("/*", offset):
        return source.error("this comment never ends: `*/` is missing", offset)
    if "SEMICOLON" in expected and (word[0] == "}" or "\n" in source.text[end_of_last:offset]):
        return source.error("a `;` is missing", end_of_last)
    return source.error(f"expected {wanted}, but found `{word[0]}`", offset)
