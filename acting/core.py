"""The parts of a mind, wired together. `Mind` is its public face."""

from __future__ import annotations

import copy
import random
from collections import deque
from collections.abc import Callable, Sequence
from difflib import get_close_matches
from pathlib import Path
from typing import TypeVar

from acting.beliefs import Beliefs
from acting.causes import Cause
from acting.chances import Chances
from acting.conditions import Conditions
from acting.controls import BUILTINS
from acting.doing import Doing, Steps
from acting.events import NARRATION, Listeners, Said, Warned
from acting.executive import Run
from acting.knowhow import Knowhow
from acting.performing import Effect, perceive
from acting.policies import Policies
from acting.tracing import Tracer
from acting.triggers import Policy
from acting.wffs import Wffs
from kr.contexts import Contexts
from kr.engine.hypothesis import Hypothesis
from kr.engine.questions import Questions
from kr.engine.reasoner import Reasoner
from kr.errors import Place
from kr.glossary import Glossary
from kr.journal import Journal, Table
from kr.limits import Limits
from kr.revision.reviser import Reviser
from kr.schemas import is_about_acts
from kr.syntax import show
from kr.terms import Term, functor_of

T = TypeVar("T")

DEFAULT_SETTINGS = {
    "br-mode": "manual",
    "br-tie-mode": "auto",
    "set-order": "fluent",
    "uvbr": "off",
    "display": "normal",
}
_LINES_REMEMBERED = 100_000
_ACTS_REMEMBERED = 200


class Core:
    """Whatever a statement can change is in a `Table` or the reasoner, so it can be undone."""

    def __init__(self, seed: int | None, limits: Limits) -> None:
        self.limits = limits
        self.random = random.Random(seed)
        self.listeners = Listeners()
        self.journal = Journal()
        self.settings: Table[str, str] = Table(self.journal)
        self.settings.update(DEFAULT_SETTINGS)
        self.reasoner = Reasoner(limits, self.journal, is_about_acts)
        self.questions = Questions(self.reasoner)
        self.reviser = Reviser(self.reasoner, self.settings)
        self.contexts = Contexts(self.reasoner)
        self.glossary = Glossary(self.journal)
        self.wffs = Wffs(self.journal)
        self.knowhow = Knowhow()
        self.conditions = Conditions(self)
        self.policies = Policies(self)
        self.beliefs = Beliefs(self)
        self.chances = Chances(self)
        self.tracer = Tracer(self)
        self.reasoner.on_schemas = self._file
        self.reasoner.on_warning = self.warn

        self.builtins = dict(BUILTINS)
        self.primitives: dict[Term, Callable[[Doing], Steps | Doing | None]] = {}
        self.narration = NARRATION[-1]
        self.said: deque[str] = deque(maxlen=_LINES_REMEMBERED)
        self.place: Place | None = None
        self.last_act: Cause | None = None
        self.recent_acts: deque[Cause] = deque(maxlen=_ACTS_REMEMBERED)
        self.external_acts = 0
        self.effects_due: Sequence[Effect] | None = None
        self.wondering: set[tuple[Policy, Term]] = set()
        # Does an external act that a statement reached, and gives its percepts to `perceive`.
        self.body: Callable[[Run], None] | None = None

        self.library: list[Path] = []
        # The text of each file loaded, by its name, and for each `load` the name that it found.
        self.sources: dict[str, str] = {}
        self.loads: dict[tuple[str, str], str] = {}
        self.loading: list[str] = []
        # Set when only `sources` may be read, as for an agent that a transcript carries.
        self.sealed = False

    def _file(self, hypothesis: Hypothesis, held: bool) -> None:
        self.knowhow.file(hypothesis, held)
        self.policies.file(hypothesis, held)

    def warn(self, message: str, place: Place | None) -> None:
        self.listeners.emit(Warned(message, place))

    def is_heard(self, level: str) -> bool:
        return NARRATION.index(level) <= NARRATION.index(self.narration)

    def say(self, text: str, level: str = "acts") -> None:
        self.said.append(text)
        self.listeners.emit(Said(text, level))

    def progress(self) -> tuple[int, int]:
        """Changes whenever the mind learns something or acts on a world."""
        return self.reasoner.version, self.external_acts

    def perceive(self, percepts: Sequence[Term]) -> None:
        effects, self.effects_due = self.effects_due or (), None
        self.beliefs.catch_up()
        perceive(self, percepts, effects)

    def begin(self, act: Term | None) -> Run:
        """A run of an act, or with None of only the policies that are waiting."""
        return Run(self, None if act is None else Doing(self, act, {}, None))

    def finish(self, run: Run) -> None:
        """See a run through, with the body doing its external acts."""
        while (act := run.advance()) is not None:
            if self.body is None:
                run.fail(f"{show(act)} is an external act, and there is no world to do it in")
            else:
                self.body(run)

    def asking(self, ask: Callable[[], T]) -> T:
        """Call `ask` on current beliefs, first doing the `ifdo`s that its questions wake."""
        self.beliefs.catch_up()
        if not self.policies.ifdos:
            return ask()
        answer: list[T] = []
        doing = Doing(self, ("noop",), {}, None)

        def steps() -> Steps:
            answer.append((yield from doing.asking(ask)))
            return None

        self.finish(Run(self, doing, steps()))
        return answer[0]

    def no_plan(self, act: Term) -> str:
        name, planned = functor_of(act), self.knowhow["ActPlan"].functors
        if name in planned and type(act) is str:
            return f"I have no plan for {show(act)}; did you mean {show(act)}(), with brackets?"
        if name in planned:
            return f"none of my plans for {show(act)} applies"
        known = [each for each in (*planned, *self.primitives, *self.builtins) if type(each) is str]
        close = get_close_matches(str(name), known, n=1, cutoff=0.75)
        return f"I have no plan for {show(act)}" + (f"; did you mean {close[0]}?" if close else "")

    def clear(self) -> None:
        """Forget the hypotheses and what was kept about them. Words and settings stay."""
        for hypothesis in list(self.reasoner.hypotheses.values()):
            self.reasoner.remove(hypothesis)
        self.contexts.clear()
        self.chances.priors.empty()
        self.policies.spent.empty()
        self.beliefs.given_up.clear()
        self.wffs.clear()

    def copy(self) -> Core:
        """The same mind with nothing shared, and nobody listening."""
        twin = Core(None, self.limits)
        twin.random.setstate(self.random.getstate())
        for theirs, mine in zip(twin.journal.tables, self.journal.tables, strict=True):
            theirs.update(mine)
        twin.wffs.copy_from(self.wffs)
        for hypothesis in self.reasoner.in_order():
            twin.reasoner.put_back(copy.copy(hypothesis))
        twin.builtins.update(self.builtins)
        twin.primitives.update(self.primitives)
        twin.conditions.attached.update(self.conditions.attached)
        twin.narration, twin.library, twin.sealed = self.narration, list(self.library), self.sealed
        twin.sources, twin.loads = dict(self.sources), dict(self.loads)
        return twin
