"""Told rules that test the beliefs."""

import random

import pytest

from tests.acting.running import printed
from thinkaloud import InputError, Mind, Truth

FAMILY = """
all(x)({Person(x), unless(Parent(?p, x))} &=> Founder(x)).
all(x, n)({Person(x), count(?c, Parent(x, ?c), n)} &=> Children(x, n)).
all(x, n)({Children(x, n), n > 1} &=> Busy(x)).
all(x)({Founder(x), unless(Busy(x)), unknown(Away(x))} &=> Free(x)).
all(x, l, y)({Founder(x), collect(?c, Parent(x, ?c), l), member(y, l)} &=> Heir(y)).
all(n)(count(?x, Free(?x), n) => Spare(n)).
"""


def values(mind, question):
    return {tuple(each.values()) for each in mind.ask(question)}


@pytest.mark.parametrize("seed", range(25))
def test_they_follow_the_facts_as_if_worked_out_afresh(seed):
    rng, mind, facts = random.Random(seed), Mind(FAMILY), set()
    for _ in range(30):
        x, y = rng.sample("abcd", 2)
        fact = rng.choice([f"Person({x})", f"Parent({x}, {y})", f"Away({x})", f"~Away({x})"])
        if fact in facts:
            mind.disbelieve(fact)
        else:
            mind.believe(fact)
            facts.discard(fact[1:] if fact[0] == "~" else f"~{fact}")
        facts ^= {fact}
        people = [x for x in "abcd" if f"Person({x})" in facts]
        children = {x: [y for y in "abcd" if f"Parent({x}, {y})" in facts] for x in "abcd"}
        founders = [x for x in people if not any(x in each for each in children.values())]
        free = [x for x in founders if len(children[x]) < 2]
        free = [x for x in free if facts.isdisjoint([f"Away({x})", f"~Away({x})"])]
        if rng.random() < 0.7:
            assert values(mind, "Children(?x, ?n)") == {(x, len(children[x])) for x in people}
            assert values(mind, "Free(?x)") == {(x,) for x in free}
            assert values(mind, "Heir(?x)") == {(y,) for x in founders for y in children[x]}
            assert values(mind, "Spare(?n)") == {(len(free),)}


def test_a_default_that_feeds_the_test_is_preferred():
    Mind("""
        normally Bird(?x) => Flies(?x)
        all(x)({Bird(x), unless(Flies(x))} &=> Walks(x)).
        all(x)(Walks(x) => ~Flies(x)).
        Bird({tweety, opus}).  ~Flies(opus).
        expect Flies(tweety) and ~Walks(tweety) and Walks(opus).
    """)


def test_a_variable_that_nothing_binds_ranges_over_individuals():
    Mind("""
        all(x)(unless(Guilty(x)) => Innocent(x)).
        Guilty(moriarty).
        expect Innocent(stranger) and unknown(Innocent(moriarty)).
    """)


def test_a_test_of_the_next_number_does_not_go_on_for_ever():
    Mind("""
        all(n)({Taken(n), unknown(Taken(n + 1))} &=> Last(n)).
        Taken({1, 2}).
        expect Last(2) and unknown(Last(1)).
        ~Taken(3).
        expect unknown(Last(2)).
    """)


def test_a_named_condition_a_chance_and_certainty_can_be_tested():
    Mind("""
        condition Lonely(?x) := Person(?x) and unless(Friend(?x, ?y))
        all(x)(Lonely(x) => Invited(x)).
        prior Rain 0.7
        all(p)({Chance(Rain, p), p > 0.5} &=> Umbrella).
        normally Person(?x) => Adult(?x)
        all(x)({Adult(x), unless(certain(Adult(x)))} &=> Carded(x)).
        Person({ann, bo}).  Friend(ann, bo).  Adult(ann).
        expect Invited(bo) and unknown(Invited(ann)) and Umbrella.
        expect Carded(bo) and unknown(Carded(ann)).
        ~Rain.  Adult(bo).
        expect unknown(Umbrella) and unknown(Carded(bo)).
    """)


def test_python_is_asked_again_at_each_call():
    mind, stock = Mind(), {"tea"}
    mind.predicate("InStock")(lambda item: item in stock)
    mind.tell("all(x)({Wanted(x), InStock(x)} &=> Buy(x)). Wanted({tea, jam}).")
    assert values(mind, "Buy(?x)") == {("tea",)}
    stock ^= {"tea", "jam"}
    assert values(mind, "Buy(?x)") == {("jam",)}


