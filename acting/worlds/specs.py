"""The two translations between a world's numbers and a mind's terms.

>>> ActionSpec(["listen", "open(left)"]).index(("open", "left"))
1
>>> import numpy as np
>>> ObservationSpec.flags([("Dry", "soil")]).percepts(np.array([0]))
[(NOT, ('Dry', 'soil'))]
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeAlias

from numpy.typing import NDArray

from acting.values import to_term
from kr.errors import InputError
from kr.syntax import parse_term
from kr.terms import Compound, Term, negate

Observation: TypeAlias = NDArray[Any]


def read_term(given: object) -> Term:
    """A term from a tuple, or from text in the language. Text with no bracket or ~ is one name."""
    if isinstance(given, str) and ("(" in given or given.startswith("~")):
        return parse_term(given, "<world>")
    return to_term(given)


def read_facts(facts: Iterable[object], source: str) -> list[Term]:
    """Terms from a world's list of them."""
    if facts is None or isinstance(facts, str):
        raise TypeError(f'{source} must give a list of facts, such as ["Size(3)"], not {facts!r}')
    return [read_term(fact) for fact in facts]


class ObservationSpec:
    """The shape of an observation, and the percept literals that it stands for."""

    def __init__(
        self, shape: Sequence[int], decode: Callable[[Observation], Iterable[Term]]
    ) -> None:
        if isinstance(shape, int):
            raise InputError(f"a shape is a list of sizes; write ObservationSpec([{shape}], ...)")
        self.shape = tuple(shape)
        self._decode = decode
        self._gives_terms = False

    @classmethod
    def flags(cls, propositions: Iterable[Term]) -> ObservationSpec:
        """One entry for each proposition, which is perceived false where the entry is 0."""
        _refuse_one_text(propositions, "ObservationSpec.flags")
        literals = [(negate(each), each) for each in map(read_term, propositions)]

        def decode(observation: Observation) -> list[Term]:
            if observation.shape != (len(literals),):
                shapes = f"{(len(literals),)}, not {observation.shape}"
                raise ValueError(f"an observation must have the shape {shapes}")
            flags = observation.tolist()
            return [pair[bool(flag)] for pair, flag in zip(literals, flags, strict=True)]

        spec = cls([len(literals)], decode)
        spec._gives_terms = True
        return spec

    def percepts(self, observation: Observation) -> list[Term]:
        """What a mind comes to believe on this observation."""
        facts = self._decode(observation)
        if self._gives_terms:
            return list(facts)
        return read_facts(facts, "the observation spec's function")


class ActionSpec:
    """The acts that a world offers, numbered from 0. A bare name `left` is the act `left()`."""

    def __init__(self, acts: Iterable[str | Compound]) -> None:
        _refuse_one_text(acts, "ActionSpec")
        self.acts: tuple[Compound, ...] = tuple(
            act if isinstance(act, tuple) else (act,) for act in map(read_term, acts)
        )
        self._indices = {act: index for index, act in enumerate(self.acts)}
        if not self.acts or len(self._indices) < len(self.acts):
            raise InputError("a world needs at least one act, and each only once")

    def __len__(self) -> int:
        return len(self.acts)

    def __contains__(self, act: Term) -> bool:
        return act in self._indices

    @property
    def names(self) -> list[str]:
        """The functors of the acts, each once."""
        return list(dict.fromkeys(act[0] for act in self.acts))

    def index(self, act: Compound) -> int:
        """The number of an act."""
        return self._indices[act]

    def act(self, action: int) -> Compound:
        """The act with this number."""
        if not 0 <= action < len(self.acts):
            raise InputError(f"actions are numbered 0 to {len(self.acts) - 1}, not {action}")
        return self.acts[action]


def _refuse_one_text(given: object, taker: str) -> None:
    """Each letter would be taken for a name."""
    if isinstance(given, str) and len(given) > 1:
        raise InputError(f"{taker} takes a list; write {taker}([{given!r}])")
