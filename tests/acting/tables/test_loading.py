"""`load FILE as`, on files as people save them."""

import codecs
from fractions import Fraction
from pathlib import Path

import pytest

from thinkaloud import ContradictionError, InputError, LimitError, Limits, Mind, Warned

pytestmark = pytest.mark.usefixtures("folder")

CLEAN = 'Name,Birth year,Height\nZoë,1950,1.62\n"Cy, Jr.",2001,1234.5\n'
LOAD = "load t.csv as P(?name, ?birth-year, ?height)"
PEOPLE = [("Cy, Jr.", 2001, 1234.5), ("Zoë", 1950, 1.62)]


def loaded(content, statement=LOAD, **options):
    """The mind, and the lines and messages of its warnings."""
    Path("t.csv").write_bytes(content if isinstance(content, bytes) else content.encode())
    mind, warnings = Mind(**options), []
    mind.subscribe(lambda event: warnings.append((event.place.line, event.message)), Warned)
    mind.tell(statement)
    return mind, warnings


def rows(mind, question):
    return [tuple(answer.values()) for answer in mind.ask(question)]


def column(cells, separator=","):
    lines = [f'{n}{separator}"{cell}"\n' for n, cell in enumerate(cells)]
    mind, warnings = loaded("".join([f"n{separator}x\n", *lines]), "load t.csv as P(?n, ?x)")
    return [value for _, value in rows(mind, "P(?n, ?x)")], warnings


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        codecs.BOM_UTF8 + CLEAN.encode(),
        CLEAN.encode("utf-16"),
        CLEAN.encode("cp1252"),
        CLEAN.replace("ë", "e\u0308"),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.rstrip(),
        CLEAN.replace("\n", "\n\n  \n,,\n"),
        CLEAN.replace("\n", ",\n"),
        CLEAN.replace("\n", ",\n", 1),
        CLEAN.replace("2\n", "2,\n").replace("5\n", "5,\n"),
        f"People\n\n{CLEAN}",
        f"People, by name, age, and height\n{CLEAN}",
        f"Name,Census\nExported,today\n{CLEAN}",
        f"Who,Figures,\n{CLEAN}",
        f"sep=,\n{CLEAN}",
        "Name;Birth year;Height\nZoë;1950;1.62\nCy, Jr.;2001;1234.5",
        "Name;Birth year;Height\nZoë;1.950;1,62\nCy, Jr.;2\xa0001;1.234,5",
        "Name\tBirth year\tHeight\nZoë\t1950\t1.62\nCy, Jr.\t2001\t1,234.5",
        '"Name";"Birth year";"Height"\n"Zoë";"1950";"1.62"\n"Cy, Jr.";"2001";"1234.5"',
        ' NAME , birth_Year ,height\n Zoë , 1950.0 ,162e-2\n "Cy, Jr." , 2001 , "1,234.5" ',
        ',Height,Notes,Birth-Year,Name\n0,1.62,"a\nb",1950,Zoë\n1,1234.5,,2001,"Cy, Jr."',
    ],
)
def test_each_way_of_saving_reads_the_same(content):
    mind, warnings = loaded(content)
    assert (rows(mind, "P(?a, ?b, ?c)"), warnings) == (PEOPLE, [])


@pytest.mark.parametrize(
    ("cell", "value"),
    [
        *[("0", 0), ("-3", -3), ("+3", 3), (".5", 0.5), ("1E3", 1000), ("\u22122", -2)],
        *[("\uff11\uff0e\uff15", 1.5), ("1" * 30, int("1" * 30)), ("TRUE", "true")],
        *[("'12", "12"), ("'=A1", "=A1"), ("`1 / 3`", Fraction(1, 3)), ("`f(a)`", ("f", "a"))],
        *[(text, text) for text in ("007", "-01", "+15551234567", "2024-01-31", "1e5000", "1.2.3")],
        *[(text, text) for text in ("'tis", "f(a)", "?x", "wff1", "`code`", "`f(?x)`", "`1 / 0`")],
        *[(text, text) for text in ("said \u201chi\u201d", "a\xa0b", "a; b", "two\nlines", "²")],
    ],
)
def test_a_cell(cell, value):
    assert column([cell]) == ([value], [])


