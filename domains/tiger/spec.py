"""The tiger problem, for the commands."""

from acting.worlds.world_spec import WorldSpec
from domains.tiger.world import TigerWorld

SPEC = WorldSpec(
    TigerWorld,
    figures=lambda world: {"won": world.outcome() == "treasure"},
    scene="""
        draw place(?door) for member(?door, [left, right])
        draw mark(?door, tiger, T, red) for Tiger(?door)
        draw badge(?door, growl, "!", magenta) for Hear(?door)
        draw chance(?door, Tiger(?door), tiger) for member(?door, [left, right])
    """,
    truth=lambda world: [("Tiger", world.tiger)],
)
