"""Beginning runs and seeing them through, with a body for their external acts if there is one."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeVar

from acting.causes import Cause
from acting.conditions.presumptions import presumed_among
from acting.events import Inferred
from acting.executive.context import ActContext, Steps
from acting.executive.repertoire import Repertoire
from acting.executive.run import Run
from acting.executive.runtime import Runtime
from acting.form import Forms
from kr.errors import Place
from kr.syntax import show
from kr.terms import Term, sort_key

T = TypeVar("T")


class Executive:
    def __init__(self, runtime: Runtime, builtins: Forms) -> None:
        self.runtime = runtime
        self.repertoire = Repertoire(runtime.journal, builtins, runtime.plans)
        #: Does an external act that a statement reached, and gives the mind its percepts.
        self.body: Callable[[Run], None] | None = None

    def begin(self, act: Term | None, cause: Cause | None = None) -> Run:
        """A run of an act, or with None of only the policies that are waiting."""
        if act is not None and self.runtime.last_action.value:
            self.runtime.last_action.set(None)
        first = None if act is None else ActContext(self.runtime, act, {}, cause)
        return Run(self.runtime, self.repertoire, first)

    def perform(self, act: Term | None) -> None:
        self._finish(self.begin(act))

    def tell_forward(self, formula: Term, place: Place) -> None:
        """Add a hypothesis, say what newly follows, and let policies fire."""
        kb, policies = self.runtime.kb, self.runtime.policies
        kb.review()
        applied = policies.applications()
        change = kb.tell_forward(formula, place)
        begun = [each for key, each in policies.applications().items() if key not in applied]
        policies.react(change, begun)
        gained = [each for each, is_new in change.news.items() if is_new and each != formula]
        gained.sort(key=sort_key)
        presumed = presumed_among(self.runtime.conditions, gained)
        self.runtime.listeners.emit(Inferred(place, gained, presumed))
        self.perform(None)

    def asking(self, ask: Callable[[], T]) -> T:
        """Call `ask`, first doing the `ifdo`s that its questions wake."""
        if not self.runtime.policies.has_ifdos():
            return ask()
        answer: list[T] = []
        context = ActContext(self.runtime, ("noop",), {}, None)

        def steps() -> Steps:
            answer.append((yield from context.asking(ask)))
            return None

        self._finish(Run(self.runtime, self.repertoire, context, steps()))
        return answer[0]

    def _finish(self, run: Run) -> None:
        while (act := run.advance()) is not None:
            if self.body is None:
                run.fail(f"{show(act)} is an external act, and there is no world to do it in")
            else:
                self.body(run)
