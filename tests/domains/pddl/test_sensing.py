"""Problems that she solves by sensing, in the world that is simulated from them."""

import pytest

from acting.worlds.episode import Episode
from benchmarks import sensing
from domains.pddl.world import PddlWorld
from tests import ROOT
from thinkaloud import InputError, LimitError, Limits, Truth

LAMPS = """(define (domain lamps) (:predicates (lit ?l) (fused ?l))
    (:action mend :parameters (?l) :effect (when (fused ?l) (not (fused ?l))))
    (:action press :parameters (?l) :effect (when (not (fused ?l)) (lit ?l))) {})"""


def lamps(init, more="", **limits):
    problem = f"""(define (problem dark) (:objects {" ".join(f"l{n}" for n in range(12))})
        (:init {init}) (:goal (forall (?l) (lit ?l))))"""
    files = ({"name": "lamps", "text": each} for each in (LAMPS.format(more), problem))
    return PddlWorld(*files, limits=Limits(**limits))


@pytest.mark.parametrize(
    ("family", "size"), [("fences", 3), ("cave", 4), ("parcels", 2), ("lost", 3)]
)
def test_she_reaches_the_goal_whatever_is_hidden(family, size):
    world = sensing.world_of(getattr(sensing, family)(size))
    endings = [Episode(world, seed=seed, narration="quiet").play() for seed in range(3)]
    assert [each.outcome for each in endings] == ["solved"] * 3
    assert len({tuple(each.actions) for each in endings}) > 1


def test_with_no_sensor_her_plan_suits_every_start():
    """The 4,096 starts are followed a lamp at a time."""
    ending = Episode(lamps(" ".join(f"(unknown (fused l{n}))" for n in range(12)))).play()
    assert (ending.outcome, len(ending.actions)) == ("solved", 24)


def test_too_many_starts_together_are_refused():
    with pytest.raises(LimitError, match="more than 2,000 possible initial states"):
        lamps(f"(or {' '.join(f'(fused l{n})' for n in range(12))})")


def test_a_derived_predicate_cannot_rest_on_a_doubt():
    with pytest.raises(InputError, match=r"lamps:3:.* cannot rest on fused"):
        lamps("(unknown (fused l0))", "(:derived (sound ?l) (not (fused ?l)))")


def test_she_is_told_the_same_whatever_is_hidden():
    minds = [Episode(PddlWorld(), seed=seed).mind for seed in range(4)]
    assert {mind.ask("Key-in(study)").truth for mind in minds} == {Truth.UNKNOWN}


@pytest.mark.parametrize(
    ("comment", "message"),
    [
        (';@ gloss In(r) "in {room}"', "house.pddl:41:16: the hole {room} names no argument"),
        (';@ gloss In(r) "in {r}". In(cellar).', "house.pddl:41:26: after `;@` there may be only"),
    ],
)
def test_a_faulty_gloss_in_a_comment_has_its_place(command, comment, message):
    examples = ROOT / "domains" / "pddl" / "examples"
    domain = (examples / "house.pddl").read_text(encoding="utf-8") + comment
    words = f"play pddl --option domain=house.pddl --option problem={examples}/lost-key.pddl"
    assert message in command(words, house_pddl=domain).err
