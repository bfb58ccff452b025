"""Laying a program out. Its line breaks and its words are the author's; the white space is ours.

>>> print(formatted("all(x,y) ( Owl(x)=>\\nHunts( x,y ) ) . ;always"), end="")
all(x, y)(Owl(x) =>
  Hunts(x, y)).  ;always
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

from kr.errors import InputError, Place
from kr.limits import USUAL_LIMITS, Limits
from kr.statements import Statement
from kr.syntax import COMMANDS, parse_program
from kr.syntax.by_grammar import scan_at
from kr.syntax.dialogue import read_replies
from kr.syntax.lexicon import BEFORE_BRACKETS
from kr.syntax.lisp import read_lisp, starts_lisp
from kr.syntax.nodes import Position
from kr.syntax.scanner import Token, offset_of
from kr.syntax.source import Source, skip_gap
from thinkaloud.editing.buffers import Buffer

_STEP = 2
_GAP = 2
_OPENERS = frozenset({"LPAR", "LBRACE", "LSQB"})
_CLOSERS = frozenset({"RPAR", "RBRACE", "RSQB"})
_CLINGING = _CLOSERS | {"COMMA", "END", "COLON"}
_FUNCTORS = frozenset({"NAME", "STRING", "VARIABLE", "WORD", *BEFORE_BRACKETS.values()})


def formatted(text: str, file: str = "<text>", limits: Limits = USUAL_LIMITS) -> str:
    """The text laid out, with the line endings that it had. One with a mistake is refused."""
    statements = parse_program(text, file, limits)
    buffer, source = Buffer(text), Source(text, file, limits)
    for is_wary in (False, True):
        result = _Layout(source, buffer, is_wary).text()
        if result == source.text or _meaning(result, limits) == _placeless(statements):
            mark = "\ufeff" * (text.startswith("\ufeff") and bool(result))
            return mark + result.replace("\n", buffer.newline)
    raise InputError("to lay this file out would change its meaning", Place(file, 1))


def _meaning(text: str, limits: Limits) -> list[object] | None:
    try:
        return _placeless(parse_program(text, "", limits))
    except InputError:
        return None


def _placeless(statements: list[Statement]) -> list[object]:
    return [(type(each), each[1:]) for each in statements]


@dataclass(slots=True)
class _Line:
    """`column` is where its comment was, and `gap` how far that stood from the code."""

    indent: int = 0
    code: str = ""
    comment: str = ""
    column: int = 0
    gap: int = 0

    @property
    def width(self) -> int:
        return self.indent + len(self.code)


@dataclass(slots=True)
class _Bracket:
    """`base` is the indentation of its line, and `indent` that of the lines inside it.

    `first` is where the token after it was and is, if that is on the same line.
    """

    base: int
    first: tuple[int, int] | None = None
    indent: int | None = None


class _Layout:
    """Spaces are all that tell a few statements from others, as `ask wff1 !` from `ask wff1!`.
    One that `is_wary` tries each statement alone first, and leaves such a one as it is."""

    def __init__(self, source: Source, buffer: Buffer, is_wary: bool = False) -> None:
        self._source, self._buffer, self._is_wary = source, buffer, is_wary
        self._lines = [_Line()]
        self._offset = 0

    def text(self) -> str:
        source, text = self._source, self._source.text
        while (start := skip_gap(source, self._offset)) < len(text):
            if not self._pass_gap(start, 0) and self._lines[-1].code:
                self._lines[-1].code += " " * _GAP
            if starts_lisp(text, start):
                self._copy(read_lisp(source, start).end)
            elif replies := read_replies(source, start):
                self._copy(source.offset(Position(*replies[0].place[4:])))
            else:
                scanned = scan_at(source, start)
                end = source.offset(scanned.tokens[-1].end) if scanned.tokens else start
                if self._is_wary and self._is_fragile(text[start:end]):
                    self._copy(end)
                else:
                    self._statement(scanned.tokens)
                if "\\" in text[self._offset : scanned.end]:
                    self._pass_gap(scanned.end, 0)
        self._pass_gap(len(text), 0)
        lines = (line for run in _runs(self._lines) for line in _aligned(run))
        kept = [line for line, same in groupby(lines) for line in (same if line else [line])]
        return "\n".join(kept).strip("\n") + "\n" * any(kept)

    def _is_fragile(self, statement: str) -> bool:
        limits = self._source.limits
        result = _Layout(Source(statement, "", limits), Buffer(statement)).text()
        return _meaning(result, limits) != _meaning(statement, limits)

    def _copy(self, end: int) -> None:
        """Lisp, and the text of a frame, may run over lines, which stay as they are."""
        first, *others = self._source.text[self._offset : end].split("\n")
        self._lines[-1].code += first
        if others:
            self._lines[-1].code += "".join(f"\n{line}" for line in others[:-1])
            self._lines.append(_Line(code=others[-1]))
        self._offset = end

    def _pass_gap(self, end: int, indent: int, closing: int | None = None) -> bool:
        """Keep the line breaks, comments and `\\`s up to an offset. Says if a line has ended."""
        offset, pieces = self._offset, self._source.text[self._offset : end].split("\n")
        for number, piece in enumerate(pieces):
            if number:
                self._lines.append(_Line(indent))
            line, (blank, semicolon, _) = self._lines[-1], piece.partition(";")
            if "\\" in blank:
                line.code += " \\" if line.code and blank[0] != "\\" else "\\"
            if semicolon:
                position = self._source.position(offset + len(blank))
                line.comment = self._buffer.raw_from(position).rstrip()
                line.column, line.gap = position.column - 1, len(blank) - len(blank.rstrip())
            offset += len(piece) + 1
        if len(pieces) > 1 and closing is not None:
            self._lines[-1].indent = closing
        self._offset = end
        return len(pieces) > 1

    def _statement(self, tokens: list[Token]) -> None:
        text, brackets = self._source.text, [_Bracket(0)]
        for index, token in enumerate(tokens):
            start, inner = offset_of(token), brackets[-1]
            if token.type == "COMMA" and text[start] != ",":
                continue  # SNePS lists wff names with none.
            if text.find("\n", self._offset, start) >= 0:
                is_closer = token.type in _CLOSERS
                indent = _indent(inner, None if is_closer else token)
                self._pass_gap(start, indent, inner.base if is_closer else None)
            elif index:
                line, had_space = self._lines[-1], start > self._offset
                line.code += " " * _is_spaced(tokens, index, had_space)
                if tokens[index - 1].type in _OPENERS:
                    inner.first = token.start.column, line.width
            self._offset = start
            self._copy(self._source.offset(token.end))
            if token.type in _OPENERS:
                brackets.append(_Bracket(self._lines[-1].indent))
            elif token.type in _CLOSERS and len(brackets) > 1:
                brackets.pop()


def _indent(bracket: _Bracket, token: Token | None) -> int:
    """Lines hang one step in, unless the first of them was lined up with what the bracket opens."""
    hanging = bracket.base + _STEP
    if bracket.indent is None and token is not None:
        was, now = bracket.first or (0, 0)
        bracket.indent = now if token.start.column == was else hanging
    return bracket.indent or hanging


def _is_spaced(tokens: list[Token], index: int, had_space: bool) -> bool:
    before, kind, command = tokens[index - 1].type, tokens[index].type, tokens[0].type
    if before in _OPENERS or before == "TILDE" or kind in _CLINGING:
        return False
    if kind not in ("LPAR", "LBRACE"):
        return True
    if before == "RPAR":
        # In a prior, the bracket may start the probability.
        return command == "PRIOR" and had_space
    if command == "CONTEXT_COMMAND" and index == 2:
        return True
    if index == 1 and before == "NAME" and tokens[0].lower() in COMMANDS:
        return had_space  # The word is a symbol here, as `check` may point out.
    return before != "CONNECTIVE" if kind == "LBRACE" else before not in _FUNCTORS


def _runs(lines: list[_Line]) -> Iterator[list[_Line]]:
    """Lines whose comments were under one another, starting from one that follows code."""
    run: list[_Line] = []
    for line in lines:
        goes_on = run and run[0].code and run[0].comment and line.comment
        if run and not (goes_on and line.column == run[0].column):
            yield run
            run = []
        run.append(line)
    yield run


def _aligned(run: list[_Line]) -> Iterator[str]:
    """A comment that was moved out to some column stays there, if there is room."""
    first = run[0]
    column = max(line.width + _GAP for line in run if line.code) if first.code else first.indent
    if first.code and (len(run) > 1 or first.gap > _GAP):
        column = max(column, first.column)
    for line in run:
        code = " " * line.indent + line.code if line.code else ""
        yield code.ljust(column) + line.comment if line.comment else code
