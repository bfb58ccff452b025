"""The three interfaces, and that their checkers catch broken implementations."""

import random

import gymnasium
import numpy as np
import pytest

from acting.worlds import (
    Actor,
    BayesFilter,
    ContractError,
    GymWorld,
    NotEnumerableError,
    ObservationFunction,
    QLearner,
    RandomModel,
    RewardAggregator,
    check_agent,
    check_observation_function,
    check_reward_aggregator,
    check_world,
)
from domains.registry import SHIPPED, make_world
from domains.tiger.world import LISTEN, Ears, TigerWorld, tiger_filter
from domains.wumpus.cave import Cave
from domains.wumpus.events import Died, Moved, Tried
from domains.wumpus.rewards import ExplorationBonus, StandardScore
from domains.wumpus.sensors import ExactSensors, NoisySensors, Senses, Situation
from domains.wumpus.world import WumpusWorld
from kr.errors import InputError

BREEZY = Situation(Cave(2, 1, pits=((1, 0),)), (0, 0))
STEPS = [[Tried("a", "forward"), Moved("a", (x, 0))] for x in (1, 2, 1, 3)] + [[Died("b", "pit")]]


def variant(base, **methods):
    return type(f"Broken{base.__name__}", (base,), methods)


@pytest.mark.parametrize("name", SHIPPED)
def test_a_random_model_plays_any_world(name):
    world = make_world(name)
    check_world(world, steps=20)
    agent = Actor.of(world, RandomModel(len(world.action_spec), memory_size=3))
    for seed in range(5):
        world.reset(seed)
        last = agent.transition(world)
    assert len(agent.memory) == 3 and agent.memory[-1].state is last.state


def test_the_q_learner_learns_to_cross_the_lake():
    world = make_world("frozenlake")
    learner = QLearner(len(world.action_spec))
    agent = Actor.of(world, learner)

    def game():
        world.reset(0)
        while not agent.transition(world).done:
            pass
        prize = agent.memory[-1].reward
        learner.learn()
        return prize

    assert sum(game() for _ in range(10)) <= 2
    for _ in range(300):
        game()
    learner.exploration = 0
    assert game() == 1


@pytest.mark.parametrize(
    ("methods", "words"),
    [
        ({"pov": lambda self, world: [0, 0]}, "numpy array"),
        ({"pov": lambda self, world: np.zeros(3)}, "shape"),
        ({"pov": lambda self, world: np.random.random(2)}, "change only with an act"),
        ({"get_action": lambda self, state: 7, "act": lambda *_: 0.0}, "from 0 to 2"),
        ({"act": lambda *_: None}, "finite reward"),
        ({"is_done": lambda *_: None}, "bool"),
        ({"add_memory": lambda *_: None}, "store its step"),
    ],
)
def test_broken_agents_are_caught(methods, words):
    world = TigerWorld()
    with pytest.raises(ContractError, match=words):
        check_agent(variant(Actor, **methods).of(world, RandomModel(3)), world)


@pytest.mark.parametrize(
    ("methods", "words"),
    [
        ({"clone": lambda self: self}, "clone"),
        ({"reset": lambda self, seed: WumpusWorld.reset(self, random.getrandbits(32))}, "seed"),
        ({"options": lambda self: {"cave": self.cave}}, "JSON"),
    ],
)
def test_broken_worlds_are_caught(methods, words):
    with pytest.raises(ContractError, match=words):
        check_world(variant(WumpusWorld, **methods)(noise=0.5))


def test_wumpus_sensors():
    for sensors in (ExactSensors(), NoisySensors(0.1)):
        check_observation_function(sensors, [(BREEZY, None)])
    truth = Senses(True, False, False, False, False)
    assert ExactSensors().distribution(BREEZY, None) == {truth: 1}
    noisy = NoisySensors(0.1).distribution(BREEZY, None)
    assert sorted(noisy.values()) == pytest.approx([0.01, 0.09, 0.09, 0.81])
    assert max(noisy, key=noisy.get) == truth


