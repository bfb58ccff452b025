"""Named conditions that recur or unify: depth, work, refusals and explanations."""

import pytest

from tests.acting.running import printed, reloaded
from tests.inside import conditions_of
from thinkaloud import InputError, LimitError, Limits, Mind, Truth

DEFINITIONS = """\
condition Left(?x, ?y) := either(Edge(?x, ?y), Left(?x, ?z) and Edge(?z, ?y))
condition Right(?x, ?y) := either(Edge(?x, ?y), Edge(?x, ?z) and Right(?z, ?y))
condition Append(?a, ?b, ?c) := either(?a = [] and ?b = ?c,
  ?a = [?h | ?t] and ?c = [?h | ?rest] and Append(?t, ?b, ?rest))
condition Nat(?n) := either(?n = 0, Nat(?m) and ?n = ?m + 1)
condition Same(?x, ?y) := ?x = ?y
"""


def ring(size, **options):
    edges = " ".join(f"Edge({n}, {(n + 1) % size})." for n in range(size))
    return Mind(DEFINITIONS + edges, **options)


def test_far_deeper_than_python_recurs():
    Mind("""condition Down(?n) := either(?n = 0, ?n > 0 and Down(?n - 1))
            expect Down(20000).""")


def test_a_long_chain_of_different_conditions():
    chain = "".join(f"condition C{n + 1}(?x) := C{n}(?x)\n" for n in range(2000))
    assert printed(Mind(f"C0(a).\n{chain}"), "perform withall(?x, C2000(?x), say(?x))") == ["a"]


@pytest.mark.parametrize("call", ["Left(0, ?v)", "Left(?v, 0)", "Right(0, ?v)", "Right(?v, 0)"])
def test_a_ring_is_gone_round_once(call):
    mind = ring(1500, limits=Limits(condition_entries=6000))
    assert len(mind.ask(call)) == 1500
    assert conditions_of(mind).beliefs_read < 6000


@pytest.mark.parametrize("asking", ["{}?", "{}?(2)", "whynot {}"])
def test_the_calls_of_one_question_share_their_work(asking):
    mind = ring(300)
    assert "know" in printed(mind, asking.format("Edge(?x, ?y) and Right(?x, 0) and ?y < 0"))[0]
    assert conditions_of(mind).beliefs_read < 5000


@pytest.mark.parametrize(
    ("question", "answers"),
    [
        ("Append([1], ?b, ?c)", ["Append([1], ?b, [1 | ?b])"]),
        ("Append(?a, [?x, ?x], [1, 2, 2])", ["Append([1], [2, 2], [1, 2, 2])"]),
        ("Append(?a, ?a, [1, 2, 1, 2])", ["Append([1, 2], [1, 2], [1, 2, 1, 2])"]),
        ("Same(f(?x, 1), f(2, ?y))", ["Same(f(2, 1), f(2, 1))"]),
        ("Same(?a, ?b) and Edge(0, ?b)", ["Same(1, 1) and Edge(0, 1)"]),
        ("Same(?x, f(?x))", []),
        ("Same([?x | ?t], ?t)", []),
    ],
)
def test_unification(question, answers):
    assert [str(each) for each in ring(2).ask(question)] == answers


def test_an_endless_condition_gives_as_many_answers_as_are_needed():
    ring(1).tell("expect Nat(?n) and ?n * ?n > 200 and Append(?a, [x], [?p, ?q | ?r]).")


@pytest.mark.parametrize(
    ("program", "limit"),
    [
        ("Nat(?n)?", "condition_depth"),
        ("condition Up(?n) := Up(?n + 1)\nUp(0)?", "condition_depth"),
        ("Append(?a, ?b, ?c)?", "condition_entries"),
        ("Left(?x, ?y)?", "condition_entries"),
        ("condition Grow(?x) := Grow(f(?x, ?x))\nGrow(a)?", "term_depth"),
        ("condition Grow(?x) := Grow([?x | ?x])\nGrow([a])?", "term_depth"),
    ],
)
def test_a_refusal_names_its_limit_and_its_definition(program, limit):
    mind = ring(300, limits=Limits(condition_depth=1000, condition_entries=50_000))
    with pytest.raises(LimitError, match=f"--limit {limit}=") as caught:
        mind.tell(f"Noted(a).\n{program}")
    assert "condition " in str(caught.value).splitlines()[1]
    assert mind.ask("Noted(a)").truth is Truth.UNKNOWN
    assert len(mind.ask("Left(0, ?y)")) == 300


