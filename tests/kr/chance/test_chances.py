"""Priors and chances as programs and Python callers use them."""

from fractions import Fraction as F
from math import comb

import pytest

from acting.driver import Driver
from acting.events import Weighed
from kr.chance.tables import SumProduct
from thinkaloud import InputError, LimitError, Limits, Mind
from thinkaloud.session.wording import words_for


def facts(name, count):
    return "".join(f"{name}({i}).\n" for i in range(count))


def cave(size, breeze_rule):
    rooms = [(x, y) for x in range(size) for y in range(size)]
    lines = ["prior Pit(?c) 0.2 for Room(?c)"]
    for x, y in rooms:
        around = [f"at({u}, {v})" for u, v in rooms if abs(u - x) + abs(v - y) == 1]
        lines += [f"Room(at({x}, {y})).", *breeze_rule(f"at({x}, {y})", around)]
    return "\n".join(lines) + "\n"


def by_equivalence(room, around):
    return [f"Breeze({room}) <=> or{{{', '.join(f'Pit({each})' for each in around)}}}."]


def by_counting(room, around):
    n = len(around)
    rule = f"Breeze({room}) => nexists(1, {n}, {n})(c)(Next({room}, c): Pit(c))."
    return [rule, *(f"Next({room}, {each})." for each in around)]


@pytest.mark.parametrize("breeze_rule", [by_equivalence, by_counting])
def test_the_textbook_cave(breeze_rule):
    mind = Mind(cave(4, breeze_rule))
    mind.tell("nor{Pit(at(0, 0)), Pit(at(1, 0)), Pit(at(0, 1))}.")
    mind.tell("Breeze(at(1, 0)). Breeze(at(0, 1)).")
    rooms = {(2, 0): F(9, 29), (0, 2): F(9, 29), (1, 1): F(25, 29), (3, 3): F(1, 5), (0, 0): 0}
    for room, chance in rooms.items():
        assert mind.chance("Pit(?c)", c=("at", *room)) == (chance, chance)


ABC = "Room(a). Room(b). Room(c).\n"
PITS = ABC + "prior Pit(?c) 0.2 for Room(?c)\n"

ANSWERS = [
    ("", "A", (0, 1)),
    ("A.", "A", 1),
    ("A or B. A => C. B => C.", "~C", 0),
    ("", "A or ~A", 1),
    ("prior A 0.3", "~A", F(7, 10)),
    ("prior A 0.3\nA => B.", "B", (F(3, 10), 1)),
    ("prior A 0.3", "A and B", (0, F(3, 10))),
    ("prior A 0.3", "A and 1 < 2", F(3, 10)),
    ("prior A 0.3\nprior A 0.6", "A", F(3, 5)),
    ("prior A 0\nA.", "A", 1),
    (PITS + "prior Pit(a) 0.5", "Pit(a) and Pit(b)", F(1, 10)),
    ("prior Pit(a) 0.5\n" + PITS, "Pit(a)", F(1, 5)),
    (PITS, "Pit(elsewhere)", (0, 1)),
    (PITS + "all(c)(Pit(c) => Danger).", "Danger", (F(61, 125), 1)),
    (PITS + "all(c)(Pit(c) => Hole(c)). all(c)(Hole(c) => Danger).", "Danger", (F(61, 125), 1)),
    (PITS + "nexists(_, 1, _)(c)(Pit(c): Pit(c)).", "Pit(a)", F(1, 7)),
    (PITS, "all(c)(Room(c) => ~Pit(c))", (0, F(64, 125))),
    (PITS, "nexists(1, _, 3)(c)(Room(c): Pit(c))", (0, F(61, 125))),
    ("prior Pit(a) 0.2", "all(c)(~Pit(c))", (0, F(4, 5))),
    ("prior Pit(a) 0.2\nall(c)(Pit(c) or Risky).", "Risky", (F(4, 5), 1)),
    ("prior P(f(f(a))) 0.2\nall(x)(P(f(x)) => P(x)).", "P(a)", (F(1, 5), 1)),
    ("prior Met({a, b}) 0.2", "Met(a)", (F(1, 5), 1)),
    ("prior Lies 0.2\nSaid(Rain). all(p)({Said(p), ~Lies} &=> p).", "Rain", (F(4, 5), 1)),
    ("Bias(c, 0.7).\nprior Heads(?c) ?p for Bias(?c, ?p)", "Heads(c)", F(7, 10)),
    ("Day(1).\nprior Rain(?d + 1) 0.5 for Day(?d)", "Rain(2)", F(1, 2)),
    ("Maybe(Rain).\nprior ?p 0.5 for Maybe(?p)", "Rain", F(1, 2)),
    (ABC + "prior one Gold(?c) for Room(?c)\n~Gold(a).", "Gold(b)", F(1, 2)),
    (ABC + "prior one Gold(?c) for Room(?c)\nGold(a).", "Gold(b)", 0),
    (ABC + "prior one Gold(?c) for Room(?c) of 15\n~Gold(a).", "Gold(b) or Gold(c)", F(1, 7)),
    (ABC + "Size(3).\nprior one Gold(?c) for Room(?c) and Size(?n) of ?n * ?n", "Gold(a)", F(1, 9)),
    (PITS + "prior one W(?c) for Room(?c)", "Pit(a) or W(a)", F(7, 15)),
    ("prior one {W(4): 0.4, W(5): 0.5, W(6): 0.1}\n~W(5).", "W(4)", F(4, 5)),
    ("prior one {A: 0.5, B: 0.5}\nprior one {B: 0.9, A: 0.1}", "A", F(1, 10)),
    ("prior A 0.3\nclearkb", "A", (0, 1)),
]