@pytest.mark.parametrize(
    ("cells", "separator", "values", "warning"),
    [
        (["1", "12%", "5%"], ",", [1, "12%", "5%"], '"12%" is read as text'),
        (["1", "(3.5)"], ",", [1, "(3.5)"], "is read as text"),
        (["1", "12,5"], ",", [1, "12,5"], "is read as text"),
        (["1", "n/a"], ",", [1, "n/a"], "n/a is text among numbers"),
        (["1", "about 5"], ",", [1, "about 5"], "is text among numbers"),
        (["1", "1.234"], ";", [1, 1.234], "1.234 is read as a decimal"),
        (["DE", "NA"], ",", ["DE", "NA"], None),
        (["0,5", "1,234"], ";", [0.5, 1.234], None),
        (["0.5", "1,234"], ";", [0.5, 1234], None),
        (["1", "192.168.100.200"], ";", [1, "192.168.100.200"], None),
    ],
)
def test_a_doubtful_number(cells, separator, values, warning):
    found, warnings = column(cells, separator)
    assert found == values
    assert [(line, warning in text) for line, text in warnings] == [(3, True)] * bool(warning)


def test_a_row_of_totals_draws_a_warning():
    [(line, message)] = loaded(f"{CLEAN}Total,,1236.12\n")[1]
    assert line == 4 and "totals" in message


@pytest.mark.parametrize(
    ("content", "line", "message"),
    [
        ("Title\nName,Born\n", 2, "no column for ?birth-year; the columns are Name, Born"),
        ("Name;Birth year;Heigth\n", 1, "did you mean ?heigth?"),
        ("Name,NAME,Birth year,Height\n", 1, "columns 1 and 2 are each named ?name"),
        (f"{CLEAN}\nBo,1975\n", 5, "has 2 cells, but the header on line 1 has 3"),
        (f"{CLEAN}Cy, Jr.,2001,\n", 4, "has 4 cells"),
        ("Name,Birth year,Height\nCy, Jr.,2001,\nBo,1,2\n", 2, "has 4 cells"),
        ("Name,Birth year,Height\nCy, Jr.,2001,3\n", 2, "has 4 cells"),
        (f'{CLEAN}Bo,1,"2\nDi,3,4\n', 4, "a quote is left open"),
        (f"{CLEAN}{'x' * 200_000},1,2\n", 4, "131,072 characters"),
        ("Name;Birth year;Height\nBo;1;2\nDi;3;1,234\n", 3, "write 1234 or 1.2340"),
        ("Name,Birth year,\x1b[2J\n", 1, r'"\u001b[2J"'),
    ],
    ids=lambda value: str(value)[-30:],
)
def test_a_bad_table_names_its_line(content, line, message):
    with pytest.raises(InputError) as caught:
        loaded(content)
    assert caught.value.place[:2] == ("t.csv", line)
    assert message in caught.value.message


def test_data_is_not_taken_for_the_header():
    with pytest.raises(InputError, match="the columns are field, type"):
        loaded("field,type\nname,text\nage,number\n", "load t.csv as P(?name)")
    mind, _ = loaded("Guests\nName\nAnn\nname\n", "load t as P(?name)")
    assert rows(mind, "P(?x)") == [("Ann",), ("name",)]


def test_a_variable_takes_the_column_that_is_spelt_most_like_it():
    mind, _ = loaded("x,X,C++,c,Weight (kg)\n1,2,3,4,5", "load t.csv as P(?X, ?x, ?C, ?weight-kg)")
    assert rows(mind, "P(?a, ?b, ?c, ?d)") == [(2, 1, 4, 5)]


def test_a_column_without_its_question_mark_is_refused():
    with pytest.raises(InputError, match="name no column"):
        loaded(CLEAN, "load t.csv as P(name, height)")


def test_a_rule_as_the_pattern_picks_rows():
    mind, _ = loaded(CLEAN, "load t.csv as ?birth-year < 2000 => Old(?name)")
    assert rows(mind, "Old(?x)") == [("Zoë",)]


