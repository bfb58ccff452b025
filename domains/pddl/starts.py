"""The initial states that a problem allows, found by backtracking with unit propagation."""

from __future__ import annotations

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from random import Random

from domains.pddl.model import Doubt, Joined, PddlProblem, Row, SignedAtom, Wff, literals_in
from kr.errors import InputError, LimitError
from kr.limits import how_to_raise


def atoms_of(doubt: Doubt) -> list[Row]:
    return [literal.atom for member in doubt.members for literal, _ in literals_in(member)]


def independent(groups: Iterable[Sequence[Row]]) -> list[list[Row]]:
    """The atoms in the smallest parts that keep each group together."""
    homes: dict[Row, list[Row]] = {}
    for group in groups:
        parts = {id(part): part for part in (homes.setdefault(atom, [atom]) for atom in group)}
        largest = max(parts.values(), key=len, default=[])
        for part in parts.values():
            if part is not largest:
                largest += part
                homes.update(dict.fromkeys(part, largest))
    return list({id(part): part for part in homes.values()}.values())


def draw_start(pddl: PddlProblem, dice: Random) -> set[Row]:
    """One of the hidden states, if any are given. What it leaves open is false if it can be."""
    given, place = dice.choice(pddl.hidden) if pddl.hidden else ([], None)
    if (state := _drawn(pddl, given, None if place else dice)) is not None:
        return state
    if place and _drawn(pddl, [], None) is not None:
        raise InputError("the problem does not allow this hidden state", place)

    def is_too_many(count: int) -> bool:
        return _drawn(replace(pddl, doubts=pddl.doubts[: count + 1]), [], None) is None

    first = pddl.doubts[bisect_left(range(len(pddl.doubts)), True, key=is_too_many)]
    raise InputError("no initial state fits this and the rest of :init", first.place)


def _drawn(pddl: PddlProblem, given: list[SignedAtom], dice: Random | None) -> set[Row] | None:
    starts, state = Starts(pddl), set(pddl.facts)
    if not starts.assume(given):
        return None
    for part in independent([*map(atoms_of, pddl.doubts), *zip(pddl.unknown)]):
        if dice:
            dice.shuffle(part)
        if (found := next(starts.among(part, dice), None)) is None:
            return None
        state.update(found)
    return state


class Starts:
    """Atoms and compound members are numbered from 1, and a negative number is a negation."""

    def __init__(self, pddl: PddlProblem) -> None:
        self._pddl = pddl
        self._numbers: dict[Wff, int] = {}
        # Of each group of literals, no more may hold than it has `_room` for.
        self._groups: list[list[int]] = []
        self._room: list[int] = []
        self._watching: dict[int, list[int]] = defaultdict(list)
        self._trail: dict[int, None] = {}
        self._conflicts = 0
        for exclusive, members, _ in pddl.doubts:
            literals = list(dict.fromkeys(map(self._number, members)))
            self._at_most(len(literals) - 1, [-each for each in literals])
            if exclusive:
                self._at_most(1, literals)

    def assume(self, literals: Iterable[SignedAtom] = ()) -> bool:
        """Take on these and what the problem states, before any search. False if that cannot be."""
        pddl = self._pddl
        stated = [
            number if wff.atom in pddl.facts else -number
            for wff, number in self._numbers.items()
            if isinstance(wff, SignedAtom) and wff.atom not in pddl.unknown
        ]
        full = [group for group, room in zip(self._groups, self._room, strict=True) if not room]
        forced = [*stated, *(-each for group in full for each in group)]
        return min(self._room, default=0) >= 0 and self._set(
            [*forced, *map(self._number, literals)]
        )

    def among(self, atoms: Sequence[Row], dice: Random | None = None) -> Iterator[list[Row]]:
        """The true ones in each start. No doubt may join these atoms to others."""
        numbers = [self._number(SignedAtom(atom)) for atom in atoms]
        trail, position = self._trail, 0
        untried: list[tuple[int, int, int]] = []
        floor = len(trail)
        while True:
            while position < len(numbers) and self._is_set(numbers[position]):
                position += 1
            if position == len(numbers):
                yield [atom for atom, each in zip(atoms, numbers, strict=True) if each in trail]
                is_open = False
            else:
                choice = numbers[position] * (dice.choice((1, -1)) if dice else -1)
                untried.append((len(trail), position, -choice))
                is_open = self._set([choice])
            while not is_open:
                if not untried:
                    self._undo(floor)
                    return
                size, position, choice = untried.pop()
                self._undo(size)
                is_open = self._set([choice])

    def _is_set(self, number: int) -> bool:
        return number in self._trail or -number in self._trail

    def _number(self, wff: Wff) -> int:
        if isinstance(wff, SignedAtom) and not wff.positive:
            return -self._number(SignedAtom(wff.atom))
        if wff not in self._numbers:
            whole = self._numbers[wff] = len(self._numbers) + 1
            if isinstance(wff, Joined):
                sign = 1 if wff.every else -1
                parts = list(dict.fromkeys(sign * self._number(part) for part in wff.parts))
                self._at_most(len(parts), [*parts, -sign * whole])
                for part in parts:
                    self._at_most(1, [sign * whole, -part])
        return self._numbers[wff]

    def _at_most(self, most: int, literals: list[int]) -> None:
        for literal in literals:
            self._watching[literal].append(len(self._groups))
        self._groups.append(literals)
        self._room.append(most)

    def _set(self, pending: list[int]) -> bool:
        trail, room = self._trail, self._room
        while pending:
            if (literal := pending.pop()) in trail:
                continue
            if -literal in trail:
                return self._conflict()
            trail[literal] = None
            for group in self._watching[literal]:
                room[group] -= 1
            for group in self._watching[literal]:
                if room[group] < 0:
                    return self._conflict()
                if not room[group]:
                    pending += [-each for each in self._groups[group] if each not in trail]
        return True

    def _conflict(self) -> bool:
        self._conflicts += 1
        if self._conflicts > self._pddl.limits.solver_conflicts:
            message = f"an initial state is too hard to find; {how_to_raise('solver_conflicts')}"
            raise LimitError(message, self._pddl.doubts[0].place)
        return False

    def _undo(self, size: int) -> None:
        while len(self._trail) > size:
            for group in self._watching[self._trail.popitem()[0]]:
                self._room[group] += 1
