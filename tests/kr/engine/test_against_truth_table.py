"""Under random changes, the incremental reasoner agrees with brute force."""

import os
import random
from itertools import product

import pytest

from acting.events import Believed, Dropped, Revised, Said
from kr.engine import network, tallies
from kr.formulas import fact_of, key_of
from kr.matching import substitute
from kr.syntax import show
from kr.terms import conjuncts, free_variables, negate, split_sign
from tests.inside import kb_of, reasoner_of
from tests.kr import generate
from tests.kr.truth_table import entails, greedy, models, models_of_all
from thinkaloud import ActFailedError, ContradictionError, Mind, Truth

# A longer search: THINKALOUD_SEEDS=5000 pytest tests/reasoning
SEEDS = range(int(os.environ.get("THINKALOUD_SEEDS", "45")))


class Mirror:
    """A mind, and beside it the hypotheses that the specification says it has, old to new."""

    def __init__(self, program=""):
        self.mind = Mind(program)
        self.held = {}
        self.mind.subscribe(self.check_conflicts, Revised)
        for fact in generate.CAST:
            self.mind.tell(show(fact))

    @property
    def table(self):
        return models_of_all(formula for formula, _ in self.held.values())

    def hold(self, formula, taken):
        _, was_taken = self.held.pop(key_of(formula), (None, True))
        self.held[key_of(formula)] = (formula, taken and was_taken)

    def tell(self, formula):
        if self.table & models(formula):
            self.mind.tell(show(formula))
            self.hold(formula, taken=False)
        else:
            with pytest.raises(ContradictionError):
                self.mind.tell(show(formula))

    def believe(self, formula):
        new = conjuncts(formula)
        if not models(formula):
            with pytest.raises(ActFailedError):
                self.mind.believe(show(formula))
            return
        self.mind.believe(show(formula))
        for part in new:
            self.hold(part, taken=True)
        replaced = {(fact[0][0], fact[1]) for fact in map(fact_of, new) if fact}

        def rank(item):
            age, (formula, taken) = item
            atom, positive = split_sign(formula)
            if key_of(formula) in map(key_of, new):
                return 4, age
            if not fact_of(formula):
                return 1 if taken else 3, age
            return 0 if atom[0] == "S" or (atom[0], positive) in replaced else 2, age

        ranked = sorted(enumerate(self.held.values()), key=rank, reverse=True)
        kept = greedy(formula for _, (formula, _) in ranked)
        self.held = {key: entry for key, entry in self.held.items() if entry[0] in kept}

    def disbelieve(self, formula):
        self.mind.disbelieve(show(formula))
        for part in (formula, *conjuncts(formula)):
            self.held.pop(key_of(part), None)

    def change(self, rng):
        kind = rng.random()
        if kind < 0.2 and self.held:
            self.disbelieve(rng.choice([formula for formula, _ in self.held.values()]))
        elif kind < 0.6:
            self.believe(generate.hypothesis(rng))
        else:
            self.tell(generate.hypothesis(rng))
        assert set(kb_of(self.mind).hypotheses) == {*self.held, *generate.CAST}

    def check_conflicts(self, revised):
        for loss in revised.losses:
            conflict = [each.formula for each in loss.conflict]
            assert loss.hypothesis in loss.conflict
            assert not models_of_all(conflict)
            for spared in conflict:
                assert models_of_all(each for each in conflict if each is not spared)

    def check_question(self, formula):
        table = self.table
        expected = Truth.UNKNOWN
        if entails(table, formula) or entails(table, negate(formula)):
            expected = Truth.TRUE if entails(table, formula) else Truth.FALSE
        assert self.mind.ask(show(formula)).truth is expected, show(formula)

    def check_open_question(self, pattern):
        table, answers = self.table, self.mind.ask(show(pattern))
        variables = free_variables(pattern)
        instances = [
            substitute(pattern, dict(zip(variables, values, strict=True)))
            for values in product(generate.PEOPLE, repeat=len(variables))
        ]
        believed = {show(each) for each in instances if entails(table, each)}
        denied = {show(negate(each)) for each in instances if entails(table, negate(each))}
        assert set(map(str, answers)) == believed, show(pattern)
        assert set(map(str, answers.denied)) <= denied


@pytest.fixture(params=["narrow", "wide"])
def width(request, monkeypatch):
    """Small constraints, treated once as the small ones they are and once as wide ones."""
    if request.param == "wide":
        monkeypatch.setattr(network, "WIDE", 1)
        monkeypatch.setattr(tallies, "WIDE", 0)


@pytest.mark.parametrize("seed", SEEDS)
def test_answers_and_kept_sets(seed, width):
    rng, mirror = random.Random(seed), Mirror("fluent S")
    for _ in range(14):
        mirror.change(rng)
        for atom in rng.sample(generate.ATOMS, 4):
            mirror.check_question(atom)
        mirror.check_question(generate.compound(rng))
        mirror.check_open_question(generate.literal(rng, (generate.X, generate.Y)))
        if rng.random() < 0.3:
            mirror.check_open_question(generate.compound(rng, (generate.X,), depth=1))


# The last two have conflicts that need an individual whom none of their members names.
@pytest.mark.parametrize("seed", sorted({*SEEDS, 423, 462}))
def test_policies_fire_on_exactly_what_becomes_believed(seed, width):
    rng, mirror = random.Random(seed), Mirror("fluent S")
    watched = [("P", generate.X), ("R", generate.X, generate.Y), ("p",), negate(("Q", "a"))]
    for pattern in watched:
        mirror.mind.tell(f"wheneverdo({show(pattern)}, say({show(pattern)})).")
    instances = [*(a for a in generate.ATOMS if a[0] in ("P", "R", "p")), watched[-1]]
    said = []
    mirror.mind.subscribe(lambda event: said.append(event.text), Said)
    for _ in range(12):
        before, formula = mirror.table, generate.hypothesis(rng)
        said.clear()
        if rng.random() < 0.2:
            mirror.tell(formula)
            assert said == []
            continue
        mirror.believe(formula)
        again = conjuncts(formula) if models(formula) else []
        assert sorted(said) == sorted(
            show(each)
            for each in instances
            if entails(mirror.table, each) and (each in again or not entails(before, each))
        )


@pytest.mark.parametrize("seed", SEEDS[: len(SEEDS) // 3])
def test_listeners_hear_only_what_is_so(seed):
    rng, mirror, heard = random.Random(seed), Mirror("fluent S"), set()
    mirror.mind.subscribe(lambda event: heard.add(event.term), Believed)
    mirror.mind.subscribe(lambda event: heard.discard(event.term), Dropped)
    for _ in range(12):
        mirror.change(rng)
        table = mirror.table
        assert all(entails(table, each) for each in heard)
        assert heard >= {formula for formula, _ in mirror.held.values() if fact_of(formula)}


@pytest.mark.parametrize("seed", SEEDS[: len(SEEDS) // 3])
def test_nothing_is_left_once_every_hypothesis_is_dropped(seed):
    rng, mirror = random.Random(seed), Mirror("fluent S")
    for _ in range(10):
        mirror.change(rng)
        mirror.check_question(generate.compound(rng))
    for formula, _ in list(mirror.held.values()):
        mirror.disbelieve(formula)
    reasoner = reasoner_of(mirror.mind)
    left = [term for r in reasoner.ground.relations.values() if not r.private for term in r.atoms]
    assert sorted(left) == generate.CAST
    assert reasoner.grounder.instance_count == 0
