"""One independent part of what is undecided, made as small as it can be before it is counted."""

from __future__ import annotations

from collections.abc import Collection, Hashable, Sequence
from typing import NamedTuple

from kr.chance.counting import ModelCounter
from kr.chance.coverage import Distribution
from kr.chance.elimination import eliminate
from kr.chance.rows import assume, at_most, exactly_one, not_all
from kr.engine.problems import Row
from kr.terms import Term


class _Lump(NamedTuple):
    """Members of a distribution that no row tells apart. `atom` is true when one of them is."""

    atom: int
    weight: int


class Component:
    """`numbers` gives the solver's atom for each term. Only the `kept` can be asked about."""

    def __init__(
        self,
        counter: ModelCounter,
        numbers: dict[Term, int],
        rows: Sequence[Row],
        distributions: Sequence[Distribution],
        kept: Collection[int],
    ) -> None:
        self.numbers = numbers
        self.distributions = distributions
        self._counter = counter
        self._lumps: dict[int, tuple[_Lump, int]] = {}
        outcome = assume(rows, ())
        assert outcome is not None, "the hypotheses are consistent"
        self._settled = set(outcome[1])
        self._rows = eliminate(outcome[0], kept)
        for distribution in distributions:
            self._draw(distribution)
        counter.prepare(self._rows)

    def rows_about(self, terms: Sequence[Term]) -> list[Row]:
        """The part's rows, and more that give a meaning to those of the terms that they lack."""
        rows = list(self._rows)
        singled_out: dict[_Lump, dict[int, int]] = {}
        for atom in map(self.numbers.__getitem__, terms):
            if atom in self._lumps:
                lump, weight = self._lumps[atom]
                singled_out.setdefault(lump, {})[atom] = weight
            elif atom in self._settled or -atom in self._settled:
                rows += not_all(-atom if atom in self._settled else atom)
        for lump, members in singled_out.items():
            rows += self._single_out(lump, members)
        return rows

    def _single_out(self, lump: _Lump, members: dict[int, int]) -> list[Row]:
        """A member is true when its lump wins, and it wins a second draw within the lump."""
        counter = self._counter
        shares = [*members.values(), lump.weight - sum(members.values())]
        draws = [counter.load(counter.new_atom(), share) for share in shares]
        rows = exactly_one(draws)
        for member, draw in zip(members, draws, strict=False):
            rows += not_all(member, -lump.atom) + not_all(member, -draw)
            rows += not_all(-member, lump.atom, draw)
        return rows

    def _draw(self, distribution: Distribution) -> None:
        """Add the rows of a distribution, with one atom for each lump of its members."""
        counter, settled = self._counter, self._settled
        weights = {self.numbers[t]: n for t, n in distribution.weights.items() if t in self.numbers}
        weights = {atom: n for atom, n in weights.items() if -atom not in settled}
        if distribution.spare:
            weights[counter.new_atom()] = distribution.spare
        self._rows += [row for atom in weights if atom in settled for row in not_all(-atom)]
        self._rows += [row for atom, n in weights.items() if not n for row in not_all(atom)]
        entrants = []
        lumped: dict[int, int] = {}
        for members in self._alike(weights):
            total = sum([weights[member] for member in members])
            entrants.append(counter.load(counter.new_atom() if members[1:] else members[0], total))
            if members[1:]:
                lump = _Lump(entrants[-1], total)
                self._lumps.update((member, (lump, weights[member])) for member in members)
                lumped.update(dict.fromkeys(members, 0) | {members[0]: lump.atom})
        self._rows = [new for row in self._rows for new in _with_lumps(row, lumped)]
        self._rows += exactly_one(entrants)

    def _alike(self, members: Collection[int]) -> list[list[int]]:
        roles: dict[int, list[Hashable]] = {member: [] for member in members}
        for position, (_, terms) in enumerate(self._rows):
            for literal, weight in terms:
                if abs(literal) in roles:
                    roles[abs(literal)].append((position, literal > 0, weight))
        alike: dict[Hashable, list[int]] = {}
        for member, role in roles.items():
            alike.setdefault(tuple(role), []).append(member)
        return list(alike.values())


def _with_lumps(row: Row, lumped: dict[int, int]) -> list[Row]:
    """The first member of each lump stands for it, and the others, mapped to 0, are false."""
    capacity, terms = row
    kept = []
    for literal, weight in terms:
        atom = lumped.get(abs(literal), abs(literal))
        if atom:
            kept.append((atom if literal > 0 else -atom, weight))
        elif literal < 0:
            capacity -= weight
    return at_most(capacity, kept)
