"""Running statements against a mind."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import fields, replace
from typing import Any

from acting.commands import COMMANDS, STATEMENTS
from acting.core import Core
from acting.events import Listed
from kr.errors import InputError, LimitError, ThinkaloudError
from kr.journal import Changes
from kr.statements import Ask, Command, Prior, PriorOne, Statement, Tell
from kr.syntax import parse_program, show_statement
from kr.syntax.version import has_header
from kr.terms import Term


@contextmanager
def all_or_nothing(core: Core) -> Iterator[Changes]:
    """If the block raises, the mind is left as it was. What it yields can be undone later."""
    firings = list(core.policies.firings)
    try:
        with core.journal.transaction() as changes:
            yield changes
            _check(core)
    except BaseException as error:
        core.policies.firings[:] = firings
        if isinstance(error, RecursionError):
            raise LimitError("a term is nested too deeply to work with", core.place) from None
        raise
    finally:
        core.place = None


def _check(core: Core) -> None:
    """See now whether what was told can be held, except where `br-mode auto` lets that wait."""
    if core.settings["br-mode"] == "manual":
        core.beliefs.catch_up()
    else:
        core.beliefs.get_ready()
        core.reasoner.settle()


def run_text(core: Core, text: str, file: str, echo: bool = False) -> None:
    is_saved = has_header(text, file)
    statements = parse_program(text, file, core.limits)
    has_names = "wff" in text and not is_saved
    if not echo:
        run_statements(core, statements, has_names)
        return
    for statement in statements:
        core.listeners.emit(Listed([f": {show_statement(statement)}"]))
        run_statements(core, [statement], has_names)


def run_statements(core: Core, statements: Iterable[Statement], has_names: bool = True) -> None:
    """A run of hypotheses is checked as one, before the next statement of any other kind."""
    for statement in statements:
        _run_statement(core, statement, has_names)


def _run_statement(core: Core, statement: Statement, has_names: bool) -> None:
    try:
        if has_names:
            statement = with_terms(statement, core.wffs.resolve)
        for term in terms_of(statement):
            core.wffs.note(term)
        if not _adds_hypothesis(statement) and core.settings["br-mode"] == "manual":
            core.beliefs.catch_up()
        core.place = statement.place
        _handler(statement)(core, statement)
    except ThinkaloudError as error:
        raise error.at(statement.place) from None


def _adds_hypothesis(statement: Statement) -> bool:
    return type(statement) is Tell or (type(statement) is Command and statement.name == "taken")


def _handler(statement: Statement) -> Callable[..., None]:
    if isinstance(statement, Command):
        if statement.name not in COMMANDS:
            raise InputError(f"`{statement.name}` is not a command")
        return COMMANDS[statement.name]
    return STATEMENTS[type(statement)]


def terms_of(statement: Statement) -> tuple[Term, ...]:
    if isinstance(statement, Tell | Ask):
        return (statement.formula,)
    if isinstance(statement, Prior | PriorOne):
        return tuple(_written_parts(statement).values())
    return statement.terms if isinstance(statement, Command) else ()


def with_terms(statement: Statement, change: Callable[[Term], Term]) -> Statement:
    if isinstance(statement, Tell | Ask):
        return replace(statement, formula=change(statement.formula))
    if isinstance(statement, Command):
        return replace(statement, terms=tuple(map(change, statement.terms)))
    if isinstance(statement, Prior | PriorOne):
        changed: dict[str, Any] = {k: change(v) for k, v in _written_parts(statement).items()}
        return replace(statement, **changed)
    return statement


def _written_parts(prior: Prior | PriorOne) -> dict[str, Term]:
    parts = {each.name: getattr(prior, each.name) for each in fields(prior) if each.name != "place"}
    return {name: term for name, term in parts.items() if term is not None}
