"""What a world must offer for agents to live in it."""

from __future__ import annotations

import copy
import os
import sysconfig
import traceback
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any, Self

from acting.mind import Mind
from acting.worlds.rewards import Reward
from acting.worlds.specs import ActionSpec, Observation, ObservationSpec
from kr.errors import ThinkaloudError
from kr.terms import Compound, Term

_OUR_FOLDERS = [os.path.join(Path(__file__).parents[2], name, "") for name in ("acting", "kr")]


class WorldError(ThinkaloudError):
    """The world could not do something. An exception in its own code is the `__cause__`."""

    exit_status = 1

    @classmethod
    def during(cls, doing: str, cause: Exception) -> WorldError:
        """The error for `cause`, raised while the world was `doing` something."""
        return cls(f"the world raised {type(cause).__name__}{_where(cause)} while {doing}: {cause}")


def _where(cause: Exception) -> str:
    """The last line of the world's own code that was run, or failing that, of a library's."""
    catcher, *frames = traceback.extract_tb(cause.__traceback__)
    ours = (catcher.filename, *_OUR_FOLDERS)
    foreign = [frame for frame in frames if not frame.filename.startswith(ours)]
    libraries = (sysconfig.get_path("stdlib"), sysconfig.get_path("purelib"), "<frozen")
    theirs = [frame for frame in foreign if not frame.filename.startswith(libraries)] or foreign
    # A syntax error is raised inside the import machinery, and names its own place.
    if not theirs or isinstance(cause, SyntaxError):
        return ""
    return f" at {Path(theirs[-1].filename).name}:{theirs[-1].lineno}"


class _Blame:
    __slots__ = ("_doing",)

    def __init__(self, doing: str) -> None:
        self._doing = doing

    def __enter__(self) -> None:
        pass

    def __exit__(self, _kind: object, cause: BaseException | None, _traceback: object) -> None:
        if isinstance(cause, Exception):
            raise WorldError.during(self._doing, cause) from cause


@lru_cache(maxsize=64)
def blamed_on_world(doing: str) -> _Blame:
    """Turn an exception in the block into a `WorldError`."""
    return _Blame(doing)


class World(ABC):
    """A place where actors take turns. Four methods are required, and the rest are optional."""

    observation_spec: ObservationSpec
    action_spec: ActionSpec
    actors: tuple[str, ...] = ("agent",)
    #: The program that plays when the user names none. Its folder is searched by `load`.
    default_agent: Path | None = None
    #: Whether it is for the actors to say when the game is over, by ending their `main()`.
    ends_with_main = False
    #: Whether its dice are never plain `random.Random(seed)`, so a mind may be given that seed.
    salts_seed = False
    #: How this world was asked for, and the `WorldSpec` that made it, which fills these in.
    name = ""
    made_with: Mapping[str, Any] = {}
    world_spec: object = None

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

    def equip(self, mind: Mind, actor: str) -> None:  # noqa: B027 (optional, so not abstract)
        """Attach primitives and predicates to the actor's mind. They must not look at the world."""

    def locate(self, actor: str) -> object:
        """Where the actor really is, in worlds that have places."""
        return None

    def outcome(self) -> str:
        """One word for how the game went, asked when play stops."""
        return "done" if all(map(self.is_done, self.actors)) else "unfinished"

    def has_died(self, actor: str) -> bool:
        """Whether the actor's last action killed it, which the viewer marks."""
        return False

    def has_failed(self) -> bool:
        """Whether `play` should exit with status 1, asked when play stops."""
        return False

    def spell(self, act: Compound) -> str | None:
        """An act in the world's own notation, if it has one, for step events and transcripts."""
        return None

    def epilogue(self) -> str:
        """Anything that the audience should hear at the end, which the agent could not say."""
        return ""

    def options(self) -> dict[str, Any]:
        """JSON-able keyword arguments that build this world again, for the game under way."""
        return dict(self.made_with)

    def clone(self) -> Self:
        """An independent copy that continues exactly as this world would."""
        return copy.deepcopy(self)
