"""Declarations and modes."""

from __future__ import annotations

from typing import TYPE_CHECKING

from acting.commands.table import command, statement
from acting.controls import BUILTINS
from acting.doing import Doing
from acting.events import Listed
from kr.errors import InputError
from kr.revision.orders import ORDERS
from kr.statements import CaseFrame, Command, Gloss, NamedCondition, Skipped
from kr.syntax import show
from kr.terms import functor_of

if TYPE_CHECKING:
    from acting.core import Core

CHOICES = {
    "br-mode": ("manual", "auto"),
    "br-tie-mode": ("manual", "auto"),
    "set-order": ORDERS,
    "uvbr": ("on", "off"),
}


@statement(Gloss)
def _gloss(core: Core, gloss: Gloss) -> None:
    core.glossary.add(gloss)


@statement(CaseFrame)
def _frame(core: Core, frame: CaseFrame) -> None:
    core.glossary.add_frame(frame)


@statement(NamedCondition)
def _condition(core: Core, definition: NamedCondition) -> None:
    core.conditions.define(definition)
    core.policies.reconsider(functor_of(definition.head))


@statement(Skipped)
def _skipped(core: Core, skipped: Skipped) -> None:
    core.warn(skipped.reason, skipped.place)


@command("fluent")
def _fluent(core: Core, fluent: Command) -> None:
    for name in fluent.words:
        core.reviser.fluents.put(name, True)


@command(*CHOICES)
def _choose(core: Core, choice: Command) -> None:
    name = choice.name
    if not choice.words:
        core.listeners.emit(Listed([f"{name} {core.settings[name]}"]))
        return
    value = " ".join(choice.words).lower()
    if value not in CHOICES[name]:
        raise InputError(f"`{name}` takes one of {', '.join(CHOICES[name])}, not {value}")
    if name == "br-mode" and value != core.settings[name]:
        core.beliefs.catch_up()
    core.settings.put(name, value)


@command("set-mode-1", "set-mode-2", "set-mode-3")
def _set_mode(core: Core, mode: Command) -> None:
    core.clear()
    core.glossary.entries.empty()
    core.conditions.named.empty()
    core.settings.put("uvbr", "on")
    if mode.name == "set-mode-3":
        core.settings.put("br-mode", "auto")


@command("clearkb")
def _clearkb(core: Core, _: Command) -> None:
    core.clear()


@command("clear-infer")
def _clear_infer(_core: Core, _: Command) -> None:
    """No question leaves anything behind to clear."""


@command("attach-primaction")
def _attach_primaction(core: Core, attach: Command) -> None:
    """An act attached to one of ours is that act. One attached to Lisp says itself instead."""
    for action, function in zip(attach.words[::2], attach.words[1::2], strict=False):
        if action in core.builtins or action in core.primitives:
            continue
        if function.lower() in core.builtins:
            core.builtins[action] = core.builtins[function.lower()]
        elif function in core.primitives:
            core.primitives[action] = core.primitives[function]
        else:
            core.primitives[action] = _say_itself
            message = f"{action} is attached to Lisp, which is never run: doing it only says so"
            core.warn(message, attach.place)


def attachments(core: Core) -> list[tuple[str, str]]:
    """Words for `attach-primaction` that attach the same acts again."""
    names = {builtin: str(name) for name, builtin in reversed(BUILTINS.items())}
    aliases = [(n, names.get(act)) for n, act in core.builtins.items() if n not in BUILTINS]
    lisp = [(name, "lisp") for name, act in core.primitives.items() if act is _say_itself]
    return [(str(name), function) for name, function in (*aliases, *lisp) if function]


def _say_itself(doing: Doing) -> None:
    doing.core.say(doing.core.glossary.gloss(doing.act) or show(doing.act))
