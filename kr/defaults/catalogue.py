"""The defaults that a mind holds, and the preferences that it has been told."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from typing import Protocol

from kr.errors import InputError
from kr.journal import Cell, Journal, Table
from kr.matching import canonical
from kr.records import NamedTuple
from kr.spelling import Speller
from kr.statements import Normally, Prefer
from kr.terms import ALL, Bindings, Term, Var, row_of

_IMPLIED = "implied"


class Reading(NamedTuple):
    """What can be told of a test from its text: the `literals` that it reads among presumptions,
    the variables that it `binds`, and whether it also `reads_more` of the mind, or `calls_out`."""

    literals: tuple[Term, ...]
    binds: frozenset[Var]
    reads_more: bool
    calls_out: bool


class Tester(Protocol):
    """Knows the conditions, such as `unless`, which can be tested but not believed."""

    def is_test(self, atom: Term) -> bool: ...

    def is_built_in(self, name: Term) -> bool:
        """Whether `member` or its like has its usual meaning."""

    def reading(self, test: Term) -> Reading: ...

    def solve(self, test: Term, bindings: Bindings) -> Iterable[Bindings]: ...

    def instance(self, test: Term, bindings: Bindings) -> Term: ...

    def setting(self) -> object:
        """Changes whenever the other answers may."""


class DefaultCatalogue:
    """`held` has each statement with its age, under its name or else its formula."""

    def __init__(self, journal: Journal, on_change: Callable[[], None]) -> None:
        self.held: Table[Term, tuple[int, Normally]] = Table(journal, on_change=on_change)
        self.preferences: Table[tuple[str, str], Prefer] = Table(journal, on_change=on_change)
        self._clock = Cell(journal, 0)

    def clear(self) -> None:
        self.held.empty()
        self.preferences.empty()

    def declare(self, statement: Normally) -> None:
        """A default that takes the place of one of its name keeps the preferences."""
        self._clock.set(self._clock.value + 1)
        key = statement.name or unnamed(statement.formula)
        self.held.put(key, (self._clock.value, statement))

    def imply(self, wanted: Mapping[Term, Normally]) -> None:
        """Set the defaults that stand for parts of hypotheses. They are never listed or saved."""
        for key in [key for key in self.held if _is_implied(key) and row_of(key)[1] not in wanted]:
            self.held.put(key, None)
        for key, statement in wanted.items():
            if (_IMPLIED, key) not in self.held:
                self._clock.set(self._clock.value + 1)
                self.held.put((_IMPLIED, key), (self._clock.value, statement))

    def abandon(self, name: str) -> None:
        """What was preferred through it stays preferred."""
        self._check_name(name)
        self.held.put(name, None)
        above = [each for each in self.preferences.values() if each.worse == name]
        below = [each for each in self.preferences.values() if each.better == name]
        for each in above + below:
            self.preferences.put((each.better, each.worse), None)
        for each in (one._replace(worse=other.worse) for one in above for other in below):
            self.preferences.put((each.better, each.worse), each)

    def prefer(self, statement: Prefer) -> None:
        better, worse = statement.better, statement.worse
        self._check_name(better)
        self._check_name(worse)
        if path := self._path(worse, better):
            circle = " to ".join([better, *path])
            raise InputError(f"preferences cannot go round in a cycle, and this prefers {circle}")
        self.preferences.put((better, worse), statement)

    def _path(self, start: str, end: str) -> list[str]:
        below: dict[str, list[str]] = {}
        for better, worse in self.preferences:
            below.setdefault(better, []).append(worse)
        before, reached = {start: start}, [start]
        for name in reached:
            new = [each for each in below.get(name, ()) if each not in before]
            before |= dict.fromkeys(new, name)
            reached += new
        path = [end] if end in before else []
        while path and path[-1] != start:
            path.append(before[path[-1]])
        return path[::-1]

    def _check_name(self, name: str) -> None:
        if name not in self.held:
            near = Speller(each for each in self.held if type(each) is str).near(name)
            hint = f"did you mean {near}?" if near else f"name one with `normally {name}: ...`"
            raise InputError(f"there is no default named {name}; {hint}")

    def statements(self) -> list[Normally]:
        """From old to new."""
        told = (entry for key, entry in self.held.items() if not _is_implied(key))
        return [statement for _, statement in sorted(told, key=lambda entry: entry[0])]

    def in_order(self) -> list[Normally | Prefer]:
        """The statements that would make it again."""
        return [*self.statements(), *(self.preferences[pair] for pair in sorted(self.preferences))]


def _is_implied(key: Term) -> bool:
    return type(key) is tuple and key[0] == _IMPLIED


def opened(formula: Term) -> Term:
    """Without the `all` that may stand for its free variables."""
    while type(formula) is tuple and formula[0] is ALL:
        formula = formula[2]
    return formula


def unnamed(formula: Term) -> Term:
    """What all spellings of a default are held under."""
    return ("normally", canonical(opened(formula)))
