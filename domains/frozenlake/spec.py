"""FrozenLake, for the commands."""

from acting.worlds.world_spec import WorldSpec
from domains.frozenlake.world import frozen_lake

SPEC = WorldSpec(frozen_lake)
