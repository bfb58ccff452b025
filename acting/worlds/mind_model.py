"""A mind as one kind of model: observations become percepts, and external acts become actions."""

from __future__ import annotations

from collections.abc import Callable

from acting.driver import Driver
from acting.mind import Mind
from acting.worlds.models import MEMORY_SIZE, Model
from acting.worlds.specs import ActionSpec, Observation, ObservationSpec
from acting.worlds.world import WorldError, blamed_on_world
from kr.errors import ThinkaloudError
from kr.syntax import show
from kr.terms import Term


class FinishedError(ThinkaloudError):
    """An action was asked of a mind whose `main()` has ended."""


class MindModel(Model):
    """Performs `main()` in a mind from `make_mind`, which is called afresh for each game."""

    def __init__(
        self,
        make_mind: Callable[[], Mind],
        observation_spec: ObservationSpec,
        action_spec: ActionSpec,
        memory_size: int = MEMORY_SIZE,
    ) -> None:
        super().__init__(memory_size)
        self._make_mind = make_mind
        self._observation_spec = observation_spec
        self._action_spec = action_spec
        self.reset()

    def reset(self) -> None:
        self.mind = self._make_mind()
        self.mind.external(*self._action_spec.names)
        self._driver = Driver(self.mind)
        self.run = self._driver.begin(("main",))
        #: Messages, which are believed along with the next percepts.
        self.inbox: list[Term] = []
        self.expects_percepts = True

    @property
    def is_waiting(self) -> bool:
        """Whether the run has handed out an act, and has not yet heard what came of it."""
        return self.run.pending is not None and self._driver.awaits_percepts

    def notice(self, state: Observation) -> None:
        """Believe the percepts of this observation, unless that was done since the last action."""
        if not self.expects_percepts:
            return
        with blamed_on_world("reading its percepts"):
            percepts = self._observation_spec.percepts(state)
        messages, self.inbox, self.expects_percepts = self.inbox, [], False
        self._driver.perceive([*percepts, *messages])

    def take_action(self, state: Observation) -> int:
        self.notice(state)
        act = self.run.pending if self.is_waiting else self.run.advance()
        if act is None:
            raise FinishedError("main() has ended, so this mind has no next action")
        act = act if isinstance(act, tuple) else (act,)
        if act not in self._action_spec:
            like = [show(each) for each in self._action_spec.acts if each[0] == act[0]]
            offered = ", ".join(like[:6]) + ", ..." * (len(like) > 6)
            raise WorldError(f"this world has no act {show(act)}; it has {offered}")
        self.expects_percepts = True
        return self._action_spec.index(act)

    def fail(self, reason: str) -> None:
        """The act handed out could not be done. It has no effects, and brings no percepts."""
        self.expects_percepts = False
        self.run.fail(reason)
