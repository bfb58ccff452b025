"""Questions about a text that is still being typed."""

from __future__ import annotations

from kr.errors import LimitError, ThinkaloudError
from kr.limits import USUAL_LIMITS
from kr.syntax.by_grammar import scan_all
from kr.syntax.lexicon import COMMAND_TERMINALS
from kr.syntax.parser import parse_program
from kr.syntax.scanner import Scanned
from kr.syntax.source import Source, skip_gap


def is_complete(text: str) -> bool:
    """False if the text stops in the middle of a statement that another line could finish."""
    return not _last(text).unfinished


def open_statement(text: str) -> str | None:
    """The command word of the last statement, or "" for a formula; None once it has its ending."""
    tokens = _last(text).tokens
    if not tokens or tokens[-1].type == "END":
        return None
    return str(tokens[0]) if tokens[0].type in COMMAND_TERMINALS.values() else ""


def lacks_full_stop(text: str) -> bool:
    """Whether the text ends in a formula that a `.` would finish. One word may be a typo."""
    tokens = _last(text).tokens
    is_open = len(tokens) > 1 and tokens[-1].type != "END"
    return is_open and not _parses(text) and _parses(f"{text}\n.")


def continues(text: str, line: str) -> bool:
    """Whether no new statement starts the line, when it follows the text."""
    try:
        source = Source(f"{text}\n{line}", "", USUAL_LIMITS)
        return skip_gap(source, source.text.rfind("\n") + 1) not in dict(scan_all(source))
    except LimitError:
        return True


def _last(text: str) -> Scanned:
    try:
        return [Scanned([], 0), *dict(scan_all(Source(text, "", USUAL_LIMITS))).values()][-1]
    except LimitError:
        return Scanned([], 0)


def _parses(text: str) -> bool:
    try:
        parse_program(text)
    except ThinkaloudError:
        return False
    return True
