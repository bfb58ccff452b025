"""A domain and its problem, as read. Names are in lower case, and a variable starts with `?`."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import product
from math import prod
from typing import NamedTuple, TypeAlias

from kr.errors import LimitError, Place
from kr.limits import Limits, how_to_raise
from kr.terms import Number

#: A predicate, function or action, and then its arguments.
Row: TypeAlias = tuple[str, ...]
#: Each variable with its types, of which a value needs one.
Typed: TypeAlias = tuple[tuple[str, tuple[str, ...]], ...]
OBJECT = ("object",)


class SignedAtom(NamedTuple):
    """A literal. Equality is the predicate `=`."""

    atom: Row
    positive: bool = True


class Joined(NamedTuple):
    """`and` if `every` part must hold, and otherwise `or`."""

    every: bool
    parts: tuple[Wff, ...]


class Ranging(NamedTuple):
    """`forall` if `every` value must satisfy the body, and otherwise `exists`."""

    every: bool
    variables: Typed
    body: Wff


#: In negation normal form. No variable of an action or a rule is bound twice.
Wff: TypeAlias = SignedAtom | Joined | Ranging
ALWAYS, NEVER = Joined(True, ()), Joined(False, ())


class SimpleEffect(NamedTuple):
    """One literal of an effect, with the `forall` and `when` that it stands under."""

    variables: Typed
    condition: Wff
    literal: SignedAtom


class ActionSchema(NamedTuple):
    """Its cost is the sum of `costs`, each a number or a function."""

    name: str
    parameters: Typed
    precondition: Wff
    updates: tuple[SimpleEffect, ...]
    observes: tuple[Row, ...]
    costs: tuple[Number | Row, ...]

    @property
    def head(self) -> Row:
        return (self.name, *dict(self.parameters))


class DerivedRule(NamedTuple):
    name: str
    parameters: Typed
    body: Wff
    place: Place


class Doubt(NamedTuple):
    """A `oneof` of the initial state if it is `exclusive`, and otherwise an `or`."""

    exclusive: bool
    members: tuple[Wff, ...]
    place: Place


@dataclass
class PddlProblem:
    """`members` has the objects of each type. Each of the `strata` negates only earlier ones.

    At the start the `facts` hold, the `unknown` atoms may, within the `doubts`, and no other does.
    """

    limits: Limits
    name: str = ""
    members: dict[str, dict[str, None]] = field(default_factory=dict)
    actions: list[ActionSchema] = field(default_factory=list)
    strata: list[list[DerivedRule]] = field(default_factory=list)
    facts: dict[Row, None] = field(default_factory=dict)
    unknown: dict[Row, None] = field(default_factory=dict)
    doubts: list[Doubt] = field(default_factory=list)
    hidden: list[tuple[list[SignedAtom], Place]] = field(default_factory=list)
    values: dict[Row, Number] = field(default_factory=dict)
    goal: Wff = ALWAYS
    has_costs: bool = False

    @cached_property
    def derived(self) -> set[str]:
        return {rule.name for stratum in self.strata for rule in stratum}

    @cached_property
    def changed(self) -> dict[str, None]:
        """The predicates that have an effect on them."""
        return {each.literal.atom[0]: None for action in self.actions for each in action.updates}

    def of_type(self, types: tuple[str, ...]) -> dict[str, None]:
        if len(types) == 1:
            return self.members[types[0]]
        return {name: None for each in types for name in self.members[each]}

    def assignments(self, variables: Typed) -> Iterator[dict[str, str]]:
        names, ranges = list(dict(variables)), [self.of_type(types) for _, types in variables]
        self.allow(prod(map(len, ranges)), f"values for {' '.join(names)}")
        return (dict(zip(names, values, strict=True)) for values in product(*ranges))

    def allow(self, count: int, things: str) -> None:
        if count > (most := self.limits.instances):
            raise LimitError(f"there are over {most:,} {things}; {how_to_raise('instances')}")


def joined(every: bool, parts: Iterable[Wff]) -> Wff:
    """Flattened, and without the parts that make no difference."""
    flat: list[Wff] = []
    for part in parts:
        flat += part.parts if isinstance(part, Joined) and part.every == every else [part]
    if Joined(not every, ()) in flat:
        return Joined(not every, ())
    return flat[0] if len(flat) == 1 else Joined(every, tuple(flat))


def opposite(wff: Wff) -> Wff:
    if isinstance(wff, SignedAtom):
        return SignedAtom(wff.atom, not wff.positive)
    if isinstance(wff, Joined):
        return Joined(not wff.every, tuple(map(opposite, wff.parts)))
    return Ranging(not wff.every, wff.variables, opposite(wff.body))


def required(wff: Wff) -> tuple[Wff, ...]:
    """The parts that must all hold."""
    return wff.parts if isinstance(wff, Joined) and wff.every else (wff,)


def literals_in(wff: Wff, scope: Typed = ()) -> Iterator[tuple[SignedAtom, Typed]]:
    """Each with the variables that are bound where it stands."""
    if isinstance(wff, SignedAtom):
        yield wff, scope
    elif isinstance(wff, Joined):
        for part in wff.parts:
            yield from literals_in(part, scope)
    else:
        yield from literals_in(wff.body, scope + wff.variables)


def predicates_in(wff: Wff) -> set[str]:
    return {literal.atom[0] for literal, _ in literals_in(wff)}


def filled(row: Row, values: Mapping[str, str]) -> Row:
    return tuple([values.get(each, each) for each in row])


def renamed(wff: Wff, values: Mapping[str, str]) -> Wff:
    """With these in place of its variables, bound ones included."""
    if isinstance(wff, SignedAtom):
        return SignedAtom(filled(wff.atom, values), wff.positive)
    if isinstance(wff, Joined):
        return Joined(wff.every, tuple([renamed(part, values) for part in wff.parts]))
    variables = tuple([(values.get(name, name), types) for name, types in wff.variables])
    return Ranging(wff.every, variables, renamed(wff.body, values))


def written(row: Row) -> str:
    """As the competitions write an action or an atom."""
    return f"({' '.join(row)})"
