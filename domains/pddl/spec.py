"""PDDL problems, for the commands."""

from acting.worlds.world_spec import WorldSpec
from domains.pddl.world import PddlWorld

SPEC = WorldSpec(
    PddlWorld,
    figures=lambda world: {"won": not world.has_failed()},
    files=("domain", "problem", "hidden"),
)
