"""How entrenched each hypothesis is."""

from __future__ import annotations

from collections.abc import Callable, Collection, Container, Hashable, Iterable, Sequence
from typing import TYPE_CHECKING, Any

from kr.engine.hypothesis import Hypothesis
from kr.engine.indexes import Members
from kr.formulas import key_of
from kr.revision.posets import Poset
from kr.terms import Compound, Term, Var

if TYPE_CHECKING:
    from kr.engine.questions import Questions

Rank = Callable[[Hypothesis], Any]

ORDERS = ("fluent", "explicit", "source", "null-order")
FLUENT, TAKEN, LITERAL, TOLD, FOREMOST = range(5)
_STATED, _UNSOURCED, _BEING_BELIEVED, _UNCONTESTED = range(4)


def default_rank(fluents: Container[Term], foremost: Collection[Hypothesis] = ()) -> Rank:
    """Higher is more entrenched. `foremost` are being believed, and replace their old values."""
    replaced: set[Hashable] = set()

    def rank(hypothesis: Hypothesis) -> tuple[int, int]:
        if hypothesis in foremost:
            return FOREMOST, hypothesis.age
        if hypothesis.fact is None:
            return TAKEN if hypothesis.taken else TOLD, hypothesis.age
        kind = _kind(hypothesis.fact)
        if kind[0] in fluents:
            return FLUENT, hypothesis.age
        if not replaced:
            for new in foremost:
                replaced.add(new.fact and _kind(new.fact))
        return FLUENT if kind in replaced else LITERAL, hypothesis.age

    return rank


def _kind(fact: tuple[Term, bool]) -> tuple[Term, int, bool]:
    atom, positive = fact
    return (atom[0], len(atom), positive) if type(atom) is tuple else (atom, 1, positive)


class StatedOrder:
    """The partial order that the current beliefs state for some hypotheses.

    Each has a *standing*: its sources, or under the explicit order itself. Only the beliefs that
    bear on these are read. `foremost` are above everything.
    """

    def __init__(
        self,
        name: str,
        questions: Questions,
        hypotheses: Iterable[Hypothesis],
        foremost: Container[Hypothesis],
    ) -> None:
        self._foremost = foremost
        if name == "source":
            sources = _related("HasSource", 1, questions)
            self.standings = {each: frozenset(sources(each.key)) for each in hypotheses}
            above = _related("IsBetterSource", 2, questions)
        else:
            self.standings = {each: frozenset([each.key]) for each in hypotheses}
            above = _related("IsLessEntrenched", 1, questions) if name == "explicit" else _nothing
        self._poset = Poset([term for each in self.standings.values() for term in each], above)
        self.says_nothing = (
            not any(self.standings.values()) if name == "source" else self._poset.is_flat
        )

    def _tier(self, hypothesis: Hypothesis) -> int:
        if hypothesis in self._foremost:
            return _BEING_BELIEVED
        return _STATED if self.standings[hypothesis] else _UNSOURCED

    def lowest(self, hypotheses: Sequence[Hypothesis]) -> list[Hypothesis]:
        """Those with none of the others below them."""
        tier = min(map(self._tier, hypotheses))
        peers = {each: self.standings[each] for each in hypotheses if self._tier(each) == tier}
        rivals = set(peers.values()) if tier == _STATED else ()
        return [
            each
            for each, standing in peers.items()
            if not any(self._poset.is_below(other, standing) for other in rivals)
        ]

    def as_rank(self, contested: Iterable[Hypothesis], tie_break: Rank) -> Rank:
        """A total order that extends this one, built from the bottom; all else ranks above."""
        tiers = {each: self._tier(each) for each in sorted(contested, key=tie_break)}
        stated = [each for each, tier in tiers.items() if tier == _STATED]
        order = self._poset.in_order([self.standings[each] for each in stated])
        places = {stated[position]: place for place, position in enumerate(order)}
        return lambda each: (tiers.get(each, _UNCONTESTED), places.get(each, 0), tie_break(each))


class _Proposition(Members):
    """Files an atom under the hypothesis that one argument is, however that is spelled."""

    def keys(self, row: Compound) -> Sequence[Hashable]:
        return (key_of(row[self.position]),)


def _related(predicate: str, position: int, questions: Questions) -> Callable[[Term], list[Term]]:
    """From one argument of a two-place predicate, the others that it is believed to go with."""
    relation = questions.reasoner.ground.relations.get((predicate, 3))
    if relation is None:
        return _nothing
    if relation.default:
        # Atoms that are true by default are in no index.
        pattern: Compound = (predicate, Var("one"), Var("other"))
        given, wanted = pattern[position], pattern[3 - position]
        others: dict[Term, list[Term]] = {}
        for found in questions.solutions(pattern, {}):
            others.setdefault(key_of(found[given]), []).append(key_of(found[wanted]))
        return lambda key: others.get(key, [])
    buckets = relation.index(_Proposition(position)).buckets
    return lambda key: [
        key_of(atom.row[3 - position])
        for atom in list(buckets.get(key, ()))
        if questions.believes_literal(atom.yes)
    ]


def _nothing(_key: Term) -> list[Term]:
    return []
