"""A text that is being edited. What is unchanged is not parsed again, and no mistake stops it.

>>> before = Script("p.\\nq.\\nr.\\ns.\\nt.\\n")
>>> after = Script("p(.\\n\\nq.\\nr.\\ns.\\nt.\\n", earlier=before)
>>> [(line, passage.line) for line, passage in after.passages]
[(1, 1), (3, 2), (4, 3), (5, 4), (6, 5)]
>>> [error.place.column for error in after.errors()]
[3]
"""

from __future__ import annotations

import re
from bisect import bisect_right
from collections import defaultdict, deque
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice

from kr.errors import LimitError, ParseError, Place
from kr.limits import USUAL_LIMITS, Limits
from kr.statements import Replies, Statement
from kr.syntax.by_grammar import take_statement
from kr.syntax.dialogue import read_replies
from kr.syntax.document import Document
from kr.syntax.lexicon import pattern
from kr.syntax.plain_statements import take_plain
from kr.syntax.source import Source, skip_gap

# Where a statement ends can turn on the one after it, and on where that one ends.
_LOOKAHEAD = 2
_MOST_TRIED = 8
_END = "\0"
_FRESH_START = re.compile(r"(?m)^\w|\Z")
_CULPRIT = re.compile(rf"{pattern('STRING')}?|\??{pattern('NAME')}|[-<=>&:|/*!]+|\S?")


@dataclass(eq=False, slots=True, weakref_slot=True)
class Passage:
    """Whole lines that hold whole statements. Its places count from the `line` that it was
    parsed at, wherever it has moved since. It parses alike wherever its `context` is found."""

    text: str
    line: int
    statements: list[Statement] = field(default_factory=list)
    errors: list[ParseError] = field(default_factory=list)
    context: str = ""


class Script:
    """`passages` are each with the line at which it now starts."""

    def __init__(
        self,
        text: str,
        file: str = "<text>",
        limits: Limits = USUAL_LIMITS,
        earlier: Script | None = None,
    ) -> None:
        self._source = Source(text, file, limits)
        self.text, self.file, self.limits = self._source.text, file, limits
        self.passages: list[tuple[int, Passage]] = []
        self._cut(earlier.passages if earlier else [])

    def document(self, passage: Passage) -> Document:
        return Document(passage.text, self.file, self.limits, passage.line)

    def statements(self) -> Iterator[tuple[int, Statement]]:
        """Each with the number of lines that it has moved down."""
        for line, passage in self.passages:
            for statement in passage.statements:
                yield line - passage.line, statement

    def passage_at(self, line: int) -> tuple[int, Passage]:
        index = bisect_right(self.passages, line, key=lambda pair: pair[0])
        return self.passages[index - 1] if index else (1, Passage("", 1))

    def errors(self) -> list[ParseError]:
        """Each has the extent of the token that it points at."""
        return [
            ParseError(error.message, moved(_widened(error.place), line - passage.line))
            for line, passage in self.passages
            for error in passage.errors
            if error.place
        ]

    def _cut(self, earlier: list[tuple[int, Passage]]) -> None:
        by_opening: dict[str, deque[Passage]] = defaultdict(deque)
        for _, passage in earlier:
            by_opening[passage.text.partition("\n")[0]].append(passage)
        text, starts, line = self.text + _END, [0], 1
        while (start := starts[-1]) < len(self.text):
            opening = text[start : self._source.line_end(start)]
            alike = by_opening.get(opening, deque())
            for passage in islice(alike, _MOST_TRIED):
                if text.startswith(passage.context, start) and self._is_portable(passage, start):
                    alike.remove(passage)
                    break
            else:
                passage = self._parse(start, line, opening)
            self.passages.append((line, passage))
            starts.append(start + len(passage.text))
            line += passage.text.count("\n")
        starts[-1:] = [len(text)] * (1 + _LOOKAHEAD)
        for index, (_, passage) in enumerate(self.passages):
            passage.context = (
                passage.context or text[starts[index] : starts[index + 1 + _LOOKAHEAD]]
            )

    def _is_portable(self, passage: Passage, start: int) -> bool:
        """Whether a lone letter is a reply to SNePS, or a mistake, turns on all before it."""
        if passage.errors:
            return not read_replies(self._source, skip_gap(self._source, start))
        return not passage.statements or type(passage.statements[0]) is not Replies

    def _parse(self, start: int, line: int, opening: str) -> Passage:
        source, text, passage = self._source, self.text, Passage("", line)
        offset = take_plain(source, start, passage.statements, before=start + len(opening))
        while (offset := skip_gap(source, offset)) < len(text):
            line_start = text.rfind("\n", start, offset) + 1
            if line_start > start and not text[line_start:offset].strip():
                offset = line_start
                break
            offset = self._take(offset, passage)
        passage.text = text[start:offset]
        return passage

    def _take(self, offset: int, passage: Passage) -> int:
        source, errors = self._source, list[ParseError]()
        try:
            end = take_statement(source, offset, passage.statements, errors)
        except LimitError as error:
            errors.append(ParseError(error.message, error.place or source.place(offset)))
            following = _FRESH_START.search(self.text, source.line_end(offset))
            end = following.start() if following else len(self.text)
        # What follows a mistake on its line is too often only the rest of that mistake.
        known = [str(error.place) for error in passage.errors[-1:]]
        passage.errors += [error for error in errors if str(error.place) not in known]
        return end


def moved(place: Place, lines: int) -> Place:
    file, line, column, text, end_line, end_column = place
    ends = end_line and end_line + lines, end_column
    return tuple.__new__(Place, (file, line + lines, column, text, *ends))


def _widened(place: Place) -> Place:
    if place.end_line or not (culprit := _CULPRIT.match(place.text, place.column - 1)):
        return place
    return place._replace(end_line=place.line, end_column=culprit.end() + 1)
