"""Random named conditions, against meanings that are worked out the slow and plain way."""

import os
import random
from itertools import permutations, product

import pytest

from acting.conditions.definitions import Definitions
from kr.terms import Var
from tests.inside import conditions_of
from thinkaloud import Mind, ThinkaloudError, Truth

SEEDS = range(int(os.environ.get("THINKALOUD_SEEDS", "18")))
THINGS = range(4)
PAIRS = list(product(THINGS, repeat=2))
STRATA = (("E", "F"), ("P", "Q"), ("R", "S"))


def written(name, *arguments):
    return f"{name}({', '.join(map(str, arguments))})"


def random_case(dice, stratum):
    """A body as pairs of text and meaning. It binds ?x and ?y, and denies only lower strata."""
    lower = [name for names in STRATA[:stratum] for name in names]
    used, parts = set(), []
    while not {"?x", "?y"} <= used:
        name = dice.choice([*lower, *STRATA[0], *STRATA[stratum], *STRATA[stratum]])
        a, b = (dice.choice(["?x", "?x", "?y", "?y", "?z", "?z", 1]) for _ in range(2))
        used |= {a, b}
        parts.append((written(name, a, b), lambda v, m, n=name, a=a, b=b: (v[a], v[b]) in m[n]))
        if len(parts) > 3:
            used, parts = set(), []
    low = dice.choice(lower)

    def after(v, m):
        return [b for a, b in m[low] if a == v["?x"]]

    test = dice.choice([
        ("?x != ?y", lambda v, m: v["?x"] != v["?y"]),
        ("?y = ?x + 1", lambda v, m: v["?y"] == v["?x"] + 1),
        ("?x = ?y", lambda v, m: v["?x"] == v["?y"]),
        ("f(?x, ?u) = f(?u, ?y)", lambda v, m: v["?x"] == v["?y"]),
        ("member(?y, [0, 2, 3])", lambda v, m: v["?y"] != 1),
    ])  # fmt: skip
    probe = dice.choice([
        (f"unless({low}(?y, ?x))", lambda v, m: (v["?y"], v["?x"]) not in m[low]),
        (f"unless({low}(?x, ?w))", lambda v, m: not after(v, m)),
        (f"count(?w, {low}(?x, ?w), ?y)", lambda v, m: len(after(v, m)) == v["?y"]),
        (f"most(?w, {low}(?x, ?w), ?y)", lambda v, m: max(after(v, m), default=9) == v["?y"]),
        (f"least(?y, {low}(?x, ?y), ?y)", lambda v, m: min(after(v, m), default=9) == v["?y"]),
        (f"collect(?w, {low}(?x, ?w), [?h, ?i | ?t])", lambda v, m: len(after(v, m)) > 1),
    ])  # fmt: skip
    if dice.random() < 0.3:
        parts.insert(dice.randint(0, len(parts)), test)
    return parts + [probe] * (dice.random() < 0.3)


def random_program(dice):
    """Its text, and its perfect model: each stratum in turn is taken to its least fixpoint."""
    model = {name: set(dice.sample(PAIRS, dice.randint(2, 6))) for name in STRATA[0]}
    lines = [f"{written(name, *pair)}." for name in model for pair in sorted(model[name])]
    for stratum in (1, 2):
        bodies = {
            name: [random_case(dice, stratum) for _ in range(dice.randint(1, 4))]
            for name in STRATA[stratum]
        }
        for name, cases in bodies.items():
            either = written("either", *(" and ".join(text for text, _ in c) for c in cases))
            lines.append(f"condition {name}(?x, ?y) := {either}")
            model[name] = set()
        for _ in range(2 * len(PAIRS)):
            size = sum(map(len, model.values()))
            for (name, cases), (x, y, z) in product(bodies.items(), product(THINGS, repeat=3)):
                values = {"?x": x, "?y": y, "?z": z, 1: 1}
                if any(all(holds(values, model) for _, holds in case) for case in cases):
                    model[name].add((x, y))
            if size == sum(map(len, model.values())):
                break
    return "\n".join(lines), model


def rows(mind, question, *names):
    return sorted(tuple(each[name] for name in names) for each in mind.ask(question))


@pytest.mark.parametrize("seed", SEEDS)
def test_the_answers_are_those_of_the_perfect_model(seed):
    text, model = random_program(random.Random(seed))
    mind = Mind(text)
    for name in "PQRS":
        pairs = sorted(model[name])
        assert rows(mind, f"{name}(?a, ?b)", "a", "b") == pairs, text
        assert rows(mind, f"{name}(?a, ?a)", "a") == [(a,) for a, b in pairs if a == b]
        assert rows(mind, f"{name}(2, ?b)", "b") == [(b,) for a, b in pairs if a == 2]
        assert rows(mind, f"{name}(?a, 0)", "a") == [(a,) for a, b in pairs if b == 0]
        assert [p for p in PAIRS if mind.ask(written(name, *p)).truth is Truth.TRUE] == pairs
    joined = [(a, b, c) for a, b in model["R"] for other, c in model["Q"] if b == other]
    assert rows(mind, "R(?a, ?b) and Q(?b, ?c)", "a", "b", "c") == sorted(joined)


@pytest.mark.parametrize("seed", SEEDS)
def test_the_facts_that_a_proof_cites_are_enough(seed):
    text, model = random_program(random.Random(seed))
    mind, definitions = Mind(text), text[text.index("condition") :]
    for name in "PQRS":
        for pair in sorted(model[name])[-2:]:
            why = mind.why(written(name, *pair))
            assert why.truth is Truth.TRUE
            assert "by its definition" in why.text
            if " such that " not in why.text and "do not believe" not in why.text:
                alone = Mind("".join(f"{each}.\n" for each in why.hypotheses) + definitions)
                assert alone.ask(written(name, *pair)).truth is Truth.TRUE, why.text
        for pair in sorted(set(PAIRS) - model[name])[:1]:
            assert "its definition" in mind.whynot(written(name, *pair)).text


