"""What the acts `explain` and `conclude` say."""

from __future__ import annotations

from itertools import islice

from acting.executive.runtime import Runtime
from acting.explaining.conditions import ConditionEnglish, prover_of
from acting.explaining.obstacles import Obstacles
from kr.explanation.english import English, listed
from kr.explanation.prover import Prover
from kr.explanation.summary import Summary
from kr.formulas import has_quantifier, key_of
from kr.knowledge import Loss
from kr.terms import Term, negate

_MOST_FOLLOWED = 20


def narrate(runtime: Runtime, formula: Term) -> None:
    """Say why the formula is believed. Why it was given up is news, so that is heard sooner."""
    prover, english = prover_of(runtime.conditions), ConditionEnglish(runtime.conditions)
    loss = runtime.kb.given_up.value.get(key_of(formula))
    if loss is not None and not prover.believes(formula):
        runtime.say(why_given_up(runtime, loss), "beliefs")
    elif runtime.is_heard("reasons"):
        for belief in (formula, negate(formula)):
            if prover.believes(belief):
                summary = Summary(prover.proof([belief]), english, runtime.kb.fluents)
                runtime.say(summary.in_full(), "reasons")
                return
        loss = loss_beneath(runtime, prover, english, formula)
        history = f" {why_given_up(runtime, loss)}" if loss else ""
        runtime.say(f"{english.doubt(formula)}.{history}", "reasons")


def conclude(runtime: Runtime, formula: Term) -> None:
    """Say that the formula follows, and in the same line why, if reasons are heard."""
    prover, english = prover_of(runtime.conditions), ConditionEnglish(runtime.conditions)
    if runtime.is_heard("reasons") and prover.believes(formula):
        summary = Summary(prover.proof([formula]), english, runtime.kb.fluents)
        runtime.say(summary.as_conclusion(runtime.said.items), "beliefs")
    elif prover.believes(formula):
        runtime.say(f"So {english.clause(formula)}.", "beliefs")
    else:
        narrate(runtime, formula)


def loss_beneath(runtime: Runtime, prover: Prover, english: English, goal: Term) -> Loss | None:
    """The nearest hypothesis that was given up, among what the rules for a formula lack."""
    given_up, lacking = runtime.kb.given_up.value, [goal]
    for formula in islice(lacking, _MOST_FOLLOWED if given_up else 0):
        if loss := given_up.get(key_of(formula)):
            return loss
        missing = Obstacles(runtime.conditions, prover, english, formula).missing
        lacking += [each for each in missing if each not in lacking]
    return None


def why_given_up(runtime: Runtime, loss: Loss) -> str:
    """The case against a hypothesis, from the others of its conflict as they were then."""
    english, formula = ConditionEnglish(runtime.conditions), loss.hypothesis.formula
    opening = f"I gave up believing that {english.clause(formula)}, because"
    others = loss.rivals
    if not others:
        return f"{opening} it cannot be true."
    denial = negate(formula)
    if not has_quantifier(formula):
        prover = runtime.kb.prover_from(others)
        if prover.believes(denial):
            summary = Summary(prover.proof([denial]), english, runtime.kb.fluents)
            return f"{opening} {summary.as_objection()}"
    return f"{opening} {listed([english.member(each.formula) for each in others])}."
