"""The solutions that an act chooses among, in a fixed order.

Where a loop chooses again and again among many, they are kept as a materialised view, which the
news of each change brings up to date. The choice is the same either way.
"""

from __future__ import annotations

from bisect import bisect_left, bisect_right, insort
from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from functools import lru_cache
from itertools import chain, islice
from operator import itemgetter
from typing import TYPE_CHECKING, Any

from acting.conditions.aggregates import as_number
from acting.conditions.ordering import in_order, sorted_rows
from acting.conditions.solver import Conditions
from kr.errors import InputError
from kr.formulas import signature, unify
from kr.journal import Journal
from kr.knowledge import Change
from kr.terms import GROUP, Bindings, Compound, Term, Var, free_variables, sort_key, split_sign

if TYPE_CHECKING:
    from acting.conditions.dependence import Dependence

# A condition that reads fewer beliefs than this is simply solved again.
_MANY = 48
_MOST_VIEWS = 16
_MOST_CANDIDATES = 256
_SOLUTIONS_A_BELIEF = 4
_variables_of = lru_cache(maxsize=256)(free_variables)


# Among the solutions of a condition: one for each value of some names, if there are any, or only
# those with the least key, if there is one.
Choice = tuple[Term, Compound | None, Term | None]


def _rank(key: Term | None, solution: Bindings) -> Term:
    return 0 if key is None else as_number(key, solution, "the key of withleast")


class Choices:
    def __init__(self, journal: Journal, conditions: Conditions) -> None:
        self._conditions = conditions
        conditions.kb.hooks.announce.append(self._hear)
        self.rebuild()
        journal.views.append(self)

    def rebuild(self) -> None:
        self._views: dict[Hashable, _View] = {}
        # How often each has been costly. A view is made at each power of two, in case it lasts.
        self._costly: dict[Hashable, int] = {}

    def among(self, choice: Choice, bindings: Bindings) -> Sequence[Bindings]:
        conditions, (condition, names, key) = self._conditions, choice
        if self._views and (kept := self._kept(choice, bindings)) is not None:
            return kept
        before = conditions.beliefs_read
        found = list(conditions.solve(condition, bindings))
        if conditions.beliefs_read - before >= _MANY:
            self._note_cost(choice, bindings, conditions.beliefs_read - before)
        if len(found) > 1:
            found = in_order(found)
        if len(found) > 1 and names is not None:
            rows = {tuple([each.get(v, v) for v in names]): each for each in reversed(found)}
            return [rows[row] for row in sorted_rows(rows)]
        if key is None:
            return found
        ranks: list[Any] = [_rank(key, each) for each in found]
        least = min(ranks, default=0)
        return [each for each, rank in zip(found, ranks, strict=True) if rank == least]

    def for_act(self, condition: Term, bindings: Bindings, act: Term) -> Sequence[Bindings]:
        """The solutions to choose among. One will do if the act uses nothing that they bind."""
        conditions, choice = self._conditions, (condition, None, None)
        before = conditions.beliefs_read
        kept = self._kept(choice, bindings) if self._views else None
        solutions = iter(conditions.solve(condition, bindings) if kept is None else kept)
        ways: Sequence[Bindings] = [] if (one := next(solutions, None)) is None else [one]
        if one and len(one) > len(bindings):
            matters = any(each in one and each not in bindings for each in _variables_of(act))
            # Looking for a second may wake an `ifdo`, whether or not it matters.
            second = next(solutions, None) if matters or conditions.on_asked.value else None
            if matters and second:
                ways = kept or in_order(chain(ways, [second], solutions))
        if kept is None and conditions.beliefs_read - before >= _MANY:
            self._note_cost(choice, bindings, conditions.beliefs_read - before)
        return ways

    def _kept(self, choice: Choice, bindings: Bindings) -> Sequence[Bindings] | None:
        """What `among` would give, if that can be had without solving the condition."""
        if self._conditions.on_asked.value:
            return None
        subject = _subject(choice, bindings)
        view = self._views.get(subject)
        if view is None:
            return None
        if view.refresh():
            return _Ranked(view, bindings)
        self._views.pop(subject, None)
        return None

    def _note_cost(self, choice: Choice, bindings: Bindings, cost: int) -> None:
        """A condition has been solved, and has read so many beliefs."""
        conditions = self._conditions
        if conditions.on_asked.value:
            return
        if len(self._costly) > _MOST_CANDIDATES:
            self._costly.clear()
        subject = _subject(choice, bindings)
        times = self._costly[subject] = self._costly.get(subject, 0) + 1
        if times < 4 or times & (times - 1):
            return
        from acting.conditions.dependence import dependence_of

        if dependence := dependence_of(choice[0], conditions):
            view = _View(conditions, choice, dict(subject[1]), dependence)
            if view.fill(_SOLUTIONS_A_BELIEF * cost):
                self._views[subject] = view
        if len(self._views) > _MOST_VIEWS:
            del self._views[next(iter(self._views))]

    def _hear(self, change: Change) -> None:
        for subject, view in list(self._views.items()) if self._views else ():
            if not view.hear(change.news):
                del self._views[subject]


