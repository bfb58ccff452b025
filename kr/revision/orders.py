"""How entrenched each hypothesis is."""

from __future__ import annotations

from collections.abc import Callable, Collection, Container, Hashable, Iterable, Sequence
from typing import Any, NamedTuple

from kr.engine.hypothesis import Hypothesis
from kr.engine.questions import Questions
from kr.formulas import key_of
from kr.revision.conflicts import Rank
from kr.terms import Term, Var, row_of

ORDERS = ("fluent", "explicit", "source", "null-order")
FLUENT, TAKEN, LITERAL, TOLD, FOREMOST = range(5)
_TOP = object()


def default_rank(fluents: Container[Term], foremost: Collection[Hypothesis] = ()) -> Rank:
    """Higher is more entrenched. `foremost` are being believed, and replace their old values."""

    def rank(hypothesis: Hypothesis) -> tuple[int, int]:
        if hypothesis in foremost:
            return FOREMOST, hypothesis.age
        if hypothesis.fact is None:
            return TAKEN if hypothesis.taken else TOLD, hypothesis.age
        atom, positive = hypothesis.fact
        row = row_of(atom)
        if row[0] in fluents:
            return FLUENT, hypothesis.age
        for new in foremost:
            if new.fact and new.fact[1] == positive:
                rival = row_of(new.fact[0])
                if rival[0] == row[0] and len(rival) == len(row):
                    return FLUENT, hypothesis.age
        return LITERAL, hypothesis.age

    return rank


class StatedOrder(NamedTuple):
    """A partial order. Hypotheses of one standing tie; None is that of the unmentioned ones."""

    standing: Callable[[Hypothesis], Any]
    less: Callable[[Any, Any], bool]

    def under(self, foremost: Container[Hypothesis]) -> StatedOrder:
        """The same order with these above everything."""
        return StatedOrder(
            lambda each: _TOP if each in foremost else self.standing(each),
            lambda one, other: one is not _TOP and (other is _TOP or self.less(one, other)),
        )

    def lowest(self, hypotheses: Sequence[Hypothesis]) -> list[Hypothesis]:
        """Those with none of the others below them."""
        standings = dict.fromkeys(map(self.standing, hypotheses))
        return [
            each
            for each in hypotheses
            if not any(self.less(other, self.standing(each)) for other in standings)
        ]

    def as_rank(self, contested: Iterable[Hypothesis], tie_break: Rank) -> Rank:
        """A total order that extends this one, built from the bottom; all else ranks above."""
        peers: dict[Hashable, list[Hypothesis]] = {}
        for hypothesis in sorted(contested, key=tie_break, reverse=True):
            peers.setdefault(self.standing(hypothesis), []).append(hypothesis)
        beneath = {one: {other for other in peers if self.less(other, one)} for one in peers}
        places: dict[Hypothesis, int] = {}
        while peers:
            free = (each for each in peers if peers.keys().isdisjoint(beneath[each]))
            standing = min(free, key=lambda each: tie_break(peers[each][-1]))
            places[peers[standing].pop()] = len(places)
            if not peers[standing]:
                del peers[standing]
        return lambda hypothesis: (places.get(hypothesis, len(places)), tie_break(hypothesis))


def read_order(name: str, questions: Questions) -> StatedOrder:
    """The partial order that the current beliefs state."""
    if name == "explicit":
        pairs = _pairs("IsLessEntrenched", questions)
        ranked = {key for pair in pairs for key in pair}
        return StatedOrder(
            lambda each: each.key if each.key in ranked else None, _strict_closure(pairs)
        )
    if name != "source":
        return StatedOrder(lambda _: None, lambda _one, _other: False)
    better = _strict_closure(_pairs("IsBetterSource", questions))
    sources: dict[Term, frozenset[Term]] = {}
    for proposition, source in _pairs("HasSource", questions):
        sources[proposition] = sources.get(proposition, frozenset()) | {source}

    def less(mine: frozenset[Term] | None, theirs: frozenset[Term] | None) -> bool:
        if mine is None or theirs is None:
            return mine is not None
        return all(any(better(rival, source) for rival in theirs) for source in mine)

    return StatedOrder(lambda each: sources.get(each.key), less)


def _pairs(predicate: str, questions: Questions) -> list[tuple[Term, Term]]:
    one, other = Var("one"), Var("other")
    found = questions.solutions((predicate, one, other), {})
    return [(key_of(each[one]), key_of(each[other])) for each in found]


def _strict_closure(pairs: list[tuple[Term, Term]]) -> Callable[[Term, Term], bool]:
    """Whether a chain of the pairs leads from one term to another, and none leads back."""
    if not pairs:
        return lambda _one, _other: False
    import networkx

    graph: networkx.DiGraph[Term] = networkx.DiGraph(pairs)
    reached: dict[Term, set[Term]] = {}

    def leads(start: Term, end: Term) -> bool:
        if start not in reached:
            reached[start] = networkx.descendants(graph, start) if start in graph else set()
        return end in reached[start]

    return lambda one, other: leads(one, other) and not leads(other, one)
