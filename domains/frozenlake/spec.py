"""FrozenLake, for the commands."""

from acting.worlds.world_spec import WorldSpec
from domains.frozenlake.world import frozen_lake

SPEC = WorldSpec(
    frozen_lake,
    scene="""
        draw agent(?c) for At(?c)
        draw ground(?c, ice, ".", cyan) for Ice(?c)
        draw mark(?c, hole, H, red) for Hole(?c)
        draw mark(?c, goal, G, yellow) for Goal(?c)
    """,
)
