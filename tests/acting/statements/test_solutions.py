"""`solutions`, `best` and `cost`, as statements, as conditions and from Python."""

import pickle
import random
import signal
from fractions import Fraction
from itertools import combinations, islice

import pytest

from tests.acting.running import printed, reloaded
from thinkaloud import ContradictionError, InputError, LimitError, Limits, Mind, Progress

LAMPS = """
Lamp({left, right}).
all(l)({Lamp(l), ~Faulty(l), ~Faulty(fuse)} &=> Lit(l)).
~Lit(left).  ~Lit(right).
"""
BOTH = "Faulty(left), Faulty(right)"


def coins(count):
    return "".join(f"xor{{Heads({n}), Tails({n})}}." for n in range(count))


def queens(size):
    return f"""Line({{{", ".join(map(str, range(size)))}}}).
    all(r)(Line(r) => nexists(1, 1, {size})(c)(Line(c): Q(r, c))).
    all(r, c, s, d)({{Q(r, c), Q(s, d), r < s}} &=> {{c != d, s - r != abs(c - d)}}).
    """


def exams(count, clashes, slots=8):
    pairs = random.Random(0).sample(list(combinations(range(count), 2)), clashes)
    return f"""{"".join(f"Exam(e{n})." for n in range(count))}
    {"".join(f"Clash(e{one}, e{other})." for one, other in pairs)}
    Slot({{{", ".join(map(str, range(1, slots + 1)))}}}).
    all(e)(Exam(e) => nexists(1, 1, {slots})(s)(Slot(s): At(e, s))).
    all(e, f, s)({{Clash(e, f), Slot(s)}} &=> nand{{At(e, s), At(f, s)}}).
    cost At(?e, ?s) ?s for Slot(?s)
    """


HARD = exams(60, 300)


def test_the_smallest_solutions_are_listed_first():
    lines = printed(Mind(LAMPS), "solutions Faulty(?part)")
    assert lines == ["Solution 1: Faulty(fuse)", f"Solution 2: {BOTH}"]


@pytest.mark.parametrize(
    ("number", "count", "more"), [("", 10, 1), (3, 3, 1), (16, 16, 0), (99, 16, 0), ("all", 16, 0)]
)
def test_it_says_when_there_are_more(number, count, more):
    lines = printed(Mind(coins(4)), f"solutions {number} Heads(?n), Tails(?n)")
    assert len({line.split(": ")[1] for line in lines[:count]}) == count
    assert [line[:14] for line in lines[count:]] == ["There are more"] * more


@pytest.mark.parametrize("program", ["", "A or B. A or ~B. C or D.", "A. C or D."])
def test_one_solution_when_nothing_is_left_to_choose(program, capfd):
    assert [str(each) for each in Mind(program).solutions("A")] == ["A" * bool(program)]
    assert capfd.readouterr().err == ""


def test_solutions_are_lazy_and_outlast_changes():
    mind = Mind(coins(200))
    search = mind.solutions("Heads(?n)", "Tails(?n)")
    first = next(search)
    mind.tell("clearkb\nHeads(7).")
    assert [str(each) for each in mind.solutions("Heads(?n)")] == ["Heads(7)"]
    later = list(islice(search, 20))
    assert len({str(each) for each in [first, *later]}) == 21
    assert all(sorted(answer["n"] for answer in each) == [*range(200)] for each in later)


def test_patterns_take_python_values():
    mind = Mind("Has(ann, tea) or Has(ann, pie). Has(bo, jam).")
    found = mind.solutions("Has(?who, ?food)", who="ann")
    assert sorted(answer["food"] for each in found for answer in each) == ["pie", "tea"]


def test_the_limit_on_conflicts_is_for_each_solution_and_loses_none():
    mind = Mind(queens(8), limits=Limits(solver_conflicts=300))
    found = [str(each) for each in mind.solutions("Q(?r, ?c)")]
    assert len(found) == len(set(found)) == 92


def test_what_was_found_before_the_limit_on_answers_is_shown(command):
    result = command(
        "run a.snlog --limit answers=5", a_snlog=coins(4) + "\nsolutions all Heads(?n), Tails(?n)"
    )
    assert (result.status, len(result.out.splitlines())) == (2, 5)
    assert "a.snlog:2:1: there are more than 5 solutions" in result.err


def test_a_rule_that_builds_terms_applies_in_every_model():
    mind = Mind("xor{Go(0), Go(1)}. all(t)(Go(t) => Moved(t + 1)). ~Moved(2).")
    assert [str(each) for each in mind.solutions("Go(?t)", "Moved(?t)")] == ["Go(0), Moved(1)"]
    mind.tell("Fine. ~Moved(1).")
    mind.tell("expect unless(Solution(Go(?t), ?l)) and unless(Best(Go(?t), ?l, ?c))")
    with pytest.raises(ContradictionError, match="no solution") as caught:
        mind.best("Go(?t)")
    assert len(caught.value.message.splitlines()) == 5
    assert "Fine" not in caught.value.message


