"""Performing an act: its preconditions, then the act itself or a plan, then its effects."""

from __future__ import annotations

from collections.abc import Callable, Generator, Iterable, Sequence

from acting.causes import ActFailedError, Cause
from acting.events import Perceived
from acting.executive.context import ActContext, Started, Steps
from acting.executive.repertoire import Repertoire
from acting.executive.runtime import Effect, Runtime
from acting.plans.library import Applicable
from kr.errors import Place
from kr.formulas import predicate_of
from kr.knowledge import Hypothesis, KnowledgeBase, Occasion
from kr.matching import substitute
from kr.schema_index import HeldSchema
from kr.syntax import show
from kr.terms import (
    Bindings,
    Compound,
    Term,
    conjunction,
    conjuncts,
    free_variables,
    functor_of,
    negate,
    sort_key,
)


class External(ActContext):
    """An act that the executive hands out, with the effects to believe along with the percepts."""

    __slots__ = ("effects",)
    effects: Sequence[Effect]


class Persistent(ActContext):
    """An act to be done by each of its plans in turn. Those in `tried` have had their turn."""

    __slots__ = ("tried",)
    tried: set[Compound]

    @classmethod
    def of(cls, context: ActContext, tried: set[Compound]) -> Persistent:
        persistent = cls(context.runtime, context.act, context.bindings, context.cause)
        persistent.tried = tried
        return persistent


def perform(context: ActContext, itself: Callable[[ActContext], Started]) -> Steps:
    """Do an act whose variables have been filled in, where `itself` starts the act proper."""
    runtime, act = context.runtime, context.act
    about = runtime.plans.about
    if preconditions := (yield from context.asking(lambda: about("Precondition", act))):
        yield from _meet(context, [substitute(e.head[2], found) for e, found in preconditions])
    effects = [
        Effect(
            e.head[2],
            e.head[3] if len(e.head) == 4 else None,
            found,
            e.origin.place if e.origin else None,
        )
        for e, found in (yield from context.asking(lambda: about("Effect", act)))
    ]
    started = itself(context)
    last = started if started is None or isinstance(started, ActContext) else (yield from started)
    if isinstance(last, External):
        last.effects = effects
    elif effects:
        if last is not None:
            context.closing = True
            yield last
        take_effect(runtime, effects)
        return None
    return last


def _meet(context: ActContext, preconditions: list[Term]) -> Generator[ActContext, None, None]:
    runtime = context.runtime
    may_have_acted = bool(runtime.policies.ifdos)
    for precondition in preconditions:
        if (yield from _holds(context, precondition)):
            continue
        may_have_acted = True
        # Meeting it needs it again, with nothing learned in between: that would never end.
        for link in context.cause.upward() if context.cause else ():
            if link.kind == "precondition" and link.subject == precondition:
                if link.progress == runtime.progress():
                    raise _unmet(context, precondition)
                break
        cause = Cause("precondition", precondition, context.cause)
        cause.progress = runtime.progress()
        yield ActContext(runtime, ("achieve", precondition), {}, cause)
    for precondition in preconditions if may_have_acted else ():
        if not runtime.conditions.holds(precondition, {}):
            raise _unmet(context, precondition)


def _unmet(context: ActContext, precondition: Term) -> ActFailedError:
    return ActFailedError(f"{show(context.act)} needs {show(precondition)}, which is still not met")


def _holds(context: ActContext, condition: Term) -> Generator[ActContext, None, bool]:
    return context.asking(lambda: context.runtime.conditions.holds(condition, {}))


def see_to(context: ActContext, goal: Term) -> Steps:
    if (yield from _holds(context, goal)):
        return None
    plans = yield from context.asking(lambda: context.runtime.plans.about("GoalPlan", goal))
    cause = Cause("goal", goal, context.cause)
    if not plans and conjuncts(goal) == [goal]:
        raise ActFailedError(f"I have no plan to achieve {show(goal)}")
    if not plans:
        return (yield from see_to_each(context, conjuncts(goal), cause))
    if isinstance(context, Persistent):
        return (yield from _persevere(context, "GoalPlan", cause))
    return _follow(context, plans, cause)


