"""What the act `explain` says, and single reasons for those who record a run."""

from __future__ import annotations

from typing import TYPE_CHECKING

from acting.events import Json
from acting.explaining.conditions import ConditionEnglish, ConditionProver
from kr.engine.hypothesis import key_of
from kr.engine.quantified import has_quantifier
from kr.explanation.english import listed
from kr.explanation.outline import proof_as_json, step_as_json
from kr.explanation.prover import Prover
from kr.explanation.refuting import set_apart
from kr.explanation.summary import Summary
from kr.revision.revise import Loss
from kr.terms import Term, negate

if TYPE_CHECKING:
    from acting.core import Core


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
        core.say(f"{english.doubt(formula)}.", "reasons")


def why_given_up(core: Core, loss: Loss) -> str:
    """The case against a hypothesis, from the others of its conflict as they were then."""
    english, formula = ConditionEnglish(core.glossary), loss.hypothesis.formula
    opening = f"I gave up believing that {english.clause(formula)}, because"
    others = [each for each in loss.conflict if each is not loss.hypothesis]
    if not others:
        return f"{opening} it cannot be true."
    denial = negate(formula)
    if not has_quantifier(formula):
        prover = Prover(set_apart(others, core.reasoner, ()))
        if prover.believes(denial):
            summary = Summary(prover.proof([denial]), english, core.reviser.fluents)
            return f"{opening} {summary.as_objection()}"
    return f"{opening} {listed([english.member(each.formula) for each in others])}."


class Reasons:
    """Proofs of believed formulas as JSON. Make a new one after any change of belief."""

    def __init__(self, core: Core) -> None:
        self._prover = ConditionProver(core)
        self._english = ConditionEnglish(core.glossary)

    def step(self, formula: Term) -> Json:
        """The immediate reason alone. For a forced belief it costs no more than that one step."""
        return step_as_json(self._prover.step(formula), self._english)

    def grounds(self, formula: Term) -> tuple[Term, ...]:
        """The premises and rules of that step, as terms."""
        return self._prover.step(formula).grounds

    def proof(self, formula: Term) -> list[Json]:
        return proof_as_json(self._prover.proof([formula]), self._english)
