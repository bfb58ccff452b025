"""The chance that some rows can be met, and that each atom is true when they are."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cached_property
from itertools import count
from math import prod
from operator import mul

from kr.chance.budget import CaseBudget, TooManyCasesError
from kr.chance.counting import Count, is_full
from kr.chance.factors import Factors
from kr.chance.network import BayesNet
from kr.chance.resolution import eliminate, without_autarkies
from kr.chance.rows import assume, atoms_of, not_all
from kr.chance.unfolding import Layer, clusters, unfold
from kr.chance.variables import RandomVariable
from kr.engine.problems import Row
from kr.limits import Limits

# The atoms that a model makes for itself come after all others.
_FIRST_OWN_ATOM = 1 << 29


class WeightedModel:
    """Takes variables with their parents first. Those that bear on no row and on nothing `asked`
    are left out, unless the `best` draw is wanted."""

    def __init__(
        self,
        variables: Sequence[RandomVariable],
        rows: Sequence[Row],
        asked: Collection[int],
        limits: Limits,
        best: bool = False,
    ) -> None:
        self._limits, self._best, self._asked = limits, best, set(asked)
        rows, literals = assume(rows, ()) or (not_all(), [])
        self._settled = set(literals)
        if best:
            rows = eliminate(rows, kept_atoms(variables, asked))
        else:
            variables, rows = bearing(variables, rows, [*asked, *map(abs, literals)])
        new_atom = count(_FIRST_OWN_ATOM).__next__
        self._network = BayesNet(variables, rows, self._settled, new_atom, best)
        self._budget = CaseBudget(limits, "rules tie many priors to propositions that have none")
        self._factors = Factors(self._network, *self._unfolded(), best)
        self._components = list(self._factors.components())
        self._component_of = {
            variable: position
            for position, factors in enumerate(self._components)
            for factor in factors
            for variable in factor.scope
        }
        self._counts: dict[int, Count] = {}
        self._marginals: dict[int, list[int]] = {}
        self._shares: dict[tuple[int, int | None, int, int], Fraction] = {}

    def _unfolded(self) -> tuple[list[Row], list[list[Layer]]]:
        """The rows that have only decided atoms, and diagrams for the rest."""
        decided, rows = self._network.owners, self._network.rows
        if all(atom in decided for atom in atoms_of(rows)):
            return rows, []
        rows = without_autarkies(eliminate(rows, decided), decided)
        plain = [row for row in rows if all(abs(literal) in decided for literal, _ in row[1])]
        diagrams = []
        for cluster in clusters(rows, decided):
            layers = unfold(cluster, decided, self._limits, self._budget)
            if layers is None:
                return not_all(), []
            diagrams.append(layers)
        return plain, diagrams

    def _count(self, position: int) -> Count:
        if position not in self._counts:
            sizes, tallies = self._factors.sizes, self._factors.tallies
            factors = self._components[position]
            self._counts[position] = Count(factors, sizes, tallies, self._limits, self._best)
        return self._counts[position]

    @property
    def cases(self) -> int:
        """The work done so far."""
        counted = sum([each.budget.spent for each in self._counts.values()])
        return counted + self._budget.spent + len(self._factors.factors)

    @cached_property
    def weight(self) -> Fraction:
        """The chance of a draw that meets the rows."""
        if not all(self._factors.constants):
            return Fraction(0)
        totals = [self._count(position).total for position in range(len(self._components))]
        return Fraction(prod(totals + self._factors.constants), prod(self._factors.divisors))

    def count_asked(self) -> None:
        for place in filter(None, map(self._factors.places.get, self._asked)):
            if place.variable in self._component_of:
                self._count(self._component_of[place.variable])

    @cached_property
    def is_possible(self) -> bool:
        """What is not asked about is counted only if it rules something out, and is cheap."""
        factors = self._factors
        if not all(factors.constants):
            return False
        self.count_asked()
        for position, component in enumerate(self._components):
            if not all(is_full(each, factors.sizes, factors.tallies) for each in component):
                with suppress(TooManyCasesError):
                    if not self._count(position).total:
                        return False
        return True

    def has(self, atom: int) -> bool:
        return self.decides(atom) or atom in self._asked

    def decides(self, atom: int) -> bool:
        """Whether each draw leaves the atom only one value."""
        return atom in self._network.owners or atom in self._settled or -atom in self._settled

    def chance(self, atom: int) -> Fraction:
        """Of an atom that the model `decides`, if it `is_possible`."""
        place = self._factors.places.get(atom)
        if place is None:
            return Fraction(atom in self._settled)
        variable, value, part, whole = place
        key = (variable, value, 1 if value is None else part, whole)
        if key not in self._shares:
            parts = self._marginal(variable)
            share = sum(map(mul, parts, count())) if value is None else parts[value] * part
            self._shares[key] = Fraction(share, sum(parts) * whole)
        return self._shares[key]

    def _marginal(self, variable: int) -> list[int]:
        if variable not in self._component_of:
            return [1]
        if variable not in self._marginals:
            self._marginals[variable] = self._count(self._component_of[variable]).marginal(variable)
        return self._marginals[variable]

    def heaviest(self) -> set[int]:
        """The true atoms of the most probable draw, in a model made for the `best`."""
        values: dict[int, int] = {}
        for position in range(len(self._components)):
            values |= self._count(position).heaviest()
        drawn = {
            atom
            for atom, (variable, value, part, _) in self._factors.places.items()
            if (
                part < values.get(variable, 0)
                if value is None
                else value == values.get(variable, 0)
            )
        }
        return drawn | {literal for literal in self._settled if literal > 0}


def kept_atoms(variables: Iterable[RandomVariable], asked: Iterable[int]) -> set[int]:
    return {*asked, *[atom for each in variables for atom in (*each.atoms, *each.parents)]}


def bearing(
    variables: Sequence[RandomVariable], rows: Sequence[Row], asked: Collection[int]
) -> tuple[Sequence[RandomVariable], list[Row]]:
    """Without the variables that nothing rests on, and the rules that only define things."""
    rows = eliminate(rows, kept_atoms(variables, asked))
    needed = {*asked, *atoms_of(rows)}
    left = [each for each in reversed(variables) if _is_needed(each, needed)][::-1]
    if any(each.parents for each in variables) and len(left) < len(variables):
        rows = eliminate(rows, kept_atoms(left, asked))
    return left, rows


def _is_needed(variable: RandomVariable, needed: set[int]) -> bool:
    if needed.isdisjoint(variable.atoms):
        return False
    needed.update(variable.parents)
    return True
