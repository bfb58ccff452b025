"""Loading programs, and saving a mind as one that makes it again."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from acting.statements.declaring import attachments
from acting.statements.interpreter import Interpreter
from acting.statements.loader import beside
from kr.contexts import DEFAULT_CONTEXT
from kr.errors import InputError, LimitError, ParseError, Place
from kr.files import write_atomically
from kr.knowledge import SETTINGS
from kr.limits import how_to_raise
from kr.statements import (
    Attach,
    ChangeContext,
    EnterContext,
    Fluent,
    Format,
    Load,
    Save,
    Spent,
    Taken,
    Tell,
)
from kr.syntax import parse_program, show_statement
from kr.syntax.version import FORMAT, check_format
from kr.terms import sort_key

_NOWHERE = Place("<saved>", 1)


def load(interpreter: Interpreter, statement: Load) -> None:
    interpreter.load(statement.file, statement.place.file, echo=statement.word == "demo")


def check_version(_interpreter: Interpreter, statement: Format) -> None:
    check_format(statement.version)


def save_beside(interpreter: Interpreter, statement: Save) -> None:
    save(interpreter, beside(statement.file, statement.place.file))


def save(interpreter: Interpreter, path: Path) -> None:
    """The old file is replaced only by one that is complete, and that can be read back."""
    if interpreter.loader.files.sealed:
        # A replayed agent goes on as it did when recorded, but may not touch the user's files.
        return
    text = saved_text(interpreter)
    if interpreter.loader.is_loading(path):
        raise InputError(f"{path} is the program that is running; save to another file")
    if len(text.encode()) > interpreter.kb.limits.file_bytes:
        raise LimitError(f"{path} would be too large to load; {how_to_raise('file_bytes')}")
    try:
        parse_program(text, str(path), interpreter.kb.limits)
    except (ParseError, LimitError) as error:
        raise type(error)(f"{path} is not saved, as it would not load: {error.message}") from None
    write_atomically(path, text)


def saved_text(interpreter: Interpreter) -> str:
    named = interpreter.conditions.named
    sections = {
        "Settings": _settings(interpreter),
        "Glosses": map(show_statement, interpreter.kb.glossary.glosses()),
        "Conditions": (show_statement(each) for listed in named.values() for each in listed),
        "Priors": map(show_statement, interpreter.kb.priors.in_order()),
        "Hypotheses, from old to new. An act took on those marked `taken`.": _contexts(interpreter),
        "The instances that each whendo has fired on": _spent(interpreter),
    }
    parts = ["; A mind, saved by thinkaloud.", f"format {FORMAT}"]
    for title, lines in sections.items():
        if listed := list(lines):
            parts += ["", f"; {title}", *listed]
    return "\n".join(parts) + "\n"


def _settings(interpreter: Interpreter) -> Iterator[str]:
    yield from (f"{name} {interpreter.kb.settings[name]}" for name in SETTINGS)
    yield interpreter.display.value
    if interpreter.kb.fluents:
        yield show_statement(Fluent(_NOWHERE, tuple(sorted(map(str, interpreter.kb.fluents)))))
    for attachment in attachments(interpreter):
        yield show_statement(Attach(_NOWHERE, attachment))


def _contexts(interpreter: Interpreter) -> Iterator[str]:
    contexts = interpreter.kb.contexts
    if contexts.names() == [DEFAULT_CONTEXT]:
        yield from _hypotheses(interpreter, DEFAULT_CONTEXT)
        return
    yield "br-mode auto  ; so that a context can be filled though it is inconsistent"
    for name in sorted(contexts.names(), key=lambda name: name == contexts.current):
        yield from ("", show_statement(ChangeContext(_NOWHERE, name, (), "add-to-context")))
        yield show_statement(EnterContext(_NOWHERE, name))
        yield from _hypotheses(interpreter, name)
    yield from ("", f"br-mode {interpreter.kb.settings['br-mode']}")


def _hypotheses(interpreter: Interpreter, context: str) -> Iterator[str]:
    for formula, _, taken in interpreter.kb.contexts.members(context).values():
        yield show_statement((Taken if taken else Tell)(_NOWHERE, formula))


def _spent(interpreter: Interpreter) -> Iterator[str]:
    spent = [
        (policy, instance) for (_, instance), policy in interpreter.runtime.policies.spent.items()
    ]
    return (show_statement(Spent(_NOWHERE, *each)) for each in sorted(spent, key=sort_key))
