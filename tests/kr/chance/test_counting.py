"""The count and its short cuts, against trying every assignment."""

import random
from fractions import Fraction
from itertools import count, product
from math import prod

import pytest

from kr.chance.budget import CaseBudget
from kr.chance.model import WeightedModel
from kr.chance.resolution import eliminate, without_autarkies
from kr.chance.rows import at_most, atoms_of
from kr.chance.search import Brancher
from kr.chance.variables import ALWAYS, GuardedWeights, RandomVariable
from kr.limits import Limits

ATOMS = range(1, 11)


def random_row(rng):
    atoms = rng.choices(ATOMS, k=rng.randint(2, 4))
    terms = [(atom * rng.choice([1, -1]), rng.choice([1, 1, 1, 2])) for atom in atoms]
    return sum(weight for _, weight in terms) - rng.choice([1, 1, 1, 2]), terms


def random_band(rng, atoms):
    members = [atom * rng.choice([1, 1, -1]) for atom in rng.sample(atoms, rng.randint(7, 9))]
    least, most = sorted(rng.choices(range(len(members) + 1), k=2))
    rows = [(most, [(m, 1) for m in members]), (len(members) - least, [(-m, 1) for m in members])]
    return rng.sample(rows, rng.randint(1, 2))


def allowed(rows, kept):
    """The values of the kept atoms in each model."""
    found = set()
    for values in product(*[(atom, -atom) for atom in ATOMS]):
        if all(
            sum(weight for literal, weight in terms if values[abs(literal) - 1] == literal) <= bound
            for bound, terms in rows
        ):
            found.add(tuple(values[atom - 1] for atom in kept))
    return found


def normal(rows):
    return [each for row in rows for each in at_most(*row)]


def random_variables(rng, atoms):
    variables, left = [], list(atoms)
    while left:
        own = [left.pop() for _ in range(min(len(left), rng.choice([1, 1, 1, 1, 4])))]
        weights = (*rng.choices([1, 1, 3], k=len(own)), rng.choice([2] * 9 + [0]))
        variables.append(RandomVariable(own, [GuardedWeights(ALWAYS, weights, sum(weights))]))
    return variables


def chance_of(literals, variables):
    shares = []
    for variable in variables:
        [(_, weights, total)] = variable.cases
        values = [v for v in range(len(weights)) if set(variable.literals(v)) <= set(literals)]
        shares.append(Fraction(sum(weights[value] for value in values), total))
    return prod(shares)


@pytest.mark.parametrize("bands", [0, 1, 2])
@pytest.mark.parametrize("is_cramped", [False, True])
def test_weights_marginals_and_the_best_draw(bands, is_cramped, monkeypatch):
    if is_cramped:
        monkeypatch.setattr("kr.chance.factors._LARGEST_TABLE", 2)
        monkeypatch.setattr("kr.chance.factors.MOST_VALUES", 1)
        monkeypatch.setattr("kr.chance.sweep.MOST_VALUES", 1)
        monkeypatch.setattr("kr.chance.ordering._HUB", 3)
        monkeypatch.setattr("kr.chance.truth_tables._MOST_SLOTS", 0)
    possible = 0
    for seed in range(30):
        rng = random.Random(seed + 100 * is_cramped)
        drawn = rng.sample(ATOMS, rng.choice([6, 9, 10] if bands else [3, 6, 10]))
        rows = [random_row(rng) for _ in range(rng.randint(1, 4 if bands else 11))]
        rows += [row for _ in range(bands) for row in random_band(rng, ATOMS)]
        variables = random_variables(rng, drawn)
        draws = {each: chance_of(each, variables) for each in allowed(rows, drawn)}
        total = sum(draws.values())
        model = WeightedModel(variables, normal(rows), drawn, Limits())
        assert (model.weight, model.is_possible) == (total, total > 0), seed
        search = Brancher(variables, count(len(ATOMS) + 1).__next__, Limits())
        assert search.weigh(normal(rows), CaseBudget(Limits(), "")) == total, seed
        if total:
            possible += 1
            for atom in drawn:
                assert model.chance(atom) == sum(draws[d] for d in draws if atom in d) / total, seed
            true = WeightedModel(variables, normal(rows), drawn, Limits(), best=True).heaviest()
            best = tuple(atom if atom in true else -atom for atom in drawn)
            assert draws[best] == max(draws.values()), seed
    assert possible > 12


@pytest.mark.parametrize("simplify", [eliminate, without_autarkies])
def test_simplifying_allows_the_same_values_of_the_atoms_kept(simplify):
    removed = 0
    for seed in range(80):
        rng = random.Random(seed)
        kept = rng.sample(ATOMS, rng.randint(2, 7))
        rows = normal(random_row(rng) for _ in range(rng.randint(3, 14)))
        fewer = simplify(rows, kept)
        assert allowed(fewer, kept) == allowed(rows, kept), seed
        removed += len(atoms_of(rows)) - len(atoms_of(fewer))
    assert removed > 100
