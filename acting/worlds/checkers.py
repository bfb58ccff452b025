"""Checks that users can run on their own agents, sensors and aggregators.

Each returns nothing if all is well, and raises `ContractError` at the first broken promise.
"""

from __future__ import annotations

import copy
import math
import random
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

import numpy as np

from acting.worlds.agent import Agent
from acting.worlds.mind_model import FinishedError
from acting.worlds.observation import NotEnumerableError, ObservationFunction, hashable
from acting.worlds.rewards import RewardAggregator
from acting.worlds.world import World
from kr.errors import ThinkaloudError

_SAMPLES = 2_000


class ContractError(ThinkaloudError):
    """An implementation that does not keep a promise of its interface."""


def _require(kept: object, subject: object, promise: str) -> None:
    if not kept:
        raise ContractError(f"{type(subject).__name__}: {promise}")


@contextmanager
def _replacing(subject: object, method: str, stand_in: Callable[..., object]) -> Iterator[None]:
    setattr(subject, method, stand_in)
    try:
        yield
    finally:
        delattr(subject, method)


def check_agent(agent: Agent, world: Any, steps: int = 50) -> None:
    """Play up to `steps` steps, checking each part of the loop.

    A `World` is reset first. A world of any other kind must be at the start of a game.
    """
    _require(isinstance(agent, Agent), agent, "an agent must be an instance of Agent")
    _require(hasattr(agent, "memory"), agent, "__init__() must call Agent's own")
    _require(getattr(agent.memory, "maxlen", None), agent, "the memory must be a bounded deque")
    _start_game(agent, world)
    # A mind may end its `main()` before the game ends.
    with suppress(FinishedError):
        for _ in range(steps):
            _check_step(agent, world)
            if agent.is_done(world):
                break
    if isinstance(world, World):
        _start_game(agent, world)


def _start_game(agent: Agent, world: Any) -> None:
    if isinstance(world, World):
        world.reset(0)
    # What she remembers is hers, and the steps of the check stay there to be looked at.
    remembered = list(agent.memory)
    agent.reset()
    if not agent.memory:
        agent.memory.extend(remembered)
    _require(not agent.is_done(world), agent, "is_done() must be false in a fresh game")


def _check_step(agent: Agent, world: Any) -> None:
    seen, shape = agent.pov(world), agent.observation_spec.shape
    _require(isinstance(seen, np.ndarray), agent, "pov() must give a numpy array")
    _require(seen.shape == shape, agent, f"pov() must have the shape {shape}, not {seen.shape}")
    seen = seen.copy()
    _require(np.array_equal(seen, agent.pov(world)), agent, "pov() must change only with an act")
    before = agent.memory[-1] if agent.memory else None
    deeds = _watch_transition(agent, world)
    _require(len(deeds) == 1, agent, f"transition() must call act() once, not {len(deeds)} times")
    _require(
        agent.memory and agent.memory[-1] is not before, agent, "transition() must store its step"
    )
    state, action, reward, done = agent.memory[-1]
    _require(np.array_equal(state, seen), agent, "the memory must keep the state before the act")
    _require(isinstance(done, bool | np.bool_), agent, f"is_done() must give a bool, not {done!r}")
    _require(
        (action, reward, done) == (*deeds[0], agent.is_done(world)),
        agent,
        "the memory must keep the action, its reward, and whether the game then ended",
    )


def _watch_transition(agent: Agent, world: Any) -> list[tuple[int, float]]:
    """Each action that one `transition` does, with its reward. A bad one never reaches `act`."""
    act, last = agent.act, len(agent.action_spec) - 1
    deeds = []

    def checked_act(world: Any, action: int) -> float:
        _require(
            isinstance(action, int | np.integer) and 0 <= action <= last,
            agent,
            f"get_action() must give an int from 0 to {last}, not {action!r}",
        )
        reward = act(world, action)
        _require(
            isinstance(reward, int | float | np.number) and math.isfinite(reward),
            agent,
            f"act() must give a finite reward, not {reward!r}",
        )
        deeds.append((action, reward))
        return reward

    with _replacing(agent, "act", checked_act):
        agent.transition(world)
    return deeds


