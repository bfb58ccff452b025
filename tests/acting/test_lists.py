"""Lists, the tests that bind, and rules read backward, as a user of a mind meets them."""

import copy
import itertools
import pickle
import random

import pytest

from tests.acting.running import printed, reloaded
from thinkaloud import Believed, InputError, LimitError, Limits, List, Mind, ParseError, Truth

LEN = "Len([], 0). all(h, t, n)(Len(t, n) => Len([h | t], n + 1)).\n"
CROWDED = LEN + "all(q, n)({Queue(q), Len(q, n), n > 2} &=> Crowded(q)).\n"
CLAUSES = """
all(b)(Append([], b, b)).
all(h, t, b, c)(Append(t, b, c) => Append([h | t], b, [h | c])).
all(a)(Reverse([], a, a)).
all(h, t, a, r)(Reverse(t, [h | a], r) => Reverse([h | t], a, r)).
all(x)(Insert(x, [], [x])).
all(x, h, t)(x <= h => Insert(x, [h | t], [x, h | t])).
all(x, h, t, r)({x > h, Insert(x, t, r)} &=> Insert(x, [h | t], [h | r])).
Sort([], []).
all(h, t, s, r)({Insert(h, s, r), Sort(t, s)} &=> Sort([h | t], r)).
all(x, t)(Select(x, [x | t], t)).
all(x, h, t, r)(Select(x, t, r) => Select(x, [h | t], [h | r])).
Shuffle([], []).
all(l, x, r, p)({Select(x, l, r), Shuffle(r, p)} &=> Shuffle(l, [x | p])).
"""


def values(mind, question, **given):
    return [answer["v"] for answer in mind.ask(question, **given)]


@pytest.mark.parametrize("seed", range(12))
def test_clauses_and_tests_agree_with_python(seed):
    pick = random.Random(seed)
    items = [pick.randint(-3, 3) for _ in range(seed % 6)]
    mind, given = Mind(LEN + CLAUSES), List(items)
    expected = {
        "Len(?l, ?v)": [len(items)],
        "length(?l, ?v)": [len(items)],
        "Sort(?l, ?v)": [sorted(items)],
        "sorted(?l, ?v)": [sorted(items)],
        "Reverse(?l, [], ?v)": [items[::-1]],
        "Append(?l, [9], ?v)": [[*items, 9]],
        "Append(?v, ?rest, ?l)": [items[:n] for n in range(len(items) + 1)],
        "Shuffle(?l, ?v)": sorted(set(itertools.permutations(items))),
        "member(?v, ?l)": sorted(set(items)),
        "between(-3, 3, ?v) and ~member(?v, ?l)": sorted({*range(-3, 4)} - {*items}),
    }
    assert {question: values(mind, question, l=given) for question in expected} == expected


@pytest.mark.parametrize("operator", ["mod", "div", "**"])
def test_operators_are_pythons(operator):
    mind, symbol = Mind(), {"mod": "%", "div": "//"}.get(operator, operator)
    for a, b in itertools.product([-8, -1, 2, 4], [-3, -2, 1, 5]):
        assert values(mind, f"?v = ?a {operator} ?b", a=a, b=b) == [eval(f"({a}) {symbol} ({b})")]


@pytest.mark.parametrize(
    ("test", "expected"),
    [
        ("between(0.5, 2.5, ?v)", [1, 2]),
        ("between(3, 1, ?v)", []),
        ("member(f(?v), [f(2), g(3), f(1), f(2)])", [1, 2]),
        ("sorted([[1], f(a), b, Z, 2, 1.5], ?v)", [[1.5, 2, "Z", "b", ("f", "a"), [1]]]),
        ('split("a,,007,1.5,1.50", ",", ?v)', [["a", "", "007", 1.5, "1.50"]]),
        ('split(120, "", ?v)', [[1, 2, 0]]),
        ('joined([1, 2, " ", f(a)], ?v)', ["12 f(a)"]),
        ("member(?v, ?s) and sorted(?l, ?s) and ?l = [b, a]", ["a", "b"]),
        ("member(?v, [1, a, z]) and precedes(?v, b)", [1, "a"]),
    ],
)
def test_a_test_gives_the_same_as_a_condition_and_in_a_rule(test, expected):
    assert values(Mind(), test) == expected
    assert values(Mind(f"{{{test.replace(' and ', ', ')}}} &=> P(?v)."), "P(?v)") == expected


def test_a_test_with_its_arguments_the_wrong_way_round_is_refused():
    with pytest.raises(InputError, match="the list comes second"):
        Mind().ask("member([a], a)")


