"""What Tab offers: commands, their own words, files, and the symbols that the mind knows."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence

from prompt_toolkit.completion import CompleteEvent, Completer, Completion, PathCompleter
from prompt_toolkit.document import Document

from acting.driver import FORMS, TOPICS
from kr.knowledge import SETTINGS
from kr.syntax import COMMANDS, KEYWORDS, show
from thinkaloud.session.base import Session
from thinkaloud.session.help import topic_names

_WORDS_AFTER: dict[str, Sequence[str]] = {
    **SETTINGS,
    "trace": TOPICS,
    "untrace": TOPICS,
    "map": ("real",),
    "reload": ("fresh",),
}
_SECOND_WORDS = {"plan": ("best",), "why": ("all", "chance"), "prior": ("one",)}
_TAKE_FILES = ("load", "demo", "save", "record", "check")
_TABLE_NAMED = re.compile(r' *(?:"[^"]*"|[^\s"]+) +(?:as|from) ')
_WORD_BEGUN = re.compile(r"(?<![\w/-])[\w/-]*\Z")
_STRING_OR_COMMENT_BEGUN = re.compile(r'(?:[^";]|"(?:[^"\\]|\\.)*+")*+[";]')
_MOST_OFFERED = 200


class StatementCompleter(Completer):
    def __init__(self, session: Session) -> None:
        self._session = session

    def get_completions(self, document: Document, event: CompleteEvent) -> Iterator[Completion]:
        text = document.text_before_cursor.lstrip()
        command, space, rest = text.partition(" ")
        if space and command in _TAKE_FILES and not _TABLE_NAMED.match(rest):
            path = Document(rest.lstrip(' "'))
            yield from PathCompleter(expanduser=True).get_completions(path, event)
            return
        found = _WORD_BEGUN.search(text)
        before, begun = text[: found.start()] if found else text, found[0] if found else ""
        if before.endswith("?") or _STRING_OR_COMMENT_BEGUN.match(
            document.current_line_before_cursor
        ):
            return
        offered = sorted(dict.fromkeys(self._words_after(before)), key=str.casefold)
        fitting = [word for word in offered if word.startswith(begun)] or [
            word for word in offered if word.casefold().startswith(begun.casefold())
        ]
        for word in fitting[:_MOST_OFFERED]:
            yield Completion(word, -len(begun))

    def _words_after(self, before: str) -> Iterable[str]:
        command = next(iter(before.split()), "")
        if command == "help":
            return topic_names()
        if command in _WORDS_AFTER:
            return _WORDS_AFTER[command]
        if command in ("prefer", "abandon"):
            is_between = command == "prefer" and len(before.split()) == 2
            return ("to",) if is_between else self._session.driver.default_names()
        known = [name for name in self._session.driver.symbols() if show(name) == name]
        commands = () if before else (*self._session.commands, *COMMANDS)
        if len(before.split()) == 1:
            commands = _SECOND_WORDS.get(command, ())
        elif command in ("prior", "chance", "likeliest") or re.search("why +chance|Chance", before):
            commands = ("given", "for") if command == "prior" else ("given",)
        return (*commands, *known, *KEYWORDS, *FORMS)
