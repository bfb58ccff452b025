"""Taxi, for the commands."""

from acting.worlds.gym_world import GymWorld
from acting.worlds.world_spec import WorldSpec
from domains.taxi.world import taxi
from kr.terms import Term


def truth(world: GymWorld) -> list[Term]:
    """The driver sees all that there is."""
    return [*world.briefing("agent"), *world.observation_spec.percepts(world.observe("agent"))]


SPEC = WorldSpec(
    taxi,
    figures=lambda world: {"won": world.outcome() == "done"},
    scene="""
        draw link(?here, ?there) for Road(?here, ?way, ?there)
        draw agent(?here) for At(?here)
        draw ground(?c, stand, o, ?colour) for Stand(?colour, ?c)
        draw mark(?c, passenger, P, magenta) for Passenger(?stand) and Stand(?stand, ?c)
        draw badge(?c, aboard, p, magenta) for Passenger(taxi) and At(?c)
        draw mark(?c, destination, D, ?stand) for Bound(?stand) and Stand(?stand, ?c)
    """,
    truth=truth,
)
