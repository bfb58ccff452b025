"""Conditional priors are held to their meaning: a hidden draw for each, which a rule lets count."""

import random
from fractions import Fraction as F
from itertools import product
from math import prod

import pytest

from kr.syntax import parse_term
from tests.inside import conditions_of
from thinkaloud import Mind

NODES = [["A"], ["B"], ["V(1)", "V(2)", "V(3)"], ["C"], ["W(1)", "W(2)"]]
ATOMS = ["X", *(atom for node in NODES for atom in node)]
WORLDS = [dict(zip(ATOMS, each, strict=True)) for each in product([True, False], repeat=len(ATOMS))]
CONNECTIVES = {
    "({} and {})": all,
    "({} or {})": any,
    "({} => {})": lambda values: not values[0] or values[1],
    "({} <=> {})": lambda values: values[0] == values[1],
    "andor(1, 1){{{}, {}}}": lambda values: values[0] != values[1],
}


def where(test):
    return frozenset(i for i, world in enumerate(WORLDS) if test(world))


EVERY = where(lambda _world: True)
COLUMNS = {atom: where(lambda world, atom=atom: world[atom]) for atom in ATOMS}


def formula(rng, atoms, depth):
    """Its text, and the worlds where it is true."""
    if depth == 0 or rng.random() < 0.4:
        atom = rng.choice(atoms)
        return (atom, COLUMNS[atom]) if rng.random() < 0.6 else (f"~{atom}", EVERY - COLUMNS[atom])
    shape = rng.choice(list(CONNECTIVES))
    (left, these), (right, those) = (formula(rng, atoms, depth - 1) for _ in range(2))
    if left == right:
        return left, these
    true = frozenset(i for i in EVERY if CONNECTIVES[shape]([i in these, i in those]))
    return shape.format(left, right), true


def only(node, member):
    return where(lambda world: all(world[atom] == (atom == member) for atom in node))


OUTCOMES = {(node[0], member): only(node, member) for node in NODES for member in [*node, None]}


class Program:
    """`cases` has, for each node, the worlds where each prior counts and the shares it gives."""

    def __init__(self, rng, is_complete):
        self.lines, self.cases, self.worlds = [], [], EVERY
        known = ["A"] if is_complete else ["A", "X"]
        for node in NODES:
            guards = [formula(rng, known, 2) for _ in range(rng.randint(0, 2) * (node != ["A"]))]
            if guards and rng.random() < 0.4:
                guards.append((f"~({guards[0][0]})", EVERY - guards[0][1]))
            elif is_complete or not guards or rng.random() < 0.6:
                guards.insert(0, (None, EVERY))
            self.state(rng, node, guards)
            known += node
            if node == ["B"] and (is_complete or rng.random() < 0.5):
                text, true = formula(rng, ["A", "B"], 1)
                self.tell(f"X <=> {text}", EVERY - (COLUMNS["X"] ^ true))
                known.append("X")

    def state(self, rng, node, guards):
        cases = []
        for text, applies in guards:
            members = node if node[1:] else [*node, None]
            tickets = [rng.choice([0, 1, 2, 3, 5, 7, 11, 13]) for _ in members]
            tickets[0] += not any(tickets)
            shares = {m: F(n, sum(tickets)) for m, n in zip(members, tickets, strict=True)}
            table = ", ".join(
                f"{m}: {n} / {sum(tickets)}" for m, n in zip(node, tickets, strict=False)
            )
            head = f"one {{{table}}}" if node[1:] else table.replace(":", "")
            self.lines.append(f"prior {head}" + f" given {text}" * bool(text))
            cases = [(worlds - applies, old) for worlds, old in cases] + [(applies, shares)]
        self.cases.append((node, cases))

    def tell(self, text, true):
        self.lines.append(f"{text}.")
        self.worlds &= true

    def draws(self, worlds):
        """The worlds that each draw leaves, with its chance."""
        draws = {worlds: F(1)}
        for node, cases in self.cases:
            for counts, shares in cases:
                before, draws = draws, {}
                for (left, weight), (member, share) in product(before.items(), shares.items()):
                    if share and (new := left - (counts - OUTCOMES[node[0], member])):
                        draws[new] = draws.get(new, 0) + weight * share
        return draws

    def chance_of_world(self, world):
        return prod(
            sum(share for member, share in shares.items() if world in OUTCOMES[node[0], member])
            for node, cases in self.cases
            for counts, shares in cases
            if world in counts
        )


