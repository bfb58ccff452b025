"""The blocks world, for the commands."""

from acting.worlds.world_spec import WorldSpec
from domains.blocks.world import BlocksWorld

SPEC = WorldSpec(BlocksWorld, figures=lambda world: {"won": world.outcome() == "built"})
