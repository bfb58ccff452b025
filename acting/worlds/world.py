"""What a world must offer for agents to live in it."""

from __future__ import annotations

import copy
from abc import ABC, abstractmethod
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Self

from acting.worlds.rewards import Reward
from acting.worlds.specs import ActionSpec, Observation, ObservationSpec
from kr.errors import ThinkaloudError
from kr.terms import Term


class WorldError(ThinkaloudError):
    """An exception inside a world's own code, which is its `__cause__`."""

    exit_status = 1

    @classmethod
    def during(cls, doing: str, cause: Exception) -> WorldError:
        """The error for `cause`, raised while the world was `doing` something."""
        return cls(f"the world raised {type(cause).__name__} while {doing}: {cause}")


class World(ABC):
    """A place where actors take turns. Four methods are required, and the rest are optional."""

    observation_spec: ObservationSpec
    action_spec: ActionSpec
    actors: tuple[str, ...] = ("agent",)
    #: The program that plays when the user names none. Its folder is searched by `load`.
    default_agent: Path | None = None

    @abstractmethod
    def reset(self, seed: int) -> None:
        """Start a game. All of its chance events follow from the seed."""

    @abstractmethod
    def observe(self, actor: str) -> Observation:
        """What the actor senses now. It changes only when somebody acts."""

    @abstractmethod
    def step(self, actor: str, action: int) -> Reward:
        """Do one action, and give its reward: a float, or an entry for each actor."""

    @abstractmethod
    def is_done(self, actor: str) -> bool:
        """Whether the game is over for this actor."""

    def briefing(self, actor: str) -> Sequence[Term]:
        """What the actor is told before its first percepts."""
        return ()

    def locate(self, actor: str) -> object:
        """Where the actor really is, in worlds that have places."""
        return None

    def outcome(self) -> str:
        """One word for how the game went, asked when play stops."""
        return "done" if all(map(self.is_done, self.actors)) else "unfinished"

    def options(self) -> dict[str, Any]:
        """JSON-able keyword arguments that build this world again, for the game under way."""
        return {}

    def clone(self) -> Self:
        """An independent copy that continues exactly as this world would."""
        return copy.deepcopy(self)
