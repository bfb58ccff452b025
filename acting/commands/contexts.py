"""Making, changing, entering and listing contexts."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from acting.commands.table import command
from acting.events import Listed
from acting.listing import labelled
from kr.engine.hypothesis import Hypothesis
from kr.errors import ContradictionError
from kr.matching import is_ground, matches
from kr.schemas import is_about_acts
from kr.statements import Command
from kr.syntax import show
from kr.terms import CONNECTIVES, Term, functor_of, split_sign

if TYPE_CHECKING:
    from acting.core import Core


def _formulas(core: Core, listed: Command, context: str) -> Iterator[Term]:
    """A literal with free variables stands for the hypotheses of a context that it matches."""
    for term in listed.terms:
        atom = split_sign(term)[0]
        if is_ground(term) or functor_of(atom) in CONNECTIVES or is_about_acts(atom):
            yield term
            continue
        formulas = (member.formula for member in core.contexts.members(context).values())
        found = [each for each in formulas if matches(term, each, {})]
        if not found:
            core.warn(f"no hypothesis of {show(context)} matches {show(term)}", listed.place)
        yield from found


def _hypotheses(core: Core, listed: Command) -> list[Hypothesis]:
    formulas = _formulas(core, listed, core.contexts.current)
    return [core.beliefs.hypothesis(each, listed.place, taken=False) for each in formulas]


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
    for formula in core.contexts.remove(name, _formulas(core, removal, name)):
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