def _subject(choice: Choice, bindings: Bindings) -> tuple[Choice, tuple[tuple[Var, Term], ...]]:
    condition, _, key = choice
    used = free_variables((GROUP, condition, key or 0))
    return choice, tuple([(name, bindings[name]) for name in used if name in bindings])


class _View:
    """`groups` has the solutions that count as one choice, under the keys that `order` sorts."""

    def __init__(
        self, conditions: Conditions, choice: Choice, given: Bindings, dependence: Dependence
    ) -> None:
        self._condition, self._names, self._key = choice
        self.order: list[Compound] = []
        self.groups: dict[Compound, dict[Compound, Bindings]] = {}
        self._conditions = conditions
        self._given = given
        self._generated = dependence.generated
        self._literals = list(dict.fromkeys(dependence.literals))
        self._variables = sorted(free_variables(self._condition), key=lambda each: each.name)
        self._having: defaultdict[tuple[Var, Term], dict[Compound, Compound]] = defaultdict(dict)
        self._doubts: dict[tuple[tuple[Var, Term], ...], None] = {}
        self._setting = conditions.setting()
        self._is_followed = conditions.kb.follow(self._literals)
        self._room = 0

    def fill(self, most: int) -> bool:
        """False if it cannot be kept, or has far more solutions than were needed."""
        self._room = most
        return self._is_followed() and self._add({})

    def hear(self, news: Iterable[Term]) -> bool:
        """Note the values whose solutions may have changed. False if all may have."""
        for formula in news:
            atom, affirmed = split_sign(formula)
            for pattern, sign in map(split_sign, self._literals):
                if sign != affirmed or signature(pattern) != signature(atom):
                    continue
                for found in unify(pattern, atom):
                    if all(found.get(name, value) == value for name, value in self._given.items()):
                        names = (v for v in found if v in self._generated and v not in self._given)
                        self._doubts[tuple([(name, found[name]) for name in names])] = None
        return () not in self._doubts and len(self._doubts) <= self._room

    def refresh(self) -> bool:
        if not self._is_followed() or self._setting != self._conditions.setting():
            return False
        while self._doubts:
            values, _ = self._doubts.popitem()
            if not values:
                return False
            self._remove(values)
            if not self._add(dict(values)):
                return False
        return True

    def _add(self, values: Bindings) -> bool:
        names = self._names
        try:
            solutions = self._conditions.solve(self._condition, self._given | values)
            found = [(each, _rank(self._key, each)) for each in islice(solutions, self._room + 1)]
        except InputError:
            # Solving it in the plain way will say so, if that gets as far.
            return False
        for solution, rank in found:
            row = sort_key(tuple([solution.get(name, "") for name in self._variables]))
            named = names and sort_key(tuple([solution.get(v, v) for v in names]))
            key = (rank, row if named is None else named)
            if key not in self.groups:
                self.groups[key] = {}
                insort(self.order, key)
            self.groups[key][row] = solution
            for name in self._generated.intersection(solution):
                self._having[name, solution[name]][row] = key
        return len(found) <= self._room

    def _remove(self, values: Sequence[tuple[Var, Term]]) -> None:
        for row, key in list(min((self._having.get(each, {}) for each in values), key=len).items()):
            solution = self.groups[key][row]
            if any(solution[name] != value for name, value in values):
                continue
            for name in self._generated.intersection(solution):
                del self._having[name, solution[name]][row]
                if not self._having[name, solution[name]]:
                    del self._having[name, solution[name]]
            del self.groups[key][row]
            if not self.groups[key]:
                del self.groups[key], self.order[bisect_left(self.order, key)]


class _Ranked(Sequence[Bindings]):
    """A view's choices of least rank, as they are until the next change of belief."""

    def __init__(self, view: _View, bindings: Bindings) -> None:
        self._view = view
        self._bindings = bindings
        self._size = (
            bisect_right(view.order, view.order[0][0], key=itemgetter(0)) if view.order else 0
        )

    def __len__(self) -> int:
        return self._size

    def __getitem__(self, index: Any) -> Any:
        group = self._view.groups[self._view.order[range(self._size)[index]]]
        return self._bindings | group[min(group)]
