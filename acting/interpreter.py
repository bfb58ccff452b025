"""Running statements against a mind."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace

from acting.commands import COMMANDS, STATEMENTS
from acting.core import Core
from kr.errors import InputError, LimitError, ThinkaloudError
from kr.journal import Changes
from kr.memory import collector_paused
from kr.statements import Ask, Command, Statement, Tell
from kr.syntax import parse_program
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


def run_text(core: Core, text: str, file: str) -> None:
    with collector_paused(len(text) > 10_000):
        statements = parse_program(text, file, core.limits)
    run_statements(core, statements, has_names="wff" in text)


def run_statements(core: Core, statements: Iterable[Statement], has_names: bool = True) -> None:
    """A run of hypotheses is checked as one, before the next statement of any other kind."""
    for statement in statements:
        try:
            if has_names:
                statement = with_terms(statement, core.wffs.resolve)
            for term in terms_of(statement):
                core.wffs.note(term)
            if type(statement) is not Tell and core.settings["br-mode"] == "manual":
                core.beliefs.catch_up()
            core.place = statement.place
            _handler(statement)(core, statement)
        except ThinkaloudError as error:
            raise error.at(statement.place) from None


def _handler(statement: Statement) -> Callable[..., None]:
    if isinstance(statement, Command):
        if statement.name not in COMMANDS:
            raise InputError(f"`{statement.name}` is not a command")
        return COMMANDS[statement.name]
    return STATEMENTS[type(statement)]


def terms_of(statement: Statement) -> tuple[Term, ...]:
    if isinstance(statement, Tell | Ask):
        return (statement.formula,)
    return statement.terms if isinstance(statement, Command) else ()


def with_terms(statement: Statement, change: Callable[[Term], Term]) -> Statement:
    if isinstance(statement, Tell | Ask):
        return replace(statement, formula=change(statement.formula))
    if isinstance(statement, Command):
        return replace(statement, terms=tuple(map(change, statement.terms)))
    return statement
