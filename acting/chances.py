"""A mind's priors, and the chances that they give on its current beliefs."""

from __future__ import annotations

from typing import TYPE_CHECKING

from acting.conditions import unbound
from kr.chance.coverage import Coverage
from kr.chance.odds import Bounds, Odds
from kr.chance.priors import Priors
from kr.errors import InputError
from kr.formulas import atoms_in, fact_of
from kr.matching import is_ground
from kr.schemas import POLICIES
from kr.syntax import show
from kr.terms import TESTS, Term, functor_of, subterms

if TYPE_CHECKING:
    from acting.core import Core


class Chances:
    """What has been worked out is kept until anything that a range could read has changed."""

    def __init__(self, core: Core) -> None:
        self.core = core
        self.priors = Priors(core.journal)
        self._odds: Odds | None = None
        self._state: object = None
        self._busy = False

    def of(self, formula: Term) -> Bounds:
        """The bounds on the chance of a formula. No `ifdo` fires for it, or for a range."""
        self._check(formula)
        conditions = self.core.conditions
        on_asked, conditions.on_asked = conditions.on_asked, None
        self._busy = True
        try:
            return self._current_odds().of(formula)
        finally:
            conditions.on_asked, self._busy = on_asked, False

    def _check(self, formula: Term) -> None:
        if self._busy:
            raise InputError("the range of a prior cannot depend on a chance")
        if not is_ground(formula):
            raise unbound(formula, "in the chance of")
        for atom in atoms_in(formula):
            if self.core.conditions.is_special(atom):
                raise InputError(f"{show(atom)} is a condition, and only a belief has a chance")
            is_proposition = fact_of(atom) and functor_of(atom) not in POLICIES
            if is_ground(atom) and not is_proposition and functor_of(atom) not in TESTS:
                raise InputError(f"{show(atom)} is not a proposition, so it has no chance")

    def _current_odds(self) -> Odds:
        core, conditions = self.core, self.core.conditions
        state = (
            core.reasoner.version,
            core.reasoner.distinct_variables,
            self.priors.catalogue(),
            list(conditions.named.values()),
            list(conditions.attached),
        )
        if self._odds is not None and state == self._state:
            return self._odds
        odds = Odds(core.questions, Coverage(self.priors.catalogue(), conditions.solve))
        self._odds, self._state = None if self._ranges_call_python() else odds, state
        return odds

    def _ranges_call_python(self) -> bool:
        """An attached predicate may change its answers with no change of belief."""
        conditions = self.core.conditions
        if not conditions.attached:
            return False
        bodies = list(self.priors.catalogue().ranges)
        names: set[Term] = set()
        for body in bodies:
            new = {part for part in subterms(body) if type(part) is str} - names
            names |= new
            called = (each for key, each in conditions.named.items() if key[0] in new)
            bodies += [definition.body for definitions in called for definition in definitions]
        return not names.isdisjoint(conditions.attached)
