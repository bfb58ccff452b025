"""Gymnasium's Taxi, with a street map in the driver's hand."""

from collections.abc import Iterator
from pathlib import Path

import gymnasium
from gymnasium.envs.toy_text.taxi import MAP, TaxiEnv

from acting.worlds import GymWorld
from kr.terms import Term

STANDS = ("red", "green", "yellow", "blue")
WAYS = ("south", "north", "east", "west")
_SIDE = 5


def taxi() -> GymWorld:
    """A passenger waits at one of four stands, and is bound for another."""
    # Gymnasium registers only its latest version of an environment.
    env = gymnasium.make(next(name for name in gymnasium.registry if name.startswith("Taxi-v")))
    town = env.unwrapped
    assert isinstance(town, TaxiEnv)

    def percepts(state: int) -> list[Term]:
        y, x, passenger, destination = town.decode(state)
        return [
            ("At", ("cell", x, y)),
            ("Passenger", (*STANDS, "taxi")[passenger]),
            ("Bound", STANDS[destination]),
        ]

    stands = zip(STANDS, town.locs, strict=True)
    return GymWorld(
        env,
        acts=[*(("go", way) for way in WAYS), "pickup", "dropoff"],
        percepts=percepts,
        briefing=[*_roads(), *(("Stand", name, ("cell", x, y)) for name, (y, x) in stands)],
        agent=Path(__file__).with_name("driver.snlog"),
    )


def _roads() -> Iterator[Term]:
    for y in range(_SIDE):
        for x in range(_SIDE):
            here, east, south = ("cell", x, y), ("cell", x + 1, y), ("cell", x, y + 1)
            if MAP[y + 1][2 * x + 2] == ":":
                yield from (("Road", here, "east", east), ("Road", east, "west", here))
            if y + 1 < _SIDE:
                yield from (("Road", here, "south", south), ("Road", south, "north", here))
