"""Calls of the named conditions that need no table."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial

from kr.errors import InputError, StackError
from kr.formulas import unify
from kr.matching import is_ground, is_plain, matches, substitute
from kr.statements import NamedCondition
from kr.syntax import show
from kr.terms import Bindings, Compound, Term, TermSet, Var, row_of

Solve = Callable[[Term, Bindings], Iterable[Bindings]]

_ATOMIC = frozenset({str, int})
_NO_VALUES = frozenset({Var, TermSet})


def caller(
    solve: Solve, definitions: Sequence[NamedCondition]
) -> Callable[..., Iterable[Bindings]]:
    """What solves a call of these definitions, given the call and the bindings."""
    head = row_of(definitions[0].head)
    if len(definitions) == 1 and is_plain(head) and {*map(type, head[1:])} == {Var}:
        return partial(_by_position, solve, definitions[0], head)
    return partial(_by_matching, solve, definitions)


def _by_matching(
    solve: Solve, definitions: Sequence[NamedCondition], call: Term, bindings: Bindings
) -> Iterator[Bindings]:
    call, seen = substitute(call, bindings), set()
    try:
        for definition in definitions:
            for given in unify(definition.head, call):
                for found in solve(definition.body, given):
                    result = substitute(definition.head, found)
                    if result == call and is_ground(call):
                        yield bindings
                        return
                    if result not in seen:
                        seen.add(result)
                        yield from after_answer(call, result, bindings)
    except (RecursionError, InputError) as error:
        raise _within(definitions[0], error) from None


def _by_position(
    solve: Solve, definition: NamedCondition, head: Compound, call: Compound, bindings: Bindings
) -> Iterable[Bindings]:
    """The same for a head of variables, where each argument is a value or a variable of its own."""
    given, wanted = {}, {}
    for position in range(1, len(call)):
        argument = call[position]
        if type(argument) is not Var:
            value = substitute(argument, bindings)
        elif argument in bindings or argument in wanted:
            value = bindings.get(argument, argument)
        else:
            wanted[argument] = head[position]
            continue
        if type(value) not in _ATOMIC and (type(value) is TermSet or not is_ground(value)):
            return _by_matching(solve, [definition], call, bindings)
        given[head[position]] = value
    if wanted:
        return _answers(solve, definition, call, bindings, given, wanted)
    try:
        for _ in solve(definition.body, given):
            return [bindings]
    except (RecursionError, InputError) as error:
        raise _within(definition, error) from None
    return []


def _answers(
    solve: Solve,
    definition: NamedCondition,
    call: Compound,
    bindings: Bindings,
    given: Bindings,
    wanted: dict[Var, Var],
) -> Iterator[Bindings]:
    """`wanted` has the parameter that gives each variable of the call its value."""
    seen = set()
    try:
        for found in solve(definition.body, given):
            answer, listed = bindings.copy(), []
            for variable, parameter in wanted.items():
                answer[variable] = value = found.get(parameter, parameter)
                listed.append(value)
            if (values := tuple(listed)) in seen:
                continue
            seen.add(values)
            if _NO_VALUES.isdisjoint(map(type, answer.values())):
                yield answer
            else:
                result = substitute(definition.head, found)
                yield from after_answer(substitute(call, bindings), result, bindings)
    except (RecursionError, InputError) as error:
        raise _within(definition, error) from None


def _within(definition: NamedCondition, error: RecursionError | InputError) -> Exception:
    if isinstance(error, InputError):
        return error.at(definition.place)
    message = f"the condition {show(definition.head)} calls itself too deeply"
    return StackError(message, definition.place)


def after_answer(call: Term, result: Term, bindings: Bindings) -> list[Bindings]:
    """The caller's bindings after an answer, which may have left some variables without a value."""
    results = matches(call, result, bindings)
    for position, found in enumerate(results):
        if Var in map(type, found.values()):
            results[position] = {name: e for name, e in found.items() if type(e) is not Var}
    return results
