"""Minds that act, and the interfaces that connect them to worlds.

Here are the interfaces and their checkers. `acting.worlds` has them too, with all that they use.
"""

from typing import TYPE_CHECKING

from acting.lazy import lazy_exports

__all__ = [
    "ActionSpec",
    "Agent",
    "ObservationFunction",
    "ObservationSpec",
    "RewardAggregator",
    "World",
    "WorldSpec",
    "check_agent",
    "check_observation_function",
    "check_reward_aggregator",
    "check_world",
]

if TYPE_CHECKING:
    from acting.worlds import (
        ActionSpec,
        Agent,
        ObservationFunction,
        ObservationSpec,
        RewardAggregator,
        World,
        WorldSpec,
        check_agent,
        check_observation_function,
        check_reward_aggregator,
        check_world,
    )
else:
    __getattr__ = lazy_exports(__name__, __all__, ["worlds"])
