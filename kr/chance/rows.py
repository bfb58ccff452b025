"""The solver's rows, kept in one normal form, and what can be seen in them without a search."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from kr.engine.problems import Problem, Row

Terms = Iterable[tuple[int, int]]

_SHORT_SEARCH = 100


def at_most(capacity: int, terms: Terms) -> list[Row]:
    """The row, or none if it cannot be broken. Each atom stands once, the heaviest first."""
    weights: dict[int, int] = {}
    for literal, weight in terms:
        if -literal in weights:
            common = min(weight, weights[-literal])
            capacity, weight = capacity - common, weight - common
            weights[-literal] -= common
        weights[literal] = weights.get(literal, 0) + weight
    excess = sum(weights.values()) - capacity
    if excess <= 0:
        return []
    ordered = sorted([(-min(weight, excess), each) for each, weight in weights.items() if weight])
    if ordered and ordered[-1][0] == -excess:
        return [(len(ordered) - 1, tuple([(literal, 1) for _, literal in ordered]))]
    kept = tuple([(literal, -weight) for weight, literal in ordered])
    return [(sum([weight for _, weight in kept]) - excess, kept)]


def not_all(*literals: int) -> list[Row]:
    distinct = dict.fromkeys(literals, 1)
    return at_most(len(distinct) - 1, distinct.items())


def exactly_one(atoms: Sequence[int]) -> list[Row]:
    return at_most(1, [(atom, 1) for atom in atoms]) + not_all(*[-atom for atom in atoms])


def is_clause(row: Row) -> bool:
    """Whether the row only forbids all of its literals holding together."""
    capacity, terms = row
    return capacity == len(terms) - 1 and terms[0][1] == 1


def atoms_of(rows: Iterable[Row]) -> dict[int, None]:
    return {abs(literal): None for _, terms in rows for literal, _ in terms}


def assume(rows: Sequence[Row], literals: Iterable[int]) -> tuple[list[Row], list[int]] | None:
    """The rows left open by these literals, and all that they force. None if a row breaks."""
    pending = list(literals)
    uses: dict[int, list[tuple[int, int]]] = {}
    for position, (capacity, terms) in enumerate(rows):
        if capacity < 0:
            return None
        for literal, weight in terms:
            uses.setdefault(literal, []).append((position, weight))
            if weight > capacity:
                pending.append(-literal)
    slack: dict[int, int] = {}
    true: dict[int, None] = {}
    for literal in pending:
        if -literal in true:
            return None
        if literal in true:
            continue
        true[literal] = None
        for position, _ in uses.get(-literal, ()):
            slack.setdefault(position, rows[position][0])
        for position, weight in uses.get(literal, ()):
            capacity, terms = rows[position]
            left = slack[position] = slack.get(position, capacity) - weight
            if left < 0:
                return None
            for other, heft in terms:
                if heft <= left:
                    break
                if other not in true:
                    pending.append(-other)
    remaining: list[Row] = []
    for position, row in enumerate(rows):
        if position in slack:
            unset = [term for term in row[1] if term[0] not in true and -term[0] not in true]
            remaining += at_most(slack[position], unset) if unset else ()
        else:
            remaining.append(row)
    return remaining, list(true)


def is_plainly_impossible(rows: Sequence[Row]) -> bool:
    """Whether a short search shows that the rows have no model."""
    pending: list[tuple[Sequence[Row], list[int]]] = [(rows, [])]
    for _ in range(_SHORT_SEARCH):
        if not pending:
            return True
        if outcome := assume(*pending.pop()):
            left = outcome[0]
            if not left:
                return False
            literal = min([terms for _, terms in left], key=len)[0][0]
            pending += [(left, [literal]), (left, [-literal])]
    return not pending


def renumbered(rows: Sequence[Row]) -> Problem:
    atoms = sorted(atoms_of(rows))
    numbers = {sign * atom: sign * i for i, atom in enumerate(atoms, 1) for sign in (1, -1)}
    renamed = [(most, tuple([(numbers[each], n) for each, n in terms])) for most, terms in rows]
    return Problem(len(atoms), tuple(renamed))


def groups(scopes: Sequence[Iterable[int]]) -> Iterator[list[int]]:
    """The positions of the scopes that have any member, in groups that share none."""
    users: dict[int, list[int]] = {}
    for position, scope in enumerate(scopes):
        for member in scope:
            users.setdefault(member, []).append(position)
    while users:
        pending = users.popitem()[1]
        group = set(pending)
        for position in pending:
            for member in scopes[position]:
                new = [each for each in users.pop(member, ()) if each not in group]
                group.update(new)
                pending += new
        yield sorted(group)
