"""The Wumpus World for Gymnasium. Importing this module registers `Wumpus-v0`.

>>> env = gymnasium.make("domains.wumpus.gym:Wumpus-v0", size=(5, 3))
>>> env.reset(seed=1)[0].shape
(5,)
"""

from __future__ import annotations

from typing import Any, TypeAlias

import gymnasium
import numpy as np
from numpy.typing import NDArray

from acting.worlds.rewards import RewardAggregator
from acting.worlds.specs import Observation
from domains.wumpus.drawing import draw_pixels, draw_text
from domains.wumpus.picture import real_picture
from domains.wumpus.world import WumpusWorld
from kr.errors import InputError

Frame: TypeAlias = str | NDArray[np.uint8] | None

RENDERING: dict[str, Any] = {"render_modes": ["ansi", "rgb_array"], "render_fps": 4}
MAX_STEPS = 1_000


class WumpusEnv(gymnasium.Env[Observation, Any]):
    """One explorer. The keyword arguments are those of `WumpusWorld`."""

    metadata = RENDERING

    def __init__(self, render_mode: str | None = None, **options: Any) -> None:
        self.render_mode = checked_render_mode(render_mode)
        self.world = world_for_env(**options)
        if len(self.world.actors) > 1:
            raise InputError("a team needs the PettingZoo environment, TeamWumpusEnv")
        (self._actor,) = self.world.actors
        self.observation_space, self.action_space = spaces_of(self.world)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        super().reset(seed=seed)
        self.world.reset(int(self.np_random.integers(2**63)) if seed is None else seed)
        return self.world.observe(self._actor), {}

    def step(self, action: Any) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        # Gymnasium's own checker steps on past the end, so that must be harmless.
        over = self.world.is_done(self._actor)
        reward = 0.0 if over else float(self.world.step(self._actor, int(action)))
        done = self.world.is_done(self._actor)
        info = {"outcome": self.world.outcome()} if done else {}
        is_cut = info.get("outcome") == "timeout"
        return self.world.observe(self._actor), reward, done and not is_cut, is_cut, info

    def render(self) -> Any:
        return render_world(self.world, self.render_mode)


def world_for_env(rewards: RewardAggregator | None = None, **options: Any) -> WumpusWorld:
    """It gets its own aggregator, since a vector of environments gives them all the same one."""
    return WumpusWorld(rewards=None if rewards is None else rewards.clone(), **options)


def spaces_of(world: WumpusWorld) -> tuple[gymnasium.Space[Any], gymnasium.Space[Any]]:
    """New observation and action spaces for one actor."""
    (senses,) = world.observation_spec.shape
    return gymnasium.spaces.MultiBinary(senses), gymnasium.spaces.Discrete(len(world.action_spec))


def checked_render_mode(mode: str | None) -> str | None:
    """The mode, if it is one that can be drawn."""
    if mode not in (None, *RENDERING["render_modes"]):
        raise InputError(f"the render modes are ansi and rgb_array, not {mode!r}")
    return mode


def render_world(world: WumpusWorld, mode: str | None) -> Frame:
    """The real cave, as text or pixels."""
    if mode is None:
        return None
    return (draw_text if mode == "ansi" else draw_pixels)(real_picture(world))


gymnasium.register("Wumpus-v0", f"{__name__}:WumpusEnv", max_episode_steps=MAX_STEPS)
