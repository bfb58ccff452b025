"""The conflicts that are known among instances, and the lemmas that say who may be dropped.

Each instance has an atom that is true when it is dropped, and that is assumed false. A conflict
adds that some member is dropped, and gives an *excuse* to each member that beats no other: all the
others are kept. An instance with excuses is no longer assumed kept, but is dropped only when one
of them holds. The models of these lemmas are the outcomes of all the orders.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Sequence
from itertools import count

from kr.defaults.circles import Circles, Excuse
from kr.defaults.preferences import Preferences
from kr.engine.ground import Ground
from kr.engine.network import Atom, Constraint, Literal
from kr.terms import Private

_EXCUSED = Private("excused")
# In a larger conflict, the excuses share one constraint: that only one member is dropped.
_SMALL = 8


class Lemma(Constraint):
    """What is known of the instances that are dropped. No hypothesis says it."""

    __slots__ = ()


class Conflict:
    """The `members` cannot all be kept while the `grounds` are there.

    `excuses` has the members that beat no other, each with the atom for "dropped for this".
    """

    __slots__ = ("excuses", "grounds", "lemmas", "members")

    def __init__(self, members: Sequence[Atom], grounds: Sequence[Hashable]) -> None:
        self.members = members
        self.grounds = grounds
        self.excuses: dict[Atom, Atom | None] = {}
        self.lemmas: list[Lemma] = []


class Conflicts:
    """`commit` must follow the other changes, before the network is settled."""

    def __init__(self, ground: Ground, preferences: Preferences) -> None:
        self._ground = ground
        self._preferences = preferences
        self._all: dict[Conflict, None] = {}
        self.of: dict[Hashable, dict[Conflict, None]] = {}
        self._led_by: dict[Hashable, dict[Conflict, None]] = {}
        self.resting_on: dict[Hashable, dict[Conflict, None]] = {}
        self._needs_excuse: dict[Atom, Lemma] = {}
        self._unsettled: dict[Atom, None] = {}
        self._serials = count()
        self._circles = Circles(preferences, self._forbid_together, ground.discard)

    def learn(self, members: Sequence[Atom], grounds: Sequence[Hashable]) -> bool:
        """Take in a conflict, unless one among its members is known. True if it is new."""
        among = set(members)
        for member in members:
            for known in self._led_by.get(member, ()):
                if among.issuperset(known.members):
                    return False
        conflict = Conflict(members, grounds)
        self._all[conflict] = None
        for index, keys in self._filings(conflict):
            for key in keys:
                index.setdefault(key, {})[conflict] = None
        self._impose(conflict, self._preferences.weakest(members))
        return True

    def forget(self, ground: Hashable) -> list[Atom]:
        """Drop the conflicts that rest on something that has gone, and give their members."""
        members: list[Atom] = []
        for conflict in list(self.resting_on.get(ground, ())):
            del self._all[conflict]
            for index, keys in self._filings(conflict):
                for key in keys:
                    del index[key][conflict]
                    if not index[key]:
                        del index[key]
            self._lift(conflict)
            members += conflict.members
        return members

    def _filings(
        self, conflict: Conflict
    ) -> list[tuple[dict[Hashable, dict[Conflict, None]], Sequence[Hashable]]]:
        members, grounds = conflict.members, conflict.grounds
        return [(self.of, members), (self._led_by, members[:1]), (self.resting_on, grounds)]

    def doubted(self) -> list[Atom]:
        """The instances that may be dropped."""
        return [member for conflict in self._all for member in conflict.excuses]

    def rank_again(self) -> None:
        """The preferences have changed."""
        for conflict in self._all:
            if (weakest := self._preferences.weakest(conflict.members)) != list(conflict.excuses):
                self._lift(conflict)
                self._impose(conflict, weakest)
        self._circles.start_over()

    def _impose(self, conflict: Conflict, weakest: list[Atom]) -> None:
        members, lemmas = conflict.members, conflict.lemmas
        self._unsettled.update(dict.fromkeys(weakest))
        lemmas.append(self._at_most(len(members) - 1, [each.no for each in members]))
        if len(members) == 1:
            conflict.excuses[members[0]] = None
            return
        only_one = None
        if len(members) > _SMALL:
            only_one = self._new_atom()
            lemmas.append(self._at_most(1, [each.yes for each in members], only_one))
        for member in weakest:
            excuse = conflict.excuses[member] = self._new_atom()
            against = [only_one.no] if only_one else [e.yes for e in members if e is not member]
            lemmas.append(self._at_most(0, against, excuse))
            if len(weakest) > 1:
                self._circles.add(Excuse(excuse, member, members))

    def _lift(self, conflict: Conflict) -> None:
        self._unsettled.update(dict.fromkeys(conflict.excuses))
        for excuse in filter(None, conflict.excuses.values()):
            self._circles.remove(excuse)
        for lemma in conflict.lemmas:
            self._ground.discard(lemma)
        conflict.lemmas, conflict.excuses = [], {}

    def commit(self) -> bool:
        """Say of each member whose excuses have changed when it may be dropped. True if any."""
        ground, unsettled, self._unsettled = self._ground, self._unsettled, {}
        for member in unsettled:
            if lemma := self._needs_excuse.pop(member, None):
                ground.discard(lemma)
            excuses = [c.excuses[member] for c in self.of.get(member, ()) if member in c.excuses]
            if not excuses:
                ground.assume(member)
                continue
            ground.waive(member)
            if None not in excuses:
                lacking = [each.no for each in excuses if each]
                self._needs_excuse[member] = self._at_most(len(lacking), [member.yes, *lacking])
        return self._circles.commit() or bool(unsettled)

    def _new_atom(self) -> Atom:
        return self._ground.literal((_EXCUSED, next(self._serials)), True).atom

    def _forbid_together(self, excuses: Iterable[Atom]) -> Lemma:
        literals = [each.yes for each in excuses]
        return self._at_most(len(literals) - 1, literals)

    def _at_most(self, bound: int, literals: list[Literal], guard: Atom | None = None) -> Lemma:
        if guard is None:
            lemma = Lemma(tuple(literals), bound, None)
        else:
            lemma = Lemma((guard.yes, *literals), bound, None, guards=1)
        self._ground.impose(lemma)
        return lemma
