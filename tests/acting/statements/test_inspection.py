import pytest

from acting.events import Answered
from tests.acting.running import printed
from thinkaloud import Mind

RULE = "all(x)(Owl(x) => Hunts(x))"
OWLS = f'gloss Owl(x) "{{x}} is an owl"\n{RULE}. Owl(hoot). ~Hunts(pet(al)).'


@pytest.mark.parametrize(
    ("command", "lines"),
    [
        (
            "list-asserted-wffs",
            [
                f"wff1!: {RULE}",
                "wff2!: Owl(hoot)",
                "wff5!: ~Hunts(pet(al))",
                "Hunts(hoot)",
                "~Owl(pet(al))",
            ],
        ),
        (
            "list-wffs",
            [
                f"wff1!: {RULE}",
                "wff2!: Owl(hoot)",
                "wff4: Hunts(pet(al))",
                "wff5!: ~Hunts(pet(al))",
            ],
        ),
        ("list-terms pet(?x)", ["wff3: pet(al)"]),
        ("list-terms Fox(?x)", ["No such term has been written."]),
        ("Fox({a, b}).\nlist-terms Fox(?x)", ["wff6!: Fox({a, b})"]),
        ("wff2", ["wff2!: Owl(hoot)", "  hoot is an owl"]),
        ("unlabeled\nbeliefs-about al", ["~Hunts(pet(al))", "~Owl(pet(al))"]),
        ("beliefs-about fox", ["Nothing is believed about fox."]),
        ("expert\nOwl(hoot)?", ["Owl(hoot)", "  a hypothesis"]),
        ("expert\naskwh Hunts(?x)", ["?x = hoot", "  from Owl(hoot)", f"  from {RULE}"]),
        ("Pair({a, b}). Pair({?x, ?y})?", ["Pair({a, b})"]),
        ("expert\nnormal\nHunts(hoot)?", ["Hunts(hoot)"]),
    ],
)
def test_listings(command, lines):
    assert printed(Mind(OWLS), command) == lines


def test_what_follows_by_cases_is_listed_with_its_support():
    lines = printed(Mind("p or q. p => r. q => r. s. expert"), "beliefs-about r")
    assert sorted(lines[lines.index("r") + 1 :]) == [
        "  from p => r",
        "  from p or q",
        "  from q => r",
    ]


def test_expert_answers_carry_their_hypotheses_in_json():
    mind, events = Mind(OWLS + "\nexpert"), []
    mind.subscribe(events.append, Answered)
    mind.tell("Hunts(hoot)?")
    assert events[0].as_json()["hypotheses"] == [["Owl(hoot)", RULE]]


def test_demo_shows_each_statement(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "owls.snlog").write_text("Owl(hoot).\nwff1?\n")
    assert printed(Mind(), "demo owls") == [": Owl(hoot).", ": wff1?", "Owl(hoot)"]
