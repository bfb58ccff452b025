"""A question about a name that the mind has never met suggests the near one."""

import pickle

import pytest

from tests.acting.running import printed
from thinkaloud import ExpectationError, Mind, Warned

PROGRAM = """
Breezy(cell(1, 1)).  Bird(tweety).  Room1(hall).  Keeps(ida, {otter, heron}).
all(x)(Bird(x) => Flies(x)).
condition Sibling(?x, ?y) := Parent(?p, ?x) and Parent(?p, ?y).
prior Raining 0.2.
prior one {Sunny(today): 0.5, Cloudy(today): 0.5}.
"""


def hints(mind, text):
    return [line.split("warning: ")[1] for line in printed(mind, text) if "warning: " in line]


@pytest.mark.parametrize(
    ("question", "slip", "meant"),
    [
        ("Breezey(?c)?", "Breezey", "Breezy"),
        ("~Fleis(tweety)?", "Fleis", "Flies"),
        ("Flies(twety)?", "twety", "tweety"),
        ("Flies(Tweety)?", "Tweety", "tweety"),
        ("Breezy(cel(1, 1))?", "cel", "cell"),
        ("Keeps(ida, otters)?", "otters", "otter"),
        ("Bird(?x) and Flie(?x)?", "Flie", "Flies"),
        ("Sibbling(ida, ?y)?", "Sibbling", "Sibling"),
        ("Parnet(ida, ?y)?", "Parnet", "Parent"),
        ("unles(Bird(opus))?", "unles", "unless"),
        ("chance Rainig", "Rainig", "Raining"),
        ("chance Clouddy(today)", "Clouddy", "Cloudy"),
        ("why Fliess(tweety)", "Fliess", "Flies"),
        ("whynot Fliess(tweety)", "Fliess", "Flies"),
    ],
)
def test_a_slip_is_pointed_out(question, slip, meant):
    assert hints(Mind(PROGRAM), question) == [f"I have never met {slip}; did you mean {meant}?"]


@pytest.mark.parametrize(
    "question",
    ["Flies(opus)?", "Swims(tweety)?", "Room2(?x)?", "Keeps(ada, otter)?", "Sibling(ida, ?y)?"],
)
def test_a_new_name_or_a_known_one_passes_without_remark(question):
    assert hints(Mind(PROGRAM), question) == []


def test_a_name_is_met_however_it_came():
    mind = Mind(PROGRAM)
    assert hints(mind, "Breezey(a)?")
    mind.believe("Breezey(b)")
    mind.predicate("Fliess")(lambda _: False)
    mind.tell(
        "Bird(opus). Bird(rook). perform disbelieve(Bird(opus)). condition Birds(?x) := No(?x)."
    )
    for each in (mind, mind.copy()):
        assert hints(each, "Breezey(a)? Fliess(a)? Birds(a)? Keeps(rook, rook)?") == []
        assert hints(each, "Bird(rooks)?") == ["I have never met rooks; did you mean rook?"]


def test_a_pickled_mind_knows_its_declarations():
    twin = pickle.loads(pickle.dumps(Mind(PROGRAM)))
    assert hints(twin, "Sibbling(a, b)?") == ["I have never met Sibbling; did you mean Sibling?"]


def test_python_hears_of_a_slip_as_a_warning():
    mind, heard = Mind(PROGRAM), []
    mind.subscribe(heard.append, Warned)
    assert not mind.ask("Breezey(?c)").believed
    assert [each.message for each in heard] == ["I have never met Breezey; did you mean Breezy?"]


def test_a_failed_expectation_says_it_too():
    with pytest.raises(
        ExpectationError, match=r"unknown\. I have never met Fleis; did you mean Flies"
    ):
        Mind(PROGRAM + "expect Fleis(tweety)")


def test_among_very_many_individuals_only_predicates_are_guessed_at():
    mind = Mind(PROGRAM + " ".join(f"Ringed(bird{n})." for n in range(3_000)))
    assert hints(mind, "Ringd(twety)?") == ["I have never met Ringd; did you mean Ringed?"]
