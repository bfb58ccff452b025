"""Ceilings added together, which a solver that learns only clauses cannot do for itself.

If at most 10 things are mines and at most 20 are not, there are at most 30 things. Without that
sum, a 31st thing is refuted only by trying each way to choose the mines.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence

from kr.engine.problems import FEW
from kr.records import NamedTuple

# Literals of the solver that all hold.
Body = tuple[int, ...]


class Ceiling(NamedTuple):
    """At most `capacity` of the bodies hold."""

    capacity: int
    bodies: list[Body]


def added(one: Ceiling, others: Sequence[Ceiling]) -> tuple[int, list[list[Body]]]:
    """The capacity of the sum, and for each thing that it counts the bodies that make it count.

    Two bodies that differ on a claim are one thing, which counts once the rest of both holds.
    """
    unpaired = dict(enumerate(one.bodies))
    having: defaultdict[int, list[int]] = defaultdict(list)
    for position, body in reversed(unpaired.items()):
        for literal in body:
            having[literal].append(position)

    def merged(body: Body) -> list[Body]:
        for claim in body:
            while positions := having.get(-claim):
                if partner := unpaired.pop(positions.pop(), None):
                    rest = {*body} - {claim} | {*partner} - {-claim}
                    alone = [each for each in (body, partner) if not rest.issubset(each)]
                    return [tuple(sorted(rest)), *alone]
        return [body]

    things = [merged(body) for other in others for body in other.bodies]
    things += [[body] for body in unpaired.values()]
    capacity = one.capacity + sum(other.capacity for other in others) - things.count([()])
    return capacity, [each for each in things if each != [()]]


def worth_adding(ceilings: Sequence[Ceiling]) -> Iterator[list[int]]:
    """By position: each two that count many claims opposite ways, and a whole with its parts."""
    counting: defaultdict[int, list[int]] = defaultdict(list)
    literals = [{literal for body in each.bodies for literal in body} for each in ceilings]
    for position, own in enumerate(literals):
        for literal in own:
            counting[literal].append(position)
    for position, own in enumerate(literals):
        shared: defaultdict[int, set[int]] = defaultdict(set)
        for literal in own:
            for other in counting.get(-literal, ()):
                shared[other].add(literal)
        parts: list[int] = []
        covered: set[int] = set()
        for size, other in sorted((len(claims), other) for other, claims in shared.items()):
            if size > FEW and other < position:
                yield [position, other]
            if size > FEW and covered.isdisjoint(shared[other]):
                parts.append(other)
                covered |= shared[other]
        if len(parts) > 1:
            yield [position, *parts]
