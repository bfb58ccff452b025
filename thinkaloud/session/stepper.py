"""Moving an episode on by one act at a time, so that it can pause anywhere."""

from __future__ import annotations

from dataclasses import dataclass

from acting.causes import Cause
from acting.driver import Driver, Run
from acting.worlds.episode import Episode
from acting.worlds.events import Stepped
from kr.terms import Term


@dataclass(slots=True)
class _Paused:
    """`due` is an external act that the run has chosen, and the world has yet to see."""

    run: Run
    due: Term | None = None


class Stepper:
    """Runs `main()`, under a stack of the acts that the user asked for. The newest goes first."""

    def __init__(self, episode: Episode) -> None:
        self.episode = episode
        self.actions = len(episode.ending().actions)
        self._main: _Paused | None = None
        self._asked: list[_Paused] = []
        episode.subscribe(self._count, Stepped)

    @property
    def depth(self) -> int:
        """How many acts that the user asked for are under way."""
        return len(self._asked)

    @property
    def is_over(self) -> bool:
        return not self._asked and self.episode.is_over

    @property
    def due(self) -> Term | None:
        return self._top.due

    @property
    def is_reacting(self) -> bool:
        """Whether policies are waiting, or under way."""
        cause = self._top.run.cause
        in_policy = cause is not None and any(link.kind == "policy" for link in cause.upward())
        return in_policy or Driver(self.episode.mind).has_firings

    def causes(self, actor: str) -> list[Cause]:
        """The innermost link of the actor's `main()`, and of each act that interrupts it."""
        runs = [] if self.episode.is_over else [self.episode.runs[actor]]
        runs += [paused.run for paused in self._asked if actor == self.episode.actor]
        return [run.cause for run in runs if run.cause]

    def push(self, act: Term | None) -> None:
        """Put an act, or with None the waiting policies, ahead of all that is under way."""
        self._asked.append(_Paused(Driver(self.episode.mind).begin(act)))

    def abandon(self, depth: int) -> None:
        """Give up all but the oldest so many of the acts that the user asked for."""
        del self._asked[depth:]

    def advance(self) -> None:
        """Begin one act, or have the world do the one that is due."""
        paused = self._top
        try:
            if paused.due is None:
                paused.due = paused.run.step()
            else:
                self._act(paused)
        finally:
            if paused.run.finished:
                self._retire(paused)

    @property
    def _top(self) -> _Paused:
        if self._asked:
            return self._asked[-1]
        if self._main is None or self._main.run is not self.episode.run:
            self._main = _Paused(self.episode.run)
        return self._main

    def _act(self, paused: _Paused) -> None:
        driver, act, cause = Driver(self.episode.mind), paused.due, paused.run.cause
        assert act is not None and cause is not None
        paused.due = None
        if not driver.awaits_percepts:
            # Another act has overtaken this one, so what it will bring must be worked out again.
            self._asked.append(_Paused(driver.begin(act, cause.parent)))
        elif paused is self._main:
            self.episode.step()
        else:
            actor = self.episode.actor
            driver.serve(paused.run)
            if self.episode.world.is_done(actor) and paused.run.pending is not None:
                self.abandon(0)

    def _retire(self, paused: _Paused) -> None:
        if paused is self._main:
            # Only by taking its turn does the episode learn that `main()` has ended.
            self.episode.step()
        else:
            self._asked = [each for each in self._asked if each is not paused]

    def _count(self, _actor: str, _event: Stepped) -> None:
        self.actions += 1
