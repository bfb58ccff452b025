"""`chance`, `likeliest`, `why chance` and networks, through each door."""

from fractions import Fraction as F

import pytest

from acting.check import Rehearsal, check
from tests.acting.running import printed, reloaded
from tests.kr.syntax.test_networks import BNLEARN
from thinkaloud import InputError, Mind, ParseError

CLINIC = """Patient({ann, bo}).
prior Ill(?x) 0.01 for Patient(?x)
prior Positive(?x) 0.9 given Ill(?x) for Patient(?x)
prior Positive(?x) 0.05 given ~Ill(?x) for Patient(?x)
"""
FRONTIER = """prior Pit(?c) 0.2 for Room(?c)
Room({a, b, c}).
Pit(a) or Pit(b).
Pit(c) or Pit(b).
"""
COINS = """prior Biased 0.5
prior Heads(?n) 0.999 given Biased for between(1, 1500, ?n)
prior Heads(?n) 0.501 given ~Biased for between(1, 1500, ?n)
""" + "".join(f"Heads({n}).\n" for n in range(1, 1501))


def test_each_instance_gets_a_line():
    assert printed(Mind(CLINIC), "chance Ill(?who) given Positive(bo)") == [
        "The chance of Ill(ann) given Positive(bo) is 0.01",
        "The chance of Ill(bo) given Positive(bo) is 0.1538",
    ]


def test_a_slip_in_a_pattern_or_in_the_evidence_is_pointed_out():
    none, hint = printed(Mind(CLINIC), "chance Postive(?who)")
    assert none == "No prior covers an instance of Postive(?who)"
    assert hint.endswith("did you mean Positive?")
    assert printed(Mind(CLINIC), "chance Ill(bo) given Postive(bo)")[1].endswith("Positive?")


def test_the_condition_binds_each_instance():
    mind = Mind(CLINIC + "Positive(bo). normally (Chance(Ill(?x), ?p) and ?p > 0.1) => Call(?x)")
    assert [each["x"] for each in mind.ask("Chance(Ill(?x), ?p) and ?p > 0.1")] == ["bo"]
    assert [each["x"] for each in mind.ask("Call(?x)")] == ["bo"]


def test_likeliest():
    mind = Mind(FRONTIER)
    assert printed(mind, "likeliest Pit(?c)") == ["Likeliest, with a chance of 0.5517: Pit(b)"]
    found = mind.likeliest("Pit(a)", "Pit(?room) given ~Pit(?safe)", safe="b")
    assert ([dict(each) for each in found], found.chance) == ([{}, {"room": "c"}], 1)
    assert printed(Mind(CLINIC), "likeliest Ill(?x)")[0].endswith("0.9801: no instance is true")


def test_a_parameter_may_still_be_named_given():
    assert Mind(CLINIC).chance("Ill(?given)", given="ann").low == F(1, 100)


def test_the_events_as_json(command):
    asked = "chance Pit(?c) given ~Pit(a)\nlikeliest Pit(?c)\nwhy chance Pit(b)"
    *each, likeliest, working = command("run --json a.snlog", a_snlog=FRONTIER + asked).events
    assert each == [
        {"event": "chance", "formula": f"Pit({room})", "given": "~Pit(a)", "low": p, "high": p}
        for room, p in zip("abc", (0, 1, 0.2), strict=True)
    ]
    assert likeliest == {"event": "solution", "answers": ["Pit(b)"], "chance": 16 / 29}
    assert (working["event"], working["low"], working["total"]) == ("working", 25 / 29, 0.232)
    assert working["hypotheses"] == ["Pit(a) or Pit(b)", "Pit(c) or Pit(b)"]
    assert [prior["line"] for prior in working["priors"]] == [1, 1, 1]
    assert [way["weight"] for way in working["ways"] if not way["holds"]] == [0.032]


def test_the_working_uses_glosses_and_says_what_is_supposed():
    mind = Mind(CLINIC + 'gloss Ill(x) "{x} is ill"\ngloss Positive(x) "{x} tests positive"')
    lines = str(mind.why_chance("Ill(bo) given Positive(bo)")).split("\n")
    assert lines[0] == "The chance that bo is ill, given that bo tests positive, is 0.1538."
    assert lines[3] == "  0.9 that bo tests positive, if bo is ill (<text>:3)"
    assert lines[5:8] == [
        "I suppose that bo tests positive.",
        "I use these letters, with ~ for not:",
        "  A: bo is ill",
    ]
    assert lines[-2].split() == ["~A", "0.99", "*", "0.05", "=", "0.0495"]


