"""Excuses that no one order allows together.

An excuse puts the other members of its conflict before the instance that it drops. If `a` is
dropped for `d`, and `c` for `b`, while `a` beats `b` and `c` beats `d`, then each of the four must
come before the next. That takes two ties and two unrelated preferences, so the defaults are
compared first, and their instances only where the defaults leave room for a circle.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from kr.defaults.default import Default, default_of
from kr.defaults.preferences import Preferences
from kr.defaults.projection import too_many_conflicts
from kr.engine.network import Atom, Constraint

# The default of the instance that is dropped, and those of the conflict's members.
_Kind = tuple[Default, tuple[Default, ...]]


class Excuse(NamedTuple):
    atom: Atom
    dropped: Atom
    members: Sequence[Atom]


class Circles:
    def __init__(
        self,
        preferences: Preferences,
        forbid: Callable[[Iterable[Atom]], Constraint],
        allow: Callable[[Constraint], None],
    ) -> None:
        self._preferences = preferences
        self._forbid, self._allow = forbid, allow
        self._kinds: dict[Atom, _Kind] = {}
        self._by_kind: dict[_Kind, dict[Atom, Excuse]] = {}
        self._last: tuple[Sequence[Atom], tuple[Default, ...]] = ((), ())
        self._risky: list[_Kind] | None = []
        self._lemmas: dict[frozenset[Atom], Constraint] = {}
        self._is_stale = False

    def add(self, excuse: Excuse) -> None:
        if self._last[0] is not excuse.members:
            self._last = excuse.members, tuple(dict.fromkeys(map(default_of, excuse.members)))
        kind = self._kinds[excuse.atom] = default_of(excuse.dropped), self._last[1]
        if kind not in self._by_kind:
            self._by_kind[kind], self._risky = {}, None
        self._by_kind[kind][excuse.atom] = excuse
        self._is_stale |= self._risky is None or kind in self._risky

    def remove(self, atom: Atom) -> None:
        if kind := self._kinds.pop(atom, None):
            del self._by_kind[kind][atom]
            self._is_stale |= self._risky is None or kind in self._risky

    def start_over(self) -> None:
        self._by_kind = {kind: excuses for kind, excuses in self._by_kind.items() if excuses}
        self._risky, self._is_stale = None, True

    def commit(self) -> bool:
        """Forbid each circle that there now is. True if that is a change."""
        if not self._is_stale:
            return False
        self._is_stale = False
        if self._risky is None:
            self._risky = self._risky_kinds()
        circles = {frozenset(each): each for each in self._circles(self._risky)}
        gone = [key for key in self._lemmas if key not in circles]
        new = [key for key in circles if key not in self._lemmas]
        for key in gone:
            self._allow(self._lemmas.pop(key))
        for key in new:
            self._lemmas[key] = self._forbid(circles[key])
        return bool(gone or new)

    def _risky_kinds(self) -> list[_Kind]:
        """Those that are left when each that leads to no other has been taken out."""
        holding: dict[Default, list[_Kind]] = {}
        for kind in self._by_kind:
            for default in kind[1]:
                holding.setdefault(default, []).append(kind)
        beaten = self._preferences.may_beat
        after = {
            kind: {later for default in beaten(kind[0]) for later in holding.get(default, ())}
            for kind in self._by_kind
        }
        while ends := [kind for kind, later in after.items() if later.isdisjoint(after)]:
            for kind in ends:
                del after[kind]
        return list(after)

    def _circles(self, kinds: list[_Kind]) -> Iterable[list[Atom]]:
        excuses = [each for kind in kinds for each in self._by_kind[kind].values()]
        if len(excuses) < 2:
            return
        import networkx

        beats = self._preferences.beats
        graph = networkx.DiGraph(
            (i, j)
            for i, earlier in enumerate(excuses)
            for j, later in enumerate(excuses)
            if i != j
            and any(beats(earlier.dropped, e) for e in later.members if e is not later.dropped)
        )
        for number, circle in enumerate(networkx.chordless_cycles(graph)):
            if number > self._preferences.limits.default_conflicts:
                raise too_many_conflicts(self._preferences.limits)
            yield [excuses[i].atom for i in circle]
