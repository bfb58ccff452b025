"""Refusing conditional priors that depend on each other in a circle."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from kr.errors import InputError, Place
from kr.syntax import show
from kr.terms import Term

_LINKS_SHOWN = 6


def circular(atoms: Sequence[Term], place: Place | None = None) -> InputError:
    """Each atom is given the next, and the last is given the first."""
    names = [show(atom) for atom in (*atoms, atoms[0])]
    if len(names) > _LINKS_SHOWN:
        names[_LINKS_SHOWN - 2 : -1] = ["..."]
    return InputError(
        f"these priors form a cycle: {' is given '.join(names[:2])}"
        + "".join(f", which is given {name}" for name in names[2:])
        + ". Let each depend only on its causes",
        place,
    )


class Dependencies:
    """Which atoms are given which, by the priors that need no range."""

    def __init__(self) -> None:
        self._parents: defaultdict[Term, dict[Term, None]] = defaultdict(dict)
        self._children: defaultdict[Term, dict[Term, None]] = defaultdict(dict)

    def check(self, members: Sequence[Term], parents: Sequence[Term]) -> None:
        """Searches from both ends in turn, so a chain is cheap in whichever order it is told."""
        if all(parent in self._parents[member] for member in members for parent in parents):
            return
        upward = _paths(parents, self._parents, members)
        for up, down in zip(upward, _paths(members, self._children, parents), strict=False):
            if path := up or down[::-1]:
                raise circular([path[-1], *path[:-1]])

    def add(self, members: Sequence[Term], parents: Sequence[Term]) -> None:
        for member in members:
            for parent in parents:
                self._parents[member][parent] = self._children[parent][member] = None


def _paths(
    starts: Sequence[Term], links: Mapping[Term, Mapping[Term, None]], ends: Sequence[Term]
) -> Iterator[list[Term]]:
    """For each atom reached, the path to it if it is one of the ends, and else an empty one."""
    before: dict[Term, Term | None] = dict.fromkeys(starts)
    reached, wanted = list(before), set(ends)
    for atom in reached:
        path: list[Term] = []
        step = atom if atom in wanted else None
        while step is not None:
            path.append(step)
            step = before[step]
        yield path[::-1]
        for other in links.get(atom, ()):
            if other not in before:
                before[other] = atom
                reached.append(other)
