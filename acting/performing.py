"""Performing an act: its preconditions, then the act itself or a plan, then its effects."""

from __future__ import annotations

from collections.abc import Callable, Generator, Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from acting.causes import ActFailedError, Cause
from acting.doing import Doing, Steps
from acting.events import Perceived
from acting.knowhow import Entry
from kr.engine.hypothesis import Hypothesis
from kr.errors import Place
from kr.matching import substitute
from kr.syntax import show
from kr.terms import (
    Bindings,
    Compound,
    Term,
    free_variables,
    functor_of,
    negate,
    sort_key,
    split_sign,
)

if TYPE_CHECKING:
    from acting.core import Core


class Effect(NamedTuple):
    """An effect as it stood before the act ran. Its `condition` is tested afterwards."""

    formula: Term
    condition: Term | None
    bindings: Bindings
    place: Place | None


class External(Doing):
    """An act that the executive hands out, with the effects to believe along with the percepts."""

    __slots__ = ("effects",)
    effects: Sequence[Effect]


def perform(doing: Doing, itself: Callable[[Doing], Steps | Doing | None]) -> Steps:
    """Do an act whose variables have been filled in, where `itself` starts the act proper."""
    core, act = doing.core, doing.act
    about = core.conditions.about
    if preconditions := (yield from doing.asking(lambda: about("Precondition", act))):
        yield from _meet(doing, [substitute(e.head[2], found) for e, found in preconditions])
    effects = [
        Effect(
            e.head[2],
            e.head[3] if len(e.head) == 4 else None,
            found,
            e.origin.place if e.origin else None,
        )
        for e, found in (yield from doing.asking(lambda: about("Effect", act)))
    ]
    started = itself(doing)
    last = started if started is None or isinstance(started, Doing) else (yield from started)
    if isinstance(last, External):
        last.effects = effects
    elif effects:
        if last is not None:
            doing.closing = True
            yield last
        take_effect(core, effects)
        return None
    return last


def _meet(doing: Doing, preconditions: list[Term]) -> Generator[Doing, None, None]:
    core = doing.core
    for precondition in preconditions:
        if (yield from _holds(doing, precondition)):
            continue
        # Meeting it needs it again, with nothing learned in between: that would never end.
        for link in doing.cause.upward() if doing.cause else ():
            if link.kind == "precondition" and link.subject == precondition:
                if link.progress == core.progress():
                    raise _unmet(doing, precondition)
                break
        cause = Cause("precondition", precondition, doing.cause)
        cause.progress = core.progress()
        yield Doing(core, ("achieve", precondition), {}, cause)
    for precondition in preconditions:
        if not core.conditions.holds(precondition, {}):
            raise _unmet(doing, precondition)


def _unmet(doing: Doing, precondition: Term) -> ActFailedError:
    return ActFailedError(f"{show(doing.act)} needs {show(precondition)}, which is still not met")


def _holds(doing: Doing, condition: Term) -> Generator[Doing, None, bool]:
    return doing.asking(lambda: doing.core.conditions.holds(condition, {}))


def achieve(doing: Doing, goal: Term) -> Steps:
    if (yield from _holds(doing, goal)):
        return None
    plans = yield from doing.asking(lambda: doing.core.conditions.about("GoalPlan", goal))
    if not plans:
        raise ActFailedError(f"I have no plan to achieve {show(goal)}")
    return _follow(doing, plans, Cause("goal", goal, doing.cause))


def follow_plan(doing: Doing) -> Steps | Doing:
    """One of the act's plans. `doing.cause` is the link for the act itself."""
    if doing.core.policies.ifdos:
        return _follow_plan_wondering(doing)
    return _follow_act(doing, doing.core.conditions.about("ActPlan", doing.act))


def _follow_plan_wondering(doing: Doing) -> Steps:
    plans = yield from doing.asking(lambda: doing.core.conditions.about("ActPlan", doing.act))
    return _follow_act(doing, plans)


def _follow_act(doing: Doing, plans: list[tuple[Entry, Bindings]]) -> Doing:
    if not plans:
        raise ActFailedError(doing.core.no_plan(doing.act))
    assert doing.cause is not None
    return _follow(doing, plans, doing.cause)


def _follow(doing: Doing, plans: list[tuple[Entry, Bindings]], cause: Cause) -> Doing:
    if len(plans) > 1:
        distinct = {_plan_key(*plan): plan for plan in reversed(plans)}
        plans = [distinct[key] for key in sorted(distinct)]
    entry, bindings = doing.pick(plans)
    cause.origin, cause.condition, cause.bindings = entry.origin, entry.condition, bindings
    return Doing(doing.core, entry.head[2], bindings, cause)


def _plan_key(entry: Entry, bindings: Bindings) -> Compound:
    """What tells two plans apart, without doing arithmetic that a branch may never reach."""
    plan = entry.head[2]
    return sort_key((plan, *[bindings.get(each, each) for each in free_variables(plan)]))


def take_effect(core: Core, effects: Sequence[Effect]) -> None:
    """Believe the effects of an act that brought no percepts."""
    core.beliefs.take_on(_applying(core, effects, core.conditions.solve), insist=True)


def perceive(core: Core, percepts: Sequence[Term], effects: Sequence[Effect]) -> None:
    """Believe percepts and an external act's effects in one step. The senses have the last word."""
    for percept in percepts:
        name = functor_of(split_sign(percept)[0])
        if name not in core.reviser.fluents:
            core.reviser.fluents.put(name, True)
    core.listeners.emit(Perceived(percepts))
    sensed = core.beliefs.prepare(percepts, None)
    if all(effect.condition is None or _reads_off(effect, percepts) for effect in effects):
        applying = _applying(core, effects, lambda c, found: _read(c, found, percepts))
    else:
        with core.journal.transaction() as changes:
            core.reviser.put_first(sensed)
            applying = _applying(core, effects, core.conditions.solve)
            core.journal.undo(changes)
    core.beliefs.take_on([*applying, *sensed], insist=False)


def _applying(
    core: Core, effects: Sequence[Effect], solve: Callable[[Term, Bindings], Iterable[Bindings]]
) -> list[Hypothesis]:
    return [
        hypothesis
        for formula, condition, bindings, place in effects
        for found in ([bindings] if condition is None else list(solve(condition, bindings)))
        for hypothesis in core.beliefs.prepare([substitute(formula, found)], place)
    ]


def _reads_off(effect: Effect, percepts: Sequence[Term]) -> bool:
    """Whether the effect's condition is one of the percepts or its opposite, as is usual."""
    condition = substitute(effect.condition or (), effect.bindings)
    return condition in percepts or negate(condition) in percepts


def _read(condition: Term, bindings: Bindings, percepts: Sequence[Term]) -> list[Bindings]:
    return [bindings] if substitute(condition, bindings) in percepts else []
