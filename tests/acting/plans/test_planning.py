"""`plan`, `Plan` and `pursue`, as a user meets them."""

import pytest

from acting.check import Rehearsal, check
from acting.planned import Searching
from tests.acting.running import printed
from thinkaloud import ActFailedError, Believed, InputError, LimitError, Limits, Mind, Planned, Said

ROADS = """gloss At(?p) "I am in the {p}"
gloss go(?p) "go to the {p}"
gloss Shut(?a, ?b) "the road from the {a} to the {b} is shut"
fluent At
nexists(_, 1, _)(p)(At(p): At(p)).
At(hall).  Road(hall, yard).  Road(yard, shed).  Road(yard, lane).  Road(lane, shed).
Precondition(go(?to), At(?from) and Road(?from, ?to) and unless(Shut(?from, ?to))).
Effect(go(?to), At(?to)).
"""
WALKING = ROADS + "ActPlan(go(?to), noop()).\n"
JUGS = """
Has(a, 0).  Has(b, 0).  Holds(a, 3).  Holds(b, 5).
all(j)(nexists(_, 1, _)(n)(Has(j, n): Has(j, n))).
Holds(?j, ?c) => Effect(fill(?j), Has(?j, ?c)).
Holds(?j, ?c) => Effect(empty(?j), Has(?j, 0)).
{Has(?j, ?m), Has(?k, ?n), ?j != ?k, Holds(?k, ?c), ?t = min(?m, ?c - ?n)}
    &=> Effect(pour(?j, ?k), Has(?j, ?m - ?t) and Has(?k, ?n + ?t)).
"""
COUNTER = """Count(0).
Precondition(inc(?n), Count(?n)).  Effect(inc(?n), Count(?n + 1) and ~Count(?n)).
"""


def heard(mind, act):
    lines = []
    mind.subscribe(lambda event: lines.append(event.text), Said)
    mind.perform(act)
    return lines


def test_plan_shows_the_steps_with_their_reasons_and_changes_nothing():
    mind, news = Mind(ROADS), []
    mind.subscribe(news.append, Believed)
    news.clear()
    assert printed(mind, "plan At(shed)") == [
        "A plan of 2 steps, at a cost of 2:",
        "1. go(yard)  so that I am in the yard, which I need to go to the shed",
        "2. go(shed)  so that I am in the shed, which the goal needs",
    ]
    mind.tell("expect At(hall).")
    assert news == []


def test_the_event_has_steps_and_cost():
    mind, events = Mind(ROADS + "Cost(go(shed), 2.5)."), []
    mind.subscribe(lambda event: events.append(event.as_json()), Planned)
    mind.tell("plan best At(shed)\nplan At(moon)\nplan At(hall)")
    assert [(each["event"], each["steps"], each["cost"]) for each in events] == [
        ("plan", ["go(yard)", "go(shed)"], 3.5),
        ("plan", None, None),
        ("plan", [], 0),
    ]


def test_a_list_that_is_given_is_checked():
    Mind(f"""{ROADS}
        expect Plan(At(shed), [go(yard), go(lane), go(shed)]).
        expect unless(BestPlan(At(shed), [go(yard), go(lane), go(shed)])).
        expect unless(Plan(At(shed), [go(shed)])) and Plan(At(?p) and Road(?p, lane), [?step]).
    """)


@pytest.mark.parametrize(
    ("program", "goal", "cost"),
    [
        (JUGS, "Has(b, 4)", 6),
        (JUGS, "Has(b, 7)", None),
        (COUNTER, "Count(4)", 4),
        (ROADS + "Effect(go(?p), Seen(?p)).", "count(?p, Seen(?p), 3)", 3),
        (ROADS + "normally At(?p) => Sees(?p)", "Sees(lane)", 2),
        (ROADS + "all(p)(At(p) => Sees(door(p))).", "Sees(door(lane))", 2),
        (ROADS + "Stop({lane, shed}). Effect(go(?p), Seen(?p)).",
         "unless(Stop(?p) and unless(Seen(?p)))", 3),
        ("Lit({a, b}). Lit(?x) => Effect(out(?x), ~Lit(?x)).", "~Lit(a) and Lit(b)", None),
        ("Effect(go(?c), At(?c)). Precondition(go(cell(?x)), ?x = 2).", "At(cell(2))", 1),
    ],
)  # fmt: skip
def test_the_least_cost(program, goal, cost):
    assert Mind(program).plan(goal, best=True).cost == cost


