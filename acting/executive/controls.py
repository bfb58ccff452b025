"""The built-in acts that arrange other acts. Each yields or gives those that it wants done."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import partial
from itertools import chain

from acting.causes import ActFailedError, Cause
from acting.conditions.aggregates import without
from acting.conditions.builtins import hiding
from acting.conditions.choices import Choice
from acting.executive.context import ActContext, Started, Steps, misused
from acting.executive.performing import Persistent, see_to, see_to_each
from kr.matching import substitute
from kr.terms import (
    Bindings,
    Compound,
    Term,
    TermSet,
    Var,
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
    runtime, bindings, cause = context.runtime, context.bindings, context.cause
    for act in acts[:-1]:
        yield ActContext(runtime, act, bindings, cause)
    return ActContext(runtime, acts[-1], bindings, cause) if acts else None


def do_all(context: ActContext, *acts: Term) -> Steps:
    return snsequence(context, *_spread(acts))


def do_one(context: ActContext, *acts: Term) -> ActContext | None:
    choices = sorted(_spread(acts), key=sort_key)
    return context.then(context.pick(choices)) if choices else None


def snif(context: ActContext, *branches: Term) -> Started:
    return context.deciding(_branch, *_branches(context, branches), False)


def first(context: ActContext, *branches: Term) -> Started:
    return context.deciding(_branch, *_branches(context, branches), True)


def sniterate(context: ActContext, *branches: Term) -> Steps:
    guarded, otherwise = _branches(context, branches)
    while chosen := (yield from context.asking(lambda: _branch(context, guarded, None, False))):
        yield chosen
    return None if otherwise is None else context.then(otherwise)


def withsome(
    context: ActContext, variables: Term, condition: Term, act: Term, otherwise: Term | None = None
) -> Started:
    names, outer = hiding(variables, context.bindings)
    return context.deciding(_with_one, (condition, names, None), outer, act, otherwise)


def withall(
    context: ActContext, variables: Term, condition: Term, act: Term, otherwise: Term | None = None
) -> Steps:
    names, outer = hiding(variables, context.bindings)
    among = partial(context.runtime.choices.among, (condition, names, None), outer)
    found = list((yield from context.asking(among)))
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
) -> Started:
    outer = without(context.bindings, members_of(variables))
    return context.deciding(_with_one, (condition, None, key), outer, act, otherwise)


def _with_one(
    context: ActContext, choice: Choice, outer: Bindings, act: Term, otherwise: Term | None
) -> ActContext | None:
    if found := context.runtime.choices.among(choice, outer):
        return context.then(act, context.pick(found), choice[0])
    return None if otherwise is None else context.then(otherwise)


def _spread(arguments: Iterable[Term]) -> list[Term]:
    return [*chain.from_iterable(map(members_of, arguments))]


def _branches(context: ActContext, branches: Sequence[Term]) -> tuple[list[Compound], Term | None]:
    listed: list[Term] = []
    for argument in branches:
        for each in argument.members if type(argument) is TermSet else (argument,):
            listed.append(context.value(each) if type(each) is Var else each)
    return split_branches(context.act, listed)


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


def _branch(
    context: ActContext, guarded: list[Compound], otherwise: Term | None, in_turn: bool
) -> ActContext | None:
    """A branch whose condition holds: the first if `in_turn`, and otherwise any."""
    candidates = []
    for _, condition, act in guarded:
        if ways := context.runtime.choices.for_act(condition, context.bindings, act):
            candidates.append((condition, act, ways))
            if in_turn:
                break
    if not candidates:
        return None if otherwise is None else context.then(otherwise)
    condition, act, ways = context.pick(candidates)
    return context.then(act, context.pick(ways), condition)
