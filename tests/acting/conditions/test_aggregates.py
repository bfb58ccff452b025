"""`collect`, `least` and `most`."""

import pytest

from tests.acting.running import printed, reloaded
from thinkaloud import InputError, Mind, Truth

AGES = "Age(cy, 5). Age(ann, 3). Age(bo, 5).\n"


@pytest.mark.parametrize(
    "condition",
    [
        "collect(?n, Age(?p, ?n), [3, 5])",
        "collect(?p, Age(?p, 9), [])",
        "collect(of(?n, ?p), Age(?p, ?n), [of(3, ann), of(5, bo), of(5, cy)])",
        "collect({?p, ?n}, Age(?p, ?n), [[ann, 3] | ?others])",
        "collect(?x, member(?x, [f(1), b, 10, a, 2]), [2, 10, a, b, f(1)])",
        "collect(?l, Age(?q, ?n) and collect(?p, Age(?p, ?n), ?l), [[ann], [bo, cy]])",
        "least(10 - ?n, Age(?p, ?n), 5) and most(?p, Age(?p, ?n), cy)",
        "least([0 - ?n, ?p], Age(?p, ?n), [-5, bo])",
        "unless(least(?n, Age(di, ?n), ?any)) and unless(most(?n, Age(?p, ?n), 3))",
        "?n = 3 and most(?n, Age(?p, ?n), 5)",
        "?p = ann and most(?n, Age(?p, ?n), 3)",
        "most(?n, Age(?p, ?n), 5) and ?p = zed",
    ],
)
def test_what_holds(condition):
    mind = Mind(f"{AGES}condition Deep(?k) := either(?k = 0 and {condition}, Deep(?k))")
    assert mind.ask(condition).truth is Truth.TRUE
    assert mind.ask("Deep(0)").truth is Truth.TRUE


def test_an_answer_keeps_the_key_apart_from_its_namesake():
    question = "Age(?who, ?n) and least(?n, Age(?p, ?n), ?n)?"
    assert printed(Mind(AGES), question) == ["Age(ann, 3) and least(?n_, Age(?p, ?n_), 3)"]


def test_a_key_without_a_value_is_refused():
    with pytest.raises(InputError, match=r"without giving \?m a value") as caught:
        Mind(f"{AGES}most(?m, Age(?p, ?n), ?top)?")
    assert caught.value.place.line == 2


def test_plans_and_policies_follow_the_beliefs(tmp_path):
    mind = Mind(f"""{AGES}
        all(n)(most(?m, Age(?p, ?m), n) => ActPlan(boast(), say(n))).
        wheneverdo(least(?m, Age(?p, ?m), ?n) and ?n < 2, say("a baby")).""")
    acts = "perform boast()\nperform believe(Age(di, 8) and Age(ed, 1))\nperform boast()"
    assert printed(reloaded(mind, tmp_path), acts) == printed(mind, acts) == ["5", "a baby", "8"]


def test_why_and_whynot():
    mind = Mind(AGES)
    why = mind.why("most(?n, Age(?p, ?n), ?top)")
    assert why.text.startswith("I believe that the largest n such that Age(p, n) is 5")
    assert len(why.hypotheses) == 3
    assert "I find that the values of n such that Age(p, n) are [3, 5]." in (
        mind.whynot("collect(?n, Age(?p, ?n), [3])").text
    )
    assert "no n such that Age(di, n)." in mind.whynot("least(?n, Age(di, ?n), ?m)").text


@pytest.mark.parametrize("name", ["collect", "least", "most"])
@pytest.mark.parametrize(
    "own",
    [
        "{}(ann, Age(ann, 3), 7).",
        "all(p, n)({{Age(p, n), n < 4}} &=> {}(p, Age(p, n), 7)).",
        "condition {}(?p, ?what, ?n) := ?p = ann and ?what = Age(ann, 3) and ?n = 7",
    ],
)
def test_the_name_gives_way_to_the_minds_own(name, own):
    mind, question = Mind(AGES), f"{name}(?p, Age(?p, 3), ?n)"
    twin = mind.copy()
    mind.tell(own.format(name))
    assert [each["n"] for each in mind.ask(question)] == [7]
    assert [each["n"] for each in twin.ask(question)] == [["ann"] if name == "collect" else "ann"]


def test_the_name_gives_way_to_a_predicate_from_python():
    mind = Mind(AGES)
    mind.predicate("most")(lambda key, what, n: n == 7)
    assert mind.ask("most(1, Age(ann, 3), 7)").truth is Truth.TRUE
