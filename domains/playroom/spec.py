"""The playroom, for the commands."""

from acting.worlds.world_spec import WorldSpec
from domains.playroom.world import Playroom

SPEC = WorldSpec(Playroom, figures=lambda world: {"won": world.outcome() == "built"})
