"""The built-in acts. Each is one small function in a table that a mind starts from."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Generator, Iterable
from itertools import chain, islice
from typing import NamedTuple, TypeVar

from acting.causes import ActFailedError
from acting.condition_forms import as_number, distinct_solutions
from acting.doing import Control, Doing, Steps, in_order, sorted_rows
from acting.performing import achieve
from kr.matching import substitute
from kr.schemas import split_schemas
from kr.terms import Bindings, Compound, Term, TermSet, Var, free_variables, members_of, sort_key

F = TypeVar("F", bound=Control)


class Builtin(NamedTuple):
    """A `mental` act is an end in itself; the others only arrange further acts."""

    run: Control
    arities: range
    mental: bool


BUILTINS: dict[Term, Builtin] = {}


def arities_of(function: Callable[..., object], skip: int = 0) -> range:
    """How many arguments a function can be given after its first `skip`."""
    try:
        parameters = list(inspect.signature(function).parameters.values())[skip:]
    except ValueError:
        return range(2**31)
    named = [each for each in parameters if each.kind <= each.POSITIONAL_OR_KEYWORD]
    open_ended = any(each.kind is each.VAR_POSITIONAL for each in parameters)
    least = sum(each.default is each.empty for each in named)
    return range(least, 2**31 if open_ended else len(named) + 1)


def builtin(*names: str, mental: bool = False) -> Callable[[F], F]:
    def register(run: F) -> F:
        BUILTINS.update(dict.fromkeys(names, Builtin(run, arities_of(run, skip=1), mental)))
        return run

    return register


@builtin("believe", mental=True)
def _believe(doing: Doing, formula: Term) -> None:
    formulas = members_of(substitute(formula, doing.bindings))
    doing.core.beliefs.believe(formulas, doing.place)


@builtin("adopt", mental=True)
def _adopt(doing: Doing, policy: Term) -> None:
    adopted = members_of(substitute(policy, doing.bindings))
    if not all(split_schemas(each)[1] for each in adopted):
        raise doing.misused("a policy, such as whendo(P, act)")
    doing.core.beliefs.believe(adopted, doing.place)


@builtin("consider", mental=True)
def _consider(doing: Doing, formula: Term, source: Term | None = None) -> None:
    source = None if source is None else doing.value(source)
    doing.core.beliefs.consider(substitute(formula, doing.bindings), source, doing.place)


@builtin("disbelieve", "unadopt", mental=True)
def _disbelieve(doing: Doing, formula: Term) -> None:
    for member in members_of(substitute(formula, doing.bindings)):
        doing.core.beliefs.disbelieve(member)


@builtin("say", mental=True)
def say(doing: Doing, *parts: Term, level: str = "acts") -> None:
    core = doing.core
    values = [doing.value(part) for part in parts]
    if core.is_heard(level):
        core.say("".join(map(core.glossary.phrase, values)), level)


@builtin("remark", mental=True)
def _remark(doing: Doing, *parts: Term) -> None:
    say(doing, *parts, level="beliefs")


@builtin("explain", mental=True)
def _explain(doing: Doing, formula: Term) -> None:
    belief = doing.value(formula)
    if doing.core.is_heard("beliefs"):
        from acting.explaining.narrating import narrate

        narrate(doing.core, belief)


@builtin("noop")
def _noop(doing: Doing) -> None:
    """Do nothing."""


@builtin("fail")
def _fail(doing: Doing, *reason: Term) -> None:
    words = "".join(doing.core.glossary.phrase(doing.value(part)) for part in reason)
    raise ActFailedError(words or "fail() was reached")


@builtin("try")
def _try(doing: Doing, act: Term, otherwise: Term) -> Steps:
    try:
        yield doing.then(act)
    except ActFailedError:
        return doing.then(otherwise)
    return None


@builtin("achieve")
def _achieve(doing: Doing, goal: Term) -> Steps:
    goal = substitute(goal, doing.bindings)
    if type(goal) is TermSet:
        return _snsequence(doing, *(("achieve", each) for each in goal.members))
    return achieve(doing, goal)


@builtin("snsequence")
def _snsequence(doing: Doing, *acts: Term) -> Steps:
    for act in acts[:-1]:
        yield doing.then(act)
    return doing.then(acts[-1]) if acts else None


@builtin("do-all")
def _do_all(doing: Doing, *acts: Term) -> Steps:
    return _snsequence(doing, *_spread(acts))


@builtin("do-one")
def _do_one(doing: Doing, *acts: Term) -> Doing | None:
    choices = sorted(_spread(acts), key=sort_key)
    return doing.then(doing.pick(choices)) if choices else None


@builtin("snif")
def _snif(doing: Doing, *branches: Term) -> Steps:
    guarded, otherwise = _branches(doing, branches)
    return (yield from _choose(doing, guarded, in_turn=False)) or otherwise


@builtin("first")
def _first(doing: Doing, *branches: Term) -> Steps:
    guarded, otherwise = _branches(doing, branches)
    return (yield from _choose(doing, guarded, in_turn=True)) or otherwise


@builtin("sniterate")
def _sniterate(doing: Doing, *branches: Term) -> Steps:
    guarded, otherwise = _branches(doing, branches)
    while chosen := (yield from _choose(doing, guarded, in_turn=False)):
        yield chosen
    return otherwise


@builtin("withsome", "withsome/3")
def _withsome(
    doing: Doing, variables: Term, condition: Term, act: Term, otherwise: Term | None = None
) -> Steps:
    found = yield from _bindings_of(doing, variables, condition)
    if found:
        return doing.then(act, doing.pick(found), condition)
    return None if otherwise is None else doing.then(otherwise)


@builtin("withall", "withall/3")
def _withall(
    doing: Doing, variables: Term, condition: Term, act: Term, otherwise: Term | None = None
) -> Steps:
    found = yield from _bindings_of(doing, variables, condition)
    for bindings in found[:-1]:
        yield doing.then(act, bindings, condition)
    if found:
        return doing.then(act, found[-1], condition)
    return None if otherwise is None else doing.then(otherwise)


@builtin("withleast")
def _withleast(
    doing: Doing,
    variables: Term,
    condition: Term,
    key: Term,
    act: Term,
    otherwise: Term | None = None,
) -> Steps:
    hidden = members_of(variables)
    outer = {name: value for name, value in doing.bindings.items() if name not in hidden}
    found = yield from doing.then(doing.act, outer).solutions(condition)
    if not found:
        return None if otherwise is None else doing.then(otherwise)
    keys = [as_number(key, bindings, "the key of withleast") for bindings in found]
    least = min(keys)
    best = [bindings for bindings, value in zip(found, keys, strict=True) if value == least]
    return doing.then(act, doing.pick(best), condition)


def _spread(arguments: Iterable[Term]) -> list[Term]:
    return [member for argument in arguments for member in members_of(argument)]


def _bindings_of(
    doing: Doing, variables: Term, condition: Term
) -> Generator[Doing, None, list[Bindings]]:
    solve = doing.core.conditions.solve
    found = yield from doing.asking(
        lambda: distinct_solutions(
            lambda *asked: in_order(solve(*asked)), variables, condition, doing.bindings
        )
    )
    return [found[row] for row in (sorted_rows(found) if len(found) > 1 else found)]


def _branches(doing: Doing, arguments: Iterable[Term]) -> tuple[list[Compound], Doing | None]:
    """The `if` branches, and the act of the `else`."""
    guarded, otherwise = [], None
    for branch in _spread(arguments):
        if type(branch) is Var:
            branch = doing.value(branch)
        if type(branch) is tuple and branch[0] == "if" and len(branch) == 3:
            guarded.append(branch)
        elif type(branch) is tuple and branch[0] == "else" and len(branch) == 2 and not otherwise:
            otherwise = doing.then(branch[1])
        else:
            raise doing.misused("branches if(condition, act), and at most one else(act)")
    return guarded, otherwise


def _choose(
    doing: Doing, branches: list[Compound], in_turn: bool
) -> Generator[Doing, None, Doing | None]:
    """A branch whose condition holds: the first if `in_turn`, and otherwise any."""

    def open_branches() -> list[tuple[Compound, list[Bindings]]]:
        found = []
        for branch in branches:
            if ways := _ways(doing, branch[1], branch[2]):
                found.append((branch, ways))
                if in_turn:
                    break
        return found

    candidates = yield from doing.asking(open_branches)
    if not candidates:
        return None
    (_, condition, act), ways = doing.pick(candidates)
    return doing.then(act, doing.pick(ways), condition)


def _ways(doing: Doing, condition: Term, act: Term) -> list[Bindings]:
    """The solutions to choose among. One will do if the act uses nothing that they bind."""
    solutions = iter(doing.core.conditions.solve(condition, doing.bindings))
    ways = list(islice(solutions, 1))
    if not ways or len(ways[0]) == len(doing.bindings):
        return ways
    ways += islice(solutions, 1)
    if len(ways) == 1 or all(
        each in doing.bindings or each not in ways[0] for each in free_variables(act)
    ):
        return ways[:1]
    return in_order(chain(ways, solutions))