@pytest.mark.parametrize(
    ("methods", "words"),
    [
        ({"probability": lambda *_: 0.5}, "sum to 1"),
        ({"can_enumerate": lambda _: False}, "can_enumerate"),
        ({"distribution": lambda *_: {"left": 0.85, "right": 0.15, None: 0}}, "non-zero"),
        ({"sample": lambda *_: random.choice(["left", "right"])}, "given generator"),
        ({"sample": lambda *_: None}, "probability 0"),
        ({"sample": lambda *_: "left"}, "as often"),
    ],
)
def test_broken_sensors_are_caught(methods, words):
    with pytest.raises(ContractError, match=words):
        check_observation_function(variant(Ears, **methods)(), [("left", LISTEN)])


def test_a_sensor_that_cannot_enumerate_says_so():
    class Ruler(ObservationFunction):
        def can_enumerate(self):
            return False

        def probability(self, observation, state, action):
            return float(state <= observation < state + 1)

    for ask in (Ruler().all_observations, lambda: Ruler().sample(0, None, random.Random())):
        with pytest.raises(NotEnumerableError, match="Ruler cannot enumerate"):
            ask()


def test_the_filter_on_the_tiger():
    check_observation_function(Ears(), [("left", LISTEN), ("right", ("open", "left"))])
    odds = tiger_filter()
    heard = [odds.update(LISTEN, side)["left"] for side in ("left", "left", "right")]
    assert heard == pytest.approx([0.85, 0.969799, 0.85], abs=1e-6)
    with pytest.raises(InputError, match="no state"):
        odds.update(LISTEN, None)
    assert odds.probability("left") == pytest.approx(0.85)


def test_the_filter_moves_the_state_before_it_observes():
    def wander(door, action):
        return {door: 0.75, "left" if door == "right" else "right": 0.25}

    odds = BayesFilter({"left": 1}, Ears(), wander)
    assert odds.update(LISTEN, "right")["right"] == pytest.approx(0.2125 / (0.2125 + 0.1125))


def test_aggregators_add_up_for_each_actor():
    both = StandardScore() + ExplorationBonus(5)
    check_reward_aggregator(both, STEPS, actors="ab")
    both.reset("ab")
    paid = []
    for events in STEPS:
        both.receive(events)
        paid.append(both.summarize_reward().tolist())
    assert paid == [[4, 0], [4, 0], [-1, 0], [4, 0], [0, -1000]]


def test_an_aggregator_is_shown_no_events_unless_it_asks():
    class Count(RewardAggregator):
        def summarize_reward(self, state=None):
            return float(len(self.query_events(object)))

    for counter, seen in (Count(), 0), (variant(Count, get_interfaces=lambda _: [Moved])(), 1):
        counter.receive(STEPS[0])
        assert counter.summarize_reward() == seen


@pytest.mark.parametrize(
    ("methods", "words"),
    [
        ({"clone_from": lambda self, other: None}, "copy all"),
        ({"clone_from": lambda self, other: vars(self).update(vars(other))}, "share none"),
        ({"reset": RewardAggregator.reset}, "forget"),
        ({"summarize_reward": lambda *_: np.zeros(3)}, "each actor"),
        ({"get_interfaces": lambda _: ["moved"]}, "event classes"),
    ],
)
def test_broken_aggregators_are_caught(methods, words):
    with pytest.raises(ContractError, match=words):
        check_reward_aggregator(variant(ExplorationBonus, **methods)(), STEPS, actors="ab")


def test_the_adapter_hands_over_observations_in_their_own_form():
    env = gymnasium.make("Blackjack-v1")
    world = GymWorld(env, ["stick", "hit"], lambda hand: [("Hand", *hand)])
    world.reset(1)
    (percept,) = world.observation_spec.percepts(world.observe("agent"))
    assert percept == ("Hand", *env.reset(seed=1)[0])
    assert {type(part) for part in percept[1:]} == {int}
    with pytest.raises(InputError, match="2 actions, but 1"):
        GymWorld(env, ["stick"], list)
