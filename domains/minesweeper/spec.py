"""Minesweeper, for the commands."""

from acting.worlds.world_spec import WorldSpec
from domains.minesweeper.world import Minesweeper
from kr.terms import Term


def truth(world: Minesweeper) -> list[Term]:
    return [
        *world.briefing("agent"),
        *[("Mine", ("cell", *cell)) for cell in sorted(world.mines)],
        *[("Shows", ("cell", *cell), number) for cell, number in world.shown.items()],
        *([("Exploded", ("cell", *world.exploded))] if world.exploded else []),
    ]


SPEC = WorldSpec(
    Minesweeper,
    figures=lambda world: {"won": world.outcome() == "won"},
    scene="""
        draw grid(cell(1, 1), cell(?w, ?h)) for Size(?w, ?h)
        draw ground(?c, open, " ", green) for Shows(?c, ?n)
        draw label(?c, ?n) for Shows(?c, ?n) and ?n > 0
        draw mark(?c, explosion, X, yellow) for Exploded(?c)
        draw mark(?c, mine, "*", red) for Mine(?c)
    """,
    truth=truth,
)
