"""The atoms that rules conclude to be false.

An atom is false by default, so a rule that only denies it makes no instance, and leaves nothing
in the network for an open question to find. Here the rest of each such rule is joined instead.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from kr.arithmetic import CalculationError
from kr.engine.indexes import ground_parts, part_at
from kr.engine.joins import Query
from kr.engine.reasoner import Reasoner
from kr.engine.rules import Rule, Signed
from kr.errors import LimitError
from kr.formulas import signature, unify
from kr.limits import how_to_raise
from kr.matching import is_ground, substitute
from kr.syntax import show
from kr.terms import GROUP, Bindings, Compound, Term, row_of

# To suppose an atom costs about this many times more than to find it.
_COST_OF_SUPPOSING = 40


class Denials:
    """Ground atoms like a pattern that rules `certainly` rule out, and others that they `may`."""

    def __init__(self, pattern: Compound, reasoner: Reasoner) -> None:
        self._pattern = pattern
        self._reasoner = reasoner
        self._is_whole = True
        self.certainly: dict[Term, None] = {}
        doubtful: dict[Term, None] = {}
        for rule, denied in self._deniers():
            for bindings in self._solutions(rule, denied):
                with suppress(CalculationError):
                    if is_ground(atom := substitute(denied.atom, bindings)):
                        is_certain = self._is_forced(rule, denied, bindings)
                        (self.certainly if is_certain else doubtful)[atom] = None
        self.may = [atom for atom in doubtful if atom not in self.certainly]
        most = reasoner.limits.candidates // _COST_OF_SUPPOSING
        if len(self.may) > most or not self._is_whole:
            del self.may[most:]
            reasoner.on_warning(
                f"rules may deny more instances of {show(pattern)} than were tried. "
                f"Give some of its variables values, or {how_to_raise('candidates')}",
                None,
            )

    def _deniers(self) -> Iterator[tuple[Rule, Signed]]:
        predicate = signature(self._pattern)
        relation = self._reasoner.ground.relations.get(predicate)
        recipes = [each.owner.recipe for each in relation.triggers.all()] if relation else []
        for rule in dict.fromkeys(recipe.rule for recipe in recipes if not recipe.specialises):
            for literal in rule.literals:
                denies = literal.positive and literal not in rule.antecedents
                if denies and signature(literal.atom) == predicate:
                    yield rule, literal

    def _solutions(self, rule: Rule, denied: Signed) -> list[Bindings]:
        others = rule.literals if rule.is_clause else rule.guards
        partners = [each.atom for each in others if each.positive and each is not denied]
        query = Query(partners, rule.tests, self._reasoner.ground, self._check_size)
        try:
            return [each for seed in self._seeds(denied.atom) for each in query.solutions(seed)]
        except LimitError:
            self._is_whole = False
            return []

    def _seeds(self, atom: Term) -> list[Bindings]:
        """What the pattern's ground parts, at any depth, say of the rule's variables."""
        given = ground_parts(self._pattern)
        parts = {at: part for at in given if (part := part_at(at, row_of(atom))) is not None}
        return unify((GROUP, *parts.values()), (GROUP, *[given[at] for at in parts]))

    def _check_size(self, half: int) -> None:
        if 2 * half > self._reasoner.limits.candidates:
            raise LimitError("too many candidates")

    def _is_forced(self, rule: Rule, denied: Signed, bindings: Bindings) -> bool:
        """Whether all else in this instance of a clause is forced, which leaves no doubt."""
        reasoner = self._reasoner
        if not rule.is_clause or reasoner.distinct_variables:
            return False
        for literal in rule.literals:
            if literal is not denied:
                atom = reasoner.ground.find(substitute(literal.atom, bindings))
                if atom is None or not (atom.yes if literal.positive else atom.no).forced:
                    return False
        return all(variable in bindings for variable in rule.variables)
