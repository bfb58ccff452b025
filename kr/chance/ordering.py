"""Which weighted atom a count should try first."""

from __future__ import annotations

import heapq
from collections.abc import Container, Sequence

from kr.engine.problems import Row

# A cut through more atoms than this has too many cases, so no order would help.
_WIDEST_CUT = 24


def urgency(rows: Sequence[Row], weighted: Container[int]) -> dict[int, float]:
    """A score for each weighted atom. Those in many short rows force the most."""
    scores: dict[int, float] = {}
    for _, terms in rows:
        share = 1 / len(terms) ** 3
        for literal, _ in terms:
            if literal in weighted:
                scores[abs(literal)] = scores.get(abs(literal), 0) + share
    return scores


def cutting_ranks(rows: Sequence[Row]) -> dict[int, int]:
    """Ranks in which the highest atoms cut the rest in two, and so on down; none if that fails.

    It is the order of taking out, again and again, the atom with the fewest neighbours.
    """
    if any(len(terms) > _WIDEST_CUT for _, terms in rows):
        return {}
    neighbours: dict[int, set[int]] = {}
    for _, terms in rows:
        atoms = [abs(literal) for literal, _ in terms]
        for atom in atoms:
            neighbours.setdefault(atom, set()).update(atoms)
    heights = dict.fromkeys(neighbours, 0)

    def cost(atom: int) -> tuple[int, int, int]:
        # Links of a chain tie with its ends, so that a chain is cut in the middle.
        return max(len(neighbours[atom]), 3), heights[atom], atom

    ranks: dict[int, int] = {}
    queue = sorted(map(cost, neighbours))
    while queue:
        entry = heapq.heappop(queue)
        width, height, atom = entry
        if atom in ranks or entry != cost(atom):
            continue
        if width > _WIDEST_CUT:
            return {}
        ranks[atom] = len(ranks)
        around = neighbours[atom] - {atom}
        for other in sorted(around):
            neighbours[other] |= around
            neighbours[other].remove(atom)
            heights[other] = max(heights[other], height + 1)
            heapq.heappush(queue, cost(other))
    return ranks
