"""Colours for what is being typed."""

from __future__ import annotations

import re
from collections.abc import Callable, Container

from prompt_toolkit.document import Document
from prompt_toolkit.formatted_text import StyleAndTextTuples
from prompt_toolkit.lexers import Lexer
from prompt_toolkit.styles import Style

from acting.driver import FORMS
from kr.syntax import COMMANDS, KEYWORDS, pattern

# The terminal's own sixteen colours suit both light and dark backgrounds.
STYLE = Style.from_dict(
    {
        "prompt": "bold",
        "hint": "ansibrightblack",
        "comment": "ansibrightblack",
        "command": "ansiblue bold",
        "form": "ansiblue",
        "logic": "ansimagenta",
        "string": "ansigreen",
        "variable": "ansiyellow",
        "number": "ansicyan",
        "matching-bracket.cursor": "noinherit",
        "matching-bracket.other": "noinherit bold underline",
    }
)
_TOKEN = re.compile(
    rf"(?P<comment>{pattern('COMMENT')})|(?P<string>{pattern('STRING')}?)"
    rf"|(?P<logic><=>|{pattern('ARROW')}|~|:=)|(?P<variable>\?{pattern('NAME')})"
    rf"|(?P<number>{pattern('NUMBER')}(?![\w-]))|(?P<name>{pattern('NAME')})|\s+|."
)


class StatementLexer(Lexer):
    def __init__(self, repl_commands: Container[str]) -> None:
        self._repl_commands = repl_commands

    def lex_document(self, document: Document) -> Callable[[int], StyleAndTextTuples]:
        lines = document.lines
        return lambda number: [
            (f"class:{self._kind(token)}", token[0]) for token in _TOKEN.finditer(lines[number])
        ]

    def _kind(self, token: re.Match[str]) -> str:
        if token.lastgroup != "name":
            return token.lastgroup or "plain"
        word, has_arguments = token[0], token.string.startswith("(", token.end())
        is_command = word in COMMANDS or word in self._repl_commands
        if is_command and not has_arguments and not token.string[: token.start()].strip():
            return "command"
        if word in KEYWORDS or (word == "given" and not has_arguments):
            return "logic"
        return "form" if FORMS.named(word) and has_arguments else "plain"
