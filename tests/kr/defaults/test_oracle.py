"""Presumptions are held to their definition, while random programs change."""

import os
import random
from functools import reduce
from operator import and_

import pytest

from tests.kr.defaults.orders import (
    ATOMS,
    EVERY,
    PEOPLE,
    PREDICATES,
    PROPOSITIONS,
    Arrow,
    between,
    models,
    presumed_models,
)
from thinkaloud import Mind, Truth

SEEDS = int(os.environ.get("THINKALOUD_SEEDS", "60"))
LITERALS = [*ATOMS, *(f"~{atom}" for atom in ATOMS)]


def arrow(rng, names, least):
    sizes = rng.choice([least, 1, 1, 1, 2]), rng.choice([1, 1, 1, 2])
    chosen = rng.sample(names, min(sum(sizes), len(names)))
    given, then = chosen[: -sizes[1]], chosen[-sizes[1] :]
    return Arrow(
        tuple("~" * (rng.random() < 0.15) + each for each in given),
        tuple("~" * (rng.random() < 0.45) + each for each in then),
    )


class Program:
    """A mind, and beside it what the oracle needs to know."""

    def __init__(self, rng):
        self.rng, self.mind = rng, Mind()
        self.is_ground = rng.random() < 0.3
        self.names = [*PROPOSITIONS, *ATOMS[:3]] if self.is_ground else list(PREDICATES)
        self.hypotheses, self.rules, self.defaults, self.stated = {}, {}, {}, []
        self.said = []
        self.tell("Person({a, b}).")

    def tell(self, text):
        self.said.append(text)
        self.mind.tell(text)

    @property
    def certain(self):
        return reduce(and_, self.hypotheses.values(), EVERY)

    def hold(self, text, table):
        if self.certain & table:
            self.hypotheses[text] = table
            self.tell(f"{text}.")
        return text in self.hypotheses

    def add_fact(self):
        literal = "~" * (self.rng.random() < 0.3) + self.rng.choice(self.atoms)
        self.hold(literal, models(literal))

    @property
    def atoms(self):
        return self.names if self.is_ground else ATOMS

    def add_count(self):
        if not self.is_ground:
            members = ["~" * self.rng.randrange(2) + each for each in self.rng.sample(ATOMS, 3)]
            least, most = self.rng.choice([(1, 3), (1, 1), (0, 1), (2, 2)])
            text = f"andor({least}, {most}){{{', '.join(members)}}}"
            self.hold(text, between(least, most, members))

    def add_rule(self):
        rule = arrow(self.rng, self.names, least=1)
        text = f"all(x)({rule.text().replace('?', '')})" if rule.is_general else rule.text()
        if self.hold(text, rule.models("a") & rule.models("b")):
            self.rules[text] = rule

    def retract(self):
        if self.hypotheses:
            text = self.rng.choice(list(self.hypotheses))
            del self.hypotheses[text]
            self.rules.pop(text, None)
            self.tell(f"perform disbelieve({text})")

    def add_default(self):
        name = f"d{self.rng.randrange(8 if self.is_ground else 5)}"
        self.defaults[name] = arrow(self.rng, self.names, least=0)
        self.tell(f"normally {name}: {self.defaults[name].text()}")

    def prefer(self):
        if len(self.defaults) > 1:
            self.stated.append(tuple(sorted(self.rng.sample(list(self.defaults), 2))))
            self.tell("prefer {} to {}".format(*self.stated[-1]))

    def abandon(self):
        free = [each for each in self.defaults if not any(each in pair for pair in self.stated)]
        if free:
            del self.defaults[free[0]]
            self.tell(f"abandon {free[0]}")

    def change(self):
        changes = [self.add_fact, self.add_count, self.add_rule, self.retract]
        changes += [self.add_default, self.prefer, self.abandon]
        self.rng.choices(changes, [6, 2, 2, 3, 5, 1.5, 0.5])[0]()

    def expected(self):
        return presumed_models(self.certain, self.rules.values(), self.defaults, self.stated)

    def believes(self, formula):
        return self.mind.ask(formula).truth is Truth.TRUE


def programs(seed, steps=12):
    program = Program(random.Random(seed))
    for _ in range(4):
        program.add_default()
        program.add_fact()
    for _ in range(steps):
        program.change()
        yield program


@pytest.mark.parametrize("seed", range(SEEDS))
def test_what_is_presumed_follows_under_every_order(seed):
    for program in programs(seed):
        expected, story = program.expected(), "\n".join(program.said)
        for literal in LITERALS:
            assert program.believes(literal) == (not expected & ~models(literal)), (literal, story)
        for _ in range(6):
            pair = program.rng.sample(LITERALS, 2)
            follows = not expected & ~between(1, 2, pair)
            assert program.believes(" or ".join(pair)) == follows, (pair, story)
        for name in PREDICATES:
            found = {each["x"] for each in program.mind.ask(f"{name}(?x)")}
            assert found == {who for who in PEOPLE if not expected & ~models(f"{name}({who})")}
        literal = program.rng.choice(LITERALS)
        assert program.believes(f"certain({literal})") == (not program.certain & ~models(literal))
