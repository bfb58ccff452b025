"""The games of a tournament. Each holds all that it needs, so any machine can play it."""

from __future__ import annotations

import hashlib
import os
import shlex
import subprocess
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from acting.worlds.episode import Episode
from acting.worlds.program import Program
from acting.worlds.world import World, blamed_on_world
from acting.worlds.world_spec import spec_of
from domains.registry import find_agent
from kr.limits import USUAL_LIMITS, Limits
from thinkaloud.evaluation.shipping import WorldCode

KEY_LENGTH = 16
UNFINISHED = ("crashed", "hung")


@dataclass(frozen=True)
class Contestant:
    """An agent: its name in reports, how the user named it, and the text of its files."""

    label: str
    argument: str
    program: Program

    @cached_property
    def fingerprint(self) -> str:
        return digest(list(self.program.sources.values()))


@dataclass(frozen=True)
class Settings:
    """What all games share. After `thinkaloud`, `command` and `flags` play one of them aloud."""

    code: WorldCode
    options: Mapping[str, Any]
    command: Sequence[str]
    flags: Sequence[str] = ()
    max_actions: int | None = None
    limits: Limits = USUAL_LIMITS
    #: What tells these games from those of another world or other options, besides `flags`.
    fingerprint: str = ""
    #: The option, and the flag, to which a `Case` gives its value.
    varied: str = ""

    @cached_property
    def words(self) -> list[str]:
        """The words of a command line that ask for these settings."""
        words = list(self.flags)
        if self.max_actions is not None:
            words += ["--max-actions", str(self.max_actions)]
        for name, bound in asdict(self.limits).items():
            if bound != getattr(USUAL_LIMITS, name):
                words += ["--limit", f"{name}={bound}"]
        return words


class Case(NamedTuple):
    """A file that sets one game apart, and what it holds."""

    file: str = ""
    value: object = None


class Game(NamedTuple):
    """One agent in the game of one seed."""

    contestant: Contestant
    settings: Settings
    seed: int
    case: Case = Case()

    @property
    def options(self) -> Mapping[str, Any]:
        own = {self.settings.varied: self.case.value} if self.case.file else {}
        return {**self.settings.options, **own}

    @property
    def key(self) -> str:
        """Changes with anything that could change the result."""
        who, settings = self.contestant, self.settings
        parts = [who.label, who.fingerprint, settings.words, self.seed, self.case.value]
        return digest(parts + [settings.fingerprint] * bool(settings.fingerprint))

    @property
    def command(self) -> str:
        """The command that plays this game again, aloud."""
        words = ["thinkaloud", *self.settings.command, "--agent", self.contestant.argument]
        words += [f"--{self.settings.varied}", self.case.file] if self.case.file else []
        words += [*self.settings.words, "--seed", str(self.seed)]
        return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)


@dataclass(frozen=True)
class Result:
    """How a game ended. One that crashed or hung has no score, and `problem` says why."""

    outcome: str
    score: float | None = None
    actions: int | None = None
    seconds: float = 0.0
    problem: str = ""
    figures: Mapping[str, float] = field(default_factory=dict)


@dataclass(frozen=True)
class Tournament:
    """Every contestant plays every episode. Episode number n has the seed `first_seed + n`."""

    contestants: Sequence[Contestant]
    settings: Settings
    first_seed: int
    episodes: int
    cases: Sequence[Case] = ()
    has_figures: bool = False

    def __len__(self) -> int:
        return self.episodes * len(self.contestants)

    def __getitem__(self, number: int) -> Game:
        episode, side = divmod(number, len(self.contestants))
        case = self.cases[episode] if self.cases else Case()
        return Game(self.contestants[side], self.settings, self.first_seed + episode, case)

    def __iter__(self) -> Iterator[Game]:
        return map(self.__getitem__, range(len(self)))


def settings_for(
    world: World, typed: Sequence[str], max_actions: int | None, limits: Limits
) -> Settings:
    """The settings of games in a world that was made from these `--option` texts."""
    options = dict(world.made_with)
    # A file is read once, and travels with each game.
    if files := [name for name in spec_of(world).files if name in options]:
        with blamed_on_world("giving its options"):
            contents = world.options()
        options |= {name: contents[name] for name in files if name in contents}
    code = WorldCode.of(world.name)
    command = ["play", world.name, *(word for each in typed for word in ("--option", each))]
    fingerprint = digest([world.name, sorted(options.items()), code.sources])
    return Settings(code, options, command, (), max_actions, limits, fingerprint)


def enter(agents: Sequence[str], world: World, limits: Limits) -> list[Contestant]:
    """Load each agent once, so that a faulty file is one error and later edits change nothing."""
    if not agents:
        default = Episode(world).world.default_agent
        assert default is not None
        stem = os.path.splitext(os.path.basename(default))[0]
        agents = [os.fspath(default) if os.path.isfile(stem) else stem]
    contestants = []
    for number, agent in enumerate(agents, 1):
        episode = Episode(world, find_agent(world, agent), narration="quiet", limits=limits)
        label = f"{agent} ({number})" if agents.count(agent) > 1 else agent
        contestants.append(Contestant(label, agent, episode.program))
    return contestants


def digest(values: list[object]) -> str:
    return hashlib.sha256(ascii(values).encode()).hexdigest()[:KEY_LENGTH]
