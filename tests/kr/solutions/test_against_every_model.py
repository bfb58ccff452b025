"""Solutions and least costs are held to a truth table, for random rules, patterns and costs."""

import os
import random
from fractions import Fraction
from itertools import product

import pytest

from kr.matching import substitute
from kr.syntax import show
from kr.terms import ANDOR, ENTAILS, GROUP, free_variables, negate, set_of
from tests.kr import generate
from tests.kr.generate import ATOMS, CAST, PEOPLE, X, Y
from tests.kr.truth_table import TruthTable
from thinkaloud import Mind

BOTH = ("P", set_of(PEOPLE))
TABLE = TruthTable([*ATOMS, BOTH])
OF_EACH = (ENTAILS, 1, (GROUP, BOTH), (GROUP, ("P", "a"), ("P", "b")))
SEEDS = int(os.environ.get("THINKALOUD_SEEDS", "120"))


def hypotheses(rng):
    told, table = [*CAST], TABLE.models(OF_EACH)
    for _ in range(rng.randint(2, 9)):
        formula = generate.hypothesis(rng)
        if rng.random() < 0.4:
            options = [generate.atom(rng, (X,)) for _ in range(3)] + [BOTH] * (rng.random() < 0.3)
            formula = generate.closed((ANDOR, rng.randint(1, 2), len(options), *options))
        if table & TABLE.models(formula):
            told.append(formula)
            table &= TABLE.models(formula)
    return told, table


def pattern(rng):
    kind = rng.random()
    if kind < 0.1:
        return ("P", set_of([X, Y]))
    if kind < 0.25:
        members = [generate.literal(rng, (X, Y)) for _ in range(2)]
        return (ANDOR, rng.randint(1, 2), 2, *members)
    chosen = generate.atom(rng, (X, Y))
    return negate(chosen) if kind < 0.45 else chosen


def instances(formula):
    variables = free_variables(formula)
    if formula == ("P", set_of([X, Y])):
        return [(BOTH, {})]
    rows = product(PEOPLE, repeat=len(variables))
    bindings = [dict(zip(variables, row, strict=True)) for row in rows]
    return [(substitute(formula, each), each) for each in bindings]


def split(table, formulas):
    """The rows of the table, by which of the formulas are true in them."""
    parts = {frozenset(): table}
    for formula in formulas:
        column = TABLE.models(formula)
        halves = (
            half
            for true, rows in parts.items()
            for half in ((true, rows & ~column), (true | {formula}, rows & column))
        )
        parts = {true: rows for true, rows in halves if rows}
    return parts


def minimal(table, patterns):
    sets = split(table, {formula for each in patterns for formula, _ in instances(each)})
    return {frozenset(map(show, each)) for each in sets if not any(other < each for other in sets)}


def costs(rng, table):
    """Statements, and what each instance then costs."""
    lines, amounts = [], {}
    for charged in dict.fromkeys(pattern(rng) for _ in range(rng.randint(0, 4))):
        amount = Fraction(rng.randint(0, 6), rng.choice([1, 1, 2, 3]))
        ranged = X in free_variables(charged) and charged[1] != set_of([X, Y])
        among = rng.choice([None, ("Known", X), ("Q", X)]) if ranged else None
        suffix = f" for {show(among)}" if among else ""
        written = f"({show(charged)})" if charged[0] is ANDOR else show(charged)
        lines.append(f"cost {written} {amount.numerator} / {amount.denominator}{suffix}")
        for formula, bindings in instances(charged):
            if among is None or TABLE.entails(table, substitute(among, bindings)):
                amounts[formula] = amount
    return lines, amounts


def mind_of(told):
    return Mind("\n".join(f"{show(each)}." for each in told))


@pytest.mark.parametrize("seed", range(SEEDS))
def test_solutions_and_the_best_one(seed):
    rng = random.Random(seed)
    told, table = hypotheses(rng)
    mind, patterns = mind_of(told), [pattern(rng) for _ in range(rng.randint(1, 3))]
    found = [frozenset(map(str, each)) for each in mind.solutions(*map(show, patterns))]
    assert len(found) == len(set(found))
    assert set(found) == minimal(table, patterns)

    lines, amounts = costs(rng, table)
    mind.tell("\n".join(lines))
    totals = {}
    for true, rows in split(table, amounts).items():
        total = sum(amounts[each] for each in true)
        totals[total] = totals.get(total, 0) | rows
    best = mind.best(*map(show, patterns))
    assert best.proven
    assert best.cost == min(totals)
    assert frozenset(map(str, best)) in minimal(totals[best.cost], patterns)


@pytest.mark.parametrize("seed", range(SEEDS // 4))
def test_neither_history_nor_the_order_of_telling_changes_what_comes_first(seed):
    rng = random.Random(seed)
    told, table = hypotheses(rng)
    patterns, lines = [show(pattern(rng)) for _ in range(3)], costs(rng, table)[0]
    fresh, worn = mind_of(told), Mind()
    for formula in rng.sample(told, len(told)):
        worn.tell("Passing(zed) or Q(zed).")
        worn.tell(f"{show(formula)}.")
        worn.ask(show(generate.literal(rng, (X,))))
        worn.disbelieve("Passing(zed) or Q(zed)")

    def results(mind):
        mind.tell("\n".join(lines))
        return [*map(str, mind.solutions(*patterns)), str(mind.best(*patterns))]

    assert results(worn) == results(fresh)
