"""Choosing again and again among many solutions: the same choices, for less work."""

import random

import pytest

from acting.conditions import choices
from thinkaloud import LimitError, Limits, Mind, Said, ThinkaloudError

KNOWLEDGE = """
condition Untried(?y) := Todo(?y) and unless(Done(?y))
condition Linked(?y) := Link(?y, ?x) and Todo(?x)
condition Chained(?z) := Link(?z, ?x) and Linked(?x)
all(x)(Urgent(x) => Todo(x)).
all(x)(Left(x) or Right(x) => Either(x)).
all(x)(Barred(x) => ~Urgent(x)).
"""
MEMBERS = [
    *("Todo(?x)", "Untried(?x)", "Linked(?x)", "Chained(?x)", "Link(?x, ?y)", "Link(?y, ?x)"),
    *("unless(Done(?x))", "unless(Link(?x, ?z))", "unknown(Done(?x))", "unknown(Urgent(?x))"),
    *("~Done(?x)", "~Urgent(?x)", "Either(?x)", "either(Todo(?x), Done(?x))", "Running()"),
    *("count(?y, Link(?x, ?y), ?n) and ?n < 2", "?x != 3", "Todo(?y)", "Todo(?x + 1)"),
    *("Todo(?outer)", "Link(?outer, ?x)", "Todo(?x) or Done(?x)"),
]
CHANGES = [
    *("Todo({})", "Done({})", "~Done({})", "Urgent({})", "Barred({})", "Link({}, {})"),
    *("Left({0}) or Right({0})", "Running()", "Todo({{{}, {}}})", "Done({}) => Todo({})"),
]
PICKS = [
    "withsome(?x, {}, say(?x), say(none))",
    "withleast(?x, {}, abs(?x - 3), say(?x), say(none))",
    "withall(?x, {}, say(?x), say(none))",
    "snif({{if({}, say(?x)), else(say(none))}})",
    "first(if({}, say(some)), else(say(none)))",
]


def run(seed):
    dice, mind, heard = random.Random(seed), Mind(KNOWLEDGE, seed=seed), []
    mind.subscribe(lambda said: heard.append(said.text), Said)
    condition = " and ".join(f"({each})" for each in dice.sample(MEMBERS, dice.randint(1, 3)))
    pick = f"withsome(?outer, ?outer = 2, {dice.choice(PICKS).format(condition)})"
    mind.tell("".join(f"Todo({n}). Link({n}, {n * 3 % 7})." for n in range(7)))
    for _ in range(40):
        change = dice.choice(CHANGES).format(dice.randrange(7), dice.randrange(7))
        act = f"{dice.choice(['believe', 'disbelieve'])}({change})"
        ending = dice.choice(["noop()"] * 5 + ["fail()"])
        try:
            mind.perform(f"snsequence({act}, {pick}, {ending})")
        except ThinkaloudError as error:
            heard.append(error.message)
    return heard


@pytest.mark.parametrize("seed", range(60))
def test_a_kept_view_gives_the_choices_of_solving_afresh(seed, monkeypatch):
    monkeypatch.setattr(choices, "_MANY", 10**9)
    afresh = run(seed)
    monkeypatch.setattr(choices, "_MANY", 0)
    monkeypatch.setattr(choices, "_SOLUTIONS_A_BELIEF", 100)
    assert run(seed) == afresh


LOOPS = {
    "dropped": "withsome(?x, Todo(?x), snsequence(disbelieve(Todo(?x)), go()))",
    "marked": "withsome(?x, Untried(?x), snsequence(believe(Done(?x)), go()))",
    "least": "withleast(?x, Untried(?x), 0 - ?x, snsequence(believe(Done(?x)), go()))",
    "iterated": "sniterate({if(Todo(?x), believe(~Todo(?x)))})",
    "guarded": "sniterate({if(Todo(?y), withsome(?x, Todo(?x), disbelieve(Todo(?x))))})",
}


@pytest.mark.parametrize("loop", LOOPS.values(), ids=LOOPS)
def test_picking_one_of_n_n_times_reads_about_n_beliefs(loop):
    size = 1000
    mind = Mind(f"{KNOWLEDGE} ActPlan(go(), {loop})." + "".join(f"Todo({n})." for n in range(size)))
    mind.perform("go()")
    assert mind._interpreter.conditions.beliefs_read < 30 * size
    assert len(mind.ask("Untried(?x)")) == 0


def answers(mind, question):
    events = []
    stop = mind.subscribe(events.append)
    mind.tell(question)
    stop()
    return events[-1].details()["answers"], events[-1].has_more


@pytest.mark.parametrize("seed", range(40))
def test_the_first_few_answers_are_the_first_of_them_all(seed):
    dice, mind = random.Random(seed), Mind(KNOWLEDGE)
    mind.tell(f"uvbr {dice.choice(['on', 'off'])}")
    for _ in range(30):
        mind.believe(dice.choice(CHANGES).format(dice.randrange(7), dice.randrange(7)))
    members = ["Todo(?x)", *dice.sample(MEMBERS, dice.randint(0, 2))]
    members = dice.sample(members, len(members)) if "?x + 1" not in str(members) else members
    question = " and ".join(f"({each})" for each in members)
    everything, _ = answers(mind, f"{question}?")
    for most in (0, 1, 3, 1000):
        assert answers(mind, f"{question}?({most})") == (everything[:most], len(everything) > most)


def test_too_many_answers_are_refused_though_the_first_few_can_be_had():
    mind = Mind("".join(f"T({n})." for n in range(200)), limits=Limits(answers=1000))
    question = "T(?w) and T(?x) and T(?y) and T(?z)"
    for statement in (
        f"{question}?",
        f"perform withall(?w, {question}, noop())",
        f"why {question}",
    ):
        with pytest.raises(LimitError, match=r"more than 1,000 solutions.*--limit answers=N"):
            mind.tell(statement)
    first = ["T(0) and T(0) and T(0) and T(0)", "T(0) and T(0) and T(0) and T(1)"]
    assert answers(mind, f"{question}?(2)") == (first, True)


@pytest.mark.parametrize(("act", "read"), [("noop()", [1]), ("say(?n)", [1, 2, 3])])
def test_a_branch_reads_one_solution_if_its_act_uses_none(act, read):
    mind, given = Mind(), []

    @mind.predicate("Number")
    def number(_n):
        for each in (1, 2, 3):
            given.append(each)
            yield each

    mind.perform(f"first(if(Number(?n), {act}))")
    assert given == read
