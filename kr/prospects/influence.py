"""Which beliefs could change when some facts do, judged by predicate and sign alone."""

from __future__ import annotations

from collections.abc import Collection, Container, Iterable, Iterator

from kr.defaults.default import Default
from kr.engine.demand import is_on_demand
from kr.engine.hypothesis import Hypothesis
from kr.engine.rules import Assumed, Counted, Rule, Signed
from kr.terms import Term, Var, conjunction, functor_of, row_of, split_sign

# A functor, the length of its rows, and a sign.
Sort = tuple[Term, int, bool]


def sort_of(literal: Term) -> Sort:
    atom, positive = split_sign(literal)
    row = row_of(atom)
    return row[0], len(row), positive


def opposite(sort: Sort) -> Sort:
    return sort[0], sort[1], not sort[2]


class Influence:
    """Acts give `effects` and observations give what is `revealed`.

    Facts of the `volatile` sorts may come or go by an act. Beliefs of the `changing` sorts may,
    and of those, rules give the `derived`. No ground rule says how the `opaque` ones do, which
    defaults and rules read backward give. But defaults that nothing could oppose are only
    `definitions`: each has a literal, and a condition under which that is believed.
    """

    def __init__(
        self,
        hypotheses: Iterable[Hypothesis],
        effects: Collection[Sort],
        revealed: Collection[Sort],
        fluents: Container[Term],
    ) -> None:
        held = list(hypotheses)
        told = {sort_of(each.formula) for each in held if each.fact}
        rules = [(each, rule) for each in held for rule in each.rules]
        self._uses = [use for _, rule in rules for use in _uses(rule)]
        self._possible = {*told, *effects, *revealed}
        self._possible |= {each for origin in held for each in _unforeseen(origin)}
        while new := self._given(self._possible, anyhow=True) - self._possible:
            self._possible |= new
        self.volatile = {*effects, *told.intersection(map(opposite, effects))}
        while new := self._threatened(told, effects, fluents) - self.volatile:
            self.volatile |= new
        self.changing = self._spread({*self.volatile, *revealed})
        self.derived = self._given(self.changing)
        self.is_higher_order = any(
            type(functor_of(each.atom)) is Var for _, rule in rules for each in rule.literals
        )
        self.opaque: set[Sort] = set()
        while new := self._obscured(held) - self.opaque:
            self.opaque = self._spread(self.opaque | new)
            self.changing |= self.opaque
        self.definitions = self._unopposed(held)
        self.opaque -= set(self.definitions)
        names = {each[:2] for each in self.changing}
        #: Whether any rule speaks of what changes.
        self.is_ruled = any(each[:2] in names for use in self._uses for each in (use[0], *use[1]))

    def _given(self, sorts: set[Sort], anyhow: bool = False) -> set[Sort]:
        """What the rules that could apply give from these."""
        return {
            conclusion
            for conclusion, needs, alternatives in self._uses
            if self._possible.issuperset(needs)
            and (anyhow or not sorts.isdisjoint((*needs, *alternatives)))
        }

    def _spread(self, sorts: set[Sort]) -> set[Sort]:
        while new := self._given(sorts) - sorts:
            sorts = sorts | new
        return sorts

    def _threatened(
        self, told: set[Sort], effects: Collection[Sort], fluents: Container[Term]
    ) -> set[Sort]:
        """A fact gives way to an effect if it is a fluent, or of a sort that acts give."""
        denied = map(opposite, self._spread(set(effects)))
        return {each for each in told.intersection(denied) if each[0] in fluents}

    def _unopposed(self, held: list[Hypothesis]) -> dict[Sort, list[tuple[Term, Term]]]:
        definitions: dict[Sort, list[tuple[Term, Term]]] = {}
        unfit = {*map(opposite, self._possible)}
        strict = (rule for each in held if not isinstance(each, Default) for rule in each.rules)
        uses = (use for rule in strict for use in _uses(rule))
        unfit |= {given for given, _, others in uses if not self.opaque.isdisjoint(others)}
        for origin in held:
            given = [each for each in _unforeseen(origin) if type(each[0]) is str]
            if isinstance(origin, Default) and given == [sort_of(origin.consequent)]:
                condition = conjunction(origin.written_antecedents)
                definitions.setdefault(given[0], []).append((origin.consequent, condition))
            else:
                unfit.update(given)
        return {e: listed for e, listed in definitions.items() if e in self.opaque - unfit}

    def _obscured(self, held: list[Hypothesis]) -> set[Sort]:
        names = {each[:2] for each in self.changing}
        found: set[Sort] = set()
        for origin in held:
            test = origin.test if isinstance(origin, Default) else None
            read = [sort_of(each) for each in test.reading.literals] if test else []
            read += [_sort(each) for rule in origin.rules for each in rule.literals]
            if (test and test.reading.reads_more) or any(each[:2] in names for each in read):
                found.update(_unforeseen(origin))
        return found


def _sort(literal: Signed) -> Sort:
    return sort_of(literal.formula)


def _unforeseen(origin: Hypothesis) -> Iterator[Sort]:
    for rule in origin.rules:
        if isinstance(origin, Default) or (rule.variables and is_on_demand(rule)):
            yield from (opposite(_sort(e)) for e in rule.literals if e not in rule.antecedents)


def _uses(rule: Rule) -> Iterator[tuple[Sort, list[Sort], list[Sort]]]:
    """What a rule can give, with what it must have for that, and what else may bear on it.

    One of several conclusions may follow by cases, with no denial of the others.
    """
    literals = [each for each in rule.literals if not isinstance(functor_of(each.atom), Assumed)]
    gating = rule.literals if rule.is_clause else rule.guards
    kinds = dict.fromkeys(
        (_sort(each), each in gating, each in rule.antecedents) for each in literals
    )
    sorts = [_sort(each) for each in literals]
    for denied, _, _ in kinds:
        others = [each for each in kinds if each[0] != denied or sorts.count(denied) > 1]
        needs = [
            sort
            for sort, is_gate, is_antecedent in others
            if is_gate and (sort[2] or denied[2] or is_antecedent)
        ]
        yield opposite(denied), needs, [each[0] for each in others]
        if isinstance(denied[0], Counted):
            yield (*denied[:2], False), [(*denied[:2], True)], []
