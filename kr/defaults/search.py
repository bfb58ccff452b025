"""Finds conflicts among instances, near what has changed, until every outcome has a model.

If the instances that the known conflicts leave in place are consistent under each order, then the
conflicts that are still unknown make no difference.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from weakref import WeakSet

from kr.defaults.conflicts import Conflicts, Lemma
from kr.defaults.default import default_of
from kr.defaults.projection import TangleError, conflicts_in
from kr.engine.cases import Cases
from kr.engine.network import Atom, Constraint, Literal, Network, premises
from kr.engine.recipes import INDIVIDUALS
from kr.engine.regions import Region
from kr.limits import Limits


class ConflictSearch:
    def __init__(self, network: Network, cases: Cases, known: Conflicts, limits: Limits) -> None:
        self._network = network
        self._cases = cases
        self._known = known
        self._limits = limits
        # Only to learn when a region changes.
        self._regions = Cases(network, limits)
        self._projected: WeakSet[Region] = WeakSet()
        self._suspects: dict[Atom, None] = {}
        self._vanished: list[Constraint] = []

    def notice(self) -> None:
        """Read the network's logs."""
        network, grounds = self._network, self._known.resting_on
        changed = network.changed_atoms()
        self._suspect(changed + self._regions.forget(changed, network.rewired))
        self._vanished += [
            each for each in network.rewired if each in grounds and not each.attached
        ]

    def _suspect(self, atoms: Iterable[Atom]) -> None:
        for atom in atoms:
            if atom.relation.assumed and not atom.no.forced:
                self._suspects[atom] = None

    def forget(self, grounds: Iterable[Hashable]) -> None:
        for ground in grounds:
            self._suspect(self._known.forget(ground))

    def forget_the_vanished(self) -> None:
        """Drop the conflicts that rest on individuals who are known no more."""
        vanished, self._vanished = self._vanished, []
        self.forget(vanished)

    def learn(self) -> bool:
        """Find some conflicts, the cheapest first. False if no more matter."""
        return self._learn_by_counting() or self._learn_from_regions() or self._learn_by_cases()

    def _learn_by_counting(self) -> bool:
        found = [
            behind([each], each.culprits())
            for each in self._network.all_broken()
            if not isinstance(each, Lemma) and (each.origin or len(each.literals) > 1)
        ]
        for atom in [each for each in self._suspects if each.reason is not None]:
            del self._suspects[atom]
            if atom.yes.forced and atom.reason and not isinstance(atom.reason, Lemma):
                found.append(behind([atom.reason], [atom.no, *premises(atom.yes)]))
        return self._learn(found)

    def _learn_from_regions(self) -> bool:
        if self._network.broken():
            return False
        suspects, self._suspects = self._suspects, {}
        found: list[tuple[list[Atom], list[Hashable]]] = []
        for region in (self._regions.region(each) for each in suspects if each.source):
            if region not in self._projected:
                self._projected.add(region)
                found += self._conflicts_in(region)
        return self._learn(sorted(found, key=lambda each: len(each[0])))

    def _conflicts_in(self, region: Region) -> list[tuple[list[Atom], list[Hashable]]]:
        drops = {number: atom for atom, number in region.numbers.items() if atom.relation.assumed}
        rows = {
            position: row
            for position, row in enumerate(region.problem.rows)
            if not isinstance(region.constraints[position], Lemma)
        }
        try:
            conflicts = region.solve(lambda _: list(conflicts_in(rows, drops, self._limits)))
        except TangleError as error:
            defaults = list(dict.fromkeys(map(default_of, drops.values())))
            listed = "".join(f"\n  {each}" for each in defaults[:3])
            raise TangleError(error.message + listed, defaults[0].place) from None
        found, last = [], None
        for numbers, positions in conflicts:
            if positions is not last:
                sources, last = list(dict.fromkeys(region.sources(positions))), positions
                kept, grounds = behind(sources, [e for c in sources for e in c.true_literals()])
            found.append(([*(drops[number] for number in numbers), *kept], grounds))
        return found

    def _learn_by_cases(self) -> bool:
        if self._network.broken() or (region := self._cases.mend()) is None:
            return False
        return self._learn([behind(*self._cases.blame(region))])

    def _learn(self, found: list[tuple[list[Atom], list[Hashable]]]) -> bool:
        new = [self._known.learn(members, grounds) for members, grounds in found if members]
        return any(new)


def behind(
    constraints: Iterable[Constraint], literals: Iterable[Literal]
) -> tuple[list[Atom], list[Hashable]]:
    """The kept instances that forced literals rest on, and the rest of their support."""
    grounds: dict[Hashable, None] = {each.origin: None for each in constraints}
    members: list[Atom] = []
    pending = list(dict.fromkeys(literals))
    seen = set(pending)
    for literal in pending:
        atom = literal.atom
        if atom.relation.assumed:
            members.append(atom)
        elif reason := atom.reason:
            grounds[reason if atom.row[0] in INDIVIDUALS else reason.origin] = None
            for premise in premises(literal) if len(reason.literals) > 1 else ():
                if premise not in seen:
                    seen.add(premise)
                    pending.append(premise)
    grounds.pop(None, None)
    return members, list(grounds)
