"""A team in the Wumpus World, for PettingZoo (the `pettingzoo` extra)."""

from __future__ import annotations

import random
from typing import Any

import gymnasium
import numpy as np

from acting.worlds.specs import Observation
from domains.wumpus.gym import (
    MAX_STEPS,
    RENDERING,
    Frame,
    checked_render_mode,
    render_world,
    spaces_of,
    world_for_env,
)
from kr.errors import InputError
from kr.extras import missing_extra

try:
    from pettingzoo import ParallelEnv  # type: ignore[import-untyped]
except ModuleNotFoundError as missing:
    raise ModuleNotFoundError(
        missing_extra("pettingzoo", "TeamWumpusEnv"), name=missing.name
    ) from None


class TeamWumpusEnv(ParallelEnv):  # type: ignore[misc]
    """Everybody acts once a step, in the order of `possible_agents`: the first grab gets the gold.

    The other keyword arguments are those of `WumpusWorld`.
    """

    metadata = RENDERING | {"name": "team_wumpus_v0"}

    def __init__(
        self,
        team: int = 2,
        max_cycles: int = MAX_STEPS,
        render_mode: str | None = None,
        **options: Any,
    ) -> None:
        self.render_mode = checked_render_mode(render_mode)
        self.world = world_for_env(team=team, **options)
        self.max_cycles = max_cycles
        self.possible_agents = list(self.world.actors)
        self.agents: list[str] = []
        self._spaces = {name: spaces_of(self.world) for name in self.possible_agents}
        self._seeds = random.Random()
        self._cycles = 0

    def observation_space(self, agent: str) -> gymnasium.Space[Any]:
        return self._spaces[agent][0]

    def action_space(self, agent: str) -> gymnasium.Space[Any]:
        return self._spaces[agent][1]

    def reset(
        self, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[dict[str, Observation], dict[str, dict[str, Any]]]:
        if seed is not None:
            self._seeds.seed(int(seed))
        self.world.reset(self._seeds.getrandbits(63) if seed is None else seed)
        self.agents = list(self.possible_agents)
        self._cycles = 0
        return {name: self.world.observe(name) for name in self.agents}, self._infos(self.agents)

    def step(self, actions: dict[str, int]) -> tuple[dict[str, Any], ...]:
        """Observations, rewards, terminations, truncations and infos, each by actor."""
        playing, world = self.agents, self.world
        for name in playing:
            if name not in actions:
                raise InputError(f"{name} is still playing, and needs an action")
            world.action_spec.act(int(actions[name]))
        totals = np.zeros(len(world.actors))
        was_dead = world.wumpus_dead
        for name in playing:
            totals += world.step(name, int(actions[name]))
        if world.wumpus_dead and not was_dead:
            # Those who acted after the shot have had no chance to observe its scream yet.
            world.scream()
        self._cycles += 1
        out_of_time = self._cycles >= self.max_cycles
        self.agents = [] if out_of_time else [name for name in playing if not world.is_done(name)]
        ended = [name for name in playing if world.explorers[name].fate not in (None, "timeout")]
        return (
            {name: world.observe(name) for name in playing},
            {name: float(totals[world.actors.index(name)]) for name in playing},
            {name: name in ended for name in playing},
            {name: name not in ended and name not in self.agents for name in playing},
            self._infos(playing),
        )

    def render(self) -> Frame:
        return render_world(self.world, self.render_mode)

    def _infos(self, names: list[str]) -> dict[str, dict[str, Any]]:
        fates = {name: self.world.explorers[name].fate for name in names}
        return {name: {"outcome": fate} if fate else {} for name, fate in fates.items()}
