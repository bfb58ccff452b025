"""The games of a tournament. Each holds all that it needs, so any machine can play it."""

from __future__ import annotations

import hashlib
import os
import shlex
import subprocess
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from typing import NamedTuple

from acting.worlds.episode import Episode
from acting.worlds.program import Program
from domains.registry import find_agent
from domains.wumpus.cave import PIT_CHANCE, Cave
from domains.wumpus.world import WumpusWorld
from kr.limits import USUAL_LIMITS, Limits

KEY_LENGTH = 16
UNFINISHED = ("crashed", "hung")
OUTCOMES = ("gold", "left", "died", "timeout", *UNFINISHED)


@dataclass(frozen=True)
class Contestant:
    """An agent: its name in reports, how the user named it, and the text of its files."""

    label: str
    argument: str
    program: Program

    @cached_property
    def fingerprint(self) -> str:
        return _digest(list(self.program.sources.values()))


@dataclass(frozen=True)
class Settings:
    """What all games share. Each field is also an option of `thinkaloud wumpus`."""

    size: tuple[int, int] = (4, 4)
    pits: float = PIT_CHANCE
    rules: str = "textbook"
    tell_size: bool = False
    noise: float = 0
    max_actions: int | None = None
    limits: Limits = USUAL_LIMITS

    def world(self, cave: Cave | None = None) -> WumpusWorld:
        return WumpusWorld(
            cave,
            size=self.size,
            pits=self.pits,
            rules=self.rules,
            tell_size=self.tell_size,
            noise=self.noise,
            limits=self.limits,
        )

    def options(self) -> list[str]:
        """The words of a command line that ask for these settings."""
        words: list[str] = []
        for name, value in _departures(self):
            if name == "limits":
                for limit, bound in _departures(self.limits):
                    words += ["--limit", f"{limit}={bound}"]
            elif name == "size":
                words += ["--size", "{}x{}".format(*self.size)]
            else:
                words += ["--" + name.replace("_", "-"), *([] if value is True else [str(value)])]
        return words


class Game(NamedTuple):
    """One agent in one cave: the file's, or else the random cave of the seed."""

    contestant: Contestant
    settings: Settings
    seed: int
    cave_file: str = ""
    cave: Cave | None = None

    @property
    def key(self) -> str:
        """Changes with anything that could change the result."""
        who = self.contestant
        return _digest([who.label, who.fingerprint, self.settings.options(), self.seed, self.cave])

    @property
    def command(self) -> str:
        """The command that plays this game again, aloud."""
        words = ["thinkaloud", "wumpus", "--agent", self.contestant.argument]
        words += ["--cave", self.cave_file] if self.cave_file else []
        words += [*self.settings.options(), "--seed", str(self.seed)]
        return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)


class Result(NamedTuple):
    """How a game ended. One that crashed or hung has no score, and `problem` says why."""

    outcome: str
    score: float | None = None
    actions: int | None = None
    seconds: float = 0.0
    problem: str = ""


@dataclass(frozen=True)
class Tournament:
    """Every contestant plays every cave. Cave number n goes with the seed `first_seed + n`."""

    contestants: Sequence[Contestant]
    settings: Settings
    first_seed: int
    episodes: int
    cave_files: Sequence[tuple[str, Cave]] = ()

    def __len__(self) -> int:
        return self.episodes * len(self.contestants)

    def __getitem__(self, number: int) -> Game:
        episode, side = divmod(number, len(self.contestants))
        source = self.cave_files[episode] if self.cave_files else ("", None)
        return Game(self.contestants[side], self.settings, self.first_seed + episode, *source)

    def __iter__(self) -> Iterator[Game]:
        return map(self.__getitem__, range(len(self)))


def enter(agents: Sequence[str], settings: Settings) -> list[Contestant]:
    """Load each agent once, so that a faulty file is one error and later edits change nothing."""
    contestants = []
    for number, agent in enumerate(agents, 1):
        world = settings.world()
        episode = Episode(
            world, find_agent(world, agent), narration="quiet", limits=settings.limits
        )
        label = f"{agent} ({number})" if agents.count(agent) > 1 else agent
        contestants.append(Contestant(label, agent, episode.program))
    return contestants


def _departures(record: Settings | Limits) -> list[tuple[str, object]]:
    """The fields that do not have their default value."""
    return [
        (field.name, value)
        for field in fields(record)
        if (value := getattr(record, field.name)) != field.default
    ]


def _digest(values: list[object]) -> str:
    return hashlib.sha256(ascii(values).encode()).hexdigest()[:KEY_LENGTH]