PARTS = [
    *("E(?x, ?y)", "E(?y, ?x)", "E(?x, ?z)", "E(?z, ?y)", "{}(?x, ?y)", "{}(?y, ?z)", "{}(?z, ?x)"),
    *("{}(?x, ?x)", "{}(1, ?y)", "unless({}(?y, ?x))", "unknown(E(?x, ?x))", "?x != 2", "?x < ?y"),
    *("count(?w, {}(?x, ?w), ?y)", "either(E(?x, 0), {}(?y, ?x))", "?z = ?x + 1", "~{}(?x, 3)"),
    *("E(?x, ?y) or {}(?y, ?x)", "{}(?x + 1, ?y)", "{}(?x, {{1, 2}})", "?y = 3"),
]


def solutions_in_turn(seed):
    dice = random.Random(seed)
    lines, names = [f"{written('E', *pair)}." for pair in dice.sample(PAIRS, 8)], ["E"]
    for name in "PQR":
        for head in dice.sample(["?x, ?y", "?y, ?x", "?x, 2"], dice.randint(1, 2)):
            parts = [dice.choice(PARTS[:7]), *dice.sample(PARTS, dice.randint(0, 2))]
            body = " and ".join(f"({each.format(dice.choice(names))})" for each in parts)
            lines.append(f"condition {name}({head}) := E(?x, ?u) and E(?y, ?v) and {body}")
        names.append(name)
    conditions, found, a, b = conditions_of(Mind("\n".join(lines))), [], Var("a"), Var("b")
    for name, arguments in product("PQR", [(a, b), (a, a), (1, b)]):
        try:
            found.append(list(conditions.solve((name, *arguments), {})))
        except ThinkaloudError as error:
            found.append(type(error))
    return found


@pytest.mark.parametrize("seed", SEEDS)
def test_tabling_keeps_the_order_of_a_plain_search(seed, monkeypatch):
    monkeypatch.setattr(Definitions, "_direct", lambda self: self.clauses)
    plain = solutions_in_turn(seed)
    monkeypatch.setattr(Definitions, "_direct", lambda self: ())
    assert solutions_in_turn(seed) == plain


APPENDS = [
    """condition Append(?a, ?b, ?c) := either(?a = [] and ?b = ?c,
         ?a = [?h | ?t] and ?c = [?h | ?r] and Append(?t, ?b, ?r))""",
    """condition Append([], ?b, ?c) := ?b = ?c
       condition Append([?h | ?t], ?b, [?h | ?r]) := Append(?t, ?b, ?r)""",
    """condition Append(?a, ?b, ?c) := either([?h | ?r] = ?c and Append(?t, ?b, ?r) and
         [?h | ?t] = ?a, f([], ?c) = f(?a, ?b))""",
]


@pytest.mark.parametrize("seed", SEEDS)
def test_append_splits_a_list_to_fit_any_patterns(seed):
    dice = random.Random(seed)
    mind, whole = Mind(APPENDS[seed % 3]), dice.choices([0, 1], k=dice.randint(0, 5))
    front, back = (dice.choices(["?p", "?q", "?p", 0], k=dice.randint(0, 2)) for _ in range(2))

    def pattern(items, rest):
        return f"[{', '.join(map(str, items))} | {rest}]" if items else rest

    expected = set()
    for cut, p, q in product(range(len(whole) + 1), (0, 1), (0, 1)):
        one, other = ([{"?p": p, "?q": q, 0: 0}[each] for each in side] for side in (front, back))
        if whole[:cut][: len(one)] == one and whole[cut:][: len(other)] == other:
            expected.add((cut - len(one), p, q))
    call = f"Append({pattern(front, '?s')}, {pattern(back, '?t')}, {whole})"
    question = f"{call} and length(?s, ?n) and member(?p, [0, 1]) and member(?q, [0, 1])"
    assert rows(mind, question, "n", "p", "q") == sorted(expected)


UNIVERSAL = """
all(v)(Insured(v)).  all(p)(Driver(p) => Taxed(van(p))).  all(v)(Insured(v) => Legal(v)).
Driver(ida).  Driver(jo).  all(x, y)(Driver(x) => May(x, y)).
condition Fit(?v) := Insured(?v) and Legal(?v)
"""
BELIEFS = ["Insured(?v)", "Legal(?v)", "Fit(?v)", "Taxed(?v)", "May(?p, ?v)", "Insured(box(?v))"]
GIVERS = {
    "?v = van(?p)": 2,
    "member(?v, [van(?p), van(ida)])": 3,
    "?w = van(?p) and ?v = ?w": 2,
    "either(?v = van(jo), ?v = van(ida))": 4,
    "pair(?v, 1) = pair(van(?p), 1)": 2,
}


@pytest.mark.parametrize(("belief", "giver"), list(product(BELIEFS, GIVERS)))
def test_a_universal_fact_meets_a_new_term_in_any_order(belief, giver):
    for parts in permutations([belief, "Driver(?p)", *giver.split(" and ")]):
        mind, condition = Mind(UNIVERSAL), " and ".join(parts)
        mind.tell(f"condition Named(?v, ?p) := {condition}")
        assert len(mind.ask(condition)) == GIVERS[giver], condition
        assert len(mind.ask("Named(?v, ?p)")) == GIVERS[giver], condition
