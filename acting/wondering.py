"""`ifdo`: acting to find out something that is asked and is unknown."""

from __future__ import annotations

from collections.abc import Container
from typing import TYPE_CHECKING

from acting.conditions import given_by
from acting.triggers import Firing, Policy
from kr.engine.individuals import atoms_in
from kr.engine.rules import signature
from kr.matching import is_ground, matches, substitute
from kr.terms import Bindings, Term, free_variables, negate

if TYPE_CHECKING:
    from acting.core import Core


class Wondering(Exception):
    """Breaks off a condition so that an `ifdo` can act, after which it is tested again."""

    def __init__(self, firing: Firing) -> None:
        self.firing = firing


def wonder(core: Core, question: Term, tried: Container[tuple[Policy, Term]]) -> None:
    """Raise `Wondering` for an untried `ifdo` on something unknown in the question."""
    for asked in dict.fromkeys([question, *atoms_in(question)]):
        for policy in core.policies.ifdos:
            for bindings in _unified(core, policy, asked):
                instance = substitute(policy.trigger, bindings)
                can_act = set(free_variables(instance)).isdisjoint(free_variables(policy.act))
                if can_act and (policy, instance) not in tried and _is_unknown(core, instance):
                    raise Wondering(Firing(policy, instance, bindings))


def _unified(core: Core, policy: Policy, asked: Term) -> list[Bindings]:
    trigger = policy.trigger
    if is_ground(asked):
        seeds = matches(trigger, asked, {}) or matches(trigger, negate(asked), {})
    elif signature(trigger) == signature(asked):
        seeds = given_by(asked, trigger)
    else:
        return []
    on_asked, core.conditions.on_asked = core.conditions.on_asked, None
    try:
        return [each for seed in seeds for each in core.policies.applying(policy, seed)]
    finally:
        core.conditions.on_asked = on_asked


def _is_unknown(core: Core, instance: Term) -> bool:
    if core.questions.solutions(instance, {}):
        return False
    return not is_ground(instance) or not core.questions.denials(instance)
