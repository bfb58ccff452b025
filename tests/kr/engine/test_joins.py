"""Joins give what trying every combination gives, and cost the same in any order."""

import cProfile
import os
import random
from itertools import permutations, product
from unittest.mock import patch

import pytest

from kr.arithmetic import CalculationError
from kr.engine import joins
from kr.matching import matches, solve_test, substitute
from kr.syntax import parse_term, show
from kr.terms import Var
from thinkaloud import Mind, Warned

SEEDS = range(int(os.environ.get("THINKALOUD_SEEDS", "25")))
VALUES = [-1, 0, 1, 2, "a"]
VARIABLES = [Var(name) for name in "xyz"]
FACTS = ["N({})", "N({})", "R({}, {})", "T(f({}, g({})))", "T(h({}))", "W({{{}, {}}})"]
EXTRAS = [
    *["N({} + {})", "N({} * {})", "N({} / {})", "N(1 - {})", "R({}, 2 * {} - {})"],
    *["T(f({} - {}, g({})))", "T(f({}, g(abs({}))))", "{} = {} + {}", "{} * {} = {} + 1"],
    *["{} < 1", "{} != {}", "f({}, {}) = f({} + 1, 0)"],
]


def calls(work):
    profile = cProfile.Profile()
    profile.runcall(work)
    return sum(each.callcount for each in profile.getstats())


def filled(rng, template, choices):
    """The members of a set differ; other arguments need not."""
    return template.format(
        *(rng.sample(choices, 2) if "W" in template else rng.choices(choices, k=3))
    )


def holds(antecedent, bindings, facts):
    try:
        if type(antecedent[0]) is not str:
            return bool(solve_test(antecedent, bindings))
        return any(matches(substitute(antecedent, bindings), fact, {}) for fact in facts)
    except CalculationError:
        return False


@pytest.mark.parametrize("few", [0, 16])
@pytest.mark.parametrize("seed", SEEDS)
def test_a_rule_concludes_what_trying_every_value_does(seed, few, monkeypatch):
    monkeypatch.setattr(joins, "_FEW", few)
    rng, names = random.Random(seed), ["?x", "?y", "?z"]
    antecedents = [filled(rng, rng.choice(EXTRAS), names) for _ in range(rng.randint(1, 2))]
    binders = []
    while not all(name in "".join(binders) for name in names):
        binders.append(filled(rng, rng.choice(FACTS), names))
    antecedents = rng.sample(antecedents + binders, len(antecedents + binders))
    facts = list(dict.fromkeys(filled(rng, rng.choice(FACTS), VALUES) for _ in range(70)))
    cut = rng.randrange(len(facts))
    mind = Mind("".join(f"{fact}. " for fact in facts[:cut]))
    mind.tell(f"{{{', '.join(antecedents)}}} &=> Out(?x, ?y, ?z).")
    mind.tell("".join(f"{fact}. " for fact in facts[cut:-5]))
    for fact in facts[-5:]:
        mind.tell(fact)
    for _ in range(5):
        lost = parse_term(facts.pop(rng.randrange(len(facts))))
        mind.disbelieve(show(lost))
        facts = [fact for fact in facts if parse_term(fact) != lost]
    terms, wanted = list(map(parse_term, facts)), list(map(parse_term, antecedents))
    expected = {
        values
        for values in product(VALUES, repeat=3)
        if all(holds(each, dict(zip(VARIABLES, values, strict=True)), terms) for each in wanted)
    }
    assert {tuple(each.values()) for each in mind.ask("Out(?x, ?y, ?z)")} == expected


def people(size):
    return [f"Person(p{n}). Record(born(p{n}, {n % 7}))." for n in range(size)]


def grid(size):
    cells = [f"Cell(cell({n // 10}, {n % 10}))." for n in range(size)]
    return ["Step(0, 1). Step(1, 0). Step(-1, 0).", *cells]


