"""A saved mind is known to be whole, and whatever a mind holds can be saved."""

from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.acting.running import held, printed, reloaded
from thinkaloud import InputError, LimitError, Limits, Mind, ThinkaloudError, Truth, Warned

PROGRAM = """
gloss Owl(x) "{x} is an owl"
all(x)(Owl(x) => Hunts(x)).
whendo(Owl(?x), say(?x)).
condition Wise(?x) := Owl(?x)
perform believe(Owl(hoot))
"""
TOSS = "perform withsome(?n, either(?n = 1, ?n = 2, ?n = 3, ?n = 4, ?n = 5), say(?n))\n" * 20


def test_no_beginning_of_a_saved_mind_loads(tmp_path):
    path = tmp_path / "mind.snlog"
    Mind(PROGRAM).save(path)
    text = path.read_text()
    for length in range(1, text.index("format end") + len("format end")):
        path.write_text(text[:length])
        with pytest.raises(InputError) as caught:
            Mind().load(path)
        assert length < len("format 2") or "cut short" in caught.value.message
    with pytest.raises(InputError, match="cut short"):
        Mind(text[: text.index("taken")])


def test_a_person_can_edit_a_saved_mind(tmp_path):
    path = tmp_path / "mind.snlog"
    Mind(PROGRAM).save(path)
    lines = [line for line in path.read_text().splitlines() if "random-state" not in line]
    edited = ["; Mine", *(line.replace("hoot", "pip") for line in lines), "Owl(last)."]
    path.write_bytes("\r\n".join(edited).encode("utf-8-sig"))
    mind = Mind()
    mind.load(path)
    assert [each["x"] for each in mind.ask("Wise(?x)")] == ["last", "pip"]


@pytest.mark.parametrize(("seed", "before"), [(7, ""), (-7, ""), (7, TOSS), (2**2000, "")])
def test_random_choices_go_on_where_they_were(tmp_path, seed, before):
    mind = Mind(before, seed=seed)
    again = printed(reloaded(mind, tmp_path), TOSS)
    assert again == printed(mind, TOSS) != printed(Mind(), TOSS)


@pytest.mark.parametrize("state", ["abc", '"AAAA"', '"' + "/" * 3334 + '=="', "1.5"])
def test_a_damaged_random_state_is_refused(state):
    with pytest.raises(InputError, match="damaged"):
        Mind(f"random-state {state}")


def test_the_words_of_saved_minds_are_still_symbols():
    mind = Mind("part. random-state => part(a).\npart and random-state.")
    assert mind.ask("part(a)").truth is Truth.TRUE


ODD = {
    "deep": """all(n, t)(n > 0 => ActPlan(grow(n, t), grow(n - 1, f(t)))).
        whendo(Held(?t), noop()).
        all(t)(ActPlan(grow(0, t), believe(Held(t)))).
        perform grow(150, a)""",
    "deep by names": "P(a).\n" + "".join(f"P(wff{n}).\n" for n in range(1, 150)),
    "compound functor": "perform withsome(?f, ?f = g(b), believe(P(?f(a))))",
    "number as a formula": "perform withsome(?n, ?n = 3, believe(Says(ann, ?n or Q)))",
    "a fact that became a condition": "Tall(ann).\ncondition Tall(?x) := Big(?x)",
    "a fluent named like a connective": 'fluent "or"\nbackground "and"',
    "odd names": 'set-context "a\\"b" {P}\nset-default-context "a\\u0022b"',
    "crossed bounds": "perform withsome(?n, ?n = 5, believe(P(nexists(?n, 1, 2)(x)(R(x): Q(x)))))",
}


@pytest.mark.parametrize("program", ODD.values(), ids=ODD)
def test_what_statements_can_build_comes_back(tmp_path, program):
    mind = Mind(program)
    assert held(reloaded(mind, tmp_path)) == held(mind)


NAMES = st.sampled_from(["abs", "max", "withsome", "count", "and", "all", "x", "wff1", "not", "_"])
VALUES = st.recursive(
    NAMES | st.text(st.characters(), max_size=3) | st.integers() | st.fractions(),
    lambda inner: (
        st.builds(lambda name, parts: (name, *parts), NAMES, st.lists(inner, max_size=4))
        | st.frozensets(inner, max_size=3)
    ),
    max_leaves=8,
)
SHAPES = ["P(?v)", "P(?v or q)", "P(?v(a))", "all(x)(P(x, ?v) => Q(?part1))", "P(~?v)", "?v"]


@settings(max_examples=120, derandomize=True, deadline=None)
@given(value=VALUES, shape=st.sampled_from(SHAPES), name=st.text(min_size=1, max_size=3))
def test_whatever_python_gives_comes_back(tmp_path_factory, value, shape, name):
    mind = Mind()
    try:
        mind.tell(shape, v=value)
        mind.perceive([(name, 1)])
    except ThinkaloudError:
        return
    assert held(reloaded(mind, tmp_path_factory.getbasetemp())) == held(mind)


def test_a_number_too_long_to_write_is_not_taken_in():
    for number in (10**5000, Fraction(1, 3**9000)):
        with pytest.raises(LimitError, match="10,000 bits"):
            Mind().tell("P(?n)", n=number)


def test_a_mind_past_the_size_of_a_file_is_saved_with_a_warning(tmp_path):
    mind, warnings = Mind(limits=Limits(file_bytes=100)), []
    mind.subscribe(warnings.append, Warned)
    for number in range(50):
        mind.believe("P(?n)", n=number)
    assert held(reloaded(mind, tmp_path)) == held(mind)
    assert "--limit file_bytes" in warnings[0].message


def test_parts_cannot_blow_up():
    doubling = "".join(f"part ?p{n + 1} = f(?p{n}, ?p{n})\n" for n in range(99))
    with pytest.raises(LimitError, match="larger than"):
        Mind(f"format 2\n{doubling}P(?p99).\nformat end")
