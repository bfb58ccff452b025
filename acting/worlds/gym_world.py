"""Any Gymnasium environment with discrete actions, as a world."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

import gymnasium
import numpy as np

from acting.worlds.specs import ActionSpec, Observation, ObservationSpec
from acting.worlds.world import World
from kr.errors import InputError
from kr.terms import Compound, Term


class GymWorld(World):
    """`acts` name the environment's actions in order, and `percepts` reads its observations.

    `percepts` is given observations in the environment's own form: an int for a `Discrete`
    space, a tuple for a `Tuple`, and so on.
    """

    salts_seed = True

    def __init__(
        self,
        env: gymnasium.Env[Any, Any],
        acts: Iterable[str | Compound],
        percepts: Callable[[Any], Iterable[Term]],
        briefing: Iterable[Term] = (),
        agent: str | Path | None = None,
    ) -> None:
        if isinstance(env, str):
            raise InputError(f"GymWorld takes an environment; give gymnasium.make({env!r})")
        actions, observations = env.action_space, env.observation_space
        if not isinstance(actions, gymnasium.spaces.Discrete):
            raise InputError(f"the environment needs Discrete actions, not {actions}")
        self.action_spec = ActionSpec(acts)
        if len(self.action_spec) != actions.n:
            raise InputError(
                f"the environment has {actions.n} actions, but {len(self.action_spec)} are named"
            )

        def decode(observation: Observation) -> Iterable[Term]:
            return percepts(_plain(gymnasium.spaces.unflatten(observations, observation)))

        self.observation_spec = ObservationSpec([gymnasium.spaces.flatdim(observations)], decode)
        self.env = env
        self.default_agent = None if agent is None else Path(agent)
        self._first_action = int(actions.start)
        self._briefing = tuple(briefing)
        self._seen: Any = None
        self._outcome = "unfinished"

    def reset(self, seed: int) -> None:
        # Gymnasium refuses negative seeds.
        self._seen, _ = self.env.reset(seed=seed % 2**64)
        self._outcome = "unfinished"

    def observe(self, actor: str) -> Observation:
        return np.asarray(gymnasium.spaces.flatten(self.env.observation_space, self._seen))

    def step(self, actor: str, action: int) -> float:
        self._seen, reward, terminated, truncated, _ = self.env.step(self._first_action + action)
        if terminated or truncated:
            self._outcome = "done" if terminated else "timeout"
        return float(reward)

    def is_done(self, actor: str) -> bool:
        return self._outcome != "unfinished"

    def briefing(self, actor: str) -> Sequence[Term]:
        return self._briefing

    def outcome(self) -> str:
        return self._outcome


def _plain(observation: Any) -> Any:
    """The observation with Python numbers for numpy's scalars, so that they can go in terms."""
    if isinstance(observation, tuple):
        return tuple(map(_plain, observation))
    if isinstance(observation, dict):
        return {key: _plain(part) for key, part in observation.items()}
    return observation.item() if isinstance(observation, np.generic) else observation
