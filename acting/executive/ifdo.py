"""`ifdo`: acting to find out something that is asked and is unknown."""

from __future__ import annotations

from collections.abc import Container, Iterator
from itertools import chain, islice

from acting.executive.policies import Policies
from acting.executive.triggers import Policy
from kr.formulas import arithmetic_in, atoms_in, signature, unify
from kr.knowledge import KnowledgeBase
from kr.matching import canonical, is_ground, matches, substitute
from kr.terms import Bindings, Term, free_variables, functor_of, negate

# How far a question is followed back through rules.
_MOST_SUBGOALS = 1000


class Unanswered(Exception):
    """Breaks off a condition so that an `ifdo` can act, after which it is tested again."""

    def __init__(self, policy: Policy, instance: Term, bindings: Bindings) -> None:
        self.waking = policy, instance, bindings


def consult(policies: Policies, tried: Container[tuple[Policy, Term]], question: Term) -> None:
    """Raise `Unanswered` for an untried `ifdo` on something unknown that the question asks,
    itself or as an antecedent of a rule that could answer it."""
    kb = policies.conditions.kb
    pending = list(dict.fromkeys([question, *atoms_in(question)]))
    seen = set(map(canonical, pending))
    for asked in islice(pending, _MOST_SUBGOALS):
        for policy in policies.ifdos:
            for bindings in _unified(policies, policy, asked):
                instance = substitute(policy.trigger, bindings)
                can_act = set(free_variables(instance)).isdisjoint(free_variables(policy.act))
                if can_act and (policy, instance) not in tried and _is_unknown(kb, instance):
                    raise Unanswered(policy, instance, bindings)
        for subgoal in _subgoals(kb, asked):
            if canonical(subgoal) not in seen:
                seen.add(canonical(subgoal))
                pending.append(subgoal)


def _subgoals(kb: KnowledgeBase, asked: Term) -> Iterator[Term]:
    """The antecedents that a rule would need to settle an unknown atom, as far as they hold."""
    ways = [
        (rule, given)
        for rule in kb.rules()
        for member in (rule.members if rule.antecedents else ())
        if signature(member.atom) == signature(asked)
        for given in unify(member.atom, asked)
    ]
    if not ways or (is_ground(asked) and not _is_unknown(kb, asked)):
        return
    for rule, given in ways:
        solutions = [given]
        for antecedent in rule.antecedents:
            if type(functor_of(antecedent.atom)) is not str or arithmetic_in(antecedent.atom):
                continue
            yield from (substitute(antecedent.atom, each) for each in solutions)
            if antecedent.positive:
                found = (kb.solutions(antecedent.atom, each) for each in solutions)
                solutions = list(islice(chain.from_iterable(found), _MOST_SUBGOALS))


def _unified(policies: Policies, policy: Policy, asked: Term) -> list[Bindings]:
    trigger = policy.trigger
    if is_ground(asked):
        seeds = matches(trigger, asked, {}) or matches(trigger, negate(asked), {})
    elif signature(trigger) == signature(asked):
        seeds = unify(trigger, asked)
    else:
        return []
    return policies.conditions.on_asked.during(
        None, lambda: [each for seed in seeds for each in policies.applying(policy, seed)]
    )


def _is_unknown(kb: KnowledgeBase, instance: Term) -> bool:
    if kb.solutions(instance, {}):
        return False
    return not is_ground(instance) or not kb.denials(instance)
