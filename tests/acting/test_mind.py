from fractions import Fraction

import pytest

import thinkaloud
from acting.driver import Driver
from tests.acting.running import printed
from tests.inside import kb_of
from thinkaloud import (
    Acted,
    ActFailedError,
    Believed,
    ContradictionError,
    Dropped,
    InputError,
    Mind,
    ParseError,
    Revised,
    Said,
    Truth,
)


def heard(mind, *kinds):
    events = []
    mind.subscribe(events.append, *kinds)
    return events


def test_every_exported_name_exists():
    assert all(getattr(thinkaloud, name).__name__ == name for name in thinkaloud.__all__)


def test_three_answers_and_none_is_a_bool():
    mind = Mind("Owl(hoot). ~Owl(daisy).")
    truths = [mind.ask("Owl(?x)", x=name).truth for name in ("hoot", "daisy", "rex")]
    assert truths == [Truth.TRUE, Truth.FALSE, Truth.UNKNOWN]
    for answer in (mind.ask("Owl(hoot)"), Truth.UNKNOWN):
        with pytest.raises(TypeError):
            bool(answer)


def test_open_questions_keep_the_denied_apart():
    mind = Mind("all(x)(Owl(x) => Hunts(x)). Owl(hoot). ~Hunts(daisy).")
    answers = mind.ask("Owl(?who)?")
    assert [dict(each) for each in answers] == [{"who": "hoot"}]
    assert [str(each) for each in answers.denied] == ["~Owl(daisy)"]


@pytest.mark.parametrize(
    "value",
    ["a). Evil(b", "?x", "3", 'say "hi"\n', "wff1", "", 3, -0.2, Fraction(1, 3), ("cell", 1, "a")],
)
def test_a_value_comes_back_as_it_went_in(value):
    mind = Mind()
    mind.tell("Has(?v)", v=value)
    [answer] = mind.ask("Has(?what)")
    assert answer["what"] == value
    assert len(kb_of(mind).hypotheses) == 1


def test_a_compound_value_has_parts_and_prints_as_written():
    [answer] = Mind('At(cell(1, "a b")).').ask("At(?c)")
    assert (answer["c"].functor, answer["c"].args) == ("cell", (1, "a b"))
    assert str(answer["c"]) == 'cell(1, "a b")'


@pytest.mark.parametrize("values", [{"y": 1}, {"x": None}, {"x": float("nan")}, {"x": (1, 2)}])
def test_bad_parameters_are_refused(values):
    with pytest.raises(InputError):
        Mind().tell("P(?x)", **values)


@pytest.mark.parametrize(
    ("program", "error"),
    [
        ("B(). ~A().", ContradictionError),
        ('B(). gloss B() "bee"\nperform snsequence(believe(~A()), fly())', ActFailedError),
        ("B(). C(", ParseError),
        ("B(). br-mode auto\nclearkb\nset-order sideways", InputError),
    ],
)
def test_a_call_that_raises_changes_nothing(program, error):
    mind = Mind("A().")
    with pytest.raises(error):
        mind.tell(program)
    assert [mind.ask(each).truth for each in ("A()", "B()")] == [Truth.TRUE, Truth.UNKNOWN]
    mind.tell('perform say(B())\nexpect said("B()").\nexpect wff1.')
    assert Driver(mind).setting("br-mode") == "manual"


def test_a_contradiction_lists_a_minimal_set_by_line():
    with pytest.raises(ContradictionError) as caught:
        Mind("all(x)(A(x) => B(x)).\nA(a).\nA(b).\nB(a) => B(b).\n~B(a).")
    assert caught.value.message.splitlines()[1:] == [
        "  all(x)(A(x) => B(x))  (<text>:1)",
        "  A(a)  (<text>:2)",
        "  ~B(a)  (<text>:5)",
    ]


def test_a_copy_goes_its_own_way():
    mind = Mind("xor{A(), B()}. A(). whendo(B(), say(once)). whendo(C(), say(twice)).", seed=4)
    mind.believe("C()")
    twin = mind.copy()
    said = heard(twin, Said)
    twin.believe("B() and C()")
    assert [event.text for event in said] == ["once"]
    assert (mind.ask("A()").truth, twin.ask("A()").truth) == (Truth.TRUE, Truth.FALSE)
    toss = "perform do-one({say(1), say(2), say(3)})\n" * 9
    assert printed(mind, toss) == printed(twin, toss)


