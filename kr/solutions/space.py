"""The solutions of some patterns, as a problem for the solver that no longer needs the mind."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Sequence
from fractions import Fraction
from math import gcd, lcm

from kr.engine.network import Atom
from kr.engine.problems import Problem
from kr.engine.reasoner import Reasoner
from kr.engine.regions import Region
from kr.engine.solver import MOST_WEIGHT
from kr.errors import InputError, LimitError
from kr.limits import how_to_raise
from kr.matching import substitute
from kr.records import NamedTuple
from kr.solutions.costs import Solve, amount_for, narrowings
from kr.solutions.models import Match, Models, is_one_atom
from kr.solutions.searches import Optimiser, minimal_models
from kr.statements import Cost
from kr.syntax import show
from kr.terms import Number, Term, number, sort_key


class Optimum(NamedTuple):
    """The best that was found. It is not proven the best if something `stopped` the search."""

    instances: list[Match]
    cost: Number
    stopped: BaseException | None


class Space:
    """Each instance that is shown or has a cost is one atom of the solver."""

    def __init__(
        self, reasoner: Reasoner, patterns: Sequence[Term], costs: Sequence[Cost], solve: Solve
    ) -> None:
        self._limits = reasoner.limits
        charged = [
            (cost, given, substitute(cost.proposition, given))
            for cost in costs
            for given in ([{}] if is_one_atom(cost.proposition) else narrowings(cost, solve))
        ]
        models = Models(reasoner, [*patterns, *(pattern for _, _, pattern in charged)])
        atoms: dict[Term, dict[Atom, None]] = {}
        shown: dict[Term, Match] = {}
        for pattern in patterns:
            for instance, atom in models.instances(pattern):
                shown.setdefault(instance.formula, instance)
                atoms.setdefault(instance.formula, {})[atom] = None
        amounts: dict[Term, Number] = {}
        for cost, given, pattern in charged:
            for (formula, _, found), atom in models.instances(pattern):
                try:
                    amount = amount_for(cost, given | found, solve)
                except InputError as error:
                    raise error.at(cost.place) from None
                if amount is not None:
                    amounts[formula] = amount
                    atoms.setdefault(formula, {})[atom] = None
        # Any one atom will do for a formula, since each must be true if the formula is.
        ordered = {
            formula: min(atoms[formula], key=lambda atom: sort_key(atom.row[1:]))
            for formula in sorted(atoms, key=sort_key)
        }
        region = Region(ordered.values(), short=0)
        self._problem = region.problem
        self._instances = [shown[formula] for formula in ordered if formula in shown]
        numbers = {formula: region.numbers.get(atom) for formula, atom in ordered.items()}
        listed = [numbers[each.formula] for each in self._instances]
        self._certain = [position for position, atom in enumerate(listed) if atom is None]
        self._open = {atom: position for position, atom in enumerate(listed) if atom is not None}
        self._fixed_cost = sum(amounts[each] for each in amounts if numbers[each] is None)
        self._amounts = {n: amounts[each] for each, n in numbers.items() if n and amounts.get(each)}

    def solutions(self, within: Collection[Term] | None = None) -> Iterator[list[Match]]:
        """Each once, sorted, and found as it is needed. `within` has all that they may contain."""
        found = minimal_models(self._within(within), list(self._open), self._limits)
        for count, true in enumerate(found):
            if count >= self._limits.answers:
                most = f"{self._limits.answers:,}"
                raise LimitError(f"there are more than {most} solutions; {how_to_raise('answers')}")
            yield self._listed(true)

    def best(
        self,
        on_progress: Callable[[Number], None] = lambda _cost: None,
        within: Collection[Term] | None = None,
    ) -> Optimum | None:
        """None only if no solution is `within` those formulas."""
        unit = _common_unit(self._amounts.values())
        weights = {atom: int(amount / unit) for atom, amount in self._amounts.items()}
        if (heaviest := max(weights.values(), default=0)) > MOST_WEIGHT:
            raise LimitError(
                f"the costs are too fine for the solver: {show(number(heaviest * unit))} is more "
                f"than {MOST_WEIGHT:,} times their common unit. Round them with round(x, 3)"
            )

        def total(weight: int) -> Number:
            return number(self._fixed_cost + weight * unit)

        search = Optimiser(self._within(within), list(self._open), weights, self._limits)
        stopped = search.run(lambda weight: on_progress(total(weight)))
        return search.best and Optimum(self._listed(search.best[0]), total(search.best[1]), stopped)

    def proven_best(self, within: Collection[Term] | None = None) -> Optimum | None:
        optimum = self.best(within=within)
        if optimum and optimum.stopped:
            raise optimum.stopped
        return optimum

    def _within(self, formulas: Collection[Term] | None) -> Problem:
        if formulas is None:
            return self._problem
        allowed, (size, rows) = set(formulas), self._problem
        others = (a for a, at in self._open.items() if self._instances[at].formula not in allowed)
        return Problem(size, (*rows, *((0, ((atom, 1),)) for atom in others)))

    def _listed(self, true: Sequence[int]) -> list[Match]:
        positions = sorted([*self._certain, *map(self._open.__getitem__, true)])
        return [self._instances[position] for position in positions]


def _common_unit(amounts: Collection[Number]) -> Fraction:
    """The greatest number that goes a whole number of times into each."""
    numerator = gcd(*[each.numerator for each in amounts]) or 1
    return Fraction(numerator, lcm(*[each.denominator for each in amounts]))
