"""Making, changing, entering and listing contexts."""

from __future__ import annotations

from typing import TYPE_CHECKING

from acting.commands.table import command
from acting.events import Listed
from acting.listing import labelled
from kr.engine.hypothesis import Hypothesis
from kr.errors import ContradictionError
from kr.statements import Command
from kr.syntax import show

if TYPE_CHECKING:
    from acting.core import Core


def _hypotheses(core: Core, listed: Command) -> list[Hypothesis]:
    return [core.beliefs.hypothesis(each, listed.place, taken=False) for each in listed.terms]


@command("set-context")
def _set_context(core: Core, definition: Command) -> None:
    core.contexts.define(definition.words[0], _hypotheses(core, definition))


@command("add-to-context")
def _add_to_context(core: Core, addition: Command) -> None:
    name = addition.words[0]
    if addition.terms and name not in core.contexts.names():
        core.warn(f"there was no context named {show(name)}, so this makes it", addition.place)
    core.contexts.add(name, _hypotheses(core, addition))


@command("remove-from-context")
def _remove_from_context(core: Core, removal: Command) -> None:
    name = removal.words[0]
    for formula in core.contexts.remove(name, removal.terms):
        core.warn(f"{show(formula)} is not a hypothesis of {show(name)}", removal.place)


@command("set-default-context")
def _set_default_context(core: Core, choice: Command) -> None:
    name = choice.words[0]
    core.contexts.enter(name)
    if core.settings["br-mode"] == "manual":
        try:
            core.beliefs.catch_up()
        except ContradictionError as error:
            message = f"the context {show(name)} cannot be entered: {error.message}"
            raise ContradictionError(message, choice.place) from None


@command("describe-context")
def _describe_context(core: Core, description: Command) -> None:
    name = description.words[0] if description.words else core.contexts.current
    formulas = [member.formula for member in core.contexts.members(name).values()]
    lines = [f"  {labelled(core, formula)}" for formula in formulas]
    core.listeners.emit(Listed([_summary(core, name), *lines]))


@command("list-contexts")
def _list_contexts(core: Core, _: Command) -> None:
    core.listeners.emit(Listed([_summary(core, name) for name in core.contexts.names()]))


def _summary(core: Core, name: str) -> str:
    size = len(core.contexts.members(name))
    current = " (current)" * (name == core.contexts.current)
    return f"{show(name)}{current}: {size} {'hypothesis' if size == 1 else 'hypotheses'}"
