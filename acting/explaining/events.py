"""The answers to `why` and `whynot`: events for listeners, and results for Python."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from acting.answers import Truth
from acting.events import Event, Json


@dataclass(slots=True, repr=False)
class Explanation(Event):
    """`str()` is the English. `proof` is of what was asked if `truth` is true, and of its
    negation if false; `hypotheses` are the formulas that it rests on. For an act, `chain` has the
    plans, branches and policies that led to it."""

    name = "why"
    question: str
    truth: Truth
    text: str
    hypotheses: Sequence[str] = ()
    proof: Sequence[Json] = ()
    chain: Sequence[Json] = ()

    def details(self) -> Json:
        return {
            "question": self.question,
            "truth": self.truth.value,
            "text": self.text,
            "hypotheses": list(self.hypotheses),
            "proof": list(self.proof),
            **({"chain": list(self.chain)} if self.chain else {}),
        }

    def __str__(self) -> str:
        return self.text

    def __repr__(self) -> str:
        return f"<{self.name} {self.question}: {self.truth.value}>"


@dataclass(slots=True, repr=False)
class WhyNot(Explanation):
    """`rules` could give what was asked, but each lacks what it lists as missing."""

    name = "whynot"
    rules: Sequence[Json] = ()

    @property
    def missing(self) -> list[str]:
        """The formulas that the rules lack, all together."""
        return list(dict.fromkeys(formula for rule in self.rules for formula in rule["missing"]))

    def details(self) -> Json:
        return {**Explanation.details(self), "rules": list(self.rules)}
