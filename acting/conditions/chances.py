"""The chances that a mind's priors give, whose ranges are conditions."""

from __future__ import annotations

from collections.abc import Callable, Container, Mapping, Sequence
from typing import TYPE_CHECKING, TypeVar

from kr.chance.coverage import Solve
from kr.journal import Journal
from kr.knowledge import KnowledgeBase
from kr.statements import NamedCondition
from kr.terms import Compound, Term, subterms

if TYPE_CHECKING:
    from kr.chance.odds import Odds

T = TypeVar("T")

_SUPPOSITIONS_KEPT = 32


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
        self._state: object = None
        self._is_fickle = False
        self._odds: dict[Term | None, Odds] = {}

    def consult(
        self, ask: Callable[[Odds], T], evidence: Term | None, solve: Solve, setting: object
    ) -> T:
        """Ask the odds as they are, or as they would be if the evidence were told."""
        kb = self._kb
        catalogue = kb.priors.catalogue()
        if self._state != (kb.version, catalogue, setting):
            self._odds = {}
            # An attached predicate may change its answers with no change of belief.
            self._is_fickle = bool(self._attached) and self._ranges_use(self._attached)
        elif evidence not in self._odds and len(self._odds) > _SUPPOSITIONS_KEPT:
            self._odds = {key: odds for key, odds in self._odds.items() if key is None}
        kept = self._odds

        def answer() -> T:
            if evidence not in kept:
                odds = kb.odds(solve)
                if evidence is not None:
                    odds.check_possible(evidence)
                kept[evidence] = odds
            return ask(kept[evidence])

        self._state = None
        result = answer() if evidence is None else kb.as_if(evidence, answer)
        # A supposition that has been taken back still counts as a change.
        self._state = None if self._is_fickle else (kb.version, catalogue, setting)
        return result

    def _ranges_use(self, predicates: Container[Term]) -> bool:
        bodies = list(self._kb.priors.catalogue().ranges)
        names: set[Term] = set()
        for body in bodies:
            new = {part for part in subterms(body) if type(part) is str} - names
            names |= new
            called = (each for key, each in self._named.items() if key[0] in new)
            bodies += [definition.body for definitions in called for definition in definitions]
        return any(name in predicates for name in names)
