"""`plan` and `plan best`."""

from __future__ import annotations

from acting.statements.interpreter import Interpreter
from kr.statements import AskPlan


def ask(interpreter: Interpreter, statement: AskPlan) -> None:
    interpreter.hint(statement.goal)
