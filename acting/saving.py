"""A mind as a program that makes it again."""

from __future__ import annotations

import os
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from acting.commands.settings import CHOICES, attachments
from kr.contexts import DEFAULT_CONTEXT
from kr.errors import InputError, LimitError, ParseError, Place
from kr.files import write_atomically
from kr.limits import how_to_raise
from kr.statements import Command, Tell
from kr.syntax import parse_program, show_statement
from kr.syntax.version import FORMAT
from kr.terms import Term, sort_key

if TYPE_CHECKING:
    from acting.core import Core

_NOWHERE = Place("<saved>", 1)


def save(core: Core, path: Path) -> None:
    """The old file is replaced only by one that is complete, and that can be read back."""
    if core.sealed:
        # A replayed agent goes on as it did when recorded, but may not touch the user's files.
        return
    text = saved_text(core)
    if any(os.path.realpath(each) == os.path.realpath(path) for each in core.loading):
        raise InputError(f"{path} is the program that is running; save to another file")
    if len(text.encode()) > core.limits.file_bytes:
        raise LimitError(f"{path} would be too large to load; {how_to_raise('file_bytes')}")
    try:
        parse_program(text, str(path), core.limits)
    except (ParseError, LimitError) as error:
        raise type(error)(f"{path} is not saved, as it would not load: {error.message}") from None
    write_atomically(path, text)


def saved_text(core: Core) -> str:
    named = core.conditions.named
    sections = {
        "Settings": _settings(core),
        "Glosses": map(show_statement, core.glossary.glosses()),
        "Conditions": (show_statement(each) for listed in named.values() for each in listed),
        "Priors": map(show_statement, core.chances.priors.in_order()),
        "Hypotheses, from old to new. An act took on those marked `taken`.": _contexts(core),
        "The instances that each whendo has fired on": _spent(core),
    }
    parts = ["; A mind, saved by thinkaloud.", f"format {FORMAT}"]
    for title, lines in sections.items():
        if listed := list(lines):
            parts += ["", f"; {title}", *listed]
    return "\n".join(parts) + "\n"


def _command(name: str, *terms: Term, words: tuple[str, ...] = ()) -> str:
    return show_statement(Command(_NOWHERE, name, terms, words))


def _settings(core: Core) -> Iterator[str]:
    yield from (f"{name} {core.settings[name]}" for name in CHOICES)
    yield core.settings["display"]
    if core.reviser.fluents:
        yield _command("fluent", words=tuple(sorted(map(str, core.reviser.fluents))))
    for attachment in attachments(core):
        yield _command("attach-primaction", words=attachment)


def _contexts(core: Core) -> Iterator[str]:
    contexts = core.contexts
    if contexts.names() == [DEFAULT_CONTEXT]:
        yield from _hypotheses(core, DEFAULT_CONTEXT)
        return
    yield "br-mode auto  ; so that a context can be filled though it is inconsistent"
    for name in sorted(contexts.names(), key=lambda name: name == contexts.current):
        yield from ("", _command("add-to-context", words=(name,)))
        yield _command("set-default-context", words=(name,))
        yield from _hypotheses(core, name)
    yield from ("", f"br-mode {core.settings['br-mode']}")


def _hypotheses(core: Core, context: str) -> Iterator[str]:
    for formula, _, taken in core.contexts.members(context).values():
        yield _command("taken", formula) if taken else show_statement(Tell(_NOWHERE, formula))


def _spent(core: Core) -> Iterator[str]:
    spent = [(policy, instance) for (_, instance), policy in core.policies.spent.items()]
    return (_command("spent", *each) for each in sorted(spent, key=sort_key))