@pytest.mark.parametrize("probe", ["unless(Odd(?y))", "~Odd(?y)", "count(?k, Odd(?y), 0)"])
def test_a_cycle_through_negation_is_refused(probe):
    definition = f"condition Odd(?x) := Edge(?x, ?y) and {probe}\n"
    Mind(f"{definition}Edge(3, 2). Edge(2, 1). Edge(1, 0). expect Odd(3) and ~Odd(2).")
    with pytest.raises(InputError, match=r"Odd\(0\) depends on itself through"):
        ring(3).tell(f"{definition}Odd(0)?")


def test_answers_follow_beliefs_and_definitions(tmp_path):
    mind = ring(3)
    twin, saved = mind.copy(), reloaded(mind, tmp_path)
    assert len(mind.ask("Left(0, ?y)")) == 3
    mind.perform("disbelieve(Edge(1, 2))")
    assert len(mind.ask("Left(0, ?y)")) == 1
    mind.tell("condition Left(?x, ?y) := Edge(?y, ?x)")
    assert [each["y"] for each in mind.ask("Left(0, ?y)")] == [2]
    assert len(twin.ask("Left(0, ?y)")) == len(saved.ask("Left(0, ?y)")) == 3


def test_policies_hear_of_what_it_asks_and_finds():
    mind = Mind(f"""{DEFINITIONS}Edge(1, 2).
        ifdo(Edge(2, ?y), believe(Edge(2, 3))).
        wheneverdo(Right(5, ?y) and ?y = 7, say(?y)).""")
    assert len(mind.ask("Left(1, ?y)")) == 2
    assert printed(mind, "Edge(5, 6)!\nperform believe(Edge(6, 7))")[-1] == "7"


def test_why_gives_the_cases_taken_and_no_circle():
    assert ring(2).why("Left(0, 0)").text.splitlines() == [
        "I believe that Left(0, 0), by its definition (<text>:1), because:",
        "- Left(0, 1), by its definition (<text>:1), because:",
        "  - I was told that Edge(0, 1) (<text>:7)",
        "- I was told that Edge(1, 0) (<text>:7)",
    ]
    assert len(ring(1500).why("Right(0, 0)").hypotheses) == 1500
    assert ring(1).why("Append([1], ?b, ?c)").truth is Truth.TRUE


def test_why_does_not_repeat_a_long_list_at_each_step():
    mind = ring(200)
    mind.tell("condition On(?l) := either(?l = [], ?l = [?h | ?t] and Edge(?h, ?y) and On(?t))")
    why = mind.why(f"On({list(range(200))})")
    assert (len(why.hypotheses), why.text.count("On")) == (200, 1)


def test_whynot_says_what_each_case_lacks():
    lines = ring(1).whynot("Append([1, 2], [3], [1, 2, 4])").text.splitlines()
    assert lines[-2:] == [
        "It could follow from case 2 of its definition (<text>:3), but:",
        "- I find that Append([2], [3], [2, 4]) is false",
    ]


def test_minds_with_the_same_conditions_keep_their_own_meanings():
    program = "Owl(hoot).\ncondition Wise(?x) := Owl(?x) and Old(?x)"
    plain, recursive = Mind(program), Mind(program)
    assert len(plain.ask("Wise(?x)")) == len(recursive.ask("Wise(?x)")) == 0
    recursive.tell("condition Old(?x) := either(Wise(?x), ?x = hoot)")
    assert (len(recursive.ask("Wise(?x)")), len(plain.ask("Wise(?x)"))) == (1, 0)
