"""The built-in acts that arrange other acts. Each yields those that it wants done."""

from __future__ import annotations

from collections.abc import Generator, Iterable, Sequence
from itertools import chain

from acting.causes import ActFailedError, Cause
from acting.conditions.builtins import hiding
from acting.conditions.choices import Choice
from acting.conditions.ordering import in_order
from acting.executive.context import ActContext, Steps, misused
from acting.executive.performing import Persistent, see_to, see_to_each
from kr.matching import substitute
from kr.terms import (
    Bindings,
    Compound,
    Term,
    TermSet,
    Var,
    free_variables,
    functor_of,
    members_of,
    replaced,
    sort_key,
)


def noop(context: ActContext) -> None:
    """Do nothing."""


def fail(context: ActContext, *reason: Term) -> None:
    words = "".join(context.runtime.kb.glossary.phrase(context.value(part)) for part in reason)
    raise ActFailedError(words or "fail() was reached")


def attempt(context: ActContext, act: Term, otherwise: Term) -> Steps:
    try:
        yield context.then(act)
    except ActFailedError as failure:
        failed = ("failed", replaced(act, context.bindings), failure.reason)
        cause = Cause("failure", failed, context.cause)
        return ActContext(context.runtime, otherwise, context.bindings, cause)
    return None


def achieve(context: ActContext, goal: Term) -> Steps:
    goal = substitute(goal, context.bindings)
    if type(goal) is TermSet and isinstance(context, Persistent):
        return see_to_each(context, goal.members, context.cause)
    if type(goal) is TermSet:
        return snsequence(context, *(("achieve", each) for each in goal.members))
    return see_to(context, goal)


def persist(context: ActContext, act: Term) -> ActContext:
    is_named = type(functor_of(act)) is Var
    once = context.then(context.value(act), {}) if is_named else context.then(act)
    return Persistent.of(once, set())


def snsequence(context: ActContext, *acts: Term) -> Steps:
    for act in acts[:-1]:
        yield context.then(act)
    return context.then(acts[-1]) if acts else None


def do_all(context: ActContext, *acts: Term) -> Steps:
    return snsequence(context, *_spread(acts))


def do_one(context: ActContext, *acts: Term) -> ActContext | None:
    choices = sorted(_spread(acts), key=sort_key)
    return context.then(context.pick(choices)) if choices else None


def snif(context: ActContext, *branches: Term) -> Steps:
    guarded, otherwise = _branches(context, branches)
    return (yield from _choose(context, guarded, in_turn=False)) or otherwise


def first(context: ActContext, *branches: Term) -> Steps:
    guarded, otherwise = _branches(context, branches)
    return (yield from _choose(context, guarded, in_turn=True)) or otherwise


def sniterate(context: ActContext, *branches: Term) -> Steps:
    guarded, otherwise = _branches(context, branches)
    while chosen := (yield from _choose(context, guarded, in_turn=False)):
        yield chosen
    return otherwise


def withsome(
    context: ActContext, variables: Term, condition: Term, act: Term, otherwise: Term | None = None
) -> Steps:
    found = yield from _bindings_of(context, variables, condition)
    return _with_one(context, found, condition, act, otherwise)


def withall(
    context: ActContext, variables: Term, condition: Term, act: Term, otherwise: Term | None = None
) -> Steps:
    found = list((yield from _bindings_of(context, variables, condition)))
    for bindings in found[:-1]:
        yield context.then(act, bindings, condition)
    if found:
        return context.then(act, found[-1], condition)
    return None if otherwise is None else context.then(otherwise)


def withleast(
    context: ActContext,
    variables: Term,
    condition: Term,
    key: Term,
    act: Term,
    otherwise: Term | None = None,
) -> Steps:
    hidden = members_of(variables)
    outer = {name: value for name, value in context.bindings.items() if name not in hidden}
    choice = Choice(condition, key=key)
    found = yield from context.asking(lambda: context.runtime.choices.among(choice, outer))
    return _with_one(context, found, condition, act, otherwise)


def _with_one(
    context: ActContext,
    found: Sequence[Bindings],
    condition: Term,
    act: Term,
    otherwise: Term | None,
) -> ActContext | None:
    if found:
        return context.then(act, context.pick(found), condition)
    return None if otherwise is None else context.then(otherwise)


def _bindings_of(
    context: ActContext, variables: Term, condition: Term
) -> Generator[ActContext, None, Sequence[Bindings]]:
    names, outer = hiding(variables, context.bindings)
    return context.asking(lambda: context.runtime.choices.among(Choice(condition, names), outer))


def _spread(arguments: Iterable[Term]) -> list[Term]:
    return [*chain.from_iterable(map(members_of, arguments))]


def _branches(
    context: ActContext, arguments: Iterable[Term]
) -> tuple[list[Compound], ActContext | None]:
    branches = _spread(arguments)
    if Var in map(type, branches):
        branches = [context.value(each) if type(each) is Var else each for each in branches]
    guarded, otherwise = split_branches(context.act, branches)
    return guarded, None if otherwise is None else context.then(otherwise)


def split_branches(act: Term, branches: Iterable[Term]) -> tuple[list[Compound], Term | None]:
    """The `if` branches of an act, and the act of its `else`."""
    guarded, otherwise = [], None
    for branch in branches:
        if type(branch) is tuple and branch[0] == "if" and len(branch) == 3:
            guarded.append(branch)
        elif (
            type(branch) is tuple and branch[0] == "else" and len(branch) == 2 and otherwise is None
        ):
            otherwise = branch[1]
        else:
            raise misused(act, "branches if(condition, act), and at most one else(act)")
    return guarded, otherwise


def _choose(
    context: ActContext, branches: list[Compound], in_turn: bool
) -> Generator[ActContext, None, ActContext | None]:
    """A branch whose condition holds: the first if `in_turn`, and otherwise any."""

    def open_branches() -> list[tuple[Compound, Sequence[Bindings]]]:
        found = []
        for branch in branches:
            if ways := _ways(context, branch[1], branch[2]):
                found.append((branch, ways))
                if in_turn:
                    break
        return found

    candidates = yield from context.asking(open_branches)
    if not candidates:
        return None
    (_, condition, act), ways = context.pick(candidates)
    return context.then(act, context.pick(ways), condition)


def _ways(context: ActContext, condition: Term, act: Term) -> Sequence[Bindings]:
    """The solutions to choose among. One will do if the act uses nothing that they bind."""
    conditions, choices = context.runtime.conditions, context.runtime.choices
    bindings = context.bindings
    choice, read_before = Choice(condition), conditions.beliefs_read
    kept = choices.kept(choice, bindings)
    solutions = iter(conditions.solve(condition, bindings) if kept is None else kept)
    ways: Sequence[Bindings] = [] if (one := next(solutions, None)) is None else [one]
    second = next(solutions, None) if one and len(one) > len(bindings) else None
    if second and any(each in ways[0] and each not in bindings for each in free_variables(act)):
        ways = kept or in_order(chain(ways, [second], solutions))
    if kept is None:
        choices.note_cost(choice, bindings, read_before)
    return ways
