"""Taking out of some rows the atoms that only need to have some value, where that is cheap.

The rows that remain allow the same values of the other atoms. What a rule merely defines, such as
a symptom that nobody has looked for, then no longer ties its causes together.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Container, Iterable, Sequence
from itertools import product

from kr.chance.rows import at_most, atoms_of, is_clause, not_all
from kr.engine.problems import Row

# An atom that would take more resolutions than this, or longer ones, is left for the count.
_MOST_PAIRS = 400
_LONGEST = 40


def eliminate(rows: Sequence[Row], kept: Container[int]) -> list[Row]:
    if all(abs(literal) in kept for _, terms in rows for literal, _ in terms):
        return list(rows)
    return _Elimination(rows, kept).run()


def without_autarkies(rows: Sequence[Row], kept: Container[int]) -> list[Row]:
    """Without the rows that are met by making some atoms true, or false, to no other row's harm.

    Rules that only derive things go this way, even if they are recursive.
    """
    for sign in (1, -1):
        users: defaultdict[int, list[Row]] = defaultdict(list)
        for row in rows:
            for atom in atoms_of([row]):
                if atom not in kept:
                    users[atom].append(row)
        pending = list(rows)
        for capacity, terms in pending:
            if (
                sum([n for each, n in terms if each * sign > 0 or abs(each) not in users])
                > capacity
            ):
                pending += [row for each, _ in terms for row in users.pop(abs(each), ())]
        rows = [row for row in rows if not any(abs(literal) in users for literal, _ in row[1])]
    return list(rows)


class _Elimination:
    """Stand-ins are replaced all at once, so that a long row is not rebuilt for each."""

    def __init__(self, rows: Iterable[Row], kept: Container[int]) -> None:
        self._kept = kept
        self._rows: dict[int, Row] = {}
        self._uses: defaultdict[int, dict[int, None]] = defaultdict(dict)
        self._serial = 0
        self._add(rows)

    def run(self) -> list[Row]:
        self._replace_stand_ins()
        self._resolve_all()
        while self._replace_stand_ins():
            self._resolve_all()
        return list(dict.fromkeys(self._rows.values()))

    def _add(self, rows: Iterable[Row]) -> None:
        for row in rows:
            self._serial += 1
            self._rows[self._serial] = row
            for literal, _ in row[1]:
                self._uses[literal][self._serial] = None

    def _remove(self, serials: Iterable[int]) -> list[Row]:
        removed = []
        for serial in list(serials):
            removed.append(self._rows.pop(serial))
            for literal, _ in removed[-1][1]:
                del self._uses[literal][serial]
        return removed

    def _loose(self, rows: Iterable[Row]) -> dict[int, None]:
        return {atom: None for atom in atoms_of(rows) if atom not in self._kept}

    def _resolve_all(self) -> None:
        pending = self._loose(self._rows.values())
        while pending:
            atom, _ = pending.popitem()
            instead = self._without(atom)
            if instead is not None:
                pending |= self._loose(self._remove([*self._uses[atom], *self._uses[-atom]]))
                self._add(instead)

    def _without(self, atom: int) -> list[Row] | None:
        """No more rows than the atom is in, which say as much without it."""
        uses = self._uses
        if len(uses[atom]) * len(uses[-atom]) > _MOST_PAIRS:
            return None
        yes, no = ([self._rows[serial] for serial in uses[each]] for each in (atom, -atom))
        if not (yes or no) or not all(map(is_clause, yes + no)):
            return None
        resolvents: list[Row] = []
        for (_, one), (_, other) in product(yes, no):
            if not any((-each, 1) in other for each, _ in one if abs(each) != atom):
                if len(resolvents) == len(yes) + len(no) or len(one) + len(other) > _LONGEST:
                    return None
                resolvents += not_all(*[each for each, _ in one + other if abs(each) != atom])
        return resolvents

    def _replace_stand_ins(self) -> bool:
        """A literal that only one other calls for may as well be that other, as in a tally.

        One that nothing calls for may as well be false.
        """
        meanings: dict[int, int | None] = {}
        for atom in self._loose(self._rows.values()):
            for literal in (atom, -atom):
                calls = self._uses[-literal]
                if not calls:
                    meanings[literal] = None
                elif len(calls) == 1 and (caller := self._caller(literal, next(iter(calls)))):
                    meanings[literal] = caller
                else:
                    continue
                break
        signed = [sign * literal for literal in meanings for sign in (1, -1)]
        for capacity, terms in self._remove({s: None for each in signed for s in self._uses[each]}):
            if not any(-literal in meanings for literal, _ in terms):
                meant = [(meanings.get(literal, literal), weight) for literal, weight in terms]
                self._add(at_most(capacity, [(each, weight) for each, weight in meant if each]))
        return bool(meanings)

    def _caller(self, literal: int, serial: int) -> int | None:
        """The literal of a kept atom that implies this one, if that is all that the row says."""
        capacity, terms = self._rows[serial]
        if capacity != 1 or len(terms) != 2 or terms[0][1] != 1:
            return None
        other = terms[terms[0][0] == -literal][0]
        return other if abs(other) in self._kept else None
