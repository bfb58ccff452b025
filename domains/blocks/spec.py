"""The blocks world, for the commands."""

from acting.worlds.world_spec import WorldSpec
from domains.blocks.world import BlocksWorld
from kr.terms import Term


def truth(world: BlocksWorld) -> list[Term]:
    return [
        *(("On", block, world.on.get(block, "hand")) for block in world.tower),
        *(("BelongsOn", block, base) for block, base in world.tower.items()),
    ]


SPEC = WorldSpec(
    BlocksWorld,
    figures=lambda world: {"won": world.outcome() == "built"},
    scene="""
        draw place(hand)
        draw place(table)
        draw on(?block, ?base) for On(?block, ?base)
        draw on(?block, hand) for Holding(?block)
        draw ground(?block, "in place", "*", green) for On(?block, ?p) and BelongsOn(?block, ?p)
    """,
    truth=truth,
)
