"""The Wumpus World, for the commands."""

from acting.worlds.world_spec import WorldSpec
from domains.wumpus.scene import ICONS, SCENE, truth
from domains.wumpus.world import WumpusWorld

SPEC = WorldSpec(
    WumpusWorld,
    agents="agents",
    scene=SCENE,
    truth=truth,
    icons=ICONS,
    files=("cave",),
    fullest={"tell_size": True, "noise": 0.1, "team": 2, "rules": "uci"},
)
