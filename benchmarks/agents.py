"""How well the agents that plan do: `python -m benchmarks.agents`."""

from __future__ import annotations

import time
from typing import Any

from acting.worlds import Episode
from domains.playroom.world import Playroom
from domains.taxi.world import taxi


def shortest_trip(env: Any, seed: int) -> int:
    """The fewest actions that deliver, by breadth-first search of Gymnasium's own transitions."""
    start, _ = env.reset(seed=seed)
    steps, reached = {start: 1}, [start]
    for state in reached:
        for ((_, after, _, is_delivered),) in env.unwrapped.P[state].values():
            if is_delivered:
                return steps[state]
            if after not in steps:
                steps[after] = steps[state] + 1
                reached.append(after)
    raise AssertionError("every passenger can be delivered")


def _drives(seed: int) -> bool:
    world = taxi()
    ending = Episode(world, seed=seed, narration="quiet").play()
    return ending.outcome == "done" and len(ending.actions) == shortest_trip(world.env, seed)


def _builds(seed: int) -> bool:
    return Episode(Playroom(6, moves=3), seed=seed, narration="quiet").play().outcome == "built"


def main() -> None:
    for title, succeeds, games in (
        ("taxi, by a shortest route", _drives, 500),
        ("playroom, 6 blocks and 3 moves", _builds, 100),
    ):
        start = time.process_time()
        wins = sum(map(succeeds, range(games)))
        each = 1000 * (time.process_time() - start) / games
        print(f"{title}: {wins} of {games}, {each:.0f} ms a game", flush=True)


if __name__ == "__main__":
    main()
