"""Which atoms the draws decide, and a table of chances for each conditional variable.

An atom that the draws decide can be summed over like one of them. Only for the others must the
count ask whether *some* value will do, which is far harder.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import product
from math import prod

from kr.chance.resolution import eliminate
from kr.chance.rows import assume, atoms_of, exactly_one, is_plainly_impossible, not_all
from kr.chance.variables import (
    Guard,
    GuardedWeights,
    NewAtom,
    RandomVariable,
    defined,
    holds,
    name,
    spelled_out,
)
from kr.engine.problems import Row
from kr.records import NamedTuple

# A table with more rows than this, and than a few for each case, is written as rules instead.
_LONGEST_TABLE = 2048
_ROWS_A_CASE = 4
_LONGEST_DEFINITION = 40


class ConditionalTable(NamedTuple):
    """The case for each set of values of the parents. An observed atom may have none for some."""

    parents: list[RandomVariable]
    cases: dict[tuple[int, ...], GuardedWeights | None]


class BayesNet:
    """Takes variables with their parents first, and rows that have none of the `settled` literals.

    `owners` has the variable of each atom that is decided, and `values` what each can still be.
    """

    def __init__(
        self,
        variables: Sequence[RandomVariable],
        rows: Iterable[Row],
        settled: Collection[int],
        new_atom: NewAtom,
        best: bool,
    ) -> None:
        self.rows: list[Row] = []
        self.owners: dict[int, RandomVariable] = {}
        self.values: dict[RandomVariable, list[int]] = {}
        self.conditionals: dict[RandomVariable, ConditionalTable] = {}
        self._settled, self._new_atom, self._best = settled, new_atom, best
        self._waiting: defaultdict[int, list[tuple[Row, set[int]]]] = defaultdict(list)
        self._defining: defaultdict[int, list[Row]] = defaultdict(list)
        self._candidates: dict[int, None] = {}
        self._pending = {atom for variable in variables for atom in variable.atoms}
        for variable in variables:
            for atom in variable.parents:
                if atom not in self._pending and (atom in settled or -atom in settled):
                    self._admit(self.owners.get(atom) or defined([atom]))
            if variable.is_independent:
                self._admit(variable)
        self._add(rows)
        for variable in variables:
            if not variable.is_independent:
                self._define()
                self._take(variable)
        self._define()

    def _admit(self, variable: RandomVariable) -> None:
        self.values[variable] = variable.values(self._settled)
        for atom in variable.atoms:
            self.owners[atom] = variable
            for row, undecided in self._waiting.pop(atom, ()):
                undecided.remove(atom)
                self._notice(row, undecided)

    def _add(self, rows: Iterable[Row]) -> None:
        owners = self.owners
        for row in rows:
            self.rows.append(row)
            undecided = {abs(literal) for literal, _ in row[1] if abs(literal) not in owners}
            for atom in undecided:
                self._waiting[atom].append((row, undecided))
            self._notice(row, undecided)

    def _notice(self, row: Row, undecided: set[int]) -> None:
        if len(undecided) == 1:
            [atom] = undecided
            self._defining[atom].append(row)
            self._candidates[atom] = None

    def _define(self) -> None:
        """Admit each atom that cannot be both true and false for one value of those admitted."""
        while self._candidates:
            atom, _ = self._candidates.popitem()
            if atom in self.owners or atom in self._pending:
                continue
            rows = self._defining[atom]
            signs = {literal for _, terms in rows for literal, _ in terms if abs(literal) == atom}
            if len(signs) == 2 or any(len(terms) == 1 for _, terms in rows):
                both = [*_supposing(rows, atom), *_supposing(rows, -atom)]
                if self._is_impossible(both):
                    self._admit(defined([atom]))

    def _settle(self, atom: int) -> bool:
        """Admit an atom whose definition goes through others, if two copies of it must agree."""
        near: dict[Row, None] = {}
        reached = [atom]
        for each in reached:
            for row, undecided in self._waiting.get(each, ()):
                if len(near) < _LONGEST_DEFINITION and self._pending.isdisjoint(undecided):
                    near[row] = None
                    reached += sorted(undecided.difference(reached))
        twins = {each: self._new_atom() for each in reached}
        twins |= {-each: -twin for each, twin in twins.items()}
        copy = [(most, tuple([(twins.get(e, e), n) for e, n in terms])) for most, terms in near]
        if self._is_impossible([*near, *copy, *not_all(-atom), *not_all(twins[atom])]):
            self._admit(defined([atom]))
        return atom in self.owners

    def _is_impossible(self, rows: list[Row]) -> bool:
        atoms = atoms_of(rows)
        for variable in {self.owners[atom]: None for atom in atoms if atom in self.owners}:
            values = self.values[variable]
            if len(values) == 1:
                rows += [row for each in variable.literals(values[0]) for row in not_all(-each)]
            elif variable.atoms[1:]:
                members = [variable.atoms[v] for v in values if v < len(variable.atoms)]
                may_be_none = len(members) < len(values)
                rows += exactly_one([*members, self._new_atom()] if may_be_none else members)
        return is_plainly_impossible(rows)

    def _take(self, variable: RandomVariable) -> None:
        is_decided = all(atom in self.owners or self._settle(atom) for atom in variable.parents)
        self._pending.difference_update(variable.atoms)
        if is_decided and (conditional := self._tabulate(variable)):
            self.conditionals[variable] = conditional
            self._admit(variable)
            return
        draws, rows = spelled_out(variable, self._new_atom, self._best)
        kept = {*variable.atoms, *variable.parents, *(a for draw in draws for a in draw.atoms)}
        for draw in draws:
            self._admit(draw)
        if is_decided and self._always_applies(variable):
            possible = map(any, zip(*[case.weights for case in variable.cases], strict=True))
            self._admit(defined(variable.atoms, [int(each) for each in possible]))
        for atom in variable.atoms:
            self._candidates[atom] = None
            for literal in (atom, -atom):
                rows += not_all(-literal) if literal in self._settled else ()
        self._add(eliminate(rows, kept))

    def _always_applies(self, variable: RandomVariable) -> bool:
        rows: list[Row] = []
        named = [name(case.guard, rows, self._new_atom) for case in variable.cases]
        return self._is_impossible(rows + [row for each in named for row in not_all(each)])

    def _tabulate(self, variable: RandomVariable) -> ConditionalTable | None:
        parents = list({self.owners[atom]: None for atom in variable.parents})
        ranges = {parent: self.values[parent] for parent in parents}
        size = prod(map(len, ranges.values()))
        if size > max(_LONGEST_TABLE, _ROWS_A_CASE * len(variable.cases)):
            return None
        cases: dict[tuple[int, ...], GuardedWeights | None] = {}
        for case in reversed(variable.cases):
            for values in self._satisfying(case.guard, ranges):
                cases[values] = case
        if len(cases) < size:
            atom, *others = variable.atoms
            is_observed = atom in self._settled or -atom in self._settled
            if others or not is_observed or not variable.values(self._settled):
                return None
            cases = dict.fromkeys(product(*ranges.values())) | cases
        return ConditionalTable(parents, cases)

    def _satisfying(
        self, guard: Guard, ranges: dict[RandomVariable, list[int]]
    ) -> Iterator[tuple[int, ...]]:
        """The parents' values where the guard holds. Only what is not a conjunct is tried."""
        narrowed, rest = dict(ranges), []
        conjuncts = [guard]
        for each in conjuncts:
            if isinstance(each, int):
                owner = self.owners[abs(each)]
                value = owner.atoms.index(abs(each))
                narrowed[owner] = [v for v in narrowed[owner] if (v == value) == (each > 0)]
            elif each.inside and each.least == len(each.members) <= each.most:
                conjuncts += each.members
            else:
                rest.append(each)
        for values in product(*narrowed.values()):
            chosen = zip(narrowed, values, strict=True) if rest else ()
            true = {each.atoms[v] for each, v in chosen if v < len(each.atoms)}
            if all(holds(each, true) for each in rest):
                yield values


def _supposing(rows: Sequence[Row], literal: int) -> list[Row]:
    """What the rows ask of their other atoms if this literal is true."""
    outcome = assume(rows, [literal])
    if outcome is None:
        return not_all()
    return outcome[0] + [row for each in outcome[1] if each != literal for row in not_all(-each)]
