"""`chance`, `likeliest` and `why chance`."""

from __future__ import annotations

from collections.abc import Sequence

from acting.answers import Answer, answer_of
from acting.events import Listed, Weighed
from acting.solutions import Solution
from acting.statements.interpreter import Interpreter
from acting.worked import WorkedChance
from kr.chance.working import Bounds
from kr.errors import InputError
from kr.matching import is_ground, matches, substitute
from kr.statements import AskChance, AskLikeliest, AskWorking
from kr.syntax import show
from kr.terms import Op, Term, functor_of, members_of, sort_key, split_given


def ask(interpreter: Interpreter, statement: AskChance) -> None:
    question = substitute(statement.formula, {})
    subject, evidence = split_given(question)
    weighed = interpreter.conditions.chances.of_each(question)
    for instance, bounds in weighed:
        interpreter.listeners.emit(Weighed(instance, bounds, evidence))
    if not weighed:
        interpreter.listeners.emit(Listed([f"No prior covers an instance of {show(subject)}"]))
    if all(low == 0 and high == 1 for _, (low, high) in weighed):
        interpreter.hint(subject)
    if evidence is not None:
        # Misspelt evidence bears on nothing, so the figure would pass for an answer.
        interpreter.hint(evidence)


def vet(interpreter: Interpreter, statement: AskChance) -> None:
    interpreter.conditions.chances.vet(substitute(statement.formula, {}), may_be_open=True)


def chances(interpreter: Interpreter, question: Term) -> list[tuple[Answer, Bounds]]:
    pattern = split_given(question)[0]
    return [
        (answer_of(pattern, {} if is_ground(pattern) else matches(pattern, each, {})[0]), bounds)
        for each, bounds in interpreter.conditions.chances.of_each(question)
    ]


def ask_likeliest(interpreter: Interpreter, statement: AskLikeliest) -> None:
    _, patterns, evidence, _ = statement
    for formula in patterns if evidence is None else (*patterns, evidence):
        interpreter.hint(formula)
    interpreter.listeners.emit(likeliest(interpreter, patterns, evidence))


def vet_likeliest(interpreter: Interpreter, statement: AskLikeliest) -> None:
    _patterns(interpreter, statement.patterns)
    if statement.evidence is not None:
        interpreter.conditions.chances.vet(substitute(statement.evidence, {}))


def _patterns(interpreter: Interpreter, written: Sequence[Term]) -> list[Term]:
    patterns = [pattern for each in written for pattern in members_of(substitute(each, {}))]
    for pattern in patterns:
        if isinstance(functor_of(pattern), Op):
            raise InputError(f"`likeliest` takes plain propositions, not {show(pattern)}")
        interpreter.conditions.chances.vet(pattern, may_be_open=True)
    return patterns


def likeliest(interpreter: Interpreter, written: Sequence[Term], evidence: Term | None) -> Solution:
    from kr.solutions.models import Match

    patterns = _patterns(interpreter, written)
    evidence = None if evidence is None else substitute(evidence, {})
    instances, chance = interpreter.conditions.chances.likeliest(patterns, evidence)
    found = [
        next(Match(each, p, bindings) for p in patterns for bindings in matches(p, each, {}))
        for each in sorted(instances, key=sort_key)
    ]
    return Solution(found, chance=chance)


def ask_working(interpreter: Interpreter, statement: AskWorking) -> None:
    interpreter.listeners.emit(working(interpreter, statement.formula))
    interpreter.hint(statement.formula)


def vet_working(interpreter: Interpreter, statement: AskWorking) -> None:
    interpreter.conditions.chances.vet(substitute(statement.formula, {}))


def working(interpreter: Interpreter, question: Term) -> WorkedChance:
    from acting.explaining.chances import worked_chance

    library = interpreter.loader.files.library
    return worked_chance(interpreter.conditions, library, substitute(question, {}))
