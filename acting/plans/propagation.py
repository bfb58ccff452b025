"""What ground constraints give by counting, and which facts they do not let be held together."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from kr.formulas import AtMost
from kr.terms import Term, negate, split_sign

# An at-most-one of more members than this is a group, whose pairs are never listed.
_WIDE = 8


def is_pairwise(constraint: AtMost) -> bool:
    """Whether any two literals that break it are enough to."""
    return len(constraint.guards) + constraint.most <= 1


def _is_group(constraint: AtMost) -> bool:
    return not constraint.guards and constraint.most == 1 and len(constraint.members) > _WIDE


class Propagation:
    """`occurs` has the positions of the constraints that each literal helps to break."""

    def __init__(self, constraints: Iterable[AtMost]) -> None:
        self.constraints = list(constraints)
        self.occurs: dict[Term, list[int]] = {}
        self._guarding: set[tuple[Term, int]] = set()
        for position, each in enumerate(self.constraints):
            self._guarding.update((guard, position) for guard in each.guards)
            for literal in (*dict.fromkeys(each.guards), *each.members):
                self.occurs.setdefault(literal, []).append(position)

    @property
    def is_pairwise(self) -> bool:
        return all(map(is_pairwise, self.constraints))

    @property
    def is_horn(self) -> bool:
        """Whether no constraint offers a choice of atoms to make true."""
        return all(
            sum(not split_sign(e)[1] for e in c.guards)
            + (sum(not split_sign(e)[1] for e in c.members) and 1 + _spare_denials(c))
            <= 1
            for c in self.constraints
        )

    def given_by(self, literals: Iterable[Term], groups: bool = True) -> dict[Term, None]:
        """All that constraints give from these, going on past any contradiction."""
        known = dict.fromkeys(literals)
        pending, given, counted = list(known), dict[Term, None](), set[Term]()
        guards: Counter[int] = Counter()
        members: Counter[int] = Counter()
        for literal in pending:
            counted.add(literal)
            for position in self.occurs.get(literal, ()):
                constraint, is_guard = (
                    self.constraints[position],
                    (literal, position) in self._guarding,
                )
                (guards if is_guard else members)[position] += 1
                over = members[position] - constraint.most
                if (
                    over < 0
                    or (over > 1 and not is_guard)
                    or (_is_group(constraint) and not groups)
                ):
                    continue
                lacking = len(set(constraint.guards)) - guards[position]
                for denial in _denials(constraint, counted, lacking, over):
                    given[denial] = None
                    if denial not in known:
                        known[denial] = None
                        pending.append(denial)
        return given

    def exclusions(self, facts: Sequence[Term]) -> Exclusions:
        return Exclusions(self, facts)


def _spare_denials(constraint: AtMost) -> int:
    denials = sum(not split_sign(each)[1] for each in constraint.members)
    return min(denials - 1, constraint.most)


def _denials(constraint: AtMost, known: set[Term], lacking: int, over: int) -> Iterator[Term]:
    if not lacking:
        yield from (negate(each) for each in constraint.members if over or each not in known)
    if over and lacking <= 1:
        yield from (negate(each) for each in constraint.guards if not lacking or each not in known)


class Exclusions:
    """For each fact, the `rivals` that it displaces, and the `groups` that it displaces all of.

    One that is `impossible` contradicts the lasting hypotheses by itself.
    """

    def __init__(self, propagation: Propagation, facts: Sequence[Term]) -> None:
        self.rivals: dict[Term, dict[Term, None]] = {each: {} for each in facts}
        self.groups: dict[Term, list[tuple[Term, ...]]] = {}
        self.impossible: set[Term] = set()
        supporters: dict[int, dict[Term, list[Term]]] = {}
        for fact in facts:
            given = {fact: None}
            if fact in propagation.occurs:
                given |= propagation.given_by([fact], groups=False)
            for literal in given:
                if (denial := negate(literal)) in given:
                    self.impossible.add(fact)
                elif denial in self.rivals:
                    self.rivals[fact][denial] = self.rivals[denial][fact] = None
                for position in propagation.occurs.get(literal, ()):
                    if _is_group(propagation.constraints[position]):
                        supporters.setdefault(position, {}).setdefault(literal, []).append(fact)
        for by_member in supporters.values():
            self._add_group(by_member)

    def _add_group(self, by_member: dict[Term, list[Term]]) -> None:
        whole = tuple(fact for facts in by_member.values() for fact in facts)
        self.impossible.update(fact for fact, times in Counter(whole).items() if times > 1)
        for facts in by_member.values():
            others = whole if len(facts) == 1 else tuple(e for e in whole if e not in facts)
            for fact in facts:
                self.groups.setdefault(fact, []).append(others)

    def displaced_by(self, fact: Term) -> list[Term]:
        return [*self.rivals[fact], *(e for group in self.groups.get(fact, ()) for e in group)]

    def clash(self, one: Term, other: Term) -> bool:
        groups = self.groups.get(one, ()) if other in self.groups and one != other else ()
        return other in self.rivals[one] or any(other in each for each in groups)