def test_an_impossible_timetable_names_what_conflicts(command):
    result = command("run a.snlog", a_snlog=exams(3, 3, slots=2) + "best At(?e, ?s)")
    assert result.status == 1
    assert all(f"Clash(e{a}, e{b})" in result.err for a, b in combinations(range(3), 2))


def test_a_predicate_that_is_true_by_default_has_its_instances():
    things = "".join(f"Thing({n})." for n in range(150))
    mind = Mind(things + "all(x, y)(Near(x, y) or Far(x, y)). ~Far(3, 4). ~Near(3, 5).")
    assert [str(each) for each in mind.solutions("Near(3, ?y)")] == ["Near(3, 4)"]


@pytest.mark.parametrize(
    ("costs", "best", "total"),
    [
        ("cost Faulty(?p) 1", "Faulty(fuse)", 1),
        ("cost Faulty(?p) 1 / 3\ncost Faulty(fuse) 0.67", BOTH, Fraction(2, 3)),
        ("cost Faulty(fuse) 9\ncost Faulty(?p) 1", "Faulty(fuse)", 1),
        ("cost Faulty(?p) 1\ncost Faulty(fuse) 9\ncost Faulty(?q) 2", "Faulty(fuse)", 2),
        ("cost Faulty(?p) 1 for Lamp(?p)\ncost ~Lit(?l) 10", "Faulty(fuse)", 20),
        ("cost Faulty(?p) 5 for unless(Lamp(?p))", BOTH, 0),
        ("cost ~Faulty(?p) 1 for ?p != fuse", "Faulty(left), Faulty(right)", 0),
        ("cost Faulty(?p) 10 ** 30\ncost Faulty(fuse) 3 * 10 ** 30", BOTH, 2 * 10**30),
        ("cost Faulty(fuse) 2\ncost (Faulty(left) and Faulty(right)) 3", "Faulty(fuse)", 2),
    ],
)
def test_costs_are_exact_and_are_kept(costs, best, total, tmp_path):
    mind = Mind(LAMPS + costs)
    for twin in (mind, mind.copy(), pickle.loads(pickle.dumps(mind)), reloaded(mind, tmp_path)):
        found = twin.best("Faulty(?part)")
        assert (str(found), found.cost, found.proven) == (best, total, True)


def test_undo_and_clearkb_take_costs_back(pipe):
    typed = ["A or B.", "cost A 1", "cost B 2", "cost A 3", "best A, B", "undo", "best A, B"]
    lines = pipe(*typed, "clearkb", "A.", "best A").out
    assert [line for line in lines if line.startswith("Best")] == [
        "Best, at a cost of 2: B",
        "Best, at a cost of 1: A",
        "Best, at a cost of 0: A",
    ]


def test_conditions_test_a_given_list_without_listing_the_others():
    heads = ", ".join(f"Heads({n})" for n in range(40))
    Mind(f"""{coins(40)}
        cost Heads(?n) 1
        cost Tails(?n) 1
        expect Solution({{Heads(?n), Tails(?n)}}, [{heads}]).
        expect Best({{Heads(?n), Tails(?n)}}, [{heads}], 40).
        expect unless(Solution(Heads(?n), [Heads(0)])) and unless(Best(Heads(?n), [Heads(0)], ?c)).
        cost Heads(0) 2
        expect unless(Best({{Heads(?n), Tails(?n)}}, [{heads}], ?c)).""")


@pytest.mark.parametrize(
    ("program", "message"),
    [
        ("solutions 0 A", "from 1 up"),
        ("solutions unless(A)", "is a condition"),
        ("solutions all(x)(P(x))", "quantifier"),
        ("best ?p", "not a proposition"),
        ("cost A -1", "from 0 up"),
        ("cost P(?x) ?y", r"nothing gives \?y a value"),
        ("P(a).\ncost P(?x) ?x\nbest P(?x)", "a is not one"),
        ("A. N({1, 2}).\ncost A ?n for N(?n)\nbest A", "more than one cost"),
        ("A.\ncost A ?c for Best(A, ?l, ?c)\nbest A", "cannot depend on `Best`"),
    ],
)
def test_what_makes_no_sense_is_refused(program, message):
    with pytest.raises(InputError, match=message) as caught:
        Mind(program)
    assert caught.value.place.line == min(2, program.count("\n") + 1)


def test_costs_that_the_solver_cannot_hold_exactly_are_refused():
    with pytest.raises(LimitError, match="too fine"):
        Mind("A or B.\ncost A 1\ncost B 0.000000000001\nbest A")


