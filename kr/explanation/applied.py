"""A rule as one step used it: said of the things at hand, and not of its variables."""

from __future__ import annotations

from collections.abc import Container, Sequence

from kr.defaults.catalogue import opened
from kr.errors import ThinkaloudError
from kr.explanation.english import English
from kr.explanation.steps import Step
from kr.formulas import as_tested, atoms_in, has_quantifier, predicate_of
from kr.matching import is_ground
from kr.terms import (
    ANDOR,
    ENTAILS,
    GROUP,
    Term,
    conjunction,
    functor_of,
    negate,
    parts_of,
    row_of,
    split_sign,
)

# A connective with more members is said of those that the step used.
_FEW_MEMBERS = 3


def rule_applied(step: Step, shown: Sequence[Term], english: English) -> str | None:
    """A clause for the step's first rule, unless it would only repeat the conclusion.

    `shown` are the premises that are no background.
    """
    if (glossed := english.glossary.inference(step.premises, step.formula)) is not None:
        return glossed
    if not step.premises and not step.values:
        return None
    if (instance := rule_instance(step)) is None:
        clause = _as_used(step, shown, english)
    else:
        clause = None if instance == step.formula else english.clause(instance)
    return f"normally, {clause}" if clause and functor_of(step.rules[0]) == "normally" else clause


def rule_instance(step: Step) -> Term | None:
    """The rule as it is written, with values for its variables and without its unused parts."""
    if len(step.rules) != 1:
        return None
    rule = step.rules[0]
    body = opened(parts_of(rule)[1] if functor_of(rule) == "normally" else rule)
    if has_quantifier(body):
        return None
    try:
        instance = as_tested(body, dict(step.values))
    except ThinkaloudError:
        return None
    used = {split_sign(each)[0] for each in (*step.premises, step.formula)}
    return _trimmed(instance, used) if is_ground(instance) or step.values else None


def _trimmed(formula: Term, used: Container[Term]) -> Term | None:
    def relevant(members: Sequence[Term]) -> Sequence[Term]:
        return [each for each in members if any(a in used for a in atoms_in(each))] or members

    parts = row_of(formula)
    if functor_of(formula) is ENTAILS:
        _, needed, (_, *antecedents), (_, *consequents) = parts
        given = relevant(antecedents) if needed < len(antecedents) else antecedents
        outcomes = [_trimmed(each, used) for each in relevant(consequents)]
        if None in outcomes or not all(map(is_ground, given)):
            return None
        return (ENTAILS, min(needed, len(given)), (GROUP, *given), (GROUP, *outcomes))
    if functor_of(formula) is ANDOR:
        _, least, most, *members = parts
        if least == len(members) or most == 0:
            kept = [each if most else negate(each) for each in relevant(members)]
            formula = conjunction(kept) if kept[1:] else kept[0]
        elif len(members) > _FEW_MEMBERS:
            return None
    return formula if is_ground(formula) else None


def _as_used(step: Step, shown: Sequence[Term], english: English) -> str | None:
    """From the premises alone. Those like the conclusion, but of the other sign, are counted."""
    goal, sign = step.formula, split_sign(step.formula)[1]
    is_count = functor_of(step.rules[0]) is ANDOR
    counted = [
        each
        for each in step.premises
        if (is_count or predicate_of(each) == predicate_of(goal)) and split_sign(each)[1] != sign
    ]
    if not counted:
        outcome = english.clause(goal)
    elif sign:
        outcome = english.together([*map(negate, counted), goal], "or")
    elif counted[1:]:
        outcome = english.clause((ANDOR, 0, len(counted), *counted, negate(goal)))
    else:
        first, second = english.member(counted[0]), english.member(negate(goal))
        outcome = f"it cannot be both that {first} and that {second}"
    if conditions := [each for each in shown if each not in counted]:
        return f"if {english.together(conditions)}, then {outcome}"
    return outcome if counted else None
