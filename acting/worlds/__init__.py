"""What a new world, agent, sensor or reward is built from, and the checkers for each."""

from __future__ import annotations

from typing import TYPE_CHECKING

from acting.lazy import lazy_exports
from acting.worlds.agent import Actor, Agent
from acting.worlds.checkers import (
    ContractError,
    check_agent,
    check_observation_function,
    check_reward_aggregator,
)
from acting.worlds.episode import Episode
from acting.worlds.mind_model import MindModel
from acting.worlds.models import Model, QLearner, RandomModel
from acting.worlds.observation import BayesFilter, NotEnumerableError, ObservationFunction
from acting.worlds.rewards import RewardAggregator
from acting.worlds.specs import ActionSpec, ObservationSpec
from acting.worlds.world import World
from acting.worlds.world_checker import check_world
from acting.worlds.world_spec import WorldSpec

__all__ = [
    "ActionSpec",
    "Actor",
    "Agent",
    "BayesFilter",
    "ContractError",
    "Episode",
    "GymWorld",
    "MindModel",
    "Model",
    "NotEnumerableError",
    "ObservationFunction",
    "ObservationSpec",
    "QLearner",
    "RandomModel",
    "RewardAggregator",
    "World",
    "WorldSpec",
    "check_agent",
    "check_observation_function",
    "check_reward_aggregator",
    "check_world",
]

if TYPE_CHECKING:
    from acting.worlds.gym_world import GymWorld
else:
    # Gymnasium is slow to import, and most games never need it.
    __getattr__ = lazy_exports(__name__, ["GymWorld"], ["gym_world"])