def test_what_is_no_table():
    with pytest.raises(InputError, match=r"t\.csv has no header"):
        loaded("\n")
    with pytest.raises(InputError, match="workbook"):
        loaded(b"PK\x03\x04")
    with pytest.raises(InputError, match=r"for a table, write `load t\.csv as"):
        loaded(CLEAN, "load t.csv")


def test_an_empty_cell_skips_only_the_facts_that_need_it():
    mind, _ = loaded("a,b\nx,\n,2\n", "load t.csv as A(?a) and ~B(?b + 1), Both(?a, ?b)")
    assert [rows(mind, each) for each in ("A(?x)", "~B(?x)", "Both(?x, ?y)")] == [
        [("x",)],
        [(3,)],
        [],
    ]


def test_a_proof_cites_the_line_on_which_the_row_begins():
    mind, _ = loaded('Title\n\nname,note\nAnn,"two\nlines"\nBo,\n', "load t.csv as Owl(?name)")
    mind.tell("all(x)(Owl(x) => Hunts(x)).")
    assert "(t.csv:4)" in str(mind.why("Hunts(Ann)"))
    assert "(t.csv:6)" in str(mind.why("Hunts(Bo)"))


@pytest.mark.parametrize(
    ("last", "error"),
    [("c", InputError), ("c,x", InputError), ("c,3", ContradictionError), ("c,4\nd,5", LimitError)],
)
def test_nothing_is_half_loaded(last, error):
    Path("t.csv").write_text(f"name,n\na,1\nb,2\n{last}\n")
    mind = Mind("~P(c, 6).", limits=Limits(table_facts=6))
    with pytest.raises(error, match=r"t\.csv:[45]"):
        mind.tell("load t.csv as Q(?name), P(?name, 2 * ?n)")
    assert rows(mind, "Q(?x)") == []


def test_the_facts_outlive_the_table():
    mind, _ = loaded(CLEAN)
    Path("t.csv").unlink()
    mind.save("mind.snlog")
    for twin in (mind.copy(), Mind("load mind")):
        assert rows(twin, "P(?a, ?b, ?c)") == PEOPLE


def test_undo_and_reload(pipe, writing):
    first, second = writing("t.csv", "x\na\n"), writing("t.csv", "x\nb\n")
    result = pipe(first, "load t.csv as P(?x)", second, "reload fresh", "P(?x)?", "undo 2", "P(a)?")
    assert result.out == [
        "Reloaded t.csv.",
        "P(b)",
        "Undone: reload",
        'Undone: load "t.csv" as P(?x)',
        "I don't know: P(a)",
    ]


def test_a_transcript_carries_the_table_and_saves_nothing(command):
    typed = ("load t.csv as P(?x)", "why P(?x)", "save out.csv from P(?x)")
    assert command("repl --record r.jsonl", *typed, t_csv="x\n\u201ca\xa0b\u201d\n").status == 0
    Path("t.csv").unlink()
    Path("out.csv").unlink()
    assert command("replay r.jsonl --verify").out == "r.jsonl: verified: the run is the same.\n"
    assert not Path("out.csv").exists()


@pytest.mark.parametrize(
    ("program", "finding"),
    [
        ("load t as Owl(?name)\nOwl(Hedwig)?", "No likely mistakes"),
        ("load t as Owl(?name)\nOwl(Hedwigg)?", "Hedwigg and Hedwig are different things"),
        ("load t as Owl(?name)\nsave o.csv from owl(?x)", "p.snlog:2:17: owl is tested"),
        ("load t as Owl(?who)\nOwl(?x)?", "t.csv:1:1: there is no column for ?who"),
        ("Owl(a).\nsave o.csv from Owl(?x)\nload o.csv as P(?y)", "the columns are x"),
    ],
)
def test_check_reads_the_table(command, program, finding):
    out = command("check p.snlog", p_snlog=program, t_csv="name\nHedwig\n").out
    assert finding in out and ("1 likely mistake " in out or finding[:2] == "No")
    assert not Path("o.csv").exists()