def test_the_first_few_of_a_huge_range():
    lines = printed(Mind(), "askwh between(1, 10 ** 12, ?i) and ?i mod 7 = 0?(2)")
    assert lines[:2] == ["?i = 7", "?i = 14"]


def test_a_test_gives_way_and_comes_back(folder):
    mind = Mind("all(x, g)({Group(g), member(x, g)} &=> In(x)). Group([a]). Group(club).")
    before = mind.copy()
    mind.tell("member(ann, club).")
    for each in (mind, mind.copy(), pickle.loads(pickle.dumps(mind)), reloaded(mind, folder)):
        assert values(each, "In(?v)") == ["ann"]
    assert values(before, "In(?v)") == ["a"]
    with pytest.raises(InputError):
        before.tell("member(bo, club). load missing.snlog")
    assert values(before, "In(?v)") == ["a"]


def test_an_answer_found_backward_goes_with_its_grounds():
    mind = Mind(CROWDED + "Queue([a, b, c]). Queue([d]).")
    assert values(mind, "Crowded(?v)") == [["a", "b", "c"]]
    assert mind.why("Crowded([a, b, c])").hypotheses[:2] == ["Queue([a, b, c])", "Len([], 0)"]
    mind.disbelieve("Len([], 0)")
    assert values(mind, "Crowded(?v)") == []


def test_a_policy_fires_once_on_what_follows_backward():
    mind = Mind(CROWDED + "wheneverdo(Crowded(?q), say(?q)). Queue([o, l, d]).")
    acts = "believe(Queue([a, b, c])), believe(Queue([e])), believe(Queue([f, g, h]))"
    assert printed(mind, f"perform snsequence({acts})") == ["[a, b, c]", "[f, g, h]"]


def test_chances_and_solutions_take_what_follows_backward_as_certain():
    mind = Mind(CROWDED + "Queue([a, b, c]). Crowded(?q) => xor{Open(?q), Wait(?q)}.")
    mind.tell("prior Rain 0.25")
    assert mind.chance("Crowded([a, b, c]) and Rain") == (0.25, 0.25)
    found = [
        [str(each) for each in solution] for solution in mind.solutions("Open(?q)", "Wait(?q)")
    ]
    assert sorted(found) == [["Open([a, b, c])"], ["Wait([a, b, c])"]]


def test_a_told_denial_stands_against_a_rule_read_backward():
    lines = printed(Mind(LEN + "~Len([a], 1)."), "Len([a], ?n)?")
    assert "it gives Len([a], 1), which is believed false" in lines[0]
    assert lines[1:] == ["~Len([a], 1)"]


def test_a_rule_that_shortens_a_list_runs_forward():
    mind = Mind("Stack([1, 2, 3]). Stack([?a, ?b | ?t]) => Stack([?a + ?b | ?t]).")
    mind.tell("Run([a, a, b]). Run([?h, ?h | ?t]) => Run([?h | ?t]).")
    assert values(mind, "Stack([?v])") == [6]
    assert mind.ask("Run([b])").truth is Truth.UNKNOWN


def test_a_compound_past_the_cut_is_reached_backward():
    mind = Mind("Nat(o). Nat(?x) => Nat(s(?x)).", limits=Limits(built_terms=20))
    assert mind.ask(f"Nat({'s(' * 40}o{')' * 40})").truth is Truth.TRUE


@pytest.mark.parametrize(
    ("rule", "missing"),
    [
        ("{N(?n), ?n mod 2 = 0} &=> P(a).", ["3 mod 2 = 0"]),
        ("{member(?x, ?l), length(?l, 1), Q(?l)} &=> P(?x).", ["member(a, [b])"]),
        ('{split(xy, "", ?l), Len(?l, ?n), ?n > 2} &=> P(a).', ["2 > 2"]),
    ],
)
def test_whynot_names_the_test_that_fails(rule, missing):
    assert Mind(f"{LEN} N(3). Q([b]). {rule}").whynot("P(a)").missing == missing


def test_the_items_of_a_list_are_glossed():
    mind = Mind('gloss cy "Cyrus"\ngloss Queue([h | t]) "{h} leads {t}"')
    assert printed(mind, "perform say(Queue([cy, [cy], bo]))") == ["Cyrus leads [[Cyrus], bo]"]


def test_a_name_in_a_list_is_suggested():
    lines = printed(Mind("Queue([alice, bob])."), "Queue([alcie | ?rest])?")
    assert any("did you mean alice?" in line for line in lines)


