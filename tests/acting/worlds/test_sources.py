"""Where the interfaces follow Sorrel, BURLAP, Maze and Gymnasium, they behave as those do."""

import gymnasium
import numpy as np
import pytest

from acting.worlds import (
    Actor,
    BayesFilter,
    NotEnumerableError,
    ObservationFunction,
    RandomModel,
    RewardAggregator,
    check_observation_function,
)
from domains.tiger.world import LISTEN, Ears, TigerWorld, tiger_filter
from domains.wumpus import (
    Cave,
    ExactSensors,
    ExplorationBonus,
    NoisySensors,
    Situation,
    StandardScore,
    WumpusWorld,
)
from domains.wumpus.events import Moved
from kr.errors import InputError


def test_an_agent_has_sorrels_attributes_and_forgets_on_reset():
    world = TigerWorld()
    agent = Actor.of(world, RandomModel(3))
    assert (agent.action_space, agent.has_transitions) == ([0, 1, 2], True)
    agent.transition(world)
    assert len(agent.model.memory) == 1
    agent.reset()
    assert len(agent.memory) == len(agent.model.memory) == 0


def test_a_list_of_observations_gives_no_distribution_unless_it_can_enumerate():
    class Partial(Ears):
        def can_enumerate(self):
            return False

    with pytest.raises(NotEnumerableError, match="Partial cannot enumerate"):
        Partial().distribution("left", LISTEN)
    with pytest.raises(NotEnumerableError):
        Partial().sample("left", LISTEN, 0)


@pytest.mark.parametrize(("sensors", "chance"), [(ExactSensors(), 1), (NoisySensors(0.1), 0.9)])
def test_the_caves_sensors_take_what_the_world_observes(sensors, chance):
    breezy, calm = (Situation(Cave(2, 1, pits=pits), (0, 0)) for pits in (((1, 0),), ()))
    seen = WumpusWorld(breezy.cave).observe("agent")
    for form in (seen, seen.astype(float), seen.tolist()):
        odds = BayesFilter({breezy: 1, calm: 1}, sensors)
        assert odds.update(None, form)[breezy] == pytest.approx(chance)
    with pytest.raises(InputError, match="one entry for each of breeze"):
        sensors.probability(np.zeros(3), calm, None)


def test_the_tigers_ears_take_what_the_world_observes():
    world = TigerWorld()
    world.step("agent", 0)
    ((_, door),) = [
        each
        for each in world.observation_spec.percepts(world.observe("agent"))
        if each[0] == "Hear"
    ]
    assert tiger_filter().update(LISTEN, world.observe("agent"))[door] == pytest.approx(0.85)


def test_a_sensor_of_ones_own_may_give_arrays():
    class Lamps(ObservationFunction):
        def can_enumerate(self):
            return True

        def all_observations(self):
            return list(np.eye(2, dtype=int))

        def probability(self, observation, state, action):
            return 0.75 if observation[state] else 0.25

    check_observation_function(Lamps(), [(0, None)])
    assert Lamps().distribution(0, None) == {(1, 0): 0.75, (0, 1): 0.25}
    assert Lamps().sample(0, None, 1).shape == (2,)


class Ours(RewardAggregator):
    def summarize_reward(self, state=None):
        return state


class Mazes(RewardAggregator):
    def summarize_reward(self, maze_state=None):
        return maze_state

    def clone_from(self, reward_aggregator):
        self.actors = reward_aggregator.actors


@pytest.mark.parametrize("make", [Ours, Mazes, lambda: Mazes() + StandardScore()])
def test_an_aggregator_takes_our_keywords_and_mazes(make):
    assert make().summarize_reward(state=7) == make().summarize_reward(maze_state=7) == 7
    original = make()
    original.reset(["a", "b"])
    for keyword in ("other", "reward_aggregator"):
        twin = make()
        twin.clone_from(**{keyword: original})
        assert twin.actors == ("a", "b")


def test_each_environment_of_a_vector_has_its_own_aggregator():
    bonus = ExplorationBonus(10)
    envs = gymnasium.make_vec("domains.wumpus.gym:Wumpus-v0", 3, cave=[". . G"], rewards=bonus)
    envs.reset(seed=0)
    assert envs.step(np.zeros(3, dtype=int))[1].tolist() == [10, 10, 10]
    assert bonus.query_events(Moved) == []


def test_so_has_each_environment_of_a_team():
    zoo = pytest.importorskip("domains.wumpus.zoo")
    bonus = ExplorationBonus(10)
    envs = [zoo.TeamWumpusEnv(cave=[". . G"], rewards=bonus) for _ in "12"]
    for env in envs:
        env.reset(seed=0)
    assert [env.step({"alfa": 0, "bravo": 1})[1]["alfa"] for env in envs] == [10, 10]