def numbers(size):
    return ["Factor(0). Factor(2).", *(f"N({n}). M({n + size - 2}). A(a{n})." for n in range(size))]


def pairs(size):
    return [f"Person(p{n}). Wed({{p{n}, q{n}}})." for n in range(size)]


SHAPES = {
    "compound": (people, "Person(?x)", "Record(born(?x, ?y))"),
    "equation": (people, "Person(?x)", "Record(?r)", "?r = born(?x, ?y)"),
    "sum": (grid, "Cell(cell(?x, ?y))", "Step(?i, ?j)", "Cell(cell(?x + ?i, ?y + ?j))"),
    "product": (numbers, "N(?x)", "Factor(?y)", "N(?x * ?y)"),
    "square": (numbers, "N(?x)", "N(?y)", "?y = ?x * ?x"),
    "filter": (numbers, "A(?x)", "N(?y)", "?y < 2"),
    "apart": (numbers, "A(?x)", "N(?y)", "M(?y)"),
    "set": (pairs, "Person(?x)", "Wed({?x, ?y})"),
}


def cost(facts, antecedents, rule_first):
    """Calls, and rows too, since a list of them is made in one call."""
    parts = ["\n".join(facts), f"{{{', '.join(antecedents)}}} &=> Out(?x, ?y)."]
    mind, rows, extended = Mind(), [], joins._extended
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(joins, "_extended", lambda *args: rows.append(extended(*args)) or rows[-1])
        made = calls(lambda: [mind.tell(part) for part in parts[:: -1 if rule_first else 1]])
    assert len(mind.ask("Out(?x, ?y)")) > 0
    return made + 20 * sum(map(len, rows))


@pytest.mark.parametrize("rule_first", [False, True])
@pytest.mark.parametrize("shape", SHAPES)
def test_no_order_of_antecedents_makes_a_cross_product(shape, rule_first):
    facts, *antecedents = SHAPES[shape]
    costs = {order: cost(facts(40), order, rule_first) for order in permutations(antecedents)}
    worst = max(costs, key=costs.get)
    assert costs[worst] < 2 * min(costs.values())
    assert cost(facts(160), worst, rule_first) < 5 * costs[worst]


@pytest.mark.parametrize(
    ("facts", "condition"),
    [
        (people, "Person(?x) and Record(born(?x, ?y))"),
        (people, "Person(?x) and unknown(Record(died(?x, ?y)))"),
        (pairs, "Person(?x) and Wed({?x, ?y})"),
    ],
)
def test_a_condition_looks_inside_compounds_and_sets(facts, condition):
    def asking(size):
        mind, answers = Mind("\n".join(facts(size))), []
        made = calls(lambda: answers.extend(mind.ask(condition)))
        assert len(answers) == size
        return made

    few = asking(40)
    assert asking(200) < 6 * few


def test_a_rule_may_have_very_many_antecedents():
    antecedents = [f"P{n}(?x)" for n in range(400)]
    mind = Mind("".join(f"P{n}(a). " for n in range(400)))
    mind.tell(f"{{{', '.join(antecedents)}}} &=> Out(?x).")
    assert [each["x"] for each in mind.ask("Out(?x)")] == ["a"]


def test_minds_with_one_rule_share_its_plans_and_nothing_else():
    rule = "all(x, y, z)({Link(x, y), Link(y, z), 6 / z > 1} &=> Hop(x, z))."
    first, second, warnings = Mind(rule), Mind(rule), []
    first.subscribe(warnings.append, Warned)
    first.tell("Link(1, 2). Link(2, 3).")
    with patch.object(joins._Stage, "__init__", side_effect=AssertionError):
        second.tell("Link(1, 2). Link(2, 4). Link(2, 0).")
    assert [str(each) for mind in (first, second) for each in mind.ask("Hop(?x, ?z)")] == [
        "Hop(1, 3)",
        "Hop(1, 4)",
    ]
    assert warnings == []