@pytest.mark.parametrize(
    ("program", "ending"),
    [
        ("prior a 0.3\na => p.", "at least 0.3, and at most 1.\nIt also turns on something"),
        ("prior a 0.3", "I have no prior that bears on it"),
        ("a. a => p.", "I was told that a"),
        ("prior p 0.3\nnormally p", "So the chance is 0.3."),
        ("prior one ?x for member(?x, [p, q]) of 7\n~q.", "(1/7) / (6/7) = 0.1667"),
        (
            "prior A(?n) 0.5 for between(1, 9, ?n)\nprior p 0.5\n"
            "or{p, A(1), A(2), A(3), A(4), A(5), A(6)}.",
            "Together they weigh 0.9922.\nSo the chance is 0.5 / 0.9922 = 0.5039.",
        ),
    ],
)
def test_the_working_of_other_cases(program, ending):
    assert ending in str(Mind(program).why_chance("p"))


def test_figures_of_thousands_of_digits(command):
    asked = "chance ~Biased\nChance(~Biased, ?p)?\nwhy chance Biased\nlikeliest Biased\n"
    asked += "expect Chance(Biased, ?p) and ?p < 1 and round(100 * ?p - 1) = 99"
    result = command("run a.snlog", a_snlog=COINS + asked)
    assert result.status == 0 and len(result.out) < 4000
    assert result.out.startswith("The chance of ~Biased is 2.")
    assert "e-450\nChance(~Biased, 2." in result.out
    chance = command("run --json a.snlog").events[0]
    assert (chance["low"], chance["low_text"][-5:]) == (0, "e-450")


@pytest.fixture
def garden(folder):
    (folder / "garden.bif").write_text(BNLEARN)
    return Mind("load garden.bif\nValue(lawn, damp).")


def test_a_network_is_saved_and_copied(garden, folder):
    marginals = garden.chances("Value(?node, ?state)")
    assert garden.chance("Value(rain, yes)").low == F(99, 99 + 64 + 48)
    (folder / "garden.bif").unlink()
    for twin in (garden.copy(), reloaded(garden, folder)):
        assert twin.chances("Value(?node, ?state)") == marginals


def test_conditional_priors_with_ranges_are_saved(folder):
    mind = Mind(CLINIC + "prior one {Hot(?x): ?p, Cool(?x): 1 - ?p} given Ill(?x) for R(?x, ?p)")
    mind.tell("R(ann, 0.75)")
    assert reloaded(mind, folder).chance("Cool(ann) given Ill(ann)") == (F(1, 4), F(1, 4))


def test_a_faulty_network_loads_nothing(folder):
    (folder / "garden.bif").write_text(BNLEARN.replace("0.1, 0.9", "0.1"))
    mind = Mind()
    with pytest.raises(ParseError, match="3 states") as refusal:
        mind.load("garden.bif")
    assert refusal.value.place[:2] == ("garden.bif", 23)
    assert mind.chances("Value(?node, ?state)") == []


def test_a_network_is_undone_recorded_and_replayed(garden, pipe, command, folder):
    asked = "chance Value(rain, yes) given Value(hose, off)"
    lines = ["record run.jsonl", "load garden.bif", asked, f"why {asked}", "undo", asked]
    out = pipe(*lines).out
    assert [line.split(" is ")[1] for line in out if line.startswith("The chance of")] == [
        "0.292",
        "0.292.",
        "from 0 to 1: the priors do not narrow it",
    ]
    (folder / "garden.bif").unlink()
    assert command("replay run.jsonl --verify").status == 0


def test_given_is_refused_where_no_chance_is_asked():
    with pytest.raises(InputError, match="belongs in a chance"):
        Mind(CLINIC).ask("Ill(ann) given Positive(ann)")


@pytest.mark.parametrize(
    ("program", "kinds"),
    [
        ("chance Ill(?x) given Positive(bo)\nlikeliest Ill(?x)\nwhy chance Ill(bo)", []),
        ("perform withall(?x, Chance(Ill(?x), ?p), say(?x, ?p))", []),
        ("expect Patient(?x) and Chance(Ill(?x) given Positive(?x), ?p)", []),
        ("expect Patient(?x) and Chance(Ill(?x) given Positive(?y), ?p)", ["unbound"]),
        ("prior one {Hot(?x): 0.5, Cool(?x): 0.5} given Ill(?x) for Patient(?x)\nHot(bo)?", []),
        ("prior Cough 0.5 given Smokes(ann)", ["never-given"]),
        ("chance Ill(ann) given Smokes(ann)", ["never-given"]),
        ("likeliest Smokes(?x)", ["never-given"]),
        ("why chance Ill(?x)", ["refused"]),
        ("load garden.bif\nchance Value(rain, ?state)", []),
    ],
)
def test_check(garden, program, kinds):
    assert [each.kind for each in check(Rehearsal.from_text(CLINIC + program))] == kinds
