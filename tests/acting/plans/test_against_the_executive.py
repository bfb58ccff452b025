"""On random domains, plans are held to a uniform-cost search that really performs each act."""

import os
import random
from heapq import heappop, heappush
from itertools import count

import pytest

from tests.inside import kb_of
from thinkaloud import ActFailedError, ContradictionError, Mind

SEEDS = int(os.environ.get("THINKALOUD_SEEDS", "16"))
THINGS = ("a", "b", "c")
RULES = [
    "all(x)(P(x) => D(x)).",
    "all(x, y)({At(x), Link(x, y)} &=> D(y)).",
    "all(x)({Q(x), P(x)} &=> D(x)).",
    "all(x, y)({D(x), Link(x, y)} &=> D(y)).",
    "all(x)(P(x) => ~Q(x)).",
    "all(x)(At(x) => (P(x) or D(x))).",
    "nand{P(a), P(b), Q(c)}.",
    "or{At(a), At(b), At(c)}.",
    "normally Q(?x) => D(?x)",
    "all(x)({Thing(x), unless(P(x))} &=> D(x)).",
]
TESTS = [
    *["P(@)", "Q(@)", "At(@)", "D(@)", "unless(P(@))", "unless(D(@))", "At(?z) and Link(?z, @)"]
    * 2,
    *("~P(@)", "~At(@)", "~Q(@)", "unknown(Q(@))", "either(P(@), Q(@))", "Near(@)"),
    *("unless(Link(@, ?w) and unless(P(?w)))", "unless(Near(@))", "count(?v, P(?v), 1)"),
]
EFFECTS = ["P(@)", "~P(@)", "Q(@)", "~Q(@)", "At(@)", "P(@)", "At(@)"]


def domain(rng):
    def some(kinds, most, names=("?x", "?x", "?x", *THINGS)):
        chosen = rng.sample(kinds, rng.randint(1, most))
        return " and ".join(each.replace("@", rng.choice(names)) for each in chosen)

    lines = [
        "fluent P, Q, At",
        "condition Near(?x) := either(At(?x), Near(?y) and Link(?y, ?x) and P(?y))",
        f"Thing({{a, b, c}}). nexists(_, 1, _)(x)(At(x): At(x)). At({rng.choice(THINGS)}).",
        *(f"Link({x}, {y})." for x in THINGS for y in THINGS if x != y and rng.random() < 0.5),
        *rng.sample(RULES, rng.choice([0, 1, 1, 2])),
        *(f"{some(EFFECTS[:4], 1, [each])}." for each in THINGS if rng.random() < 0.6),
    ]
    costs = {}
    for name in ("f", "g", "h"):
        act = f"{name}(?x)"
        lines.append(f"ActPlan({act}, noop()). Effect({act}, {some(EFFECTS, 2)}).")
        lines.append(f"Precondition({act}, Thing(?x) and {some(TESTS, 1)}).")
        if rng.random() < 0.4:
            lines.append(f"{some(TESTS[:6], 1)} => Effect({act}, {some(EFFECTS, 1)}).")
        if rng.random() < 0.2:
            lines.append(f"{some(TESTS[:4], 1)} => Precondition({act}, {some(TESTS, 1)}).")
        if rng.random() < 0.5:
            costs[name] = rng.choice([None, "P", "At"]), rng.choice([0, 2, 3])
            test, amount = costs[name]
            lines.append(f"{test or 'Thing'}(?x) => Cost({act}, {amount}).")
    return "\n".join(lines), costs, some([*TESTS[:4], *TESTS[:4], "~P(@)", "~At(@)"], 3, THINGS)


def least_cost(start, costs, goal):
    serials, seen = count(), set()
    queue = [(0, next(serials), start)]
    while queue:
        cost, _, mind = heappop(queue)
        if (state := frozenset(kb_of(mind).hypotheses)) in seen:
            continue
        seen.add(state)
        if len(mind.ask(goal)):
            return cost
        twin = mind.copy()
        for name, thing in ((name, thing) for name in "fgh" for thing in THINGS):
            test, amount = costs.get(name, (None, 1))
            price = amount if test is None or len(mind.ask(f"{test}({thing})")) else 1
            try:
                twin.perform(f"{name}({thing})")
            except ActFailedError:
                continue
            heappush(queue, (cost + price, next(serials), twin))
            twin = mind.copy()
    return None


@pytest.mark.parametrize("seed", range(SEEDS))
def test_plans_work_the_best_is_cheapest_and_no_plan_is_true(seed):
    rng = random.Random(seed)
    while True:
        program, costs, goal = domain(rng)
        try:
            mind = Mind(program)
        except ContradictionError:
            continue
        if not len(mind.ask(goal)):
            break
    story, least = f"{program}\nplan best {goal}", least_cost(mind, costs, goal)
    assert mind.plan(goal, best=True).cost == least, story
    for plan in (mind.plan(goal), mind.plan(goal, best=True)):
        assert bool(plan) == (least is not None), story
        twin = mind.copy()
        for step in plan:
            twin.perform(step)
        assert bool(len(twin.ask(goal))) == bool(plan), story