def test_a_long_list_is_walked_explained_and_saved(folder):
    mind, size = Mind(LEN), 3000
    mind.subscribe(lambda _event: None, Believed)
    mind.tell("Tail(?l)", l=List(range(size)))
    for twin in (reloaded(mind, folder), copy.deepcopy(mind)):
        assert values(twin, "Tail(?l) and Len(?l, ?v)") == [size]
    mind.tell("Tail([?h | ?t]) => Tail(?t).")
    for why in (mind.why("Len(?l, ?n)", l=List(range(size))), mind.why("Tail([])")):
        assert "[1, 2, 3, 4, 5 | <2,994 more>]" in why.text
        assert len(why.text) + len(str(why.proof)) < 1000 * size
    assert why.hypotheses[0].endswith("2998, 2999])")


@pytest.mark.parametrize(
    ("program", "message"),
    [
        ("between(1, 10 ** 12, ?i)?", "--limit answers"),
        ("between(1, 10 ** 30, ?i) => N(?i).", "--limit instances"),
        ("{length(?l, 1), between(1, 2000, ?i)} &=> N(?l, ?i). N([a], ?i)?", "--limit instances"),
        (
            "P([a | ?t]) => P(?t). P([?h, b | ?t]) => P([?h, c, c | ?t]). P([])?",
            "--limit instances",
        ),
        ("ActPlan(go(?l), go([?l])). perform go([])", "--limit term_depth"),
        ("ActPlan(go(?l), go([?l, ?l])). perform go([])", "--limit term_depth"),
        ("wheneverdo(P(?l), believe(P([?l, ?l]))). P([])!", "--limit term_depth"),
        (f"?s = {'a' * 10_000} and joined([{'?s, ' * 1000}?s], ?t)?", "10,000,000 characters"),
        (f'split({"a" * 1_000_001}, "", ?p)?', "1,000,000 parts"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_too_much_is_refused(program, message):
    with pytest.raises(LimitError, match=message):
        Mind(program, limits=Limits(answers=1000, instances=1000))


@pytest.mark.parametrize(
    ("test", "advice"),
    [
        ("mod(?n, 2) != 0", "write ?n mod 2"),
        ("?r = Rem(?n + 1, 2)", "write (?n + 1) mod 2"),
        ("?n + 1 = pow(2, ?n)", "write 2 ** ?n"),
        ("floor(?n) > 1", "write ?n div 1"),
        ("length(?n) > 1", "write length(?n, ?result)"),
        ("age(?n) >= 18", "as in age(?n, ?result)"),
    ],
)
@pytest.mark.parametrize(
    "statement",
    ["{N(?n), %s} &=> P(?n).", "condition C(?n) := %s", "perform first(if(N(?n) and %s, noop()))"],
)
def test_run_and_check_spell_a_calculation_right(command, statement, test, advice):
    ran = command("run a.snlog", a_snlog=f"N(3).\n{statement % test}")
    assert ran.status == 0
    assert ran.err.startswith("a.snlog:2:1: warning: ")
    assert advice in ran.err
    [finding] = command("check --json a.snlog").events
    assert (finding["kind"], finding["line"]) == ("arithmetic", 2)
    assert advice in finding["message"]


def test_a_compound_that_is_only_a_term_draws_no_warning():
    program = "At(floor(3)). {At(?p), ?p != floor(2), ?p != plus(?p, 1), abs(-1) = 1} &=> Up(?p)."
    assert printed(Mind(), program) == []


def test_a_lookalike_inside_a_calculation_is_refused_with_its_spelling():
    with pytest.raises(ParseError, match=r"for mod, write \?a mod \?b"):
        Mind("N(?n) => M(mod(?n, 2) + 1).")


def test_lists_in_json_and_in_a_clingo_program(command):
    ran = command("run --json a.snlog", a_snlog='P([a, "B c", [1], []]).\naskwh P([a | ?t])')
    assert ran.events[0]["bindings"] == [{"t": '["B c", [1], []]'}]
    assert 'p((a, "B c", (1,), ())).' in command("compile a.snlog").out


def test_a_part_of_a_python_list_is_still_a_list():
    mind, names = Mind(), List(["a", "b", "c"])
    mind.tell("P(?x, ?y)", x=names[1:], y=names + names[:1])
    assert str(mind.ask("P(?x, ?y)")[0]) == "P([b, c], [a, b, c, a])"


def test_the_warning_of_a_lost_repeat_points_at_the_caller():
    with pytest.warns(UserWarning, match=r"thinkaloud\.List") as caught:
        Mind().tell("P(?x)", x=["a", "b", "a"])
    assert [warning.filename for warning in caught] == [__file__]


def test_a_symbol_named_like_a_test_leaves_it_built_in_beside_a_quantified_rule():
    mind = Mind("all(x)(Owl(x) => Hunts(x)). Role(ann, member).")
    assert [each["x"] for each in mind.ask("member(?x, [1, 2])")] == [1, 2]
