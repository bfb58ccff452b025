"""What users write against the interfaces, rightly or wrongly, with no world or model of ours."""

import importlib
import random
import subprocess
import sys

import numpy as np
import pytest

from acting import (
    ActionSpec,
    Agent,
    ObservationFunction,
    ObservationSpec,
    RewardAggregator,
    check_agent,
    check_observation_function,
    check_reward_aggregator,
)
from acting.worlds import Actor, ContractError
from domains.tiger.world import LISTEN, Ears, TigerWorld
from domains.wumpus import Cave, ExplorationBonus, NoisySensors, Situation, StandardScore
from domains.wumpus.events import Bumped, Moved, Tried
from kr.terms import negate
from tests import ROOT
from thinkaloud import Mind

DOCS = ROOT / "docs"


class Walker(Agent):
    """Its world is a bare array, which it changes in place, and it has no model."""

    def reset(self):
        pass

    def pov(self, world):
        return world

    def get_action(self, state):
        return 0

    def act(self, world, action):
        world += [1, -1][action]
        return -1.0

    def is_done(self, world):
        return bool(world[0] >= 3)


def walker(**methods):
    kind = type("Walker", (Walker,), methods)
    return kind(ObservationSpec.flags(["Away"]), ActionSpec(["on", "back"]), model=None)


def test_an_agent_needs_neither_our_worlds_nor_our_models():
    agent = walker()
    check_agent(agent, np.zeros(1))
    assert [(step.state[0], step.done) for step in agent.memory] == [(0, 0), (1, 0), (2, 1)]
    assert "act" not in vars(agent)


def _forget_the_reward(agent, state, action, reward, done):
    Agent.add_memory(agent, state, action, 0.0, done)


@pytest.mark.parametrize(
    ("methods", "complaint"),
    [
        ({"get_action": lambda self, state: 2}, "from 0 to 1, not 2"),
        ({"transition": lambda self, w: self.add_memory(w, 0, 0.0, False)}, r"call act\(\) once"),
        ({"add_memory": _forget_the_reward}, "must keep the action, its reward"),
        ({"__init__": lambda self, *_, model: None}, "must call Agent's own"),
    ],
)
def test_the_checker_names_an_agents_fault(methods, complaint):
    with pytest.raises(ContractError, match=complaint):
        check_agent(walker(**methods), np.zeros(1))


def test_a_mind_is_a_model_and_each_game_gets_a_copy():
    mind, world = Mind("ActPlan(main(), snsequence(listen(), believe(Listened)))."), TigerWorld()
    agent = Actor.of(world, mind)
    check_agent(agent, world)
    assert [step.action for step in agent.memory] == [0]
    assert not list(mind.ask("Listened"))


@pytest.mark.parametrize("seeded", [int, random.Random, np.random.default_rng])
@pytest.mark.parametrize(
    ("sensors", "state"), [(Ears(), "left"), (NoisySensors(0.4), Situation(Cave(2, 1), (0, 0)))]
)
def test_a_sample_takes_any_kind_of_seed(seeded, sensors, state):
    first, again = ([sensors.sample(state, LISTEN, seeded(n)) for n in range(40)] for _ in "12")
    assert first == again and len(set(first)) > 1


class Rangefinder(ObservationFunction):
    def can_enumerate(self):
        return False

    def probability(self, observation, state, action):
        return float(0 <= observation[0] - state < 1)


def test_a_continuous_sensor_may_give_arrays_but_must_sample_them_itself():
    with pytest.raises(ContractError, match=r"needs a sample\(\) of its own"):
        check_observation_function(Rangefinder(), [(1, None)])

    class Sampled(Rangefinder):
        def sample(self, state, action, seed):
            return np.array([state + seed.random(), 0])

    check_observation_function(Sampled(), [(1, None)])


def test_the_checker_notices_a_query_for_events_that_were_not_declared():
    class Forgetful(RewardAggregator):
        def summarize_reward(self, state=None):
            return -float(len(self.query_events(Bumped)))

    with pytest.raises(ContractError, match=r"get_interfaces\(\) must list Bumped"):
        check_reward_aggregator(Forgetful(), [[Bumped("agent")]])


def test_aggregators_add_up_with_sum_and_only_to_each_other():
    total = sum([StandardScore(), ExplorationBonus(10)])
    total.receive([Tried("agent", "forward"), Moved("agent", (1, 0))])
    assert total.summarize_reward() == 9
    with pytest.raises(TypeError):
        total + 3


def test_specs_may_be_written_in_the_language():
    assert ActionSpec(["go()", "open(left)", "rest"]).acts == (("go",), ("open", "left"), ("rest",))
    spec = ObservationSpec([1], lambda seen: [f"At(cell({seen[0]}, 0))", "~Wet", "Dry"])
    assert spec.percepts(np.array([2])) == [("At", ("cell", 2, 0)), negate("Wet"), "Dry"]
    with pytest.raises(ValueError, match=r"the shape \(1,\), not \(2,\)"):
        ObservationSpec.flags(["Feel(jam)"]).percepts(np.array([0, 1]))


@pytest.mark.parametrize("package", ["acting", "acting.worlds", "domains.wumpus"])
def test_each_promised_name_is_there_and_in_the_manual(package):
    module = importlib.import_module(package)
    manual = "".join((DOCS / f"{page}.md").read_text("utf-8") for page in ("worlds", "wumpus"))
    for name in module.__all__:
        assert getattr(module, name).__name__ == name
        assert f"`{name}" in manual or f"{name}(" in manual, name
    assert not hasattr(module, "Explorer")


def test_importing_a_package_loads_nothing_heavy():
    code = "import sys, acting, domains.wumpus; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
