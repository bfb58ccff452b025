"""The working of a chance: what bears on it, and for a small case each way that it could be."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from fractions import Fraction
from itertools import islice

from kr.chance.model import WeightedModel, bearing, kept_atoms
from kr.chance.parts import Component
from kr.chance.resolution import eliminate, without_autarkies
from kr.chance.rows import assume, atoms_of, groups, not_all
from kr.chance.unfolding import clusters
from kr.chance.variables import RandomVariable, holds
from kr.chance.working import Arrangement, Bounds, PriorUsed, Working
from kr.engine.hypothesis import Hypothesis
from kr.engine.problems import Row
from kr.limits import Limits
from kr.terms import Term, negate

_MOST_WAYS = 32
_MOST_VARIABLES = 16


class Worksheet:
    """A part cut down to what bears on the atoms `asked`. `claims` are the rows that make the
    formula true, and those that make it false."""

    def __init__(
        self, part: Component, asked: Collection[int], claims: Sequence[list[Row]], limits: Limits
    ) -> None:
        self._part, self._claims, self._limits = part, claims, limits
        self._terms = {number: term for term, number in part.numbers.items()}
        rows, literals = assume(part.rows, ()) or ([], [])
        self._settled = set(literals)
        variables, rows = bearing(part.variables, rows, [*asked, *map(abs, literals)])
        rows = without_autarkies(rows, kept_atoms(variables, asked))
        owned = [
            [*self._unsettled(each.atoms), *self._unsettled(each.parents)] for each in variables
        ]
        scopes = [list(asked), *owned, *[list(atoms_of([row])) for row in rows]]
        near = set(next(group for group in groups(scopes) if 0 in group))
        self._variables = [each for i, each in enumerate(variables, 1) if i in near]
        self._atoms = kept_atoms(self._variables, asked)
        self._rows = [row for i, row in enumerate(rows, 1 + len(variables)) if i in near]
        self._rows += [not_all(-each)[0] for each in literals if abs(each) in self._atoms]

    def _unsettled(self, atoms: Sequence[int]) -> list[int]:
        return [atom for atom in atoms if atom not in self._settled and -atom not in self._settled]

    def _model(self, rows: Sequence[Row]) -> WeightedModel:
        return WeightedModel(self._variables, [*self._rows, *rows], self._atoms, self._limits)

    def working(self, bounds: Bounds, sources: Sequence[tuple[Row, list[Hypothesis]]]) -> Working:
        whole = self._model(())
        drawn = [each for each in self._variables if self._unsettled(each.atoms)]
        ways = None
        if len(drawn) <= _MOST_VARIABLES and all(map(whole.decides, kept_atoms(drawn, ()))):
            ways = tuple(islice(self._ways(drawn, [], []), _MOST_WAYS + 1))
        return Working(
            bounds,
            tuple(self._priors()),
            tuple(sorted(self._evidence(sources), key=lambda hypothesis: hypothesis.age)),
            ways if ways and len(ways) <= _MOST_WAYS else None,
            whole.weight,
            missing=tuple(self._part.missing(self._variables)),
        )

    def _priors(self) -> Iterator[PriorUsed]:
        for variable in self._variables:
            for each in reversed(self._part.nodes[variable].distributions):
                shares = tuple(
                    [(atom, Fraction(n, each.total)) for atom, n in each.weights.items()]
                )
                yield PriorUsed(each.prior.place, shares, each.given)

    def _evidence(self, sources: Sequence[tuple[Row, list[Hypothesis]]]) -> set[Hypothesis]:
        """The sources of the rows that say something of the atoms that bear."""
        rows = list(dict.fromkeys(row for row, _ in sources))
        kept = self._atoms | {a for each in self._part.variables for a in each.atoms}
        telling = {row for row in rows if all(atom in kept for atom in atoms_of([row]))}
        telling = {row for row in telling if not self._atoms.isdisjoint(atoms_of([row]))}
        for cluster in clusters(rows, kept):
            left = without_autarkies(eliminate(cluster, kept), kept)
            if not self._atoms.isdisjoint(atoms_of(left)):
                telling.update(cluster)
        return {each for row, hypotheses in sources if row in telling for each in hypotheses}

    def _ways(
        self, drawn: list[RandomVariable], values: list[int], rows: list[Row]
    ) -> Iterator[Arrangement]:
        model = self._model(rows)
        if not model.weight:
            return
        if len(values) == len(drawn):
            yield self._way(dict(zip(drawn, values, strict=True)), model, rows)
            return
        variable = drawn[len(values)]
        chances = [model.chance(atom) for atom in variable.atoms]
        for value, chance in enumerate([*chances, 1 - sum(chances)]):
            if chance:
                facts = [not_all(-literal)[0] for literal in variable.literals(value)]
                yield from self._ways(drawn, [*values, value], rows + facts)

    def _way(
        self, values: dict[RandomVariable, int], model: WeightedModel, rows: list[Row]
    ) -> Arrangement:
        true = {atom for atom in self._atoms if model.decides(atom) and model.chance(atom)}
        literals: list[Term] = []
        named, unnamed = [], []
        for variable in self._variables:
            value = next(
                (i for i, a in enumerate(variable.atoms) if a in true), len(variable.atoms)
            )
            case = next((each for each in variable.cases if holds(each.guard, true)), None)
            factor = Fraction(case.weights[value], case.total) if case else Fraction(1)
            is_alone = len(self._part.nodes[variable].members) == 1
            if variable in values and (is_alone or value < len(variable.atoms)):
                term = self._terms[variable.atoms[0 if is_alone else value]]
                literals.append(negate(term) if is_alone and value else term)
                named.append(factor)
            else:
                unnamed.append(factor)
        may_hold, may_fail = (bool(self._model(rows + claim).weight) for claim in self._claims)
        verdict = None if may_hold and may_fail else may_hold
        return Arrangement(tuple(literals), (*named, *unnamed), model.weight, verdict)
