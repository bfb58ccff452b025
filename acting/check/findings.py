"""What a check is told, and what it reports."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import TypeAlias

from kr.errors import Place
from kr.records import NamedTuple

#: That of a bare symbol is None.
Arity: TypeAlias = int | None


class Finding(NamedTuple):
    """One likely mistake. `kind` names the check that found it."""

    place: Place
    kind: str
    message: str


@dataclass(frozen=True, slots=True)
class Given:
    """What a world or Python supplies: each name's arities, which are empty if any will do.

    `symbols` are those that were seen in a world's acts, percepts and scene, arguments included.
    """

    acts: Mapping[str, frozenset[Arity]] = field(default_factory=dict)
    predicates: Mapping[str, frozenset[Arity]] = field(default_factory=dict)
    symbols: frozenset[str] = frozenset()

    def with_names(self, names: Iterable[str]) -> Given:
        """This, and some names that may be acts or predicates of any arity."""
        extra = dict.fromkeys(names, frozenset[Arity]())
        return Given({**extra, **self.acts}, {**extra, **self.predicates}, self.symbols)
