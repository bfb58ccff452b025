"""An agent joins a model to a world: look, choose, act, remember."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections import deque
from functools import cached_property
from os import PathLike
from typing import Self

import numpy as np

from acting.mind import Mind
from acting.worlds.mind_model import MindModel
from acting.worlds.models import MEMORY_SIZE, Model, Transition
from acting.worlds.specs import ActionSpec, Observation, ObservationSpec
from acting.worlds.world import World, blamed_on_world
from kr.errors import InputError


class Agent(ABC):
    """The agent loop. `Actor` fills it in for any `World`; subclass this for anything else.

    Given a `Mind` as its model, it plays each game in a copy, which is `model.mind`.
    """

    #: It changes the world at each turn, which a mere thing in the world does not.
    has_transitions = True

    def __init__(
        self,
        observation_spec: ObservationSpec,
        action_spec: ActionSpec,
        model: Model | Mind,
        location: object = None,
    ) -> None:
        self.observation_spec = observation_spec
        self.action_spec = action_spec
        if isinstance(model, type | str | PathLike):
            fix = (
                f"{model.__name__}(...)" if isinstance(model, type) else "a Mind that has loaded it"
            )
            raise InputError(f"an agent's model is a Mind or a Model; give {fix}")
        if isinstance(model, Mind):
            model = MindModel(model.copy, observation_spec, action_spec)
        self.model = model
        self.location = location
        #: The latest transitions. A model with a memory shares it, and so can learn from them.
        self.memory: deque[Transition] = getattr(model, "memory", deque(maxlen=MEMORY_SIZE))

    @cached_property
    def action_space(self) -> list[int]:
        """The numbers of its actions, from 0."""
        return list(range(len(self.action_spec)))

    @abstractmethod
    def reset(self) -> None:
        """Get ready for a new game. An override calls this, to empty the memory."""
        self.memory.clear()

    @abstractmethod
    def pov(self, world: World) -> Observation:
        """What the agent senses now, as an array of the observation spec's shape."""

    @abstractmethod
    def get_action(self, state: Observation) -> int:
        """The number of the action to do next."""

    @abstractmethod
    def act(self, world: World, action: int) -> float:
        """Do the action, and give the reward."""

    @abstractmethod
    def is_done(self, world: World) -> bool:
        """Whether the game is over for this agent."""

    def add_memory(self, state: Observation, action: int, reward: float, done: bool) -> None:
        """Remember a step. The oldest is forgotten when the memory is full."""
        self.memory.append(Transition(state, action, reward, done))

    def transition(self, world: World) -> Transition:
        """Run one whole step, remember it, and give it."""
        # A copy, because the act may change a buffer that the world reuses.
        state = np.array(self.pov(world))
        action = self.get_action(state)
        reward = self.act(world, action)
        done = self.is_done(world)
        self.add_memory(state, action, reward, done)
        return Transition(state, action, reward, done)


class Actor(Agent):
    """The agent of one named actor in a `World`. The world's exceptions become `WorldError`."""

    name = "agent"
    #: What the last action paid each actor of the world, in their order.
    payout: tuple[float, ...] = ()

    @classmethod
    def of(cls, world: World, model: Model | Mind, name: str | None = None) -> Self:
        """An agent with the world's specs, who plays its first actor unless one is named."""
        if isinstance(world, type):
            raise InputError(f"an actor needs a world, not its class; give {world.__name__}()")
        actor = cls(world.observation_spec, world.action_spec, model)
        actor.name = world.actors[0] if name is None else name
        return actor

    def reset(self) -> None:
        super().reset()
        self.location = None
        self.model.reset()

    def pov(self, world: World) -> Observation:
        with blamed_on_world("being observed"):
            self.location = world.locate(self.name)
            return np.asarray(world.observe(self.name))

    def get_action(self, state: Observation) -> int:
        return self.model.take_action(state)

    def act(self, world: World, action: int) -> float:
        with blamed_on_world("taking a step"):
            self.payout = self._shares(world, world.step(self.name, action))
            self.location = world.locate(self.name)
        return self.payout[world.actors.index(self.name)]

    def is_done(self, world: World) -> bool:
        with blamed_on_world("deciding whether the game is over"):
            return bool(world.is_done(self.name))

    def _shares(self, world: World, reward: object) -> tuple[float, ...]:
        if isinstance(reward, int | float | np.number):
            return tuple([float(reward) if name == self.name else 0.0 for name in world.actors])
        if np.shape(np.asarray(reward)) != (len(world.actors),):
            raise TypeError(f"step() must give a number, or one for each actor, not {reward!r}")
        return tuple(np.asarray(reward, dtype=float).tolist())