@pytest.mark.parametrize(
    ("program", "cited"),
    [
        ("all(x, y)({Move(x, y), unless(Wins(y))} &=> Wins(x)).", "Wins(?y), which is tested"),
        ("unless(P(a)) => Q(a).\nunless(Q(a)) => P(a).", "Q(a), which is tested"),
        ("unless(P(a)) => Q(a).\nexpect Q(a).\nQ(a) => P(a).", "Q(a) => P(a)"),
    ],
)
def test_one_that_could_feed_its_own_test_is_refused_with_the_cycle(program, cited):
    mind = Mind("Kept(a).")
    with pytest.raises(InputError, match="could feed its own test") as caught:
        mind.tell(program)
    assert cited in caught.value.message
    assert caught.value.place.line in (1, 2)
    assert printed(mind, "list-asserted-wffs") == ["wff1!: Kept(a)"]


def test_other_constants_are_no_cycle():
    Mind("""
        all(x)({Patient(x), unless(State(x, ill))} &=> State(x, well)).
        all(x)({Bird(x), unless(~Flies(x))} &=> Flies(x)).
        Patient(ann).  Bird(tweety).
        expect State(ann, well) and Flies(tweety).
    """)


def test_a_test_that_its_rule_reverses_backwards_is_an_error_and_no_hang():
    program = """
        all(r)({Room(r), unknown(Seen(r))} &=> Dark(r)).
        all(r)(Seen(r) => Room(r)).
        Room(a) or Hall(a).  ~Dark(a).
    """
    with pytest.raises(InputError, match="keeps reversing its test"):
        Mind(program)


def test_disbelieve_removes_it():
    rule = "all(x)({Person(x), unless(Parent(?p, x))} &=> Founder(x))"
    mind = Mind(f"{rule}. Person(ann).")
    assert mind.ask("Founder(ann)").presumed
    mind.disbelieve(rule)
    assert mind.ask("Founder(ann)").truth is Truth.UNKNOWN


def test_a_test_that_cannot_be_done_draws_one_warning():
    program = "all(x, t)({Cart(x), sum(?i, Has(x, ?i), ?i, t)} &=> Total(x, t))."
    lines = printed(Mind(), f"{program} Cart({{a, b, c}}). Has({{a, b}}, tea). Total(?x, ?t)?")
    assert ["not applied in full" in line for line in lines] == [True, False]
    assert lines[1] == "Total(c, 0), presumably"


def test_an_antecedent_that_follows_only_backward_is_tested():
    Mind("""
        normally {Queue(?q, ?l), Len(?l, ?n), ?n > 2} &=> Slow(?q)
        normally Crowded(?q) => Noisy(?q)
        Queue(bank, [a, b, c]).  Queue(post, [a]).
        expect unknown(Slow(bank)).
        Len([], 0).
        all(h, t, n)(Len(t, n) => Len([h | t], n + 1)).
        all(q, l, n)({Queue(q, l), Len(l, n), n > 2} &=> Crowded(q)).
        expect Slow(bank) and Noisy(bank) and unknown(Slow(post)).
        Queue(shop, [d, e, f, g]).
        expect Slow(shop) and Noisy(shop).
    """)


def test_a_test_of_a_denial_keeps_nobody_known():
    mind = Mind("all(x)(unless(~F(x)) => G(x)).")
    mind.tell("P(a). P(b).")
    assert mind.ask("G(stranger)").presumed
    mind.disbelieve("P(a)")
    assert [each["x"] for each in mind.ask("G(?x)")] == ["b"]


@pytest.mark.parametrize("sign", ["", "~"])
@pytest.mark.parametrize("argument", ["k", "7", "n + 1", "f(n)"])
@pytest.mark.parametrize("early", [0, 1, 2])
def test_a_test_hears_what_comes_to_hold_of_everything(sign, argument, early):
    steps = [f"all(x)(W(x) => {sign}Q(x)).", "all(x)(S => W(x)).", "S."]
    mind = Mind(" ".join(steps[:early]))
    mind.tell(f"N(1). all(n)({{N(n), unless({sign}Q({argument}))}} &=> R).")
    for step in steps[early:]:
        assert mind.ask("R").presumed
        mind.tell(step)
    assert mind.ask("R").truth is Truth.UNKNOWN
