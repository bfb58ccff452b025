"""The Wumpus World and its agents. `gym` and `zoo` hold its two environments."""

from typing import TYPE_CHECKING

from acting.lazy import lazy_exports

__all__ = [
    "Cave",
    "ExactSensors",
    "ExplorationBonus",
    "NoisySensors",
    "Situation",
    "StandardScore",
    "WumpusWorld",
]

if TYPE_CHECKING:
    from domains.wumpus.cave import Cave
    from domains.wumpus.rewards import ExplorationBonus, StandardScore
    from domains.wumpus.sensors import ExactSensors, NoisySensors, Situation
    from domains.wumpus.world import WumpusWorld
else:
    __getattr__ = lazy_exports(__name__, __all__, ["cave", "sensors", "rewards", "world"])