def see_to_each(context: ActContext, goals: Sequence[Term], cause: Cause | None) -> Steps:
    """Persistence goes round again, since one goal may have undone another."""
    runtime, whole = context.runtime, conjunction(goals)
    # A test waits for the values that the other parts give.
    goals = sorted(goals, key=lambda e: runtime.conditions.is_test(e) and bool(free_variables(e)))
    while True:
        begun = len(context.tried) if isinstance(context, Persistent) else 0
        with_variables: list[Term] = []
        for goal in goals:
            wanted = goal
            if free_variables(goal):
                found = next(iter(runtime.conditions.solve(conjunction(with_variables), {})), None)
                with_variables.append(goal)
                if found is None or (yield from _holds(context, conjunction(with_variables))):
                    continue
                wanted = runtime.conditions.instance(goal, found)
            part = ActContext(runtime, ("achieve", wanted), {}, cause)
            yield Persistent.of(part, context.tried) if isinstance(context, Persistent) else part
        if not isinstance(context, Persistent) or (yield from _holds(context, whole)):
            return None
        if len(context.tried) == begun:
            raise ActFailedError(f"I have no plan left to achieve {show(whole)}")


def _persevere(context: Persistent, predicate: str, cause: Cause) -> Steps:
    """The oldest plan that applies and is untried, until one succeeds or the goal is believed."""
    runtime, subject, is_goal = context.runtime, cause.subject, predicate == "GoalPlan"
    last = ""
    while True:
        plans = yield from context.asking(lambda: runtime.plans.about(predicate, subject))
        keyed = ((each[0].order(), (subject, _plan_key(*each)), each) for each in plans)
        untried = [each for each in keyed if each[1] not in context.tried]
        if not untried:
            task = f"to achieve {show(subject)}" if is_goal else f"for {show(subject)}"
            raise ActFailedError(f"I have no plan left {task}{last}")
        _, key, plan = min(untried, key=lambda each: (each[0], each[1][1]))
        context.tried.add(key)
        try:
            yield _follow(context, [plan], cause)
        except ActFailedError as failure:
            last = f"; the last failed: {failure.reason}"
        else:
            if not is_goal:
                return None
            last = ""
        if is_goal and (yield from _holds(context, subject)):
            return None
        cause = Cause(cause.kind, subject, cause.parent)


def follow_plan(context: ActContext, repertoire: Repertoire) -> Started:
    """One of the act's plans. `context.cause` is the link for the act itself."""
    runtime, cause = context.runtime, context.cause
    assert cause is not None
    if type(context) is Persistent and functor_of(context.act) in runtime.plans.planned:
        return _persevere(context, "ActPlan", cause)
    if runtime.policies.ifdos:
        return _follow_plan_asking(context, repertoire, cause)
    if plans := runtime.plans.about("ActPlan", context.act):
        return _follow(context, plans, cause)
    raise ActFailedError(repertoire.why_no_plan(context.act))


def _follow_plan_asking(context: ActContext, repertoire: Repertoire, cause: Cause) -> Steps:
    plans = yield from context.asking(lambda: context.runtime.plans.about("ActPlan", context.act))
    if not plans:
        raise ActFailedError(repertoire.why_no_plan(context.act))
    return _follow(context, plans, cause)


def _follow(context: ActContext, plans: list[Applicable], cause: Cause) -> ActContext:
    if len(plans) > 1:
        distinct = {_plan_key(*plan): plan for plan in reversed(plans)}
        plans = [context.pick([distinct[key] for key in sorted(distinct)])]
    schema, bindings = plans[0]
    cause.origin, cause.condition, cause.bindings = schema.origin, schema.condition, bindings
    return ActContext(context.runtime, schema.head[2], bindings, cause)