@pytest.mark.parametrize(("program", "question", "expected"), ANSWERS)
def test_answers(program, question, expected):
    bounds = expected if isinstance(expected, tuple) else (expected, expected)
    assert Mind(program).chance(question) == bounds


MISTAKES = [
    ("prior Pit(?c) 0.2", 1, r"nothing gives \?c a value"),
    ("Maybe(A or B).\nprior ?p 0.2 for Maybe(?p)\nchance A", 2, "plain proposition"),
    ("prior A 0.5 + 0.6", 1, "number from 0 to 1"),
    ("prior one {A: 0.4, B: 0.4}", 1, "add up to 1, not 0.8"),
    ("prior one {A: 0.5, A: 0.5}", 1, "twice"),
    ("prior one G(?c) for Room(?c) of 0", 1, "whole number"),
    (ABC + "prior one G(?c) for Room(?c) of 2\nchance G(a)", 2, "one of 2, but its range has 3"),
    (ABC + "N(4). N(5).\nprior one G(?c) for Room(?c) and N(?n) of ?n\nchance G(a)", 3, "4 and 5"),
    ("N(2).\nprior A ?n for N(?n)\nchance A", 2, "2 is not one"),
    ("N(0.1). N(0.2).\nprior A ?n for N(?n)\nchance A", 2, "more than one chance"),
    (PITS + "prior one Pit(?c) for Room(?c)\nchance Pit(a)", 3, "also has the prior at <text>:2"),
    ("prior one {A: 0.5, B: 0.5}\nA <=> B.\nchance A", 3, "undefined.*<text>:1"),
    ("prior A 0\nprior B 0\nA or B.\nchance A", 4, "undefined"),
    ("prior A 0.5 for Chance(B, ?l, ?h)\nchance A", 1, "cannot depend on a chance"),
    ("chance Pit(?c) or A", 1, r"\?c has no value"),
    ("chance unknown(A)", 1, "is a condition"),
    ("expect Chance(3, ?p).", 1, "not a proposition"),
    ("prior A 0.3\nA => B.\nexpect Chance(B, ?p).", 3, "from 0.3 to 1"),
    ("prior R(?t) 0.7 given R(?t-1) for Day(?t)", 1, r"needs spaces, as in `\?t - 1`"),
    ("prior R(?t) 0.7 given R(?t - 1) for ?t > 0", 1, r"only tests \?t"),
    ("prior A 0.5 given unknown(B)", 1, "is a condition"),
    ("condition C() := B\nprior A 0.5 given ~C()", 2, "is a condition"),
    ("prior A 0.5 given all(x)(P(x) => Q(x))", 1, "has a quantifier"),
    ("prior A 0.5 given A", 1, "cycle: A is given A"),
    ("prior A 0.5 given B\nprior B 0.5 given ~A", 2, "B is given A, which is given B"),
    ("E(1, 2). E(2, 1).\nprior S(?x) 0.5 given S(?y) for E(?x, ?y)\nchance S(1)", 2, "cycle"),
    ("prior A 0.5\nprior B 1 given A\nprior B 1 given ~A\n~B.\nchance A", 5, "~B cannot happen"),
    ("prior A 0.5\nprior B 0\nchance A given B", 3, "B cannot happen.*<text>:2"),
    ("prior A 0.5\nB.\nchance A given ~B", 3, "contradicts B"),
    ("prior A 0.5 given B\nprior A 0.2 given ~B\nlikeliest A", 3, "B has no prior"),
    ("prior B 0.5\nprior A 0.5 given B\nlikeliest A", 3, "missing case"),
]


@pytest.mark.parametrize(("program", "line", "cause"), MISTAKES)
def test_mistakes_are_located(program, line, cause):
    with pytest.raises(InputError, match=cause) as caught:
        Mind(program)
    assert caught.value.place.line == line


def test_conditions_bind_and_test_exact_numbers():
    mind = Mind("prior A 1 / 3\nA => B.")
    assert [answer["p"] for answer in mind.ask("Chance(A, ?p)")] == [F(1, 3)]
    mind.tell("expect Chance(B, 1 / 3, 1) and unless(Chance(A, 0.3333)).")


@pytest.mark.parametrize(
    ("program", "words", "low", "high"),
    [
        ("prior A 9 / 29", "0.3103", 9 / 29, 9 / 29),
        ("prior B 0.25\nB => A.", "from 0.25 to 1", 0.25, 1),
        ("prior A 0.99999", "1 - 0.00001", 0.99999, 0.99999),
        ("", "from 0 to 1: the priors do not narrow it", 0, 1),
    ],
)
def test_the_command_reports_in_json_and_in_words(program, words, low, high):
    mind, events = Mind(program), []
    mind.subscribe(events.append, Weighed)
    mind.tell("chance A")
    assert events[0].as_json() == {"event": "chance", "formula": "A", "low": low, "high": high}
    assert words_for(events[0]) == [f"The chance of A is {words}"]


