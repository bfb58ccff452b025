"""`why` and `whynot`. They fire no `ifdo` and draw no random number: asking changes nothing."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, TypeVar

from acting.answers import Explanation, Truth, WhyNot
from acting.conditions.ordering import in_order
from acting.events import Json
from acting.executive.executive import Executive
from acting.explaining.acts import ActAccount, recalled
from acting.explaining.beliefs import BeliefAccount, notes
from acting.explaining.conditions import ConditionEnglish, prover_of
from acting.explaining.obstacles import Obstacles
from kr.errors import InputError
from kr.explanation.normality import sides
from kr.explanation.outline import proof_as_json
from kr.explanation.short import laid_out
from kr.explanation.steps import Dispute, Proof
from kr.formulas import key_of
from kr.matching import is_ground, substitute
from kr.syntax import show
from kr.terms import Term, Var, functor_of, negate, split_sign

if TYPE_CHECKING:
    from pathlib import Path

    from kr.explanation.graphs import Graph

E = TypeVar("E", bound=Explanation)


class Inquiry:
    """Questions about the mind as it is now."""

    def __init__(self, executive: Executive, library: Sequence[Path]) -> None:
        self._runtime = executive.runtime
        self._repertoire = executive.repertoire
        self._conditions = executive.runtime.conditions
        self._prover = prover_of(self._conditions)
        self._english = ConditionEnglish(self._conditions, library)

    def why(self, question: Term | None, in_short: bool = True) -> Explanation:
        """About a formula or a recent act, or with None about the last act."""
        if question is None:
            return self._about_act(None)
        truth, proof = self._judge(question)
        if truth is not Truth.TRUE and self._is_an_act(question):
            return self._about_act(question)
        account = BeliefAccount(self._runtime, self._prover, self._english, question, truth, proof)
        answer = self._answer(Explanation, show(question), truth, account.in_full(), proof)
        if in_short:
            answer.lines = [*account.in_short(), *account.lost_grounds()]
            answer.short = laid_out(answer.lines)
        return answer

    def whynot(self, question: Term) -> WhyNot:
        truth, proof = self._judge(question)
        if truth is Truth.UNKNOWN and self._is_an_act(question):
            return self._whynot_act(question)
        before: list[str] = []
        after: list[str] = []
        rules: list[Json] = []
        if truth is Truth.TRUE:
            before = [f"But I do {'presume' if proof.presumed else 'believe'} it."]
        elif disputes := self._prover.disputes(question):
            after = [line for each in disputes for line in sides(each, question, self._english)]
            rules = [_as_json(each) for each in disputes]
        elif truth is Truth.UNKNOWN or self._conditions.is_worked_out(split_sign(question)[0]):
            obstacles = Obstacles(self._conditions, self._prover, self._english, question)
            after, rules = obstacles.lines, obstacles.rules
        account = BeliefAccount(self._runtime, self._prover, self._english, question, truth, proof)
        lines = [*before, *account.in_full(), *after]
        answer = self._answer(WhyNot, show(question), truth, lines, proof)
        answer.rules = rules
        answer.lines = [*notes(before), *account.in_short(), *notes(after)]
        answer.short = laid_out(answer.lines)
        return answer

    def draw_network(self, about: Sequence[Term]) -> Graph:
        from kr.explanation.graphs import network

        return network(self._prover, self._english, about)

    def draw_proof(self, questions: Sequence[Term]) -> Graph:
        """The proofs of some formulas or their negations, or else the grounds of the last act."""
        from kr.explanation.graphs import graph_of

        if not questions:
            if (cause := recalled(self._runtime, None)) is None:
                raise InputError("I have not done anything yet; name a belief, as in `show why P`")
            account = ActAccount(cause, self._prover, self._english)
            return graph_of(account.proof, self._english)
        goals: list[Term] = []
        for question in questions:
            truth, proof = self._judge(question)
            if truth is Truth.UNKNOWN:
                raise InputError(f"there is no proof to show: {show(question)} is unknown")
            goals += proof.goals
        return graph_of(self._prover.proof(goals), self._english)

    def _is_an_act(self, term: Term) -> bool:
        return self._repertoire.has(functor_of(term)) or recalled(self._runtime, term) is not None

    def _judge(self, question: Term) -> tuple[Truth, Proof]:
        """The proof of each believed instance, or else of the negation, or else of nothing."""
        prover, instance = self._prover, self._conditions.instance
        if key_of(question) in self._runtime.kb.hypotheses:
            return Truth.TRUE, prover.proof([question])
        if solutions := in_order(self._conditions.solve(question, {})):
            return Truth.TRUE, prover.proof(instance(question, each) for each in solutions)
        if is_ground(question) and prover.believes(negate(question)):
            return Truth.FALSE, prover.proof([negate(question)])
        return Truth.UNKNOWN, prover.proof([])

    def _whynot_act(self, act: Term) -> WhyNot:
        """What the act lacks: a plan that applies, or its preconditions."""
        english = self._english
        known = self._runtime.plans.about("Precondition", act) if is_ground(act) else []
        needs = [substitute(schema.head[2], found) for schema, found in known]
        unmet = [need for need in needs if not self._conditions.holds(need, {})]
        lines = [
            f"{english.name(act)} requires that {english.clause(need)}, which I do not believe."
            for need in unmet
        ]
        rules: list[Json] = []
        plan = ("ActPlan", act, Var("plan"))
        is_primitive = self._repertoire.find(functor_of(act)) is not None
        if not is_primitive and not self._conditions.holds(plan, {}):
            obstacles = Obstacles(self._conditions, self._prover, english, plan)
            lines += [f"No plan for {english.name(act)} applies.", *obstacles.lines]
            rules = obstacles.rules
        lines = lines or [f"Nothing that I know of stands in the way of {english.name(act)}."]
        answer = self._answer(WhyNot, show(act), Truth.UNKNOWN, lines, self._prover.proof([]))
        answer.rules = rules
        return answer

    def _about_act(self, act: Term | None) -> Explanation:
        cause = recalled(self._runtime, act)
        if cause is None:
            if act is None:
                return Explanation("", Truth.UNKNOWN, "I have not done anything yet.")
            text = f"I do not remember doing {self._english.name(act)}."
            return Explanation(show(act), Truth.UNKNOWN, text)
        account = ActAccount(cause, self._prover, self._english)
        answer = self._answer(
            Explanation, show(cause.term), Truth.TRUE, account.lines, account.proof
        )
        answer.chain = account.chain
        return answer

    def _answer(self, kind: type[E], asked: str, truth: Truth, lines: list[str], proof: Proof) -> E:
        hypotheses = [show(each) for each in proof.hypotheses]
        return kind(asked, truth, "\n".join(lines), hypotheses, proof_as_json(proof, self._english))


def _as_json(dispute: Dispute) -> Json:
    place = dispute.side.place
    return {
        "rule": show(dispute.side.formula),
        "file": place.file if place else None,
        "line": place.line if place else None,
        "missing": [],
        "against": [show(each.formula) for each in dispute.against],
        "tie": dispute.is_tie,
    }
