"""Taxi, for the commands."""

from acting.worlds.world_spec import WorldSpec
from domains.taxi.world import taxi

SPEC = WorldSpec(taxi, figures=lambda world: {"won": world.outcome() == "done"})
