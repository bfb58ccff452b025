"""Chances are held to a truth table, under random priors, rules and changes between questions."""

import random
from contextlib import suppress
from fractions import Fraction

import pytest

from acting.events import Dropped
from acting.mind import Mind
from kr.errors import InputError
from kr.syntax import show
from kr.terms import ENTAILS, GROUP, negate
from tests.inside import kb_of, reasoner_of
from tests.kr import generate
from tests.kr.generate import ATOMS, CAST, PEOPLE, X, Y
from tests.kr.truth_table import COLUMNS, EVERY, entails, models, models_of_all

CHANCES = [Fraction(1, 5), Fraction(1, 2), Fraction(9, 10), Fraction(1, 3), 0, 1]
PATTERNS = {"P": "P(?x)", "Q": "Q(?x)", "S": "S(?x)", "R": "R(?x, ?y)"}


class Priors:
    """Random statements, and the draws that they mean: lists of (rows of the table, weight)."""

    def __init__(self, rng):
        self.lines, self.makers = [], []
        for name in rng.sample(sorted(generate.ARITIES), rng.randint(2, 5)):
            atoms = [atom for atom in ATOMS if atom[0] == name]
            kinds = [self.each, self.each, self.ranged, self.one, self.table]
            rng.choice(kinds if atoms[1:] else [self.each])(rng, name, atoms)

    def each(self, rng, _name, atoms):
        for atom in rng.sample(atoms, rng.randint(1, len(atoms))):
            chance = rng.choices(CHANCES, [9, 9, 9, 9, 1, 1])[0]
            self.lines.append(f"prior {show(atom)} {chance.numerator} / {chance.denominator}")
            self.makers.append(lambda _table, atom=atom, chance=chance: [toss(atom, chance)])

    def ranged(self, rng, name, atoms):
        condition, among = self.range(rng, name, atoms)
        self.lines.append(f"prior {PATTERNS[name]} 0.3 for {condition}")
        self.makers.append(lambda table: [toss(atom, Fraction(3, 10)) for atom in among(table)])

    def one(self, rng, name, atoms):
        condition, among = self.range(rng, name, atoms)
        size = rng.choice([None, len(atoms), 7])
        self.lines.append(
            f"prior one {PATTERNS[name]} for {condition}" + f" of {size}" * bool(size)
        )

        def make(table):
            members = among(table)
            spare = size - len(members) if size else 0
            return [lottery(dict.fromkeys(members, 1), spare)] if members else []

        self.makers.append(make)

    def table(self, rng, _name, atoms):
        tickets = {atom: rng.randint(atom == atoms[0], 3) for atom in atoms}
        total = sum(tickets.values())
        shares = ", ".join(f"{show(atom)}: {n} / {total}" for atom, n in tickets.items())
        self.lines.append(f"prior one {{{shares}}}")
        self.makers.append(lambda _table: [lottery(tickets, 0)])

    def range(self, rng, name, atoms):
        known = "Known(?x) and Known(?y)" if name == "R" else "Known(?x)"
        if rng.random() < 0.7:
            return known, lambda _table: atoms
        return (
            f"{known} and unless(S(?x))",
            lambda table: [atom for atom in atoms if not entails(table, ("S", atom[1]))],
        )

    def cases(self, table):
        """The models and the weight of each assignment that some model extends."""
        cases = [(table, 1)]
        for draw in (draw for make in self.makers for draw in make(table)):
            cases = [
                (rows & allowed, weight * share)
                for rows, weight in cases
                for allowed, share in draw
                if rows & allowed and share
            ]
        return cases


def bounds(cases, formula):
    """None if the hypotheses have chance 0."""
    true = models(formula)
    total = sum(weight for _, weight in cases)
    low = sum(weight for rows, weight in cases if not rows & ~true)
    high = sum(weight for rows, weight in cases if rows & true)
    return (Fraction(low, total), Fraction(high, total)) if total else None


def toss(atom, chance):
    true, false = chance.numerator, chance.denominator - chance.numerator
    return [(COLUMNS[atom], true), (EVERY & ~COLUMNS[atom], false)]


def lottery(tickets, spare):
    def only(winner):
        return models_of_all(atom if atom == winner else negate(atom) for atom in tickets)

    return [*((only(atom), share) for atom, share in tickets.items()), (only(None), spare)]


def guarded_rule(rng):
    """A rule whose antecedent binds its variables, so that it has instances only on demand."""
    trigger = rng.choice([("P", X), ("Q", X), ("S", X), ("R", X, Y), ("R", Y, X)])
    variables = trigger[1:]
    others = [generate.literal(rng, variables) for _ in range(rng.randint(0, 1))]
    conclusion = rng.choice([generate.literal, generate.atom, generate.compound])(rng, variables)
    antecedents = (GROUP, trigger, *others)
    return generate.closed((ENTAILS, len(antecedents) - 1, antecedents, (GROUP, conclusion)))


def on_demand(rng):
    while True:
        formula = guarded_rule(rng) if rng.random() < 0.6 else generate.hypothesis(rng)
        trial = Mind(show(formula)) if models(formula) else None
        if trial and not reasoner_of(trial).grounder.ranging_rules:
            return formula


def play(seed, hypothesis):
    rng = random.Random(seed)
    priors = Priors(rng)
    mind = Mind("\n".join([*(f"{show(each)}." for each in CAST), *priors.lines]))
    held, compared = [], []
    for _ in range(7):
        if held and rng.random() < 0.2:
            mind.disbelieve(show(held.pop(rng.randrange(len(held)))))
        else:
            new = hypothesis(rng)
            if not models_of_all([*held, new]):
                continue
            mind.tell(f"{show(new)}.")
        held = [each.formula for each in kb_of(mind).in_order()][len(PEOPLE) :]
        cases = priors.cases(models_of_all(held))
        for make in (generate.atom, generate.literal, generate.literal, generate.compound):
            question = make(rng)
            expected = bounds(cases, question)
            story = "\n".join([*priors.lines, *map(show, held), f"chance {show(question)}"])
            try:
                found = mind.chance(show(question))
            except InputError:
                assert expected is None, story
            else:
                # Evidence of chance 0 is noticed only in the part that is asked about.
                assert expected is None or found == expected, story
                compared.append(found)
    return compared


@pytest.mark.parametrize("hypothesis", [generate.hypothesis, on_demand])
def test_chances_agree_with_brute_force(hypothesis):
    compared = [each for seed in range(35) for each in play(seed, hypothesis)]
    assert sum(0 < low == high < 1 for low, high in compared) > 50
    assert sum(0 < high - low < 1 for low, high in compared) > 25


def test_asking_for_chances_changes_no_other_answer():
    for seed in range(25):
        rng = random.Random(seed)
        program = "\n".join([*(f"{show(each)}." for each in CAST), *Priors(rng).lines])
        curious, incurious = minds = Mind(program), Mind(program)
        heard = []
        curious.subscribe(heard.append, Dropped)
        for _ in range(5):
            formula = show(on_demand(rng))
            for mind in minds:
                mind.believe(formula)
            heard.clear()
            for _ in range(3):
                with suppress(InputError):
                    curious.chance(show(generate.compound(rng)))
            assert not heard
            for question in PATTERNS.values():
                assert repr(curious.ask(question)) == repr(incurious.ask(question))
            sizes = [reasoner_of(mind).grounder.instance_count for mind in minds]
            assert sizes[0] == sizes[1]