def test_a_long_corridor_with_one_place_at_a_time():
    roads = " ".join(f"Road({n}, {n + 1}). Road({n + 1}, {n})." for n in range(60))
    mind = Mind(f"{WALKING} Road(hall, 0). {roads}")
    assert mind.plan("At(60) and ~At(3)").cost == 61
    assert not mind.plan("At(60) and At(3)")


def test_one_place_at_a_time_needs_no_slow_search(monkeypatch):
    monkeypatch.delattr("acting.plans.exploring.MindSearch.search")
    mind = Mind("""
        nexists(_, 1, _)(p)(At(p): At(p)).  At(hall).  Road(hall, yard).  Road(yard, shed).
        Precondition(go(?to), At(?from) and Road(?from, ?to)).  Effect(go(?to), At(?to)).
    """)
    assert mind.plan("At(shed)", best=True).cost == 2
    assert not mind.plan("At(shed) and At(hall)")


def test_no_plan_names_what_nothing_can_bring_about():
    mind = Mind("""
        Precondition(open(?d), Door(?d) and Have(key)).  Effect(open(?d), Open(?d)).  Door(front).
    """)
    with pytest.raises(ActFailedError) as caught:
        mind.perform("pursue(Open(front))")
    assert caught.value.reason == (
        "I have no plan: nothing that I can do brings it about that Have(key), "
        "which open(front) needs so that Open(front)"
    )


def test_giving_up_is_not_the_same_as_no_plan():
    mind, reports = Mind(COUNTER, limits=Limits(plan_states=60_000)), []
    mind.subscribe(reports.append, Searching)
    with pytest.raises(LimitError, match=r"I gave up.*there may yet be a plan.*plan_states"):
        mind.plan("Count(-1)")
    assert reports
    mind.tell("expect Count(0).\nexpect fails(pursue(Count(-1))).")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("Effect(wave(?x), Done).", "I cannot plan with wave(?x): nothing gives ?x its values"),
        ("Effect(pay(), Done). Cost(pay(), -1).", "a cost is a number from 0 up"),
        ("Effect(try2(), Done). Precondition(try2(), Plan(Done, ?p)).", "cannot itself depend"),
    ],
)
def test_what_cannot_be_planned_with_is_refused_at_a_line(line, message):
    with pytest.raises(InputError) as caught:
        Mind(f"{line} plan Done")
    assert message in caught.value.message
    assert caught.value.place.line == 1


def test_she_says_why_she_plans_again():
    mind = Mind(WALKING + "whendo(At(yard), believe(Shut(yard, shed))).")
    assert heard(mind, "pursue(At(shed))") == [
        "I mean to see to it that I am in the shed.",
        "My plan: go to the yard and go to the shed.",
        "That didn't work, because the road from the yard to the shed is shut.",
        "New plan: go to the lane and go to the shed.",
    ]


def test_a_failed_step_is_tried_again_only_from_another_state():
    mind, tries = Mind(ROADS), []

    @mind.primitive
    def go(place):
        (here,) = mind.ask("At(?p)")
        tries.append((here["p"], place))
        if place == "shed":
            raise ActFailedError("the door sticks")

    with pytest.raises(ActFailedError, match="now that I have failed to go to the shed"):
        mind.perform("pursue(At(shed))")
    assert tries == [("hall", "yard"), ("yard", "shed"), ("yard", "lane"), ("lane", "shed")]


def test_a_policy_that_undoes_each_step_does_not_make_her_go_on_for_ever():
    mind = Mind(WALKING + "wheneverdo(At(lane), believe(At(hall))). Shut(yard, shed).")
    with pytest.raises(ActFailedError, match="back to where I was"):
        mind.perform("pursue(At(shed))")


