"""What can happen in a cave. Reward aggregators choose among these classes."""

from __future__ import annotations

from dataclasses import dataclass

from domains.wumpus.cave import Room


@dataclass(frozen=True, slots=True)
class CaveEvent:
    """Something that happened to one actor."""

    actor: str


@dataclass(frozen=True, slots=True)
class Tried(CaveEvent):
    """An action was taken, whether or not anything came of it."""

    action: str


@dataclass(frozen=True, slots=True)
class Moved(CaveEvent):
    """The actor entered a room."""

    room: Room


@dataclass(frozen=True, slots=True)
class Bumped(CaveEvent):
    """The actor walked into a wall."""


@dataclass(frozen=True, slots=True)
class Shot(CaveEvent):
    """The actor used the arrow."""

    killed: bool


@dataclass(frozen=True, slots=True)
class Grabbed(CaveEvent):
    """The actor picked up the gold."""


@dataclass(frozen=True, slots=True)
class Died(CaveEvent):
    """The actor met a "pit" or the "wumpus"."""

    cause: str


@dataclass(frozen=True, slots=True)
class Left(CaveEvent):
    """The actor climbed out."""

    with_gold: bool
