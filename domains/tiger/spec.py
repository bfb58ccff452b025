"""The tiger problem, for the commands."""

from acting.worlds.world_spec import WorldSpec
from domains.tiger.world import TigerWorld

SPEC = WorldSpec(TigerWorld, figures=lambda world: {"won": world.outcome() == "treasure"})
