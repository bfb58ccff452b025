"""`plan`. What does the work is imported only when it is used."""

from __future__ import annotations

from acting.statements.interpreter import Interpreter
from kr.matching import substitute
from kr.statements import AskPlan


def ask(interpreter: Interpreter, statement: AskPlan) -> None:
    from acting.pursuit import planned

    plan = planned(interpreter.conditions, substitute(statement.goal, {}), statement.is_best)
    interpreter.listeners.emit(plan)
    if not plan:
        interpreter.hint(statement.goal)


def vet(interpreter: Interpreter, _statement: AskPlan) -> None:
    """Refuse an act whose arguments nothing gives values."""
    from acting.plans.operators import Operators

    Operators(interpreter.conditions)
