"""`draw` statements, and the scenes that they make."""

import random

import pytest

from acting.scenes.painter import MOST_CHANCES
from acting.scenes.scene import Scene
from acting.scenes.studio import Studio
from acting.worlds import WorldSpec
from domains.tiger.world import TigerWorld
from thinkaloud import InputError, Mind, Truth
from thinkaloud.replay.timeline import SceneHistory


def scene_of(program):
    return Studio().believed("me", Mind(program))


def test_a_mark_is_tied_to_the_beliefs_that_drew_it():
    program = "Gem(2) or Gem(3). ~Gem(3). Lit(2).\n"
    scene = scene_of(program + "draw mark(?p, gem) for Gem(?p) and Lit(?p) and ?p > 1")
    (mark,) = scene.places["2"]["marks"]
    assert (mark["sign"], mark["formulas"]) == ("G", ["Gem(2)", "Lit(2)"])


def test_the_first_ground_counts():
    scene = scene_of("draw ground(1, mud)\ndraw ground(1, grass)\ndraw ground(2, grass)")
    assert [[m["name"] for m in p["marks"]] for p in scene.places.values()] == [["mud"], ["grass"]]


def test_a_scene_kept_current_is_the_one_drawn_afresh_and_the_one_replayed():
    mind = Mind("""
        draw on(?a, ?b) for On(?a, ?b)
        draw link(?a, ?b) for Road(?a, ?b)
        draw mark(?a, ?b) for Has(?a, ?b)
        draw agent(?a) for Has(?a, ?a)
    """)
    dice, studio, history, before = random.Random(0), Studio(), SceneHistory(), Scene()
    for frame in range(150):
        places = dice.choices(["a", "b", "c", "4", "cell(1, 2)"], k=2)
        fact = f"{dice.choice(['On', 'Road', 'Has'])}({', '.join(places)})"
        (mind.disbelieve if mind.ask(fact).truth is Truth.TRUE else mind.believe)(fact)
        kept = studio.believed("me", mind)
        history.change(frame, kept.changes_since(before))
        before, fresh = kept, Studio().believed("me", mind)
        assert history.at(frame) == kept
        assert (kept.places, kept.links, kept.agents) == (fresh.places, fresh.links, fresh.agents)
        spots = [(each["x"], each["y"]) for each in kept.places.values()]
        assert len(set(spots)) == len(spots)


def test_only_the_nearest_chances_are_worked_out():
    scene = scene_of("""
        prior Gem(?p) 0.25 for between(1, 100, ?p)
        draw chance(?p, Gem(?p)) for between(1, 100, ?p)
        draw agent(100)
    """)
    odds = {p["x"]: m["chance"] for p in scene.places.values() for m in p.get("marks", ())}
    assert odds == dict.fromkeys(range(101 - MOST_CHANCES, 101), 0.25)


@pytest.mark.parametrize(
    ("faulty", "cause"),
    [
        ("draw label(?p, ?n + 1) for Has(?p, ?n)", "needs numbers"),
        ("draw grid(a, b)", "named by numbers"),
        ("draw grid(cell(0, 0), cell(9999, 9999))", "at most 100,000"),
        ("draw place(?p) for unless(Lacks(?p))", "with a variable"),
    ],
)
def test_what_cannot_be_drawn_leaves_a_note_and_the_rest(faulty, cause):
    scene = scene_of(f"Has(1, gem).\n{faulty}\ndraw place(7)")
    assert list(scene.places) == ["7"] and cause in scene.notes[0]


def test_a_faulty_truth_leaves_a_note():
    spec = WorldSpec(TigerWorld, scene="draw place(1)", truth=lambda world: world.lion)
    assert "AttributeError at test_painter.py" in Studio(spec.make(), spec).real(Mind()).notes[0]


@pytest.mark.parametrize(
    ("statement", "message"),
    [
        ("draw lable(?c, 1) for P(?c)", "did you mean label"),
        ("draw mark(1)", r"write mark\(place, name\[, sign\]\[, colour\]\)"),
        ("draw mark(1, pit, P, gray)", "did you mean grey"),
        ("draw agent(1, up)", "north, east, south, west"),
        ("draw agent(?c)", r"nothing gives \?c a value"),
    ],
)
def test_a_statement_that_could_never_be_drawn_is_refused(statement, message):
    with pytest.raises(InputError, match=rf":2:(.|\n)*{message}"):
        Mind(f"P(1).\n{statement}")


def test_draw_is_still_a_name():
    mind = Mind("draw or win.\n~win.\ndraw(card).\ndraw (hat) => even.\ndraw(hat).")
    assert [mind.ask(each).truth for each in ("draw", "draw(card)", "even")] == [Truth.TRUE] * 3


def test_drawings_are_saved_copied_and_undone(command):
    Mind("P(1).\ndraw label(?p, x)\n  for P(?p)\ndraw label(2, y)").copy().save("saved.snlog")
    out = command("repl saved.snlog", "draw label(3, z)\nmap\nundo\nmap").out
    assert [line.split()[1:] for line in out.splitlines() if line.startswith(" 0 ")] == [
        ["x", "y", "z"],
        ["x", "y"],
    ]


def test_check_finds_a_drawing_of_what_nothing_gives(command):
    result = command("check a.snlog", a_snlog="Shows(1, 2).\ndraw label(?c, ?n) for Show(?c, ?n)")
    assert result.status == 1 and "Shows" in result.out