@pytest.mark.parametrize(
    ("question", "reason"),
    [
        ("Solution(Faulty(?p), [Faulty(left)])", "Every model makes some other instance true."),
        ("Solution(Faulty(?p), [Faulty(fuse), Faulty(left)])", "enough: fuse is broken."),
        ("Solution(Faulty(?p), [Faulty(right), Faulty(left)])", f"as in [{BOTH}]."),
        ("Solution(Faulty(?p), [fuse])", "fuse is not an instance of Faulty(?p)."),
        ("Solution(Lamp(?l), [Lamp(left)])", "Every model makes some other instance true."),
        ("Solution(Lit(?p), [?one])", "In one solution, none is true."),
        ("Lamp(left) and Solution(Faulty(?p), [])", "Every model makes some other"),
        ("Best(Faulty(?p), [Faulty(left)], ?c)", "true.\nThe least cost is 1, where fuse is"),
        (f"Best(Faulty(?p), [{BOTH}], 1)", "the cost is at least 2.\nThe least cost is 1"),
        ("Best(Faulty(?p), ?list, 0)", "is s.\nThe least cost is 1, where fuse is broken."),
        ("Best(Faulty(?p), [Faulty(fuse), Faulty(left)], ?c)", "enough: fuse is broken."),
        ("Best(Faulty(?p), [Faulty(fuse)], 1)", "at a cost of 1, is that fuse is broken"),
    ],
)
def test_whynot_says_what_is_wrong_with_a_list(question, reason):
    mind = Mind(f'{LAMPS}cost Faulty(?p) 1\ngloss Faulty(p) "{{p}} is broken"')
    assert reason in str(mind.whynot(question))


@pytest.mark.parametrize("cost", ["cost Fualty(?p) 1", "cost Faulty(?p) 1 for Lamps(?p)"])
def test_best_points_out_a_misspelt_cost(command, cost):
    result = command("run p.snlog", p_snlog=f"{LAMPS}{cost}\nbest Faulty(?p)")
    assert result.err.count("did you mean") == 1


def test_json(command):
    program = LAMPS + "solutions 1 ~Lit(?l)\ncost Faulty(?p) 0.5\nbest Faulty(?p)"
    assert command("run a.snlog --json", a_snlog=program).events == [
        {"event": "solution", "answers": ["~Lit(left)", "~Lit(right)"], "more": False},
        {"event": "solution", "answers": ["Faulty(fuse)"], "cost": 0.5, "proven": True},
    ]


def test_check_accepts_a_diagnosis_and_catches_a_slip(command):
    for asked in ("solutions Faulty(?p)", "expect Solution(Faulty(?p), ?parts)"):
        assert command("check a.snlog", a_snlog=LAMPS + asked).status == 0
    slip = LAMPS + "solutions Fualty(?p)"
    assert "did you mean Faulty?" in command("check a.snlog", a_snlog=slip).out
    assert "did you mean Faulty?" in "".join(command("run a.snlog")[1:])


def test_at_its_limit_best_gives_the_best_so_far(command):
    words = "run a.snlog --limit solver_conflicts=60000"
    result = command(words, a_snlog=HARD + "best At(?e, ?s)")
    assert result.status == 0
    assert result.err.startswith("Still searching; the least cost so far is ")
    best, unproven = result.out.splitlines()
    assert best.startswith("Best so far, at a cost of ") and best.count("At(") == 60
    assert unproven.startswith("Unproven: ") and "--limit solver_conflicts=N" in unproven


def test_a_condition_does_not_take_an_unproven_best():
    with pytest.raises(LimitError, match="solver_conflicts"):
        Mind(HARD + "Best(At(?e, ?s), ?list, ?cost)?", limits=Limits(solver_conflicts=3000))


def test_ctrl_c_gives_python_the_best_so_far():
    def interrupt(event):
        reported.append(event.cost)
        raise KeyboardInterrupt

    mind, reported = Mind(HARD), []
    mind.subscribe(interrupt, Progress)
    best = mind.best("At(?exam, ?slot)")
    assert not best.proven
    assert [best.cost] == [sum(answer["slot"] for answer in best)] == reported


def test_ctrl_c_shows_the_best_so_far_and_stops_the_program(spawn, writing):
    writing("a.snlog", HARD + "best At(?e, ?s)\nperform say(after)")()
    child = spawn("run a.snlog --limit solver_seconds=100")
    assert child.stderr.readline().startswith("Still searching")
    child.send_signal(signal.SIGINT)
    out, _ = child.communicate(timeout=60)
    assert out.startswith("Best so far")
    assert out.endswith("Unproven: the search was interrupted\n")
    assert child.returncode == 130


def test_the_hash_seed_changes_nothing(spawn, writing):
    costs = "cost ~At(?e, 2) 1 for Exam(?e)\n"
    writing("a.snlog", exams(12, 20, 4) + costs + "solutions At(?e, ?s)\nbest At(?e, ?s)")()
    one, other = (spawn("run a.snlog", PYTHONHASHSEED=seed).communicate()[0] for seed in "12")
    assert one == other
    assert len(one.splitlines()) == 12


def test_python_can_exit_with_solutions_unread(spawn):
    search = f"thinkaloud.Mind({coins(30)!r}).solutions('Heads(?n)', 'Tails(?n)')"
    child = spawn("", python=("-c", f"import thinkaloud; s = {search}; print(len(next(s)))"))
    assert (*child.communicate(timeout=60), child.returncode) == ("30\n", "", 0)