def bounds(draws, true):
    total = sum(draws.values())
    low = sum(weight for worlds, weight in draws.items() if worlds <= true)
    return low / total, sum(weight for worlds, weight in draws.items() if worlds & true) / total


def with_evidence(rng, is_complete):
    program = Program(rng, is_complete)
    for _ in range(rng.randint(0, 3)):
        text, true = formula(rng, ATOMS, rng.choice([0, 0, 1]))
        if program.draws(program.worlds & true):
            program.tell(text, true)
    return program


@pytest.fixture(params=["as tables", "as rules"])
def seeds(request, monkeypatch):
    if request.param == "as tables":
        return range(36)
    monkeypatch.setattr("kr.chance.network._LONGEST_TABLE", 0)
    monkeypatch.setattr("kr.chance.network._ROWS_A_CASE", 0)
    return range(60, 78)


def test_chances_agree_with_the_hidden_draws(seeds):
    compared = []
    for seed in seeds:
        rng = random.Random(seed)
        program = with_evidence(rng, is_complete=seed % 3 == 0)
        mind, draws = Mind("\n".join(program.lines)), program.draws(program.worlds)
        for text, true in [formula(rng, ATOMS, depth) for depth in (0, 0, 0, 0, 2)]:
            compared.append(mind.chance(text))
            assert compared[-1] == bounds(draws, true), (seed, text)
        given, so = formula(rng, ATOMS, 1)
        if draws := program.draws(program.worlds & so):
            found = conditions_of(mind).chances.of_each(chance_term(f"V(?v) given {given}"))
            assert [b for _, b in found] == [bounds(draws, COLUMNS[v]) for v in NODES[2]], seed
    assert sum(0 < low == high < 1 for low, high in compared) > len(seeds)
    assert sum(0 < high - low < 1 for low, high in compared) > len(seeds) / 6


def chance_term(text):
    return parse_term(f"Chance({text}, ?p)")[1]


def test_the_likeliest_draw_is_the_most_probable_world(seeds):
    for seed in seeds:
        program = with_evidence(random.Random(seed), is_complete=True)
        chances = {world: program.chance_of_world(world) for world in program.worlds}
        patterns = [parse_term(text) for text in ("A", "B", "C", "V(?v)", "W(?w)")]
        true, chance = conditions_of(Mind("\n".join(program.lines))).chances.likeliest(patterns)
        [world] = [
            world
            for world in chances
            if all(WORLDS[world][atom] == (parse_term(atom) in true) for atom in ATOMS[1:])
        ]
        assert chances[world] == max(chances.values()), seed
        assert chance == chances[world] / sum(chances.values()), seed


def test_the_working_adds_up(seeds):
    listed = 0
    for seed in seeds:
        rng = random.Random(seed)
        program = with_evidence(rng, is_complete=seed % 2 == 0)
        question = parse_term(formula(rng, ATOMS, 1)[0])
        working = conditions_of(Mind("\n".join(program.lines))).chances.working(question)
        if ways := working.ways:
            listed += 1
            assert sum(way.weight for way in ways) == working.total, seed
            assert all(prod(way.factors) == way.weight for way in ways), seed
            low = sum(way.weight for way in ways if way.holds) / working.total
            high = sum(way.weight for way in ways if way.holds is not False) / working.total
            assert (low, high) == working.bounds, seed
    assert listed > len(seeds) / 3
