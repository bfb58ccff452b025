"""`ifdo`: acting to find out something that is asked and is unknown."""

from __future__ import annotations

from collections.abc import Container, Iterator
from itertools import chain, islice
from typing import TYPE_CHECKING

from acting.triggers import Firing, Policy
from kr.formulas import arithmetic_in, atoms_in, signature, unify
from kr.matching import canonical, is_ground, matches, substitute
from kr.terms import Bindings, Term, free_variables, functor_of, negate

if TYPE_CHECKING:
    from acting.core import Core

# How far a question is followed back through rules.
_MOST_SUBGOALS = 1000


class Wondering(Exception):
    """Breaks off a condition so that an `ifdo` can act, after which it is tested again."""

    def __init__(self, firing: Firing) -> None:
        self.firing = firing


def wonder(core: Core, question: Term, tried: Container[tuple[Policy, Term]]) -> None:
    """Raise `Wondering` for an untried `ifdo` on something unknown that the question asks,
    itself or as an antecedent of a rule that could answer it."""
    pending = list(dict.fromkeys([question, *atoms_in(question)]))
    seen = set(map(canonical, pending))
    for asked in islice(pending, _MOST_SUBGOALS):
        for policy in core.policies.ifdos:
            for bindings in _unified(core, policy, asked):
                instance = substitute(policy.trigger, bindings)
                can_act = set(free_variables(instance)).isdisjoint(free_variables(policy.act))
                if can_act and (policy, instance) not in tried and _is_unknown(core, instance):
                    raise Wondering(Firing(policy, instance, bindings))
        for subgoal in _subgoals(core, asked):
            if canonical(subgoal) not in seen:
                seen.add(canonical(subgoal))
                pending.append(subgoal)


def _subgoals(core: Core, asked: Term) -> Iterator[Term]:
    """The antecedents that a rule would need to settle an unknown atom, as far as they hold."""
    ways = [
        (rule, given)
        for hypothesis in core.reasoner.with_rules
        for rule in hypothesis.rules
        for member in (rule.members if rule.antecedents else ())
        if signature(member.atom) == signature(asked)
        for given in unify(member.atom, asked)
    ]
    if not ways or (is_ground(asked) and not _is_unknown(core, asked)):
        return
    for rule, given in ways:
        solutions = [given]
        for antecedent in rule.antecedents:
            if type(functor_of(antecedent.atom)) is not str or arithmetic_in(antecedent.atom):
                continue
            yield from (substitute(antecedent.atom, each) for each in solutions)
            if antecedent.positive:
                found = (core.questions.solutions(antecedent.atom, each) for each in solutions)
                solutions = list(islice(chain.from_iterable(found), _MOST_SUBGOALS))


def _unified(core: Core, policy: Policy, asked: Term) -> list[Bindings]:
    trigger = policy.trigger
    if is_ground(asked):
        seeds = matches(trigger, asked, {}) or matches(trigger, negate(asked), {})
    elif signature(trigger) == signature(asked):
        seeds = unify(trigger, asked)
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
