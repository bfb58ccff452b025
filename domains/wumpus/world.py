"""The Wumpus World, for one explorer or a team.

>>> world = WumpusWorld(cave=[". . G"])
>>> world.step("agent", ACTIONS.index(("forward",))), world.locate("agent")
(-1.0, (1, 0))
"""

from __future__ import annotations

import copy
import random
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import Any, Self

import numpy as np

from acting.mind import Mind
from acting.worlds.observation import ObservationFunction
from acting.worlds.rewards import Reward, RewardAggregator
from acting.worlds.specs import ActionSpec, Observation
from acting.worlds.world import World
from domains.wumpus import routes
from domains.wumpus.cave import (
    DIRECTIONS,
    HOME,
    PIT_CHANCE,
    Cave,
    Room,
    beside,
    check_recipe,
    parse_size,
)
from domains.wumpus.cave_files import load_cave, parse_cave
from domains.wumpus.events import Bumped, CaveEvent, Died, Grabbed, Left, Moved, Shot, Tried
from domains.wumpus.rewards import StandardScore
from domains.wumpus.rules import rules_named
from domains.wumpus.sensors import PERCEPTS, ExactSensors, NoisySensors, Senses, Situation
from kr.errors import InputError
from kr.limits import USUAL_LIMITS, Limits
from kr.terms import Term, number

AGENTS = Path(__file__).with_name("agents")
ACTIONS = ActionSpec(["forward", "left", "right", "grab", "shoot", "climb"])
CALL_SIGNS = ("alfa", "bravo", "charlie", "delta", "echo", "foxtrot", "golf", "hotel", "india")
FAULTY_NOISE = 0.3


@dataclass(slots=True)
class Explorer:
    """The real state of one actor. `fate` becomes "gold", "left", "died" or "timeout"."""

    name: str
    sensors: ObservationFunction[Situation, str | None, Senses]
    room: Room = HOME
    heading: int = DIRECTIONS.index("east")
    actions: int = 0
    has_arrow: bool = True
    has_gold: bool = False
    bumped: bool = False
    heard_scream: bool = False
    last_action: str | None = None
    fate: str | None = None
    senses: Senses | None = None