def _plan_key(schema: HeldSchema, bindings: Bindings) -> Compound:
    """What tells two plans apart, without doing arithmetic that a branch may never reach."""
    plan = schema.head[2]
    return sort_key((plan, *[bindings.get(each, each) for each in free_variables(plan)]))


def take_effect(runtime: Runtime, effects: Sequence[Effect]) -> None:
    """Believe the effects of an act that brought no percepts."""
    _take_on(runtime, _applying(effects, runtime.conditions.solve), (), insist=True)


def perceive(runtime: Runtime, percepts: Sequence[Term]) -> None:
    """Believe percepts and an external act's effects in one step. The senses have the last word."""
    kb, effects = runtime.kb, runtime.effects_due.value or ()
    runtime.effects_due.set(None)
    kb.settle()
    for percept in percepts:
        if (name := predicate_of(percept)) not in kb.fluents:
            kb.fluents.put(name, True)
    if runtime.listeners.want(Perceived):
        runtime.listeners.emit(Perceived(percepts))
    kb.occasion.set(Occasion(step := runtime.clock()))
    sensed = kb.prepare(percepts, None, Occasion(step, is_percept=True))
    if (applying := _read_off(effects, percepts)) is None:
        applying = kb.supposing(sensed, lambda: _applying(effects, runtime.conditions.solve))
    _take_on(runtime, applying, sensed, insist=False)


def _take_on(
    runtime: Runtime,
    effects: Sequence[tuple[Term, Place | None]],
    sensed: Sequence[Hypothesis],
    insist: bool,
) -> None:
    """What is forgotten goes first, in the same change."""
    kb, taken, dropped = runtime.kb, list[Hypothesis](), list[Hypothesis]()
    for formula, place in effects:
        for part in conjuncts(formula):
            if (forgotten := runtime.conditions.forgotten_by(part)) is None:
                taken += kb.prepare([part], place)
            else:
                dropped += kb.stating_either(forgotten)
    if sensed:
        taken = [*(each for each in taken if not _is_belied(kb, each, sensed)), *sensed]
    runtime.believe(taken, insist, dropped)


def _is_belied(kb: KnowledgeBase, effect: Hypothesis, sensed: Sequence[Hypothesis]) -> bool:
    """Whether she senses another value than the effect gives, such as another place.

    Holding both would cost her the rule which says that there is only one.
    """
    name = functor_of(effect.key)
    rivals = [each for each in sensed if functor_of(each.key) == name]
    if not (effect.fact and effect.fact[1] and rivals) or any(e.key == effect.key for e in rivals):
        return False

    def conflicts() -> bool:
        losses = kb.believe([effect, *rivals], insist=False).losses
        sides = ({each.key for each in loss.conflict} for loss in losses)
        return any(effect.key in keys and any(e.key in keys for e in rivals) for keys in sides)

    return kb.imagining(conflicts)


def _applying(
    effects: Sequence[Effect], solve: Callable[[Term, Bindings], Iterable[Bindings]]
) -> list[tuple[Term, Place | None]]:
    return [
        (substitute(formula, found), place)
        for formula, condition, bindings, place in effects
        for found in ([bindings] if condition is None else list(solve(condition, bindings)))
    ]


def _read_off(
    effects: Sequence[Effect], percepts: Sequence[Term]
) -> list[tuple[Term, Place | None]] | None:
    """The same, if each condition is one of the percepts or its opposite, as is usual."""
    holding = []
    for effect in effects:
        written = effect.condition
        if written is None or (condition := substitute(written, effect.bindings)) in percepts:
            holding.append(effect)
        elif negate(condition) not in percepts:
            return None
    return [(substitute(formula, bindings), place) for formula, _, bindings, place in holding]


def hand_out(context: ActContext) -> External:
    """What an external act does in place of a plan."""
    external = External(context.runtime, context.value(context.act), {}, context.cause)
    external.effects = ()
    return external
