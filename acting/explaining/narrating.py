"""What the act `explain` says."""

from __future__ import annotations

from itertools import islice
from typing import TYPE_CHECKING

from acting.explaining.conditions import ConditionEnglish, ConditionProver
from acting.explaining.obstacles import Obstacles
from kr.explanation.english import English, listed
from kr.explanation.prover import Prover
from kr.explanation.refuting import set_apart
from kr.explanation.summary import Summary
from kr.formulas import has_quantifier, key_of
from kr.revision.revise import Loss
from kr.terms import Term, negate

if TYPE_CHECKING:
    from acting.core import Core

_MOST_FOLLOWED = 20


def narrate(core: Core, formula: Term) -> None:
    """Say why the formula is believed. Why it was given up is news, so that is heard sooner."""
    prover, english = ConditionProver(core), ConditionEnglish(core.glossary)
    loss = core.beliefs.given_up.get(key_of(formula))
    if loss is not None and not prover.believes(formula):
        core.say(why_given_up(core, loss), "beliefs")
    elif core.is_heard("reasons"):
        for belief in (formula, negate(formula)):
            if prover.believes(belief):
                summary = Summary(prover.proof([belief]), english, core.reviser.fluents)
                core.say(summary.in_full(), "reasons")
                return
        loss = _loss_beneath(core, prover, english, formula)
        history = f" {why_given_up(core, loss)}" if loss else ""
        core.say(f"{english.doubt(formula)}.{history}", "reasons")


def _loss_beneath(core: Core, prover: ConditionProver, english: English, goal: Term) -> Loss | None:
    """The nearest hypothesis that was given up, among what the rules for a formula lack."""
    given_up, lacking = core.beliefs.given_up, [goal]
    for formula in islice(lacking, _MOST_FOLLOWED if given_up else 0):
        if loss := given_up.get(key_of(formula)):
            return loss
        missing = Obstacles(core, prover, english, formula).missing
        lacking += [each for each in missing if each not in lacking]
    return None


def why_given_up(core: Core, loss: Loss) -> str:
    """The case against a hypothesis, from the others of its conflict as they were then."""
    english, formula = ConditionEnglish(core.glossary), loss.hypothesis.formula
    opening = f"I gave up believing that {english.clause(formula)}, because"
    others = loss.rivals
    if not others:
        return f"{opening} it cannot be true."
    denial = negate(formula)
    if not has_quantifier(formula):
        prover = Prover(set_apart(others, core.reasoner, ()))
        if prover.believes(denial):
            summary = Summary(prover.proof([denial]), english, core.reviser.fluents)
            return f"{opening} {summary.as_objection()}"
    return f"{opening} {listed([english.member(each.formula) for each in others])}."
