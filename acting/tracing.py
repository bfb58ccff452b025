"""Reporting inference and acting as they happen."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from acting.causes import Cause
from acting.events import Acted, Believed, Dropped, Event, Failed, Json, Perceived
from kr.errors import Place
from kr.explanation.steps import By, Step
from kr.syntax import show
from kr.terms import Term

if TYPE_CHECKING:
    from acting.core import Core
    from kr.explanation.prover import Prover

TOPICS = ("inference", "acting")
_LINK_WORDS = {
    "act": "do {}",
    "goal": "achieve {}",
    "precondition": "need {}",
    "choice": "given {}",
    "policy": "react to {}",
}
DEEPEST_INDENT = 20


@dataclass(slots=True)
class Traced(Event):
    """One line of a trace. `depth` says how far inside other acts it happened."""

    name = "trace"
    topic: str
    text: str
    depth: int = 0

    def details(self) -> Json:
        return {"topic": self.topic, "text": self.text, "depth": self.depth}


def describe_link(link: Cause) -> str:
    """A link in a chain of acts, with where its plan or policy was written."""
    place = link.origin.place if link.origin else None
    return _LINK_WORDS[link.kind].format(show(link.term)) + _where(place)


def _where(place: Place | None) -> str:
    return f"  ({os.path.basename(place.file)}:{place.line})" if place else ""


class Tracer:
    """Listens to a mind on the topics that are switched on, and reports with `Traced`."""

    def __init__(self, core: Core) -> None:
        self._core = core
        self._unsubscribe: dict[str, Callable[[], None]] = {}
        self._chain: list[Cause] = []

    def restore(self, topic: str, on: bool | None) -> None:
        """Switch a topic on, or with None off, in a way that can be undone."""
        core = self._core
        core.journal.note(self, topic, (topic in self._unsubscribe) or None, on)
        if topic in self._unsubscribe:
            self._unsubscribe.pop(topic)()
        if on and topic == "acting":
            self._unsubscribe[topic] = core.listeners.add(self._acting, Acted, Perceived, Failed)
        elif on:
            self._unsubscribe[topic] = core.listeners.add(self._inferring, Believed, Dropped)

    def answering(self, question: Term, answers: Iterable[Term]) -> None:
        """Report the steps behind the answers, most of which were taken before the question."""
        if "inference" not in self._unsubscribe:
            return
        self._report("inference", f"? {show(question)}")
        for step in self._prover().proof(answers).steps.values():
            self._report("inference", _describe_step(step), depth=1)

    def _report(self, topic: str, text: str, depth: int = 0) -> None:
        self._core.listeners.emit(Traced(topic, text, min(depth, DEEPEST_INDENT)))

    def _acting(self, event: Acted | Perceived | Failed) -> None:
        if isinstance(event, Perceived):
            self._report("acting", f"perceive {', '.join(map(show, event.terms)) or 'nothing'}")
            return
        chain = list(event.cause.upward())[::-1] if event.cause else []
        for depth, link in enumerate(chain):
            if self._chain[depth : depth + 1] != [link]:
                self._report("acting", describe_link(link), depth)
        self._chain = chain
        if isinstance(event, Failed):
            self._report("acting", f"fail: {event.reason}", len(chain))

    def _inferring(self, event: Believed | Dropped) -> None:
        if isinstance(event, Dropped):
            self._report("inference", f"- {event.text}")
        else:
            self._report("inference", f"+ {_describe_step(self._prover().step(event.term))}")

    def _prover(self) -> Prover:
        from acting.explaining.conditions import ConditionProver

        return ConditionProver(self._core)


def _describe_step(step: Step) -> str:
    if step.is_hypothesis:
        return f"{show(step.formula)}, a hypothesis{_where(step.place)}"
    parts = [show(step.formula)]
    parts += ["by cases"] if step.by is By.CASES else []
    parts += [f"from {', '.join(map(show, step.premises))}"] if step.premises else []
    parts += [f"by {' and '.join(map(show, step.rules))}"] if step.rules else []
    return ", ".join(parts)
