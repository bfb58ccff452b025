"""Sensors as probability distributions, and the exact filter that inverts them."""

from __future__ import annotations

import random
from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Mapping, Sequence
from contextlib import suppress
from typing import Any, Generic, TypeAlias, TypeVar

import numpy as np

from kr.errors import InputError, ThinkaloudError

State = TypeVar("State", bound=Hashable)
Action = TypeVar("Action")
Seen = TypeVar("Seen")
Seed: TypeAlias = "random.Random | np.random.Generator | int"


def dice_from(seed: Seed) -> random.Random:
    """The generator itself, or one that is seeded by a number or from numpy's."""
    if isinstance(seed, random.Random):
        return seed
    return random.Random(
        int(seed.integers(2**63) if isinstance(seed, np.random.Generator) else seed)
    )


def hashable(observation: Any) -> Any:
    """The observation as a key, with tuples for arrays and lists.

    >>> hashable(np.array([[1, 0], [0, 1]]))
    ((1, 0), (0, 1))
    """
    if isinstance(observation, np.ndarray):
        observation = observation.tolist()
    return tuple(map(hashable, observation)) if isinstance(observation, list) else observation


class NotEnumerableError(ThinkaloudError):
    """A list of observations was needed from a sensor that has none."""


class ObservationFunction(ABC, Generic[State, Action, Seen]):
    """How likely each observation is, given an action and the state that followed it."""

    @abstractmethod
    def can_enumerate(self) -> bool:
        """Whether `all_observations` can list them."""

    def all_observations(self) -> Sequence[Seen]:
        """Every observation that any state can give, in a fixed order."""
        raise self._not_enumerable()

    @abstractmethod
    def probability(self, observation: Seen, state: State, action: Action) -> float:
        """The chance (or density) of this observation."""

    def distribution(self, state: State, action: Action) -> dict[Seen, float]:
        """The observations that have a chance, each with that chance. An array is its tuple."""
        if not self.can_enumerate():
            raise self._not_enumerable()
        chances = (
            (seen, self.probability(seen, state, action)) for seen in self.all_observations()
        )
        return {hashable(seen): chance for seen, chance in chances if chance > 0}

    def sample(self, state: State, action: Action, seed: Seed) -> Seen:
        """One observation, drawn with the caller's generator or from a number."""
        chances = self.distribution(state, action)
        drawn = dice_from(seed).choices(list(chances), list(chances.values()))[0]
        if type(drawn) is tuple:
            # It may be the key of an array.
            with suppress(NotEnumerableError):
                return next((e for e in self.all_observations() if hashable(e) == drawn), drawn)
        return drawn

    def _not_enumerable(self) -> NotEnumerableError:
        return NotEnumerableError(
            f"{type(self).__name__} cannot enumerate its observations, "
            "so it has no distribution, and needs a sample() of its own"
        )


class BayesFilter(Generic[State, Action, Seen]):
    """The exact distribution over a finite set of hidden states.

    `transition(state, action)` gives the chance of each next state. Without it, states persist.
    """

    def __init__(
        self,
        prior: Mapping[State, float],
        sensors: ObservationFunction[State, Action, Seen],
        transition: Callable[[State, Action], Mapping[State, float]] | None = None,
    ) -> None:
        if not any(prior.values()) or not all(weight >= 0 for weight in prior.values()):
            raise InputError("a prior needs weights of 0 or more, and not all 0")
        self.belief = _normalised(prior)
        self._sensors = sensors
        self._transition = transition

    def update(self, action: Action, observation: Seen) -> dict[State, float]:
        """Take account of an action and what it revealed, and give the new belief."""
        weights = {
            state: chance * self._sensors.probability(observation, state, action)
            for state, chance in self._predict(action).items()
        }
        if not any(weights.values()):
            raise InputError(f"no state that is still possible can give {observation!r}")
        self.belief = _normalised(weights)
        return self.belief

    def probability(self, state: State) -> float:
        """The present chance of one state."""
        return self.belief.get(state, 0.0)

    def _predict(self, action: Action) -> dict[State, float]:
        if self._transition is None:
            return self.belief
        predicted: dict[State, float] = {}
        for state, chance in self.belief.items():
            for successor, share in self._transition(state, action).items():
                predicted[successor] = predicted.get(successor, 0) + chance * share
        return predicted


def _normalised(weights: Mapping[State, float]) -> dict[State, float]:
    total = sum(weights.values())
    return {state: weight / total for state, weight in weights.items() if weight > 0}
