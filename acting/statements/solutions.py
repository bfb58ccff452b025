"""`solutions`, `best` and `cost`."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import islice

from acting.conditions.solutions import patterns_in, space_of
from acting.solutions import Progress, Solution
from acting.statements.interpreter import Interpreter
from kr.errors import InputError, LimitError
from kr.statements import AskSolutions, Cost
from kr.terms import Term, conjunction, sort_key

_INTERRUPTED = "the search was interrupted"


def cost(interpreter: Interpreter, statement: Cost) -> None:
    patterns_in(interpreter.conditions, [statement.proposition])
    interpreter.kb.costs.declare(statement)


def saved(interpreter: Interpreter) -> list[Cost]:
    return interpreter.kb.costs.in_order()


def vet(interpreter: Interpreter, statement: AskSolutions) -> None:
    if statement.most == 0:
        raise InputError("`solutions` takes a number from 1 up, or `all`")
    patterns_in(interpreter.conditions, statement.patterns)


def ask(interpreter: Interpreter, statement: AskSolutions) -> None:
    vet(interpreter, statement)
    for pattern in statement.patterns:
        interpreter.hint(pattern)
    if statement.word == "solutions":
        _list(interpreter, solutions(interpreter, statement.patterns), statement.most)
        return
    for each in interpreter.kb.costs.in_order():
        # A misspelt cost would charge for nothing, and any solution would pass for the best.
        interpreter.hint(conjunction([each.proposition, *filter(None, [each.range])]))
    solution = best(interpreter, statement.patterns)
    interpreter.listeners.emit(solution)
    if solution.stopped == _INTERRUPTED:
        raise KeyboardInterrupt


def _list(interpreter: Interpreter, search: Iterator[Solution], most: int | None) -> None:
    """The smallest come first. What was found before a limit or Ctrl-C is still shown."""

    def emit(has_more: bool = False) -> None:
        found.sort(key=lambda each: (len(each), [sort_key(i.formula) for i in each.instances]))
        for number, solution in enumerate(found, 1):
            solution.number, solution.has_more = number, has_more and number == len(found)
            interpreter.listeners.emit(solution)

    found: list[Solution] = []
    try:
        found += islice(search, most)
        has_more = next(search, None) is not None
    except (LimitError, KeyboardInterrupt):
        emit()
        raise
    emit(has_more)


def solutions(interpreter: Interpreter, patterns: Sequence[Term]) -> Iterator[Solution]:
    """Those of the hypotheses as they are now, however much later they are asked for."""
    search = space_of(interpreter.conditions, patterns).solutions()
    return (Solution(instances, number) for number, instances in enumerate(search, 1))


def best(interpreter: Interpreter, patterns: Sequence[Term]) -> Solution:
    space = space_of(interpreter.conditions, patterns, with_costs=True)
    optimum = space.best(lambda so_far: interpreter.listeners.emit(Progress(so_far)))
    assert optimum is not None
    instances, total, stopped = optimum
    reason = stopped.message if isinstance(stopped, LimitError) else _INTERRUPTED
    return Solution(instances, cost=total, stopped=reason if stopped else None)
