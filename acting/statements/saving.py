"""Loading programs, and saving a mind as one that makes it again."""

from __future__ import annotations

import os
import re
import struct
from binascii import a2b_base64, b2a_base64
from collections.abc import Callable, Iterable, Iterator
from random import Random

from acting.statements import solutions
from acting.statements.declaring import attachments, drawings
from acting.statements.interpreter import Interpreter
from acting.statements.loader import beside
from kr.contexts import DEFAULT_CONTEXT
from kr.errors import InputError, Place
from kr.files import write_atomically
from kr.knowledge import SETTINGS, KnowledgeBase
from kr.limits import how_to_raise
from kr.statements import (
    Attach,
    ChangeContext,
    Display,
    Emphasis,
    EnterContext,
    Fluent,
    Format,
    Load,
    Part,
    RandomState,
    Save,
    Setting,
    Spent,
    Statement,
    Taken,
    Tell,
)
from kr.syntax.saved import END, FORMAT, check_format, faithful_lines
from kr.terms import sort_key

_NOWHERE = Place("<saved>", 1)
# The Mersenne Twister's 624 words, and its position among them.
_TWISTER = struct.Struct(">625I")


def load(interpreter: Interpreter, statement: Load) -> None:
    interpreter.load(statement.file, statement.place.file, echo=statement.word == "demo")


def check_version(_interpreter: Interpreter, statement: Format) -> None:
    check_format(statement.version)


def stray_part(_interpreter: Interpreter, _statement: Part) -> None:
    raise InputError("`part ?name = TERM` stands only in a saved mind, before a line that uses it")


def random_state(interpreter: Interpreter, statement: RandomState) -> None:
    if re.fullmatch(r"-?[0-9]{1,999}", statement.state):
        interpreter.runtime.reseed(int(statement.state))
        return
    dice = Random(0)
    try:
        dice.setstate((Random.VERSION, _TWISTER.unpack(a2b_base64(statement.state)), None))
    except (ValueError, struct.error):
        raise InputError("this random state is damaged; delete the line, or give a seed") from None
    interpreter.runtime.random.set(dice)


def save_beside(interpreter: Interpreter, statement: Save) -> None:
    save(interpreter, beside(statement.file, statement.place.file))


def save(interpreter: Interpreter, path: str) -> None:
    write(interpreter, path, lambda: saved_text(interpreter))


def write(interpreter: Interpreter, path: str, make_text: Callable[[], str]) -> None:
    """The old file is replaced only by one that is complete, and that can be read back."""
    if interpreter.loader.files.sealed:
        # A replayed agent goes on as it did when recorded, but may not touch the user's files.
        return
    if interpreter.loader.is_loading(path):
        raise InputError(f"{path} is the program that is running; save to another file")
    text = make_text()
    if (unwritten := interpreter.loader.files.unwritten) is not None:
        unwritten[os.path.realpath(path)] = text
        return
    write_atomically(path, text)
    if (size := len(text.encode())) > interpreter.kb.limits.file_bytes:
        message = f"{path} has {size:,} bytes, past the limit; to load it, "
        interpreter.listeners.warn(message + how_to_raise("file_bytes"), None)


def saved_text(interpreter: Interpreter) -> str:
    """Conditions come after hypotheses, which could not be told of a name that has become one."""
    kb, spent = interpreter.kb, interpreter.runtime.policies.spent
    fired = sorted([(policy, instance) for (_, instance), policy in spent.items()], key=sort_key)
    sections: dict[str, Iterable[Statement]] = {
        "Settings": _settings(interpreter),
        "Glosses": kb.glossary.glosses(),
        "Priors": kb.priors.in_order(),
        "Costs": solutions.saved(interpreter),
        "Hypotheses, from old to new. An act took on those marked `taken`.": _contexts(kb),
        "Conditions": (each for listed in interpreter.conditions.named.values() for each in listed),
        "Defaults": kb.defaults.in_order(),
        "Its scene": drawings(interpreter),
        "The instances that each whendo has fired on": (Spent(_NOWHERE, *each) for each in fired),
        "Where its random choices have got to": [RandomState(_NOWHERE, _dice(interpreter))],
    }
    # The version comes first of all, so that no beginning of the file is a program of its own.
    lines = [f"format {FORMAT}  ; A mind, saved by thinkaloud. You may edit it."]
    for title, statements in sections.items():
        if listed := list(statements):
            lines += ["", f"; {title}", *faithful_lines(listed, kb.limits)]
    closing = f"format {END}  ; Keep this line: it shows that none are lost."
    return "\n".join([*lines, "", closing, ""])


def _dice(interpreter: Interpreter) -> str:
    seed, state = interpreter.runtime.seed.value, interpreter.runtime.random.value.getstate()
    if type(seed) is int and seed.bit_length() < 999 and state == Random(seed).getstate():
        return str(abs(seed))
    return b2a_base64(_TWISTER.pack(*state[1]), newline=False).decode()


def _settings(interpreter: Interpreter) -> Iterator[Statement]:
    kb = interpreter.kb
    for name, (usual, *_) in SETTINGS.items():
        # The first release can load a mind that uses nothing newer.
        if name != "planner" or kb.settings[name] != usual:
            yield Setting(_NOWHERE, (kb.settings[name],), name)
    yield Display(_NOWHERE, interpreter.display.value)
    if fluents := sorted(name for name in kb.fluents if type(name) is str):
        yield Fluent(_NOWHERE, tuple(fluents))
    for word, is_shown in (("background", False), ("foreground", True)):
        if names := sorted(
            str(n) for n, each in kb.glossary.prominence.items() if each is is_shown
        ):
            yield Emphasis(_NOWHERE, tuple(names), word)
    yield from (Attach(_NOWHERE, pair) for pair in attachments(interpreter))


def _contexts(kb: KnowledgeBase) -> Iterator[Statement]:
    contexts = kb.contexts
    if contexts.names() == [DEFAULT_CONTEXT]:
        yield from _hypotheses(kb, DEFAULT_CONTEXT)
        return
    # Under `auto`, a context can be filled though it is inconsistent.
    yield Setting(_NOWHERE, ("auto",), "br-mode")
    for name in sorted(contexts.names(), key=lambda name: name == contexts.current):
        yield ChangeContext(_NOWHERE, name, (), "add-to-context")
        yield EnterContext(_NOWHERE, name)
        yield from _hypotheses(kb, name)
    yield Setting(_NOWHERE, (kb.settings["br-mode"],), "br-mode")


def _hypotheses(kb: KnowledgeBase, context: str) -> Iterator[Statement]:
    for formula, place, taken in kb.contexts.members(context).values():
        yield (Taken if taken else Tell)(place or _NOWHERE, formula)