def test_a_look_that_reveals_nothing_is_not_repeated():
    mind = Mind("""Reveals(look(), Open).  ActPlan(look(), say("Hm.")).""")
    mind.tell('expect fails(pursue(Open)).\nexpect said("Hm.").')


def test_she_hopes_only_where_nothing_is_certain_and_says_so():
    program = """
        Breezy <=> Pit.  Reveals(feel(), Breezy).  ActPlan(feel(), believe(~Breezy)).
        Precondition(cross(), ~Pit).  Effect(cross(), Over).  ActPlan(cross(), noop()).
    """
    assert Mind(program).plan("Over").reasons[0].startswith("in the hope that Breezy is false")
    assert heard(Mind(program), "pursue(Over)")[1] == (
        "I don't know that Pit is false, so I'll feel(), in the hope that Breezy is false."
    )
    sure = Mind(program + "Effect(fly(), Over). Cost(fly(), 50).")
    assert sure.plan("Over", best=True).steps == ["fly()"]


def test_why_of_a_step_names_what_needs_it():
    mind = Mind(WALKING + "GoalPlan(?g, pursue(?g)).\nperform achieve(At(shed))")
    assert "so that I am in the yard, which I need to go to the shed" in mind.why("go(yard)").text
    assert "which my goal needs" in mind.why("go(shed)").text


def test_the_new_names_give_way():
    Mind("""
        Plan(picnic, sunday).  ActPlan(pursue(?x), say("After ", ?x)).
        perform pursue(fox)
        expect said("After fox").
        expect Plan(picnic, ?day).
    """)


def test_a_rule_that_tests_the_beliefs_is_searched_quickly():
    blocks = range(8)
    mind = Mind(
        """all(x)({Block(x), unless(On(?y, x))} &=> Clear(x)).
        Precondition(put(?x, ?y), On(?x, table) and Clear(?x) and Clear(?y) and ?x != ?y).
        Effect(put(?x, ?y), On(?x, ?y) and ~On(?x, table)).
        Precondition(lower(?x, ?y), On(?x, ?y) and Block(?y) and Clear(?x)).
        Effect(lower(?x, ?y), On(?x, table) and ~On(?x, ?y))."""
        + " ".join(f"Block({n}). On({n}, {n - 1 if n else 'table'})." for n in blocks),
        limits=Limits(plan_states=20_000),
    )
    assert mind.plan(" and ".join(f"On({n - 1}, {n})" for n in blocks[1:])).cost == 14


def test_the_best_plan_among_the_rooms_of_an_xor_is_proven():
    rooms = range(30)
    mind = Mind(
        f"xor{{{', '.join(f'In({n})' for n in rooms)}}}. In(0). Coin({{5, 12, 20, 29}})."
        + " ".join(f"Door({n}, {n + 1}). Door({n + 1}, {n})." for n in rooms[:-1])
        + """{In(?a), Door(?a, ?b)} &=> Effect(go(?b), In(?b)).
        {In(?r), Coin(?r)} &=> Effect(grab(?r), Got(?r))."""
    )
    plan = mind.plan("Got(5) and Got(12) and Got(20) and Got(29)", best=True)
    assert (plan.cost, plan.proven) == (33, True)


def test_check_knows_that_the_planner_uses_acts_and_what_it_refuses():
    def findings(program):
        return [(each.kind, each.message[:24]) for each in check(Rehearsal.from_text(program))]

    assert findings("Effect(fill(), Full).\nplan Full") == []
    assert findings("Effect(fill(), Full).") == [("spelling", "nothing uses fill; did y")]
    assert findings("Effect(fill(?x), Full).\nplan Full")[-1][0] == "refused"


@pytest.mark.parametrize(("slips", "tries"), [(2, 3), (99, 10)])
def test_a_step_that_comes_to_nothing_is_tried_again_but_not_for_ever(slips, tries):
    mind, done = Mind("~Up. Effect(climb(), Up)."), []
    mind.external("climb")
    run = mind.begin("try(pursue(Up), noop())")
    while run.advance():
        done.append(run.pending)
        mind.perceive(["~Up"] if len(done) <= slips else [])
    assert len(done) == tries
