"""How entrenched each hypothesis is."""

from __future__ import annotations

from collections.abc import Callable, Collection, Container, Iterable, Sequence

from kr.engine.hypothesis import Hypothesis, key_of
from kr.engine.questions import Questions
from kr.engine.rules import signature
from kr.revision.conflicts import Rank
from kr.terms import Term, Var, functor_of

ORDERS = ("fluent", "explicit", "source", "null-order")
FLUENT, TAKEN, LITERAL, TOLD, FOREMOST = range(5)

# Whether the first hypothesis is strictly less entrenched than the second.
Below = Callable[[Hypothesis, Hypothesis], bool]


def default_rank(fluents: Container[Term], foremost: Collection[Hypothesis] = ()) -> Rank:
    """Higher is more entrenched. `foremost` are being believed, and replace their old values."""

    def rank(hypothesis: Hypothesis) -> tuple[int, int]:
        if hypothesis in foremost:
            return FOREMOST, hypothesis.age
        if hypothesis.fact is None:
            return TAKEN if hypothesis.taken else TOLD, hypothesis.age
        atom, positive = hypothesis.fact
        if functor_of(atom) in fluents:
            return FLUENT, hypothesis.age
        predicate = signature(atom)[:2]
        for new in foremost:
            if new.fact and new.fact[1] == positive and signature(new.fact[0])[:2] == predicate:
                return FLUENT, hypothesis.age
        return LITERAL, hypothesis.age

    return rank


def read_order(name: str, questions: Questions) -> Below:
    """The partial order that the current beliefs state."""
    if name == "explicit":
        less = _strict_closure(_pairs("IsLessEntrenched", questions))
        return lambda one, other: less(one.key, other.key)
    if name != "source":
        return lambda _one, _other: False
    better = _strict_closure(_pairs("IsBetterSource", questions))
    sources: dict[Term, list[Term]] = {}
    for proposition, source in _pairs("HasSource", questions):
        sources.setdefault(proposition, []).append(source)

    def below(one: Hypothesis, other: Hypothesis) -> bool:
        mine, theirs = sources.get(one.key), sources.get(other.key)
        if mine is None or theirs is None:
            return mine is not None
        return all(any(better(rival, source) for rival in theirs) for source in mine)

    return below


def lowest(hypotheses: Sequence[Hypothesis], below: Below) -> list[Hypothesis]:
    """Those with none of the others below them."""
    return [one for one in hypotheses if not any(below(other, one) for other in hypotheses)]


def ranked_by(below: Below, contested: Iterable[Hypothesis], tie_break: Rank) -> Rank:
    """A total order that extends a partial one, built from the bottom; all else ranks above."""
    waiting = sorted(contested, key=tie_break)
    beneath = {one: {other for other in waiting if below(other, one)} for one in waiting}
    places: dict[Hypothesis, int] = {}
    while waiting:
        weakest = next(each for each in waiting if places.keys() >= beneath[each])
        waiting.remove(weakest)
        places[weakest] = len(places)
    return lambda hypothesis: (places.get(hypothesis, len(places)), tie_break(hypothesis))


def _pairs(predicate: str, questions: Questions) -> list[tuple[Term, Term]]:
    one, other = Var("one"), Var("other")
    found = questions.solutions((predicate, one, other), {})
    return [(key_of(each[one]), key_of(each[other])) for each in found]


def _strict_closure(pairs: list[tuple[Term, Term]]) -> Callable[[Term, Term], bool]:
    """Whether a chain of the pairs leads from one term to another, and none leads back."""
    import networkx

    graph: networkx.DiGraph[Term] = networkx.DiGraph(pairs)
    reached: dict[Term, set[Term]] = {}

    def leads(start: Term, end: Term) -> bool:
        if start not in reached:
            reached[start] = networkx.descendants(graph, start) if start in graph else set()
        return end in reached[start]

    return lambda one, other: leads(one, other) and not leads(other, one)
