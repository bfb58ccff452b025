"""What she says of a formula, believed or not: with the whole proof, or with its short form."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property

from acting.answers import Truth
from acting.executive.runtime import Runtime
from acting.explaining.conditions import tutor_of
from acting.explaining.narrating import loss_beneath, why_given_up
from kr.explanation.closure import counts_only_the_named
from kr.explanation.english import English
from kr.explanation.observations import observation
from kr.explanation.outline import outline
from kr.explanation.prover import Prover
from kr.explanation.reasons import Reason
from kr.explanation.short import LINES, ProofLine, ShortForm, margin_of
from kr.explanation.steps import Proof, held
from kr.formulas import key_of
from kr.knowledge import Loss
from kr.matching import is_ground
from kr.terms import Term, split_sign


def notes(lines: Iterable[str]) -> list[ProofLine]:
    return [ProofLine("note", each) for each in lines]


class BeliefAccount:
    """`proof` is of the question's instances, or of its negation."""

    def __init__(
        self,
        runtime: Runtime,
        prover: Prover,
        english: English,
        question: Term,
        truth: Truth,
        proof: Proof,
    ) -> None:
        self._runtime, self._prover, self._english = runtime, prover, english
        self._question, self._truth, self._proof = question, truth, proof
        given_up = runtime.kb.given_up.value
        self._loss = None if truth is Truth.TRUE else given_up.get(key_of(question))
        # That a condition fails is only worked out, so there is nothing to prove.
        is_condition = runtime.conditions.is_worked_out(split_sign(question)[0])
        self._has_proof = truth is Truth.TRUE or (truth is Truth.FALSE and not is_condition)

    def in_full(self) -> list[str]:
        lines = self._denial()
        lines += [*outline(self._proof, self._english), *self._caveat] if self._has_proof else ()
        return lines + ([why_given_up(self._runtime, self._loss)] if self._loss else [])

    def in_short(self) -> list[ProofLine]:
        """What displaced a belief comes before all else."""
        lines = [self._displacement(self._loss)] if self._loss else []
        if self._has_proof:
            lines = lines or notes(self._denial())
            return [*lines, *self._proved(LINES - len(lines)), *notes(self._caveat)]
        return lines + notes(self._denial())

    def lost_grounds(self) -> list[ProofLine]:
        """For what is unknown: the displacement of something that it could follow from."""
        if self._truth is not Truth.UNKNOWN or self._loss or not is_ground(self._question):
            return []
        loss = loss_beneath(self._runtime, self._prover, self._english, self._question)
        return [self._displacement(loss)] if loss else []

    def _denial(self) -> list[str]:
        english, question = self._english, self._question
        if self._truth is Truth.TRUE:
            return []
        if self._truth is Truth.FALSE:
            return [f"I do not believe that {english.clause(question)}."]
        return [f"{english.doubt(question) if is_ground(question) else english.no_case(question)}."]

    @cached_property
    def _caveat(self) -> list[str]:
        caveat = "This rests on counting only the individuals that I have names for."
        return [caveat] if counts_only_the_named(self._proof) else []

    def _proved(self, room: int) -> list[ProofLine]:
        tutor = tutor_of(self._runtime.conditions, self._proof.steps, self._english)
        tutor.note(self._proof.steps.values())
        form = ShortForm(lambda belief: tutor.reasons(belief, self._prover), self._english)
        return form.lines([*map(tutor.claim, self._proof.goals)], room)

    def _displacement(self, loss: Loss) -> ProofLine:
        english, rival = self._english, loss.newcomer
        if rival is None or rival not in loss.rivals:
            return ProofLine("note", why_given_up(self._runtime, loss))
        step, occasion = held(rival), rival.occasion
        # It may have gone itself since then, so it is not said as if it were still so.
        if rival.key in self._runtime.kb.hypotheses or (occasion and occasion.source is not None):
            cause = observation(step, occasion.source if occasion else None, english)
        else:
            cause = f"I came to believe that {english.clause(rival.formula)}"
        text = f"{cause}, so I gave up believing that {english.clause(loss.hypothesis.formula)}"
        text = english.sentence(text, (occasion and occasion.source) or rival.formula)
        reason = Reason("note", text, (), rival.place, occasion.step if occasion else None)
        return ProofLine("note", text, margin_of(reason, english))
