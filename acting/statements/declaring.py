"""The statements that only add to a mind or set its modes."""

from __future__ import annotations

from acting.events import Listed
from acting.executive.context import ActContext
from acting.form import Form
from acting.statements.interpreter import Interpreter
from acting.statements.tracing import TOPICS
from kr.chance.catalogue import AnyPrior, given_in, parents_in
from kr.errors import InputError, ParseError
from kr.knowledge import SETTINGS
from kr.matching import canonical
from kr.statements import (
    Attach,
    CaseFrame,
    Clear,
    Display,
    Draw,
    Emphasis,
    Fluent,
    Gloss,
    NamedCondition,
    Replies,
    Setting,
    Skipped,
    Spent,
    Taken,
    Tell,
    Trace,
)
from kr.syntax import show, show_statement
from kr.terms import functor_of, parts_of

_SNEPS_TOPICS = ("parsing", "translation")
_SNEPS_ACTS = (
    *("believe", "disbelieve", "adopt", "unadopt", "achieve", "do-all", "do-one"),
    *("snsequence", "snif", "sniterate", "withall", "withall/3", "withsome", "withsome/3"),
)


def hypothesis(interpreter: Interpreter, statement: Tell) -> None:
    interpreter.kb.tell(statement.formula, statement.place)


def taken(interpreter: Interpreter, statement: Taken) -> None:
    interpreter.kb.tell(statement.formula, statement.place, taken=True)


def spent(interpreter: Interpreter, statement: Spent) -> None:
    policy = statement.policy
    if functor_of(policy) != "whendo":
        raise InputError(f"only a whendo can be spent, and {show(policy)} is not one")
    interpreter.runtime.policies.spent.put((canonical(policy), statement.instance), policy)


def gloss(interpreter: Interpreter, statement: Gloss) -> None:
    interpreter.kb.glossary.add(statement)


def draw(interpreter: Interpreter, statement: Draw) -> None:
    from acting.shapes import vet

    vet(statement)
    if (text := show_statement(statement)) not in interpreter.drawings:
        interpreter.drawings.put(text, (len(interpreter.drawings), statement))


def drawings(interpreter: Interpreter) -> list[Draw]:
    return [statement for _, statement in sorted(interpreter.drawings.values())]


def case_frame(interpreter: Interpreter, statement: CaseFrame) -> None:
    interpreter.kb.glossary.add_frame(statement)


def condition(interpreter: Interpreter, statement: NamedCondition) -> None:
    interpreter.conditions.define(statement)


def prior(interpreter: Interpreter, statement: AnyPrior) -> None:
    for parent in parents_in(given_in(statement)):
        if interpreter.conditions.is_special(parent):
            raise InputError(
                f"{show(parent)} is a condition, and a prior can be given only what may be "
                "believed. Put conditions in the range, after `for`"
            )
    interpreter.kb.priors.declare(statement)


def skipped(interpreter: Interpreter, statement: Skipped) -> None:
    interpreter.listeners.warn(statement.reason, statement.place)


def replies(interpreter: Interpreter, statement: Replies) -> None:
    """With no contradiction to reply to, letters are likelier to be facts."""
    kb, (place, words) = interpreter.kb, statement
    kb.settle()
    fact = "" if any(map(str.isdigit, words)) else f"for a fact, write `{words[0]}.`"
    if fact and not kb.given_up.value:
        raise ParseError(f"a full stop is missing: {fact}")
    message = f"`{' '.join(words)}` is skipped as a reply to SNePS's revision dialogue"
    interpreter.listeners.warn(f"{message}: the order decides{fact and '; '}{fact}", place)


def fluent(interpreter: Interpreter, statement: Fluent) -> None:
    for name in statement.names:
        interpreter.kb.fluents.put(name, True)


def prominence(interpreter: Interpreter, statement: Emphasis) -> None:
    for name in statement.names:
        interpreter.kb.glossary.prominence.put(name, statement.word == "foreground")


def setting(interpreter: Interpreter, statement: Setting) -> None:
    kb, name, value = interpreter.kb, statement.word, " ".join(statement.values).lower()
    if not statement.values:
        interpreter.listeners.emit(Listed([f"{name} {kb.settings[name]}"]))
        return
    if value not in SETTINGS[name]:
        raise InputError(f"`{name}` takes one of {', '.join(SETTINGS[name])}, not {value}")
    if name == "br-mode" and value != kb.settings[name]:
        kb.settle()
    kb.settings.put(name, value)


def display(interpreter: Interpreter, statement: Display) -> None:
    interpreter.display.set(statement.word)


def trace(interpreter: Interpreter, statement: Trace) -> None:
    """With no topic named, both are meant."""
    word = statement.word
    for topic in [topic.lower() for topic in statement.topics] or TOPICS:
        if topic in _SNEPS_TOPICS:
            message = f"`{word} {topic}` is skipped: there is no such trace"
            interpreter.listeners.warn(message, statement.place)
        elif topic in TOPICS:
            interpreter.tracer.switch(topic, on=word == "trace")
        else:
            raise InputError(f"`{word}` takes {' or '.join(TOPICS)}, not {topic}")


def clear(interpreter: Interpreter, statement: Clear) -> None:
    """No question leaves anything behind for `clear-infer` to clear."""
    kb = interpreter.kb
    if statement.word != "clear-infer":
        kb.clear()
        interpreter.runtime.policies.spent.empty()
        interpreter.wffs.clear()
    if statement.word.startswith("set-mode"):
        kb.glossary.entries.empty()
        kb.glossary.prominence.empty()
        interpreter.conditions.named.empty()
        interpreter.drawings.empty()
        kb.settings.put("uvbr", "on")
    if statement.word == "set-mode-3":
        kb.settings.put("br-mode", "auto")


def attach(interpreter: Interpreter, statement: Attach) -> None:
    """An act attached to one of ours is that act. One attached to Lisp says itself instead.

    A built-in act that SNePS lacks, such as `say`, gives way to the file's own. SNePS's do not.
    """
    repertoire, names = interpreter.executive.repertoire, statement.names
    defined, builtins = repertoire.defined, repertoire.builtins
    for action, function in zip(names[::2], names[1::2], strict=False):
        if action in _SNEPS_ACTS or action in defined:
            continue
        name = function.lower()
        builtin = None if name == action else builtins.get(name)
        way = defined.get(name) or builtin or defined.get(function)
        defined.put(action, way or say_itself)
        if not way:
            message = f"{action} is attached to Lisp, which is never run: doing it only says so"
            interpreter.listeners.warn(message, statement.place)


def attachments(interpreter: Interpreter) -> list[tuple[str, str]]:
    """Words for `attach-primaction` that attach the same acts again."""
    repertoire = interpreter.executive.repertoire
    return [
        (str(name), way.name if isinstance(way, Form) else "lisp")
        for name, way in repertoire.defined.items()
        if way is say_itself or way in repertoire.builtins.values()
    ]


def say_itself(context: ActContext) -> None:
    """Say the act's gloss, or else the act; but an act of speech says its words."""
    act, glossary = context.act, context.runtime.kb.glossary
    is_speech = functor_of(act) in ("say", "remark")
    plain = " ".join(map(glossary.phrase, parts_of(act)[1:])) if is_speech else show(act)
    context.runtime.say(glossary.gloss(act) or plain)
