"""The events that an episode adds to those of its minds."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from acting.events import Event, Json
from kr.syntax import show
from kr.terms import Compound


@dataclass(slots=True)
class Stepped(Event):
    """The world has done an act. `number` counts from 1, and `score` is the actor's so far."""

    name = "step"
    number: int
    act: Compound
    reward: float
    score: float
    spelling: str | None = None

    @property
    def action(self) -> str:
        """The act as the world spells it, or else as written, without empty brackets."""
        return self.spelling or show(self.act[0] if len(self.act) == 1 else self.act)

    def details(self) -> Json:
        paid = {"reward": plain_number(self.reward), "score": plain_number(self.score)}
        return {"step": self.number, "action": self.action, **paid}


@dataclass(slots=True)
class Ending(Event):
    """How an episode went. `stopped` says by what: "world", "main", "max-actions" or "error".

    `turns` names the actor of each action.
    """

    name = "end"
    scores: Mapping[str, float]
    outcome: str
    actions: Sequence[str]
    turns: Sequence[str]
    stopped: str

    @property
    def score(self) -> float:
        """The total of all actors."""
        return plain_number(sum(self.scores.values()))

    def details(self) -> Json:
        details: Json = {
            "score": self.score,
            "outcome": self.outcome,
            "actions": list(self.actions),
        }
        if len(self.scores) > 1:
            details["scores"] = {actor: plain_number(score) for actor, score in self.scores.items()}
            details["turns"] = list(self.turns)
        return details | {"stopped": self.stopped}


def plain_number(value: float) -> float:
    """A whole number as an `int`, so that it prints as 966 and not 966.0."""
    return int(value) if float(value).is_integer() else value
