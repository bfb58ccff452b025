"""The built-in acts that change beliefs, or speak."""

from __future__ import annotations

from acting.executive.context import ActContext
from kr.matching import substitute
from kr.schemas import concludes_about_acts
from kr.terms import Term, members_of


def believe(context: ActContext, formula: Term) -> None:
    runtime, formulas = context.runtime, members_of(substitute(formula, context.bindings))
    runtime.believe(runtime.kb.prepare(formulas, context.place))


def adopt(context: ActContext, policy: Term) -> None:
    if not all(map(concludes_about_acts, members_of(substitute(policy, context.bindings)))):
        raise context.misused("a policy, such as whendo(P, act)")
    believe(context, policy)


def consider(context: ActContext, formula: Term, source: Term | None = None) -> None:
    runtime, source = context.runtime, None if source is None else context.value(source)
    belief = substitute(formula, context.bindings)
    runtime.policies.react(runtime.kb.consider(belief, source, context.place))


def disbelieve(context: ActContext, formula: Term) -> None:
    kb, policies = context.runtime.kb, context.runtime.policies
    for member in members_of(substitute(formula, context.bindings)):
        hypotheses = [] if kb.defaults.withdraw(member) else kb.stating(member)
        policies.refresh(hypotheses)
        policies.react(kb.disbelieve(hypotheses))


def say(context: ActContext, *parts: Term, level: str = "acts") -> None:
    runtime = context.runtime
    values = [part if type(part) is str else context.value(part) for part in parts]
    if runtime.is_heard(level):
        runtime.say("".join(map(runtime.kb.glossary.phrase, values)), level)


def remark(context: ActContext, *parts: Term) -> None:
    say(context, *parts, level="beliefs")


def tell(context: ActContext) -> None:
    """In a world, the others perceive `tell(P)` as `Told(speaker, P)` on their next turn."""
    act = context.value(context.act)
    if type(act) is not tuple or len(act) != 2:
        raise context.misused(range(1, 2))
    context.runtime.deliver(act[1])