class WumpusWorld(World):
    """Plays in `cave` (a `Cave`, a name, a file or a list of rows), or in each seed's random cave.

    `noise` affects the actors named in `faulty`, or everybody if none is named.
    """

    name = "wumpus"
    observation_spec = PERCEPTS
    action_spec = ACTIONS
    salts_seed = True

    def __init__(
        self,
        cave: Cave | Path | Sequence[str] | None = None,
        *,
        size: Sequence[int] | str | int = (4, 4),
        pits: float = PIT_CHANCE,
        rules: str = "textbook",
        tell_size: bool = False,
        noise: float | None = None,
        team: int = 1,
        faulty: Sequence[str] = (),
        rewards: RewardAggregator | None = None,
        limits: Limits = USUAL_LIMITS,
    ) -> None:
        if type(team) is not int or not 1 <= team <= len(CALL_SIGNS):
            raise InputError(f"a team has 1 to {len(CALL_SIGNS)} members, not {team}")
        if team > 1:
            self.actors = CALL_SIGNS[:team]
        faulty = (faulty,) if isinstance(faulty, str) else tuple(faulty)
        for name in faulty:
            if name not in self.actors:
                team_is = (
                    f"the team is {', '.join(self.actors)}" if team > 1 else "there is no team"
                )
                raise InputError(f"{name} is not playing; {team_is}")
        if isinstance(cave, str | Path):
            cave = load_cave(cave, limits).cave
        elif cave is not None and not isinstance(cave, Cave):
            cave = parse_cave("\n".join(cave), limits=limits).cave
        width, height = parse_size(str(size)) if isinstance(size, str | int) else size
        self._recipe = (width, height, pits, rules, limits)
        check_recipe(width, height, pits, rules, limits if cave is None else USUAL_LIMITS)
        self._rules_name, self._rules = rules, rules_named(rules)
        self._given_cave = cave
        self._tell_size = tell_size
        self._noise = (FAULTY_NOISE if faulty else 0) if noise is None else noise
        self._faulty = faulty
        self.default_agent = AGENTS / ("team.snlog" if team > 1 else "cassie.snlog")
        self.rewards = StandardScore(self._rules.arrow) if rewards is None else rewards
        self.reset(0)

    def reset(self, seed: int) -> None:
        self.cave = self._given_cave or Cave.generate(seed, *self._recipe)
        self.wumpus_dead = False
        self.gold_taken = False
        self.events: list[CaveEvent] = []
        self.rewards.reset(self.actors)
        self._dice = random.Random(f"noise {seed}")
        self.explorers = {name: Explorer(name, self._sensors_of(name)) for name in self.actors}
        self._sense_all()

    def observe(self, actor: str) -> Observation:
        return np.array(self.explorers[actor].senses, dtype=np.int8)

    def step(self, actor: str, action: int) -> Reward:
        explorer, (name,) = self.explorers[actor], ACTIONS.act(action)
        if explorer.fate is not None:
            raise InputError(f"the game is over for {actor}; reset the world to play again")
        explorer.bumped = explorer.heard_scream = False
        explorer.last_action = name
        self.events = [Tried(actor, name)]
        getattr(self, f"_{name}")(explorer)
        self._count_action(explorer)
        self._sense(explorer)
        self.rewards.receive(self.events)
        return self.rewards.summarize_reward(self)

    def is_done(self, actor: str) -> bool:
        return self.explorers[actor].fate is not None

    def briefing(self, actor: str) -> Sequence[Term]:
        told: list[Term] = []
        if self._tell_size:
            told.append(("Size", self.cave.width, self.cave.height))
        if self._rules.is_mirrored:
            told.append(("Mirrored", "turns"))
        if self._is_noisy(actor):
            told.append(("Noise", number(Fraction(str(self._noise)))))
        if len(self.actors) > 1:
            told += [("Me" if name == actor else "Teammate", name) for name in self.actors]
        return told

    def equip(self, mind: Mind, actor: str) -> None:
        routes.attach(mind, self._rules.is_mirrored)

    def locate(self, actor: str) -> Room:
        return self.explorers[actor].room

    def outcome(self) -> str:
        """The first that applies to anybody: "gold", "timeout" (still inside), "died", "left"."""
        fates = [explorer.fate or "timeout" for explorer in self.explorers.values()]
        return min(fates, key=("gold", "timeout", "died", "left").index)

    def has_died(self, actor: str) -> bool:
        return self.explorers[actor].fate == "died"

    def epilogue(self) -> str:
        return " ".join(
            f"{'The agent' if len(self.actors) == 1 else one.name} "
            f"{'fell into the pit' if self.cave.has_pit(one.room) else 'met the wumpus'} "
            f"in {one.room}."
            for one in self.explorers.values()
            if one.fate == "died"
        )

    def options(self) -> dict[str, Any]:
        return {
            "cave": self.cave.rows(),
            "tell_size": self._tell_size,
            "noise": self._noise,
            "team": len(self.actors),
            "faulty": list(self._faulty),
        } | ({"rules": self._rules_name} if self._rules.is_mirrored else {})

    def clone(self) -> Self:
        twin = copy.copy(self)
        twin.explorers = {name: copy.copy(one) for name, one in self.explorers.items()}
        twin.rewards = self.rewards.clone()
        twin._dice = copy.copy(self._dice)
        return twin

    def scream(self) -> None:
        """Let every actor hear the wumpus scream, until that actor next acts."""
        for explorer in self.explorers.values():
            explorer.heard_scream = True
        self._sense_all()

    def _is_noisy(self, actor: str) -> bool:
        return self._noise != 0 and actor in (self._faulty or self.actors)

    def _sensors_of(self, actor: str) -> ExactSensors:
        return NoisySensors(self._noise) if self._is_noisy(actor) else ExactSensors()

    def _sense(self, explorer: Explorer) -> None:
        situation = Situation(
            self.cave, explorer.room, self.gold_taken, explorer.bumped, explorer.heard_scream
        )
        explorer.senses = explorer.sensors.sample(situation, explorer.last_action, self._dice)

    def _sense_all(self) -> None:
        for explorer in self.explorers.values():
            self._sense(explorer)

    def _count_action(self, explorer: Explorer) -> None:
        """A course stops a game by its own score, whatever the rewards are."""
        rules = self._rules
        explorer.actions += 1
        cost = explorer.actions + (0 if explorer.has_arrow else rules.arrow)
        if explorer.actions >= rules.last_action or cost >= rules.last_cost:
            explorer.fate = explorer.fate or "timeout"

    def _forward(self, explorer: Explorer) -> None:
        room = beside(explorer.room)[explorer.heading]
        if room not in self.cave:
            explorer.bumped = True
            self.events.append(Bumped(explorer.name))
            return
        explorer.room = room
        self.events.append(Moved(explorer.name, room))
        fell = self.cave.has_pit(room)
        if fell or (room == self.cave.wumpus and not self.wumpus_dead):
            explorer.fate = "died"
            self.events.append(Died(explorer.name, "pit" if fell else "wumpus"))

    def _left(self, explorer: Explorer) -> None:
        self._turn(explorer, -1)

    def _right(self, explorer: Explorer) -> None:
        self._turn(explorer, 1)

    def _turn(self, explorer: Explorer, rightward: int) -> None:
        clockwise = -rightward if self._rules.is_mirrored else rightward
        explorer.heading = (explorer.heading + clockwise) % len(DIRECTIONS)

    def _grab(self, explorer: Explorer) -> None:
        if explorer.room == self.cave.gold and not self.gold_taken:
            explorer.has_gold = self.gold_taken = True
            self.events.append(Grabbed(explorer.name))
            self._sense_all()

    def _shoot(self, explorer: Explorer) -> None:
        if not explorer.has_arrow:
            return
        explorer.has_arrow = False
        room = explorer.room
        while room in self.cave and room != self.cave.wumpus:
            room = beside(room)[explorer.heading]
        killed = room == self.cave.wumpus and not self.wumpus_dead
        self.events.append(Shot(explorer.name, killed))
        if killed:
            self.wumpus_dead = True
            self.scream()

    def _climb(self, explorer: Explorer) -> None:
        if explorer.room == HOME:
            explorer.fate = "gold" if explorer.has_gold else "left"
            self.events.append(Left(explorer.name, explorer.has_gold))
