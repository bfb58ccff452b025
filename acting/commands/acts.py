"""Telling, asking, performing and expecting."""

from __future__ import annotations

from typing import TYPE_CHECKING

from acting.answers import find
from acting.causes import ActFailedError
from acting.commands.table import command, statement
from acting.events import Answered, Inferred
from acting.listing import supports
from kr.errors import ExpectationError
from kr.matching import is_ground, substitute
from kr.statements import Ask, Command, Tell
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

if TYPE_CHECKING:
    from acting.core import Core

_Row = tuple[Term, Compound]


@statement(Tell)
def _tell(core: Core, tell: Tell) -> None:
    if not tell.forward:
        core.beliefs.tell(tell.formula, tell.place)
        return
    core.listeners.emit(Inferred(tell.place, core.beliefs.tell_forward(tell.formula, tell.place)))
    core.finish(core.begin(None))


@statement(Ask)
def _ask(core: Core, ask: Ask) -> None:
    variables = free_variables(ask.formula)
    believed, denied = find(core, ask.formula, ask.positive, ask.negative)
    rows = [(ask.formula, row) for row in believed] + [(negate(ask.formula), row) for row in denied]
    if not ask.show_bindings and TermSet in map(type, subterms(ask.formula)):
        rows = _one_for_each_term(rows, variables)
    bound = [(formula, dict(zip(variables, row, strict=True))) for formula, row in rows[: ask.most]]
    answers = [(substitute(*each), each[1]) for each in bound]
    core.tracer.answering(ask.formula, (each for each, _ in answers))
    core.listeners.emit(Answered(ask, answers, supports(core, (each for each, _ in answers))))


def _one_for_each_term(rows: list[_Row], variables: list[Var]) -> list[_Row]:
    """The members of a set match in either order, and both orders give the same term."""
    firsts: dict[Term, _Row] = {}
    for formula, values in rows:
        instance = substitute(formula, dict(zip(variables, values, strict=True)))
        firsts.setdefault(instance, (formula, values))
    return list(firsts.values())


@command("perform")
def _perform(core: Core, perform: Command) -> None:
    core.finish(core.begin(perform.terms[0]))


@command("expect")
def _expect(core: Core, expect: Command) -> None:
    condition = expect.terms[0]
    arguments = parts_of(condition)[1:]
    if functor_of(condition) == "said" and type(condition) is tuple:
        _expect_said(core, [core.glossary.phrase(line) for line in arguments])
    elif functor_of(condition) == "fails" and len(arguments) == 1:
        try:
            core.finish(core.begin(arguments[0]))
        except ActFailedError:
            return
        raise ExpectationError(f"expected {show(arguments[0])} to fail, but it did not")
    elif not core.asking(lambda: core.conditions.holds(condition, {})):
        raise ExpectationError(f"expected {show(condition)}, but {_what_holds(core, condition)}")


def _expect_said(core: Core, expected: list[str]) -> None:
    said = list(core.said)
    core.said.clear()
    if said != expected:
        raise ExpectationError(f"expected {show(('said', *expected))}, but {show(('said', *said))}")


def _what_holds(core: Core, condition: Term) -> str:
    holds = core.conditions.holds
    culprit = next((part for part in conjuncts(condition) if not holds(part, {})), condition)
    name = "it" if culprit == condition else show(culprit)
    if functor_of(culprit) == "unknown" and len(parts_of(culprit)) == 2:
        inner = parts_of(culprit)[1]
        return f"I believe {show(inner if holds(inner, {}) else negate(inner))}"
    if not is_ground(culprit):
        return f"{name} has no solution"
    if core.conditions.is_special(split_sign(culprit)[0]) or (
        type(functor_of(culprit)) is not str and functor_of(culprit) not in CONNECTIVES
    ):
        return f"{name} does not hold"
    return f"{name} is believed false" if core.questions.denials(culprit) else f"{name} is unknown"
