"""Which predicates of a problem may be unknown, and which must be followed start by start."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from domains.pddl.model import (
    ALWAYS,
    PddlProblem,
    Row,
    Typed,
    Wff,
    filled,
    literals_in,
    predicates_in,
)
from domains.pddl.simulator import PddlSimulator
from domains.pddl.starts import Starts, atoms_of, independent
from kr.errors import InputError, LimitError
from kr.limits import how_to_raise


class StartSpace(NamedTuple):
    """Atoms that bear on no others, and those of them that are true in each possible start."""

    atoms: list[Row]
    starts: list[list[Row]]


class Uncertainty:
    """A predicate is `tracked` if an effect's condition that may be unknown reads it or sets it.

    The others that may be unknown are `open`. Of those, the `drifting` are in doubts, and change.
    """

    def __init__(self, pddl: PddlProblem) -> None:
        self._pddl = pddl
        unknown = {atom[0] for atom in pddl.unknown}
        doubted = [{atom[0] for atom in atoms_of(each)} for each in pddl.doubts]
        unknown.update(*doubted)
        self.tracked = self._tracked(unknown, doubted)
        self.open = unknown - self.tracked
        self.drifting = self.open & set[str]().union(*doubted) & pddl.changed.keys()
        self.doubtful = unknown | self.tracked
        for rule in (rule for stratum in pddl.strata for rule in stratum):
            if read := predicates_in(rule.body) & self.doubtful:
                message = f"a derived predicate cannot rest on {min(read)}, which may be unknown"
                raise InputError(message, rule.place)
        self.observed = {e[0] for action in pddl.actions for e in action.observes}

    def _tracked(self, unknown: set[str], doubted: list[set[str]]) -> set[str]:
        updates = [each for action in self._pddl.actions for each in action.updates]
        links = [(predicates_in(e.condition), e.literal.atom[0]) for e in updates]
        tracked, size = set[str](), -1
        while size < (size := len(tracked)):
            for read, changed in links:
                if doubtful := read & (unknown | tracked):
                    tracked.update(doubtful, [changed])
            tracked.update(*(each for each in doubted if each & tracked))
        return tracked

    def is_certain(self, wff: Wff) -> bool:
        return self.doubtful.isdisjoint(predicates_in(wff))

    def denied(self) -> list[Row]:
        """The false atoms of open predicates that a condition, doubt or sensor could read."""
        pddl = self._pddl
        places = [(pddl.goal, ()), *((e.precondition, e.parameters) for e in pddl.actions)]
        asked = [
            (literal.atom, scope)
            for wff, parameters in places
            for literal, scope in literals_in(wff, parameters)
            if not literal.positive
        ]
        asked += [(atom, each.parameters) for each in pddl.actions for atom in each.observes]
        asked += [(atom, ()) for doubt in pddl.doubts for atom in atoms_of(doubt)]
        atoms = (
            e for atom, scope in asked if atom[0] in self.open for e in self._each(atom, scope)
        )
        return [e for e in dict.fromkeys(atoms) if e not in pddl.facts and e not in pddl.unknown]

    def sensed(self) -> dict[Row, None]:
        """Every atom that some action could observe."""
        patterns = [
            (e, action.parameters) for action in self._pddl.actions for e in action.observes
        ]
        return {atom: None for pattern in patterns for atom in self._each(*pattern)}

    def _each(self, atom: Row, scope: Typed) -> Iterator[Row]:
        variables = tuple(each for each in scope if each[0] in atom)
        return (filled(atom, values) for values in self._pddl.assignments(variables))

    @cached_property
    def components(self) -> list[StartSpace]:
        """Of the tracked atoms. All that has only one start makes one component."""
        pddl, starts = self._pddl, Starts(self._pddl)
        groups = [*map(atoms_of, pddl.doubts), *self._linked()]
        groups += ([atom] for atom in (*pddl.facts, *pddl.unknown, *self.sensed()))
        starts.assume()
        components, sure = [], StartSpace([], [[]])
        for atoms in independent([e for e in group if e[0] in self.tracked] for group in groups):
            facts = [each for each in atoms if each in pddl.facts]
            most = pddl.limits.possible_starts
            each_start = starts.among([each for each in atoms if each in pddl.unknown])
            found = [[*facts, *each] for each in islice(each_start, most + 1)]
            if len(found) > most:
                raise LimitError(
                    f"conditional effects tie together more than {most:,} possible initial states; "
                    + how_to_raise("possible_starts")
                )
            if len(found) > 1:
                components.append(StartSpace(atoms, found))
            else:
                sure.atoms.extend(atoms)
                sure.starts[0] += found[0]
        return components + [sure] * bool(sure.atoms)

    def _linked(self) -> Iterator[list[Row]]:
        """Each tracked atom that an effect may set, with the atoms that decide whether it does."""
        simulator = PddlSimulator(self._pddl)
        for action in simulator.actions():
            schema, values = simulator.schema_of(action)
            for variables, condition, (atom, _) in schema.updates:
                for more in self._pddl.assignments(variables) if atom[0] in self.tracked else ():
                    both = values | more
                    yield [filled(atom, both), *self._read_by(condition, both)]

    def _read_by(self, condition: Wff, values: dict[str, str]) -> Iterator[Row]:
        for literal, scope in literals_in(condition) if condition != ALWAYS else ():
            if literal.atom[0] in self.tracked:
                yield from self._each(filled(literal.atom, values), scope)
