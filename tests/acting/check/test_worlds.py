"""What `check --world` learns of a world's percepts."""

import sys

import pytest

TRAIL = """
import numpy as np
from acting.worlds import ActionSpec, ObservationSpec, World

def percepts(observation):
    mile, weather = observation.tolist()
    return [("Mile", mile), ["Dry", "Wet"][weather], *[("Found", "inn")] * (mile == 90)]

class Trail(World):
    actors = ("guide", "porter")
    action_spec = ActionSpec(["walk", "rest"])
    observation_spec = ObservationSpec([2], percepts)

    def reset(self, seed):
        self.mile = 0

    def briefing(self, actor):
        return [("Load", 3)] * (actor == "porter")

    def observe(self, actor):
        return np.array([self.mile, 0])

    def step(self, actor, action):
        self.mile += actor == "guide" and action == 0
        return 0.0

    def is_done(self, actor):
        return self.mile > 90
"""


@pytest.mark.parametrize(
    ("test", "status"), [("Found(inn)", 0), ("Wet", 0), ("Load(3)", 0), ("Fuond(inn)", 1)]
)
def test_a_percept_counts_though_random_play_by_the_first_actor_misses_it(command, test, status):
    agent = f"ActPlan(main(), first(if({test}, rest()), else(walk())))."
    result = command("check a.snlog --world trail:Trail", a_snlog=agent, trail_py=TRAIL)
    del sys.modules["trail"]
    assert result.status == status, result
    assert ("did you mean Found?" in result.out) == bool(status)
