"""Telling, asking, performing and expecting."""

from __future__ import annotations

from acting.causes import ActFailedError
from acting.conditions.presumptions import presumed_among
from acting.events import Answered
from acting.statements.interpreter import Interpreter
from acting.statements.labels import supports
from acting.statements.questions import as_answered, find
from kr.errors import ExpectationError
from kr.matching import is_ground, substitute
from kr.statements import Ask, Expect, Perform, Tell
from kr.syntax import show
from kr.terms import (
    CONNECTIVES,
    Compound,
    Term,
    TermSet,
    Var,
    conjuncts,
    free_variables,
    functor_of,
    negate,
    parts_of,
    split_sign,
    subterms,
)

_Row = tuple[Term, Compound]


def tell(interpreter: Interpreter, statement: Tell) -> None:
    if statement.forward:
        interpreter.executive.tell_forward(statement.formula, statement.place)
    else:
        interpreter.kb.tell(statement.formula, statement.place)


def ask(interpreter: Interpreter, statement: Ask) -> None:
    variables = free_variables(statement.formula)
    merges = not statement.show_bindings and TermSet in map(type, subterms(statement.formula))
    signs, most = (statement.positive, statement.negative), statement.most
    believed, denied = find(
        interpreter.executive, statement.formula, *signs, None if merges else most
    )
    shown = as_answered(interpreter.conditions, statement.formula, believed)
    rows = [(shown, row) for row in believed]
    rows += [(negate(statement.formula), row) for row in denied]
    if merges:
        rows = _one_for_each_term(rows, variables)
    bound = [(formula, dict(zip(variables, row, strict=True))) for formula, row in rows[:most]]
    answers = [(substitute(*each), each[1]) for each in bound]
    interpreter.tracer.answering(statement.formula, (each for each, _ in answers))
    support = supports(interpreter, (each for each, _ in answers))
    presumed = presumed_among(interpreter.conditions, (each for each, _ in answers))
    has_more = len(rows) > len(answers)
    interpreter.listeners.emit(Answered(statement, answers, support, has_more, presumed))
    if not rows:
        interpreter.hint(statement.formula)


def _one_for_each_term(rows: list[_Row], variables: list[Var]) -> list[_Row]:
    """The members of a set match in either order, and both orders give the same term."""
    firsts: dict[Term, _Row] = {}
    for formula, values in rows:
        instance = substitute(formula, dict(zip(variables, values, strict=True)))
        firsts.setdefault(instance, (formula, values))
    return list(firsts.values())


def perform(interpreter: Interpreter, statement: Perform) -> None:
    interpreter.executive.perform(statement.act)


def expect(interpreter: Interpreter, statement: Expect) -> None:
    condition = statement.condition
    arguments = parts_of(condition)[1:]
    if functor_of(condition) == "said" and type(condition) is tuple:
        _expect_said(interpreter, [interpreter.kb.glossary.phrase(line) for line in arguments])
    elif functor_of(condition) == "fails" and len(arguments) == 1:
        try:
            interpreter.executive.perform(arguments[0])
        except ActFailedError:
            return
        raise ExpectationError(f"expected {show(arguments[0])} to fail, but it did not")
    elif not interpreter.executive.asking(lambda: interpreter.conditions.holds(condition, {})):
        message = f"expected {show(condition)}, but {_what_holds(interpreter, condition)}"
        raise ExpectationError(". ".join([message, *interpreter.vocabulary.slips(condition)]))


def _expect_said(interpreter: Interpreter, expected: list[str]) -> None:
    said = interpreter.runtime.said.items
    interpreter.runtime.said.start_over([])
    if said != expected:
        raise ExpectationError(f"expected {show(('said', *expected))}, but {show(('said', *said))}")


def _what_holds(interpreter: Interpreter, condition: Term) -> str:
    holds = interpreter.conditions.holds
    culprit = next((part for part in conjuncts(condition) if not holds(part, {})), condition)
    name = "it" if culprit == condition else show(culprit)
    if functor_of(culprit) == "unknown" and len(parts_of(culprit)) == 2:
        inner = parts_of(culprit)[1]
        return f"I believe {show(inner if holds(inner, {}) else negate(inner))}"
    if not is_ground(culprit):
        return f"{name} has no solution"
    if interpreter.conditions.is_special(split_sign(culprit)[0]) or (
        type(functor_of(culprit)) is not str and functor_of(culprit) not in CONNECTIVES
    ):
        return f"{name} does not hold"
    return f"{name} is believed false" if interpreter.kb.denials(culprit) else f"{name} is unknown"
