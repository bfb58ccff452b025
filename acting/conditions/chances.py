"""The chances that a mind's priors give, whose ranges are conditions."""

from __future__ import annotations

from collections.abc import Container, Mapping, Sequence

from kr.chance.coverage import Solve
from kr.chance.odds import Odds
from kr.chance.working import Bounds
from kr.journal import Journal
from kr.knowledge import KnowledgeBase
from kr.statements import NamedCondition
from kr.terms import Compound, Term, subterms


class Chances:
    """What has been worked out is kept until anything that a range could read has changed."""

    def __init__(
        self,
        journal: Journal,
        kb: KnowledgeBase,
        named: Mapping[Compound, Sequence[NamedCondition]],
        attached: Mapping[Term, object],
    ) -> None:
        self._kb = kb
        self._named = named
        self._attached = attached
        self.rebuild()
        journal.views.append(self)

    def rebuild(self) -> None:
        self._kept: tuple[object, Odds] | None = None

    def of(self, formula: Term, solve: Solve, setting: object) -> Bounds:
        kb = self._kb
        state = (kb.version, kb.priors.catalogue(), setting)
        if self._kept and self._kept[0] == state:
            return self._kept[1].of(formula)
        odds = kb.odds(solve)
        # An attached predicate may change its answers with no change of belief.
        self._kept = None if self._attached and self._ranges_use(self._attached) else (state, odds)
        return odds.of(formula)

    def _ranges_use(self, predicates: Container[Term]) -> bool:
        bodies = list(self._kb.priors.catalogue().ranges)
        names: set[Term] = set()
        for body in bodies:
            new = {part for part in subterms(body) if type(part) is str} - names
            names |= new
            called = (each for key, each in self._named.items() if key[0] in new)
            bodies += [definition.body for definitions in called for definition in definitions]
        return any(name in predicates for name in names)