def test_events_tell_the_story_of_a_revision():
    mind = Mind("xor{Day(), Night()}. Day().")
    events = heard(mind, Acted, Revised, Believed, Dropped)
    mind.believe("Night()")
    assert events[0].text == "believe(Night())"
    assert events[1].as_json() == {
        "event": "revision",
        "dropped": ["Day()"],
        "conflicts": [["xor{Day(), Night()}", "Day()", "Night()"]],
    }
    assert sorted((event.name, event.text) for event in events[2:]) == [
        ("believed", "Night()"),
        ("believed", "~Day()"),
        ("dropped", "Day()"),
        ("dropped", "~Night()"),
    ]


def test_unsubscribing():
    mind, said = Mind(), []
    stop = mind.subscribe(said.append, Said)
    mind.perform("say(a)")
    stop()
    mind.perform("say(b)")
    assert [event.text for event in said] == ["a"]


def test_primitives_get_python_values_and_have_effects():
    mind, calls = Mind("all(n, c)(Effect(ring-bell(n, c), Rung(c)))."), []

    @mind.primitive("ring-bell")
    def ring(times, where):
        calls.append((times, where))

    mind.perform("ring-bell(1 / 2, cell(1, 2))")
    assert calls == [(0.5, ("cell", 1, 2))]
    assert mind.ask("Rung(cell(1, 2))").truth is Truth.TRUE
    with pytest.raises(InputError, match="takes 2 arguments"):
        mind.perform("ring-bell(1)")


def test_an_exception_in_a_primitive_is_a_failed_act():
    mind = Mind("Effect(boom(), Done()).")

    @mind.primitive
    def boom():
        mind.tell("Half()")
        raise OSError("no fuse")

    mind.tell("expect fails(boom()).\nexpect unknown(Done()) and unknown(Half()).")
    with pytest.raises(ActFailedError, match=r"boom\(\) raised OSError: no fuse"):
        mind.perform("boom()")


def test_attached_predicates_test_and_generate():
    mind = Mind("Num({1, 2, 3, 4}).")
    mind.predicate("Even")(lambda n: n % 2 == 0)
    mind.predicate("Divisor")(lambda n, _: [(n, d) for d in range(1, n + 1) if n % d == 0])
    assert [each["n"] for each in mind.ask("Num(?n) and Even(?n)")] == [2, 4]
    assert [each["d"] for each in mind.ask("Divisor(6, ?d) and ~Even(?d)")] == [1, 3]
    assert mind.ask("Divisor(6, 4)").truth is Truth.FALSE


def test_a_control_act_of_ones_own():
    mind = Mind()

    @mind.control
    def repeat(doing, times, act):
        for _ in range(doing.value(times)):
            yield doing.then(act)

    said = heard(mind, Said)
    mind.perform("repeat(1 + 1, say(hi))")
    assert [event.text for event in said] == ["hi", "hi"]


def test_answers_do_not_depend_on_the_order_of_telling():
    facts = ["P(b).", "P(10).", "P(f(a)).", "P(9).", "P(a)."]
    forward, backward = (Mind(" ".join(each)).ask("P(?x)") for each in (facts, facts[::-1]))
    assert list(map(str, forward)) == ["P(9)", "P(10)", "P(a)", "P(b)", "P(f(a))"]
    assert list(forward) == list(backward)


def test_load_is_relative_to_the_naming_file_and_all_or_nothing(tmp_path):
    (tmp_path / "parts").mkdir()
    (tmp_path / "parts" / "a.snlog").write_text("A().\nload b.snlog\n")
    (tmp_path / "parts" / "b.snlog").write_text("B().\n")
    (tmp_path / "loop.snlog").write_text("C().\nload loop.snlog\n")
    mind = Mind()
    mind.load(tmp_path / "parts" / "a.snlog")
    with pytest.raises(InputError, match="load each other") as caught:
        mind.load(tmp_path / "loop.snlog")
    assert caught.value.place.line == 2
    assert [mind.ask(each).truth for each in ("B()", "C()")] == [Truth.TRUE, Truth.UNKNOWN]
