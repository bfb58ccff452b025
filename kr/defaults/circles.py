"""Excuses that no one order allows together.

An excuse puts the other members of its conflict before the instance that it drops. If `a` is
dropped for `d`, and `c` for `b`, while `a` beats `b` and `c` beats `d`, then each of the four must
come before the next. That takes two ties and two unrelated preferences, so the defaults are
compared first, and their instances only where the defaults leave room for a circle.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import count

from kr.defaults.default import Default, default_of
from kr.defaults.lookup import InstanceIndex
from kr.defaults.preferences import Preferences
from kr.defaults.projection import too_many_conflicts
from kr.defaults.specificity import constants_of
from kr.engine.network import Atom, Constraint
from kr.records import NamedTuple

# The default of the instance that is dropped, and those of the conflict's members.
_Kind = tuple[Default, tuple[Default, ...]]


class Excuse(NamedTuple):
    atom: Atom
    dropped: Atom
    members: Sequence[Atom]


class _Graph:
    """Leads from each excuse to those that must come after it. Excuses go by their numbers."""

    def __init__(self, kinds: list[_Kind], preferences: Preferences) -> None:
        import networkx

        self.kinds = set(kinds)
        self._preferences = preferences
        self._graph: networkx.DiGraph[int] = networkx.DiGraph()
        constants = {e for kind in kinds for default in kind[1] for e in constants_of(default)}
        self._dropped, self._kept = InstanceIndex(constants), InstanceIndex(constants)
        self._excuses: dict[int, Excuse] = {}
        self._serials = count()
        self._numbers: dict[Atom, int] = {}

    def add(self, excuse: Excuse) -> None:
        number = self._numbers[excuse.atom] = next(self._serials)
        self._excuses[number] = excuse
        self._graph.add_node(number)
        beats, dropped = self._preferences.beats, excuse.dropped
        kept = [each for each in excuse.members if each is not dropped]
        for later in self._kept.compared(dropped, partial(beats, dropped)):
            self._graph.add_edge(number, later)
        for member in kept:
            for earlier in self._dropped.compared(member, partial(beats, other=member)):
                self._graph.add_edge(earlier, number)
        self._dropped.add(dropped, number)
        for member in kept:
            self._kept.add(member, number)

    def remove(self, atom: Atom) -> None:
        if (number := self._numbers.pop(atom, None)) is not None:
            excuse = self._excuses.pop(number)
            self._graph.remove_node(number)
            for member in excuse.members:
                (self._dropped if member is excuse.dropped else self._kept).remove(member, number)

    def circles(self, starts: Iterable[Atom]) -> Iterator[list[Atom]]:
        """All that pass through these, and perhaps others."""
        import networkx

        graph, reached = self._graph, [self._numbers[each] for each in starts]
        seen = set(reached)
        for number in reached:
            reached += [each for each in graph[number] if each not in seen]
            seen.update(graph[number])
        for part in networkx.strongly_connected_components(graph.subgraph(seen).copy()):
            if len(part) > 1:
                for circle in networkx.chordless_cycles(graph.subgraph(part).copy()):
                    yield [self._excuses[number].atom for number in circle]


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
        self._has_new_kinds = self._has_new_ranks = False
        self._graph: _Graph | None = None
        self._added: dict[Atom, Excuse] = {}
        self._lemmas: dict[frozenset[Atom], Constraint] = {}
        self._through: dict[Atom, list[frozenset[Atom]]] = {}
        self._gone: list[frozenset[Atom]] = []

    def add(self, excuse: Excuse) -> None:
        if self._last[0] is not excuse.members:
            self._last = excuse.members, tuple(dict.fromkeys(map(default_of, excuse.members)))
        kind = self._kinds[excuse.atom] = default_of(excuse.dropped), self._last[1]
        self._has_new_kinds |= kind not in self._by_kind
        self._by_kind.setdefault(kind, {})[excuse.atom] = excuse
        if self._graph and kind in self._graph.kinds:
            self._added[excuse.atom] = excuse

    def remove(self, atom: Atom) -> None:
        if kind := self._kinds.pop(atom, None):
            del self._by_kind[kind][atom]
            self._added.pop(atom, None)
            self._gone += self._through.pop(atom, ())
            if self._graph:
                self._graph.remove(atom)

    def start_over(self) -> None:
        self._by_kind = {kind: excuses for kind, excuses in self._by_kind.items() if excuses}
        self._has_new_kinds = self._has_new_ranks = True

    def commit(self) -> bool:
        """Forbid each circle that there now is. True if that is a change."""
        if self._has_new_kinds:
            self._choose_kinds()
        if not (self._added or self._gone):
            return False
        circles = self._new_circles()
        gone = [e for e in dict.fromkeys(self._gone) if e in self._lemmas and e not in circles]
        new = [key for key in circles if key not in self._lemmas]
        self._gone = []
        for key in gone:
            self._allow(self._lemmas.pop(key))
        for key in new:
            self._lemmas[key] = self._forbid(circles[key])
            for atom in circles[key]:
                self._through.setdefault(atom, []).append(key)
        return bool(gone or new)

    def _choose_kinds(self) -> None:
        kinds = self._risky_kinds()
        if self._has_new_ranks or not self._graph or self._graph.kinds != set(kinds):
            self._graph = _Graph(kinds, self._preferences) if kinds else None
            self._added = {atom: e for kind in kinds for atom, e in self._by_kind[kind].items()}
            self._gone = list(self._lemmas)
        self._has_new_kinds = self._has_new_ranks = False

    def _new_circles(self) -> dict[frozenset[Atom], list[Atom]]:
        circles: dict[frozenset[Atom], list[Atom]] = {}
        added, self._added = self._added, {}
        if self._graph is None:
            return circles
        for excuse in added.values():
            self._graph.add(excuse)
        # Each excuse may have a circle of its own without that being a tangle.
        most = self._preferences.limits.default_conflicts + len(self._kinds)
        for circle in self._graph.circles(added):
            circles[frozenset(circle)] = circle
            if len(circles) > most:
                raise too_many_conflicts(self._preferences.limits)
        return circles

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
