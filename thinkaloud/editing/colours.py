"""Which parts of a line get which colour, for the REPL, Pygments, TextMate and the server.

>>> [(kind, text) for _, kind, text in tokens("perform say(?x)") if kind != "plain"]
[('command', 'perform'), ('form', 'say'), ('variable', '?x')]
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from acting.driver import FORMS
from kr.syntax import COMMANDS, KEYWORDS, pattern

_NAME = pattern("NAME")
_WHOLE = r"(?!(?:-+|/)?\w)"
_OPERAND = r'[ \t]+[-\w?~"({\[]'
_SECOND_WORDS = {"plan": "best", "why": "chance|all", "prior": "one", "show": "why"}


def rules(commands: Iterable[str] = COMMANDS) -> list[tuple[str, str]]:
    """Kinds with their patterns, of which the first to match wins. Oniguruma reads them too."""
    numbered = _any_of(name for name, form in FORMS.items() if form.numbered and type(name) is str)
    starts = r"(?:^[ \t]*|(?<=[.!?])[ \t]+)"
    pairs = "|".join(
        rf"{first}[ \t]+(?:{second})(?=[ \t])" for first, second in _SECOND_WORDS.items()
    )
    return [
        ("comment", pattern("COMMENT")),
        ("string", f"{pattern('STRING')}?"),
        ("command", rf"{starts}(?:{pairs}|{_any_of(commands)})(?={_OPERAND}|[ \t]*(?:[.;]|$))"),
        ("logic", rf"{_any_of(KEYWORDS)}{_WHOLE}"),
        ("logic", rf"(?:given|for|of|mod|div)(?={_OPERAND}|[ \t]*$)"),
        ("logic", rf'(?<=[\w"][ \t])(?:as|from|to)(?={_OPERAND})'),
        ("operator", rf"<=>|{pattern('ARROW')}|:=|[<>!]=|[~<>=+*/|]|-(?![0-9])"),
        ("variable", rf"\?{_NAME}"),
        ("number", f"{pattern('NUMBER')}{_WHOLE}"),
        ("form", rf"(?:{_any_of(map(str, FORMS))}|{numbered}/?[0-9]+)(?=\()"),
        ("functor", rf"(?>{_NAME})(?=\()"),
        ("symbol", _NAME),
    ]


class Highlighter:
    def __init__(self, commands: Iterable[str] = COMMANDS) -> None:
        self._kinds, patterns = zip(*rules(commands), ("plain", r"\s+|."), strict=True)
        self._scanner = re.compile("|".join(f"({each})" for each in patterns))

    def tokens(self, line: str) -> Iterator[tuple[int, str, str]]:
        """The start, kind and text of each piece of a line. What has no colour is `plain`."""
        for found in self._scanner.finditer(line):
            kind, text = self._kinds[(found.lastindex or 0) - 1], found[0]
            if kind == "command" and (blanks := len(text) - len(text.lstrip())):
                yield found.start(), "plain", text[:blanks]
                text = text[blanks:]
            yield found.end() - len(text), kind, text


def _any_of(words: Iterable[str]) -> str:
    longest_first = sorted(set(words), key=lambda word: (-len(word), word))
    return "(?:" + "|".join(re.escape(word).replace("\\-", "-") for word in longest_first) + ")"


tokens = Highlighter().tokens