def test_priors_are_copied_and_undone():
    mind = Mind("prior A 0.25")
    twin = mind.copy()
    snapshot = Driver(mind).snapshot()
    mind.tell("prior A 0.5")
    assert (mind.chance("A").low, twin.chance("A").low) == (0.5, 0.25)
    Driver(mind).restore(snapshot)
    assert mind.chance("A").low == 0.25


def test_a_range_follows_named_conditions_and_attached_predicates():
    mind, windy = Mind("condition Likely := Cloudy\nprior Rain 0.5 for Likely"), []
    assert mind.chance("Rain") == (0, 1)
    mind.predicate("Windy")(lambda _place: bool(windy))
    mind.tell("condition Likely := Windy(here)")
    assert mind.chance("Rain") == (0, 1)
    windy.append(True)
    assert mind.chance("Rain") == (0.5, 0.5)


def test_only_the_atoms_reached_are_tested_against_a_range():
    mind, tested = Mind(facts("Room", 500) + "Pit(1) or Pit(2). Pit(7) or Pit(8)."), []
    mind.predicate("Counts")(lambda room: tested.append(room) or True)
    mind.tell("prior Pit(?c) 0.2 for Room(?c) and Counts(?c)")
    assert mind.chance("Pit(1)").low == F(5, 9)
    assert tested == [1, 2]


WHOLE_CAVE = "prior one W(?c) for Room(?c)\nprior Pit(?c) 0.2 for Room(?c)\n"
SOME_PITS = sum(comb(1023, k) * F(1, 4) ** k for k in range(3))


@pytest.mark.parametrize(
    ("rule", "cases", "question", "chance"),
    [
        ("~W(0).", 50, "W(5) or Pit(5)", F(1, 5) + F(4, 5) / 1023),
        ("nexists(1, 1, 1024)(c)(Room(c): W(c)).", 50, "W(5)", F(1, 1024)),
        ("all(c)({Room(c), ~W(c), ~Pit(c)} &=> Safe(c)).", 50, "W(5)", F(1, 1024)),
        ("prior one G(?c) for Room(?c)\nall(c)(W(c) => ~G(c)).", 40_000, "G(5)", F(1, 1024)),
        ("all(c)(W(c) => ~Pit(c)).", 20_000, "Pit(5)", F(1023, 5120)),
        (
            "nexists(_, 3, _)(c)(Room(c): Pit(c)).",
            20_000,
            "Pit(5)",
            SOME_PITS / (5 * SOME_PITS + 4 * comb(1023, 3) * F(1, 4) ** 3),
        ),
    ],
)
def test_a_whole_cave_takes_few_cases(rule, cases, question, chance):
    mind = Mind(facts("Room", 1024) + WHOLE_CAVE + rule, limits=Limits(chance_cases=cases))
    assert mind.chance(question) == (chance, chance)


def test_an_answer_is_kept_until_beliefs_change(monkeypatch):
    joins, join = [], SumProduct.apply
    monkeypatch.setattr(SumProduct, "apply", lambda *args: joins.append(1) or join(*args))
    mind = Mind(PITS + "Pit(a) or Pit(b).")
    assert mind.chance("Pit(a)").low == F(5, 9)
    assert joins
    joins.clear()
    assert [mind.chance("Pit(a)").low, mind.chance("Pit(b)").low] == [F(5, 9)] * 2
    assert not joins
    mind.tell("Pit(b).")
    assert mind.chance("Pit(a)").low == F(1, 5)


def test_too_many_cases_are_refused_and_nothing_is_lost():
    breezes = [f"Breeze(at({x}, {y}))." for x in range(9) for y in range(9) if (x + y) % 2]
    mind = Mind(cave(9, by_equivalence) + " ".join(breezes), limits=Limits(chance_cases=200))
    with pytest.raises(
        LimitError, match=r"Pit\(at\(4, 4\)\).*200 cases, since .* weighed together.*chance_cases=N"
    ):
        mind.chance("Pit(at(4, 4))")
    assert mind.chance("Pit(at(0, 1))").low == F(1, 5)


def test_python_values_fill_a_prior():
    mind = Mind()
    mind.tell("prior Rain(?town) ?p", town="St. Ives", p=0.3)
    assert mind.chance("Rain(?town)", town="St. Ives").low == F(3, 10)


def test_priors_are_saved_in_their_order(tmp_path):
    mind, loaded = Mind(PITS + "prior Pit(a) 1 / 3\nprior one {A: 1 / 3, B: 2 / 3}"), Mind()
    mind.tell(f'save "{(tmp_path / "mind.snlog").as_posix()}"')
    loaded.load(tmp_path / "mind.snlog")
    assert loaded.chance("Pit(a) and Pit(b) and A").low == F(1, 45)
