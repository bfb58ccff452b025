"""The count and its short cuts, against trying every assignment."""

import random
from itertools import product
from math import prod

import pytest

from kr.chance.counting import ModelCounter
from kr.chance.elimination import eliminate
from kr.chance.rows import at_most, atoms_of
from kr.limits import Limits

ATOMS = range(1, 11)


def random_row(rng):
    atoms = rng.choices(ATOMS, k=rng.randint(2, 4))
    terms = [(atom * rng.choice([1, -1]), rng.choice([1, 1, 1, 2])) for atom in atoms]
    return sum(weight for _, weight in terms) - rng.choice([1, 1, 1, 2]), terms


def random_band(rng, atoms):
    members = [atom * rng.choice([1, 1, -1]) for atom in rng.sample(atoms, rng.randint(8, 9))]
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


@pytest.mark.parametrize("bands", [0, 1, 2])
def test_the_weight_is_that_of_the_assignments_that_some_model_extends(bands, monkeypatch):
    monkeypatch.setattr("kr.chance.bands._LONG", (7, 7, 7))
    nonzero = 0
    for seed in range(80):
        rng = random.Random(seed)
        weighted = rng.sample(ATOMS, rng.choice([9, 10] if bands else [3, 6, 10]))
        rows = [random_row(rng) for _ in range(rng.randint(1, 4 if bands else 11))]
        rows += [row for _ in range(bands) for row in random_band(rng, weighted)]
        counter = ModelCounter(Limits())
        for atom in weighted:
            counter.load(atom, rng.randint(1, 4), rng.randint(1, 4))
        counter.prepare(normal(rows))
        kept = [atom for atom in atoms_of(normal(rows)) if atom in weighted]
        expected = sum(prod(map(counter.weights.get, each)) for each in allowed(rows, kept))
        assert counter.weigh([normal(rows)]) == [expected], seed
        nonzero += bool(expected)
    assert nonzero > 50


def test_elimination_allows_the_same_values_of_the_atoms_kept():
    removed = 0
    for seed in range(80):
        rng = random.Random(seed)
        kept = rng.sample(ATOMS, rng.randint(2, 7))
        rows = normal(random_row(rng) for _ in range(rng.randint(3, 14)))
        fewer = eliminate(rows, kept)
        assert allowed(fewer, kept) == allowed(rows, kept), seed
        removed += len(atoms_of(rows)) - len(atoms_of(fewer))
    assert removed > 100