def check_observation_function(
    sensors: ObservationFunction[Any, Any, Any], cases: Iterable[tuple[Any, Any]]
) -> None:
    """Check that the methods agree with each other on each `(state, action)` of `cases`."""
    listed = list(cases)
    _require(listed, sensors, "the check needs at least one (state, action)")
    try:
        observations = list(sensors.all_observations())
    except NotEnumerableError:
        observations = None
    _require(
        sensors.can_enumerate() == (observations is not None),
        sensors,
        "can_enumerate() must say whether all_observations() works",
    )
    _require(
        observations is not None or type(sensors).sample is not ObservationFunction.sample,
        sensors,
        "one that cannot enumerate needs a sample() of its own",
    )
    for state, action in listed:
        case = f"after {action!r} in {state!r}"
        if observations is not None:
            _check_distribution(sensors, observations, state, action, case)
        first, second = random.Random(0), random.Random(0)
        samples = [sensors.sample(state, action, first) for _ in range(_SAMPLES)]
        again = [sensors.sample(state, action, second) for _ in range(_SAMPLES)]
        _require(
            all(map(_are_same, samples, again)),
            sensors,
            "sample() must draw only from the given generator",
        )
        _require(
            all(sensors.probability(seen, state, action) > 0 for seen in samples),
            sensors,
            f"sample() must not give an observation of probability 0, {case}",
        )
        counts = Counter(map(hashable, samples) if observations else ())
        for seen in observations or ():
            chance = sensors.probability(seen, state, action)
            slack = 5 * math.sqrt(_SAMPLES * chance * abs(1 - chance)) + 3
            _require(
                abs(counts[hashable(seen)] - _SAMPLES * chance) <= slack,
                sensors,
                f"sample() must give {seen!r} as often as probability() says, {case}",
            )


def _are_same(one: Any, other: Any) -> bool:
    return np.array_equal(one, other) if isinstance(one, np.ndarray) else bool(one == other)


def _check_distribution(
    sensors: ObservationFunction[Any, Any, Any],
    observations: list[Any],
    state: Any,
    action: Any,
    case: str,
) -> None:
    chances = {hashable(seen): sensors.probability(seen, state, action) for seen in observations}
    total = sum(chances.values())
    _require(len(chances) == len(observations), sensors, "each observation must be listed once")
    _require(
        math.isclose(total, 1) and min(chances.values()) >= 0,
        sensors,
        f"probabilities must be 0 or more and sum to 1, but they sum to {total} {case}",
    )
    given = sensors.distribution(state, action)
    _require(
        given.keys() == {seen for seen, chance in chances.items() if chance > 0}
        and all(math.isclose(chance, chances[seen]) for seen, chance in given.items()),
        sensors,
        f"distribution() must hold just the non-zero entries of probability(), {case}",
    )


def check_reward_aggregator(
    aggregator: RewardAggregator,
    steps: Sequence[Sequence[object]],
    actors: Sequence[str] = ("agent",),
    state: Any = None,
) -> None:
    """Check an aggregator on the events of a game, one list for each step."""
    _require(steps, aggregator, "the check needs the events of at least one step")
    _require(
        all(isinstance(kind, type) for kind in aggregator.get_interfaces()),
        aggregator,
        "get_interfaces() must list event classes",
    )

    def rewards(of: RewardAggregator, played: Sequence[Sequence[object]]) -> list[Any]:
        found = []
        for events in played:
            of.receive(events)
            reward = of.summarize_reward(state)
            _require(
                isinstance(reward, int | float | np.number | np.ndarray)
                and np.shape(reward) in {(), (len(actors),)}
                and np.isfinite(reward).all(),
                aggregator,
                f"summarize_reward() must give a float or an entry for each actor, not {reward!r}",
            )
            found.append(np.asarray(reward).tolist())
        return found

    aggregator.reset(actors)
    _check_queries(copy.deepcopy(aggregator), steps, state)
    unused = copy.deepcopy(aggregator)
    expected = rewards(aggregator, steps)
    aggregator.reset(actors)
    _require(
        rewards(aggregator, steps) == expected,
        aggregator,
        "reset() must forget the last game, so one with a memory needs its own reset(actors)",
    )
    for cut in range(0, len(steps), 1 + len(steps) // 20):
        aggregator.reset(actors)
        rewards(aggregator, steps[:cut])
        twin = copy.deepcopy(unused)
        twin.clone_from(aggregator)
        _require(
            rewards(twin, steps[cut:]) == rewards(aggregator, steps[cut:]) == expected[cut:],
            aggregator,
            "clone_from() must copy all of the state, and share none",
        )


def _check_queries(
    aggregator: RewardAggregator, steps: Sequence[Sequence[object]], state: Any
) -> None:
    """A query for an undeclared kind finds nothing, and so would silently pay nothing."""
    query, wanted = aggregator.query_events, aggregator.get_interfaces()

    def checked_query(kind: type) -> list[Any]:
        _require(
            any(issubclass(kind, each) or issubclass(each, kind) for each in wanted),
            aggregator,
            f"get_interfaces() must list {kind.__name__}, or no such event will reach it",
        )
        return query(kind)

    with _replacing(aggregator, "query_events", checked_query):
        for events in steps:
            aggregator.receive(events)
            aggregator.summarize_reward(state)
