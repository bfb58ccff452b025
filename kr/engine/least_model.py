"""All that follows from definite clauses, kept as rows, with no atoms, instances or reasons.

Rules are applied semi-naively. Each row counts its supports, so a loss deletes all that might
rest on it, and then brings back the rows that still have one.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator
from itertools import chain

from kr.engine.definite import (
    BeyondRowsError,
    Deduction,
    Definite,
    DefiniteClause,
    definite_rules,
    is_plain_atom,
)
from kr.engine.extents import Extent
from kr.engine.hypothesis import Hypothesis
from kr.engine.individuals import Opaque
from kr.engine.joins import Trigger
from kr.engine.layouts import Rows
from kr.formulas import Signature, signature
from kr.limits import Limits
from kr.terms import Compound, Term, row_of

# How many supports each of some rows has, has gained or has lost.
Counts = dict[Extent, dict[Compound, int]]
_FREE_TRIES = 1_000


class LeastModel:
    """`size` counts its rows, and `lost` those that it has ever deleted."""

    def __init__(self, limits: Limits, is_opaque: Opaque) -> None:
        self.limits = limits
        self.size = self.lost = self.instance_count = self._tried = 0
        self.is_growing = False
        self._is_opaque = is_opaque
        self._extents: dict[Signature, Extent] = {}
        self._clauses: dict[Hypothesis, list[DefiniteClause]] = {}
        self._concluding: dict[Extent, dict[DefiniteClause, None]] = {}

    def extent(self, predicate: Signature) -> Extent:
        extent = self._extents.get(predicate)
        if extent is None:
            extent = self._extents[predicate] = Extent(predicate)
        return extent

    def find(self, atom: Term) -> Extent | None:
        """The rows of a plain atom's predicate, if anything has mentioned it."""
        return self._extents.get((atom[0], len(atom)) if type(atom) is tuple else (atom, 0))

    def has(self, atom: Term) -> bool:
        extent = self.find(atom)
        return extent is not None and row_of(atom) in extent.supports

    def is_derived(self, extent: Extent) -> bool:
        return extent in self._concluding

    def change(self, leaving: Collection[Hypothesis], arriving: Collection[Hypothesis]) -> None:
        """Raises `BeyondRowsError` at once if one that arrives is not definite."""
        rules = {}
        for hypothesis in arriving:
            if (fact := hypothesis.fact) is None:
                rules[hypothesis] = definite_rules(hypothesis, self._is_opaque)
            elif not (fact[1] and is_plain_atom(fact[0])):
                raise BeyondRowsError
        fresh = self._take_away(leaving) if leaving else {}
        self.is_growing = True
        for extent, row in self._facts(arriving):
            extent.support((row,), fresh)
        self._spread(fresh)
        fresh = {}
        for hypothesis, definite in rules.items():
            self._clauses[hypothesis] = [self._start(each, hypothesis, fresh) for each in definite]
        self._spread(fresh)
        self.is_growing = False

    def _facts(self, hypotheses: Iterable[Hypothesis]) -> Iterator[tuple[Extent, Compound]]:
        for hypothesis in hypotheses:
            if fact := hypothesis.fact:
                yield self.find(fact[0]) or self.extent(signature(fact[0])), row_of(fact[0])

    def _start(self, rule: Definite, origin: Hypothesis, fresh: Counts) -> DefiniteClause:
        clause = DefiniteClause(rule, origin, self)
        self._concluding.setdefault(clause.head, {})[clause] = None
        for extent, trigger in clause.triggers:
            extent.triggers.add(trigger)
        if solutions := clause.all_solutions():
            clause.head.support(clause.conclude(solutions, 1), fresh)
        return clause

    def _spread(self, fresh: Counts) -> None:
        while fresh:
            for extent, rows in fresh.items():
                extent.add(rows)
                self.size += len(rows)
            added, fresh = fresh, {}
            for clause, solutions in self._instances_on(added):
                clause.head.support(clause.conclude(solutions, 1), fresh)

    def _take_away(self, leaving: Collection[Hypothesis]) -> Counts:
        """Delete all that these may have given. Gives those rows that have other supports."""
        doomed: Counts = {}
        gone: Counts = {}
        for extent, row in self._facts(leaving):
            extent.undermine((row,), doomed, gone)
        for clause in (each for held in leaving for each in self._clauses.pop(held, ())):
            clause.head.undermine(clause.conclude(clause.all_solutions(), -1), doomed, gone)
            del self._concluding[clause.head][clause]
            for extent, trigger in clause.triggers:
                extent.triggers.remove(trigger)
        while doomed:
            lost = list(self._instances_on(doomed))
            for extent, rows in doomed.items():
                gone.setdefault(extent, {}).update(extent.remove(rows))
                self.size, self.lost = self.size - len(rows), self.lost + len(rows)
            doomed = {}
            for clause, solutions in lost:
                clause.head.undermine(clause.conclude(solutions, -1), doomed, gone)
        return {each: {row: n for row, n in rows.items() if n} for each, rows in gone.items()}

    def _instances_on(self, changed: Counts) -> Iterator[tuple[DefiniteClause, Rows]]:
        """Each instance that has one of these rows as an antecedent, once."""
        seeds: dict[Trigger[DefiniteClause], Rows] = {}
        for extent, rows in changed.items():
            if extent.triggers:
                extent.triggers.sow(rows, seeds)
        triggers: dict[DefiniteClause, list[Trigger[DefiniteClause]]] = {}
        for trigger in seeds:
            triggers.setdefault(trigger.owner, []).append(trigger)
        for clause, fired in triggers.items():
            found = [clause.solutions(each.join, seeds[each]) for each in fired]
            yield clause, found[0] if len(found) == 1 else [*dict.fromkeys(chain(*found))]

    def largest_rule(self) -> Hypothesis | None:
        clauses = chain.from_iterable(self._concluding.values())
        largest = max(clauses, key=lambda clause: clause.instances, default=None)
        return largest.origin if largest else None

    def only_deduction(self, atom: Term) -> Deduction | None:
        """How an atom follows, unless there is a choice, which is the network's to make."""
        if (extent := self.find(atom)) is None or extent.supports.get(row_of(atom)) != 1:
            return None
        clauses = self._concluding.get(extent, {})
        self._tried += len(clauses)
        # By now the network, which keeps its reasons, would have been the cheaper way.
        if self._tried > self.size + _FREE_TRIES:
            return None
        deductions = (clause.deduction(atom) for clause in clauses)
        try:
            return next(filter(None, deductions), None)
        except BeyondRowsError:
            # Read from its head, a rule has met a calculation that fails.
            return None
