"""Minesweeper, for the commands."""

from acting.worlds.world_spec import WorldSpec
from domains.minesweeper.world import Minesweeper

SPEC = WorldSpec(Minesweeper, figures=lambda world: {"won": world.outcome() == "won"})
