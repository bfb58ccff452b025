"""`normally`, `prefer` and `abandon`."""

from __future__ import annotations

from acting.statements.interpreter import Interpreter
from kr.statements import Abandon, Normally, Prefer


def normally(interpreter: Interpreter, statement: Normally) -> None:
    interpreter.kb.presume(statement)


def prefer(interpreter: Interpreter, statement: Prefer) -> None:
    interpreter.kb.defaults.prefer(statement)


def abandon(interpreter: Interpreter, statement: Abandon) -> None:
    interpreter.kb.defaults.abandon(statement.name)
