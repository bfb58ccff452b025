"""Gathering lines into entries: a command of the REPL, or statements that end with a line."""

from __future__ import annotations

import re
from collections.abc import Container, Iterable, Iterator

from acting.transcripts.logbook import Entry
from kr.errors import InputError
from kr.syntax.unfinished import continues, is_complete, open_statement

_BEFORE_COMMENT = re.compile(r'(?:"[^"]*"|[^;])*+')
# As in the language, a command's word is only a symbol where a formula goes on after it.
_REST_OF_FORMULA = re.compile(r"(?:and\s|or\s|\S?=>)\s*\S")
# These print nothing, so no reader is kept waiting while the next line is awaited.
_DECLARATIONS = (
    "condition",
    "prior",
    "gloss",
    "define-frame",
    "expect",
    "normally",
    "cost",
    "draw",
)


def command_in(text: str, names: Container[str]) -> tuple[str, str] | None:
    """The name and argument of one of these commands, if the text is one."""
    if text.strip() == "?":
        return "help", ""
    uncommented = _BEFORE_COMMENT.findall(text)[0].strip()
    has_ending = uncommented.endswith((".", "?"))
    word, *rest = (uncommented[:-1] if has_ending else uncommented).split(maxsplit=1) or [""]
    argument = "".join(rest).strip()
    # `Help.` is a fact, as `Normal.` is.
    name = word if has_ending else word.lower()
    # Programs may have `check` as a proposition.
    if name == "check" and has_ending and not argument:
        return None
    return (name, argument) if name in names and not _REST_OF_FORMULA.match(argument) else None


def gather(
    lines: Iterable[str], commands: Container[str], file: str = Entry.file, first_line: int = 1
) -> Iterator[Entry]:
    """Each entry, as soon as no later line could belong to it."""
    held: list[str] = []
    number = first_line
    for number, line in enumerate(lines, first_line):
        if held and not _is_inside(held[-1]) and not continues("\n".join(held), line):
            yield Entry("\n".join(held), file, number - len(held))
            held = []
        held.append(line)
        if _is_inside(line) and not command_in(held[0], commands):
            continue
        text = "\n".join(held)
        if command_in(text, commands) or not _may_go_on(text):
            yield Entry(text, file, number + 1 - len(held))
            held = []
    if held:
        yield Entry("\n".join(held), file, number + 1 - len(held))


def _is_inside(line: str) -> bool:
    """A short cut, so that a statement of many lines is not scanned again for each."""
    return line.rstrip().endswith((",", "(", "{")) and not re.search(r"[;^%#]|//", line)


def _may_go_on(text: str) -> bool:
    if not is_complete(text):
        return True
    return open_statement(text) in ("", *_DECLARATIONS)


def count_in(argument: str, command: str) -> int:
    """The number of times that a command was asked for."""
    if not argument:
        return 1
    if not (argument.isdecimal() and len(argument) < 10 and int(argument)):
        raise InputError(
            f"`{command}` takes a number of times, as in `{command} 3`, not {argument}"
        )
    return int(argument)


def take_nothing(argument: str, command: str) -> None:
    """For a command that takes nothing."""
    if argument:
        raise InputError(f"`{command}` takes nothing after it")
