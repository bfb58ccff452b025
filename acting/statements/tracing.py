"""Reporting inference and acting as they happen."""

from __future__ import annotations

import os
from collections.abc import Iterable
from typing import TYPE_CHECKING

from acting.causes import Cause
from acting.events import Acted, Believed, Dropped, Failed, Perceived, Traced
from acting.executive.runtime import Runtime
from kr.errors import Place
from kr.excerpts import shortened
from kr.journal import Table
from kr.syntax import show
from kr.terms import Term, row_of

if TYPE_CHECKING:
    from kr.explanation.prover import Prover
    from kr.explanation.steps import Step

TOPICS = ("inference", "acting")
_LINK_WORDS = {
    "act": "do {}",
    "goal": "achieve {}",
    "precondition": "need {}",
    "choice": "given {}",
    "step": "step for {}",
    "policy": "react to {}",
}
DEEPEST_INDENT = 20


def describe_link(link: Cause) -> str:
    """A link in a chain of acts, with where its plan or policy was written."""
    place = link.origin.place if link.origin else None
    if link.kind == "failure":
        return f"instead of {show(shortened(row_of(link.term)[1]))}"
    return _LINK_WORDS[link.kind].format(show(shortened(link.term))) + _where(place)


def _where(place: Place | None) -> str:
    return f"  ({os.path.basename(place.file)}:{place.line})" if place else ""


class _Topics(Table[str, bool]):
    def entries(self) -> dict[str, bool]:
        """A fork has no listeners, and so no trace."""
        return {}


class Tracer:
    """Listens to a mind on the topics that are switched on, and reports with `Traced`."""

    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime
        self._topics = _Topics(runtime.journal, on_change=self.rebuild)
        self.rebuild()
        runtime.journal.views.append(self)

    def rebuild(self) -> None:
        listeners = self._runtime.listeners
        self._chain: list[Cause] = []
        listeners.remove(self._acting)
        listeners.remove(self._inferring)
        if "acting" in self._topics:
            listeners.add(self._acting, Acted, Perceived, Failed)
        if "inference" in self._topics:
            listeners.add(self._inferring, Believed, Dropped)

    def switch(self, topic: str, on: bool) -> None:
        if topic == "inference":
            if on:
                self._runtime.kb.watch_everything()
            # What was told before this statement belongs to the time before it.
            if self._runtime.kb.is_consistent():
                self._runtime.kb.settle()
        self._topics.put(topic, on or None)

    def answering(self, question: Term, answers: Iterable[Term]) -> None:
        """Report the steps behind the answers, most of which were taken before the question."""
        if "inference" not in self._topics:
            return
        self._report("inference", f"? {show(question)}")
        for step in self._prover().proof(answers).steps.values():
            self._report("inference", _describe_step(step), depth=1)

    def _report(self, topic: str, text: str, depth: int = 0) -> None:
        self._runtime.listeners.emit(Traced(topic, text, min(depth, DEEPEST_INDENT)))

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
        from acting.explaining.conditions import prover_of

        return prover_of(self._runtime.conditions)


def _describe_step(step: Step) -> str:
    from kr.explanation.steps import By

    if step.is_hypothesis:
        return f"{show(step.formula)}, a hypothesis{_where(step.place)}"
    if step.by is By.DEFAULT:
        return f"{show(step.formula)}, a default{_where(step.place)}"
    parts = [show(shortened(step.formula))]
    parts += ["by cases"] if step.by is By.CASES else []
    premises = [show(shortened(each)) for each in step.premises]
    parts += [f"from {', '.join(premises)}"] if premises else []
    parts += [f"by {' and '.join(map(show, step.rules))}"] if step.rules else []
    return ", ".join(parts)
