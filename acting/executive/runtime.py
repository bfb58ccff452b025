"""What acts have to work with: beliefs, plans and policies, a voice, dice and a short memory."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Sequence
from random import Random

from acting.causes import ActFailedError, Cause
from acting.conditions.choices import Choices
from acting.conditions.solver import Conditions
from acting.events import NARRATION, Acted, Listeners, Said
from acting.executive.policies import Policies
from acting.plans.library import PlanLibrary
from kr.errors import Place
from kr.journal import Cell, Fixture, Journal, Log, Scratch
from kr.knowledge import Hypothesis, IncredibleError
from kr.records import NamedTuple
from kr.terms import Bindings, Term

_LINES_REMEMBERED = 100_000
_ACTS_REMEMBERED = 200


class Effect(NamedTuple):
    """An effect as it stood before the act ran. Its `condition` is tested afterwards."""

    formula: Term
    condition: Term | None
    bindings: Bindings
    place: Place | None


class _Dice(Random):
    def __copy__(self) -> Random:
        """Each snapshot takes a copy, which the usual way would seed first."""
        twin = Random.__new__(_Dice)
        twin.setstate(self.getstate())
        return twin


class Runtime:
    """`effects_due` are those of the external act that is out, and `place` the statement's."""

    def __init__(
        self, journal: Journal, listeners: Listeners, conditions: Conditions, seed: int
    ) -> None:
        self.journal = journal
        self.listeners = listeners
        self.conditions = conditions
        self.kb = conditions.kb
        self.limits = conditions.kb.limits
        self.plans = PlanLibrary(self.kb, conditions)
        self.choices = Choices(journal, conditions)
        self.policies = Policies(journal, conditions)
        self.seed = Cell(journal, seed)
        self.random = Cell[Random](journal, _Dice(seed))
        self.narration = Fixture(journal, NARRATION[-1])
        self.said: Log[str] = Log(journal)
        self.recent_acts = Cell(journal, deque[Cause](maxlen=_ACTS_REMEMBERED))
        self.external_acts = Cell(journal, 0)
        #: The last external act, until a person asks for another act or stops at a thought.
        self.last_action: Cell[Cause | None] = Cell(journal, None)
        self.effects_due: Cell[Sequence[Effect] | None] = Cell(journal, None)
        self.place: Scratch[Place | None] = Scratch(journal, None)
        #: Passes what the act `tell` tells to the others in the world.
        self.deliver: Callable[[Term], None] = lambda _formula: None
        #: How many steps the game has taken, which in a team counts the others' too.
        self.clock: Callable[[], int] = lambda: self.external_acts.value

    @property
    def last_act(self) -> Cause | None:
        recent = self.recent_acts.value
        return recent[-1] if recent else None

    def announce(self, cause: Cause) -> None:
        """An act other than a control act begins."""
        self.recent_acts.edit().append(cause)
        if self.listeners.want(Acted):
            self.listeners.emit(Acted(cause.term, cause))

    def reseed(self, seed: int) -> None:
        self.seed.set(seed)
        self.random.set(_Dice(seed))

    def is_heard(self, level: str) -> bool:
        return NARRATION.index(level) <= NARRATION.index(self.narration.value)

    def say(self, text: str, level: str = "acts") -> None:
        if len(self.said.items) > 2 * _LINES_REMEMBERED:
            self.said.start_over(self.said.items[-_LINES_REMEMBERED:])
        self.said.append(text)
        self.listeners.emit(Said(text, level))

    def progress(self) -> tuple[int, int]:
        """Changes whenever the mind learns something or acts on a world."""
        return self.kb.version, self.external_acts.value

    def believe(
        self,
        hypotheses: Sequence[Hypothesis],
        insist: bool = True,
        dropping: Sequence[Hypothesis] = (),
    ) -> None:
        """Take these on, and let policies react. If they contradict each other, the act fails."""
        try:
            change = self.kb.believe(hypotheses, insist, dropping)
        except IncredibleError as error:
            raise ActFailedError(error.message) from None
        self.policies.react(change)
