"""Random ADL and contingent problems: the translation must mean what the simulator does."""

import os
from heapq import heappop, heappush
from itertools import count
from random import Random

import pytest

from acting.causes import ActFailedError
from acting.driver import Driver
from acting.worlds.episode import Episode
from acting.worlds.program import Program
from domains.pddl.parsing import PddlFile
from domains.pddl.reader import read_pddl
from domains.pddl.simulator import InapplicableError, PddlSimulator
from domains.pddl.starts import draw_start
from domains.pddl.translation import Translation
from domains.pddl.world import PddlWorld
from kr.syntax import show
from kr.terms import Var, negate
from thinkaloud import Mind

SEEDS = range(int(os.environ.get("THINKALOUD_SEEDS", 24)))
ARITIES = {"p": 1, "q": 1, "flag": 0, "link": 2}
TYPES = ["small", "big", "object", "(either small big)"]


class Writer:
    def __init__(self, seed, derives=False):
        self.dice, self.derives = Random(seed), derives

    def atom(self, scope, names=ARITIES):
        name = self.dice.choice(list(names))
        return f"({name} {' '.join(self.dice.choices([*scope * 3, 'a', 'b'], k=names[name]))})"

    def literal(self, scope, names=ARITIES):
        atom = self.atom(scope, names)
        return atom if self.dice.random() < 0.6 else f"(not {atom})"

    def condition(self, scope, depth=2):
        word = self.dice.choice(["and", "or", "imply", "not", "forall", "exists", "", "", ""])
        if not depth or not word:
            return self.literal(scope, ARITIES | {"=": 2} | ({"good": 1} if self.derives else {}))
        if word in ("forall", "exists"):
            name = self.dice.choice(["?x", "?v"])
            body = self.condition([*scope, name], depth - 1)
            return f"({word} ({name} - {self.dice.choice(TYPES)}) {body})"
        parts = [self.condition(scope, depth - 1) for _ in range(1 if word == "not" else 2)]
        return f"({word} {' '.join(parts)})"

    def effect(self, scope, depth=2):
        word = self.dice.choice(["when", "forall", "", ""]) if depth else ""
        if word == "when":
            return f"(when {self.condition(scope, 1)} {self.effect(scope, depth - 1)})"
        if word == "forall":
            body = self.effect([*scope, "?v"], depth - 1)
            return f"(forall (?v - {self.dice.choice(TYPES)}) {body})"
        return self.literal(scope, {"p": 1, "q": 1, "flag": 0})

    def domain(self, more="", depth=2):
        actions = []
        for name in ("first", "max", "p", "go"):
            scope = ["?x", "?y"][: self.dice.randrange(3)]
            effects = " ".join(self.effect(scope, depth) for _ in range(self.dice.randint(1, 3)))
            actions.append(f"""
                (:action {name}
                  :parameters ({" ".join(f"{e} - {self.dice.choice(TYPES)}" for e in scope)})
                  :precondition {self.condition(scope, self.dice.randrange(3))}
                  :effect (and {effects} (increase (total-cost) {self.dice.randrange(4)})))""")
        if self.derives:
            word = self.dice.choice(["exists (?y) (and", "forall (?y) (imply"])
            more += f"""(:derived (good ?z - small) (and (p ?z) (not (flag))))
                (:derived (good ?x) (and (q ?x) ({word} (link ?x ?y) (good ?y)))))"""
        return f"""(define (domain random) (:types small big) (:constants a - small b c - big)
            (:predicates (p ?x) (q ?x) (flag) (link ?x ?y) (good ?x)) {" ".join(actions)} {more})"""

    def problem(self, goal, more=""):
        facts = " ".join(self.atom(["c"]) for _ in range(5))
        return f"""(define (problem one) (:domain random) (:init {facts} {more}) (:goal {goal})
            (:metric minimize (total-cost)))"""


def cheapest(simulator, start):
    serials, seen, actions = count(1), set(), simulator.actions()
    queue = [(0, 0, start)]
    while queue:
        cost, _, state = heappop(queue)
        if simulator.is_goal(state):
            return cost
        for action in () if state in seen else actions:
            try:
                after = simulator.after(state, action)
            except InapplicableError:
                continue
            heappush(queue, (cost + simulator.cost(action), next(serials), after))
        seen.add(state)
    return None


@pytest.mark.parametrize("seed", SEEDS)
def test_the_best_plan_is_valid_and_costs_what_blind_search_finds(seed):
    writer = Writer(seed, derives=seed % 2)
    domain = PddlFile("d", writer.domain())
    for _ in range(20):
        goal = f"(and {writer.condition([])} {writer.literal(['c'])})"
        pddl = read_pddl(domain, PddlFile("p", writer.problem(goal)))
        simulator = PddlSimulator(pddl)
        if not simulator.is_goal(state := simulator.state_of(pddl.facts)):
            break
    translation = Translation(pddl)
    plan = Mind(translation.program).plan(translation.goal, best=True)
    assert plan.cost == cheapest(simulator, state)
    for act in plan.acts or ():
        state = simulator.after(state, translation.names.action(act))
    assert simulator.is_goal(state) == bool(plan)


@pytest.mark.parametrize("seed", SEEDS[: len(SEEDS) // 2])
def test_amid_doubts_she_knows_just_what_holds_in_every_possible_state(seed):
    writer = Writer(seed)
    sensors = """(:action look :parameters (?x) :observe (p ?x))
        (:action poke :parameters () :effect (not (q a)) :observe (and (flag) (q a)))"""
    domain = writer.domain(sensors, depth=2 * (seed % 2))
    doubts = "(oneof (p a) (p b) (p c)) (or (not (p a)) (q b) (flag)) (unknown (q c))"
    goal = f"(and {writer.literal(['c'])} {writer.literal(['c'])} {writer.condition([], 1)})"
    problem = f"""(define (problem one) (:domain random)
        (:init (link a b) (link c c) {doubts}) (:goal {goal}))"""
    world = PddlWorld({"name": "d", "text": domain}, {"name": "p", "text": problem})
    mind, names = Episode(world, Program.empty(), seed=seed).mind, Translation(world.pddl).names
    simulator, holds = PddlSimulator(world.pddl), Driver(mind).holds
    possible = {simulator.state_of(draw_start(world.pddl, Random(n))) for n in range(200)}
    atoms = [("flag",), *((name, each) for name in "pq" for each in "abc")]
    for action in writer.dice.choices(simulator.actions(), k=15):
        try:
            mind.perform(show(names.act(action)))
        except ActFailedError:
            continue
        sensed = set(simulator.sensed(action))
        after = (simulator.after(each, action) for each in possible)
        possible = {each for each in after if each & sensed == world.state & sensed}
        for atom, ours in zip(atoms, map(names.atom, atoms), strict=True):
            is_true = holds(ours) or holds(("Surely", ours))
            assert is_true == all(atom in each for each in possible)
            if holds(negate(ours)) or (
                holds(("SurelyNot", ours)) and holds(("Part", ours, Var("p")))
            ):
                assert not any(atom in each for each in possible)
    assert world.state in possible
