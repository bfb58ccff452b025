"""Colours for what is being typed."""

from __future__ import annotations

from collections.abc import Callable, Iterable

from prompt_toolkit.document import Document
from prompt_toolkit.formatted_text import StyleAndTextTuples
from prompt_toolkit.lexers import Lexer
from prompt_toolkit.styles import Style

from kr.syntax import COMMANDS
from thinkaloud.editing.colours import Highlighter

# The terminal's own sixteen colours suit both light and dark backgrounds.
STYLE = Style.from_dict(
    {
        "prompt": "bold",
        "hint": "ansibrightblack",
        "comment": "ansibrightblack",
        "command": "ansiblue bold",
        "form": "ansiblue",
        "logic": "ansimagenta",
        "operator": "ansimagenta",
        "string": "ansigreen",
        "variable": "ansiyellow",
        "number": "ansicyan",
        "matching-bracket.cursor": "noinherit",
        "matching-bracket.other": "noinherit bold underline",
    }
)


class StatementLexer(Lexer):
    def __init__(self, repl_commands: Iterable[str]) -> None:
        self._tokens = Highlighter([*COMMANDS, *repl_commands]).tokens

    def lex_document(self, document: Document) -> Callable[[int], StyleAndTextTuples]:
        lines = document.lines
        return lambda number: [
            (f"class:{kind}", text) for _, kind, text in self._tokens(lines[number])
        ]
