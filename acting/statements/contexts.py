"""Making, changing, entering and listing contexts."""

from __future__ import annotations

from collections.abc import Iterator

from acting.events import Listed
from acting.statements.interpreter import Interpreter
from acting.statements.labels import labelled
from kr.contexts import Contexts
from kr.errors import ContradictionError
from kr.matching import is_ground, matches
from kr.schemas import is_about_acts
from kr.statements import ChangeContext, EnterContext, ListBeliefs, ListContexts
from kr.syntax import show
from kr.terms import CONNECTIVES, Term, functor_of, split_sign


def change(interpreter: Interpreter, statement: ChangeContext) -> None:
    kb, warn, (place, name, *_) = interpreter.kb, interpreter.listeners.warn, statement
    if statement.word == "remove-from-context":
        for formula in kb.contexts.remove(name, _formulas(interpreter, statement, name)):
            warn(f"{show(formula)} is not a hypothesis of {show(name)}", place)
        return
    is_addition = statement.word == "add-to-context"
    if is_addition and statement.formulas and name not in kb.contexts.names():
        warn(f"there was no context named {show(name)}, so this makes it", place)
    formulas = _formulas(interpreter, statement, kb.contexts.current)
    hypotheses = [kb.hypothesis(each, place) for each in formulas]
    (kb.contexts.add if is_addition else kb.contexts.define)(name, hypotheses)


def _formulas(interpreter: Interpreter, statement: ChangeContext, context: str) -> Iterator[Term]:
    """A literal with free variables stands for the hypotheses of a context that it matches."""
    for term in statement.formulas:
        atom = split_sign(term)[0]
        if is_ground(term) or functor_of(atom) in CONNECTIVES or is_about_acts(atom):
            yield term
            continue
        formulas = (each.formula for each in interpreter.kb.contexts.members(context).values())
        found = [each for each in formulas if matches(term, each, {})]
        if not found:
            message = f"no hypothesis of {show(context)} matches {show(term)}"
            interpreter.listeners.warn(message, statement.place)
        yield from found


def enter(interpreter: Interpreter, statement: EnterContext) -> None:
    kb, name = interpreter.kb, statement.context
    kb.contexts.enter(name)
    if kb.settings["br-mode"] == "manual":
        try:
            kb.settle()
        except ContradictionError as error:
            message = f"the context {show(name)} cannot be entered: {error.message}"
            raise ContradictionError(message, statement.place) from None


def vet(interpreter: Interpreter, statement: ListBeliefs | ListContexts) -> None:
    if statement.context is not None:
        interpreter.kb.contexts.members(statement.context)


def describe(interpreter: Interpreter, statement: ListContexts) -> None:
    contexts = interpreter.kb.contexts
    if statement.word == "list-contexts":
        lines = [_summary(contexts, name) for name in contexts.names()]
    else:
        name = contexts.current if statement.context is None else statement.context
        lines = [_summary(contexts, name)]
        lines += [f"  {labelled(interpreter, m.formula)}" for m in contexts.members(name).values()]
    interpreter.listeners.emit(Listed(lines))


def _summary(contexts: Contexts, name: str) -> str:
    size = len(contexts.members(name))
    current = " (current)" * (name == contexts.current)
    return f"{show(name)}{current}: {size} {'hypothesis' if size == 1 else 'hypotheses'}"
