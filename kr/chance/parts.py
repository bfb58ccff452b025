"""One independent part of what is undecided, and the models that have been made of it."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cached_property
from itertools import filterfalse

from kr.chance.budget import TooManyCasesError
from kr.chance.coverage import Covering
from kr.chance.model import WeightedModel, kept_atoms
from kr.chance.resolution import eliminate
from kr.chance.rows import assume, not_all
from kr.chance.variables import RandomVariable
from kr.engine.problems import Row
from kr.limits import Limits
from kr.records import replace
from kr.terms import Term

# A model of the whole part is tried when it may cost this many times the questions so far.
_WORTH_THE_WHOLE = 3


class Component:
    """`numbers` gives the solver's atom for each term. `variables` have their parents first.

    Only atoms of priors, and those that it was gathered to ask about, can be asked about.
    """

    def __init__(
        self,
        numbers: dict[Term, int],
        rows: Sequence[Row],
        variables: dict[RandomVariable, Covering],
        asked: Collection[int],
        limits: Limits,
    ) -> None:
        self.numbers = numbers
        self.nodes = variables
        self.variables = list(variables)
        self.kept = kept_atoms(variables, asked)
        self.limits = limits
        outcome = assume(rows, ())
        assert outcome is not None, "the hypotheses are consistent"
        facts = [not_all(-each)[0] for each in outcome[1] if abs(each) in self.kept]
        self.rows = eliminate(outcome[0], self.kept) + facts
        self._models: list[WeightedModel] = []
        self._spent = self._spent_when_tried = 0

    @cached_property
    def weight(self) -> Fraction:
        """The chance of what is believed in this part."""
        return (self._models[0] if self._models else self.model(())).weight

    def model(
        self, asked: Collection[int], rows: Sequence[Row] = (), best: bool = False
    ) -> WeightedModel:
        return WeightedModel(self.variables, [*self.rows, *rows], asked, self.limits, best)

    def missing(self, variables: Sequence[RandomVariable]) -> list[Term]:
        """The atoms that these variables are given, and that have no prior and are left open."""
        parents = {atom for variable in variables for atom in variable.parents}
        parents -= {atom for variable in self.variables for atom in variable.atoms}
        if parents:
            parents = set(filterfalse(self.model(sorted(parents)).decides, parents))
        return [term for term, atom in self.numbers.items() if atom in parents]

    def model_for(self, atom: int) -> WeightedModel:
        """One that has the atom. A run of questions soon gets one model of everything."""
        for model in self._models:
            if model.has(atom):
                return model
        self._spent += sum([model.cases for model in self._models[-1:]])
        if self._spent > 2 * self._spent_when_tried:
            self._spent_when_tried = self._spent
            allowance = _WORTH_THE_WHOLE * self._spent + 10 * len(self.variables)
            if self.cover(self.kept, min(allowance, self.limits.chance_cases)):
                return self._models[0]
        self._models[1:] = [self.model([atom])]
        return self._models[-1]

    def cover(self, atoms: Collection[int], cases: int) -> bool:
        """Make one model of all these atoms, if that takes no more than so many cases."""
        if self._models and all(map(self._models[0].has, atoms)):
            return True
        with suppress(TooManyCasesError):
            model = WeightedModel(
                self.variables, self.rows, atoms, replace(self.limits, chance_cases=cases)
            )
            model.count_asked()
            self._models = [model]
            return True
        return False
