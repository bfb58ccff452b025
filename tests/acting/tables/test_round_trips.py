"""What `save FILE from` and `Answers.rows` give comes back equal."""

import csv
import datetime
import itertools
from fractions import Fraction
from pathlib import Path

import pytest
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

from acting.values import List
from thinkaloud import InputError, LimitError, Limits, Mind, Warned

pytestmark = pytest.mark.usefixtures("folder")

TEXTS = st.text("'`\"=+-@01e.,; \t\r\n\xa0\u2212\uff11\u201caé%", max_size=5)
ATOMS = TEXTS | st.sampled_from(["TRUE", "true", "`f(a)`"]) | st.integers() | st.fractions()
VALUES = ATOMS | st.tuples(st.just("f"), ATOMS) | st.lists(ATOMS, max_size=2).map(List)


def cells_of(file):
    with open(file, newline="", encoding="utf-8-sig") as lines:
        return list(csv.reader(lines))


@settings(
    derandomize=True, deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture]
)
@given(st.lists(st.tuples(VALUES, VALUES), max_size=8), st.sampled_from(["t.csv", "t.tsv"]))
@example([("x", "X"), ("", " "), (Fraction(1234, 1000), "1,234"), (10**50, "a;b")], "t.tsv")
def test_what_is_saved_loads_back_equal(pairs, file):
    mind, twin = Mind(), Mind()
    for first, second in pairs:
        mind.tell("P(?a, ?b)", a=first, b=second)
    mind.tell(f"save {file} from P(?x, ?X)")
    twin.tell(f"load {file} as P(?x, ?X)")
    assert repr(twin.ask("P(?a, ?b)")) == repr(mind.ask("P(?a, ?b)"))


def test_text_stays_text_in_a_spreadsheet():
    texts = ["\t=1", "+1", "-a", "007", "12%", "=1+1", "@SUM(A1)"]
    mind = Mind("P(-1.5). P(plain).")
    mind.tell_rows("P(?x)", [{"x": text} for text in texts])
    mind.tell("save t.csv from P(?x)")
    assert cells_of("t.csv") == [["x"], ["-1.5"], *([f"'{text}"] for text in texts), ["plain"]]
    warnings = []
    mind.subscribe(warnings.append, Warned)
    mind.tell("load t.csv as Q(?x)")
    assert warnings == []


def test_only_believed_solutions_are_saved():
    Mind("P(b). P(a). ~P(c). Q(b, 1).\nsave t.csv from P(?who) and unless(Q(?who, ?n))")
    assert Path("t.csv").read_bytes() == b"who,n\r\na,\r\n"


def test_excel_is_told_of_utf_8():
    Mind("P(Zoë).\nsave t.csv from P(?x)")
    assert Path("t.csv").read_bytes() == "x\r\nZoë\r\n".encode("utf-8-sig")


@pytest.mark.parametrize("text", ["a\0", "a" * 200_000], ids=len)
def test_what_could_not_be_read_back_leaves_the_old_file(text):
    Path("t.csv").write_text("old")
    with pytest.raises(InputError, match="could not be read back"):
        Mind().tell("P(?text).\nsave t.csv from P(?x)", text=text)
    assert Path("t.csv").read_text() == "old"


def test_rows_from_python():
    mind = Mind()
    rows = [
        {"Full name": "12", "born": datetime.date(1950, 1, 31)},
        {"full_name": "Bo", "born": float("nan")},
        {"Full name": ("pet", "Bo")},
        {"Full name": "", "born": 3},
    ]
    mind.tell_rows("In(?full-name, ?club), Born(?full-name, ?born)", iter(rows), club="chess")
    assert [row["x"] for row in mind.ask("In(?x, chess)").rows()] == ["12", "Bo", ("pet", "Bo")]
    assert mind.ask("Born(?x, ?y) and unless(Q(?z))").rows() == [
        {"x": "12", "y": "1950-01-31", "z": None}
    ]


@pytest.mark.parametrize(
    ("rows", "error", "message"),
    [
        ([{"a": 1}, {"b": 2}], InputError, "no column for [?]x; the columns are a, b"),
        ([{"x": 1}, {"x": object()}], InputError, "<rows>:2.*no form in the language"),
        ([{"x": 1}, [2]], InputError, "<rows>:2.*must be a mapping, not list"),
        (itertools.repeat({"x": 1}), LimitError, "table_facts"),
    ],
)
def test_bad_rows_tell_nothing(rows, error, message):
    mind = Mind(limits=Limits(table_facts=5))
    with pytest.raises(error, match=message):
        mind.tell_rows("P(?x)", rows)
    assert mind.ask("P(?x)").rows() == []


def test_pandas_works_both_ways():
    pandas = pytest.importorskip("pandas")
    frame = pandas.DataFrame({"name": ["Cy, Jr.", "Zoë"], "year": [2001, 1950], "tall": [1.8, 0.1]})
    question, mind, twin = "P(?name, ?year, ?tall)", Mind(), Mind()
    mind.tell_rows(question, frame.to_dict("records"))
    assert pandas.DataFrame(mind.ask(question).rows()).equals(frame)

    mind.tell(f"save ours.csv from {question}")
    assert pandas.read_csv("ours.csv").equals(frame)
    frame.to_csv("theirs.csv")
    twin.tell(f"load theirs.csv as {question}")
    assert twin.ask(question).rows() == frame.to_dict("records")

    with pytest.raises(InputError, match="to_dict"):
        mind.tell_rows(question, frame)


def test_what_pandas_lacks_is_an_empty_cell():
    pandas = pytest.importorskip("pandas")
    frame = pandas.DataFrame(
        {
            "a": [1950, None],
            "b": pandas.array([3, None], dtype="Int64"),
            "c": pandas.to_datetime(["2024-01-31", None]),
        }
    )
    for rows in (frame.to_dict("records"), (row for _, row in frame.iterrows())):
        mind = Mind()
        mind.tell_rows("P(?a), P(?b), P(?c)", rows)
        assert [str(each) for each in mind.ask("P(?x)")] == ["P(3)", "P(1950)", "P(2024-01-31)"]
