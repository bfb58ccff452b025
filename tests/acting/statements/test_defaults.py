"""Defaults as part of the whole: answers, English, policies, saving, and what ignores them."""

import pickle

import pytest

from acting.events import Answered
from tests.acting.running import printed, reloaded
from thinkaloud import ExpectationError, Mind, Truth

BIRDS = """gloss tweety "Tweety"
gloss opus "Opus"
gloss Bird(?x) "{x} is a bird"
gloss Penguin(?x) "{x} is a penguin"
gloss Flies(?x) "{x} flies" "{x} doesn't fly"
normally birds: Bird(?x) => Flies(?x)
normally Penguin(?x) => ~Flies(?x)
all(x)(Penguin(x) => Bird(x)).
Bird(tweety).  Penguin(opus).  Flies(kite).
"""
NIXON = """normally doves: Quaker(?x) => Pacifist(?x)
normally hawks: Republican(?x) => ~Pacifist(?x)
Quaker(dick).  Republican(dick).
"""


@pytest.fixture
def mind():
    return Mind(BIRDS)


def test_answers_say_which_are_presumed(mind):
    lines = printed(mind, "Flies(?x)?")
    assert lines == ["Flies(kite)", "Flies(tweety), presumably", "~Flies(opus), presumably"]
    assert list(map(str, mind.ask("Flies(?x)").presumed)) == ["Flies(tweety)", "~Flies(opus)"]
    assert mind.ask("Bird(?x)").presumed == []
    events = []
    mind.subscribe(events.append, Answered)
    mind.tell("Flies(?x)?")
    assert events[0].details()["presumed"] == ["Flies(tweety)", "~Flies(opus)"]


def test_a_listing_and_forward_inference_say_so_too(mind):
    assert "So Flies(joe), presumably" in printed(mind, "Bird(joe)!")
    lines = printed(mind, "list-asserted-wffs")
    assert lines[0] == "normally birds: Bird(?x) => Flies(?x)"
    assert "~Flies(opus), presumably" in lines


def test_explain_says_it_in_a_sentence(mind):
    assert printed(mind, "perform explain(Flies(tweety))\nperform explain(Flies(opus))") == [
        "Tweety presumably flies: birds normally do, and I know of nothing against it.",
        "Opus presumably doesn't fly: Opus is a penguin, which is more specific.",
    ]


@pytest.mark.parametrize(
    ("kind", "trait", "sentence"),
    [
        ("is a mouse", "squeaks", "Max presumably squeaks: a mouse normally does,"),
        ("is a cat", "is tame", "Max is presumably tame: cats normally are,"),
        ("is a cat", "can't swim", "Max presumably can't swim: cats normally can't,"),
        ("purrs", "is tame", "Max is presumably tame: that is normally so when Max purrs,"),
    ],
)
def test_the_sentence_fits_the_glosses(kind, trait, sentence):
    glosses = f'gloss K(?x) "{{x}} {kind}"\ngloss T(?x) "{{x}} {trait}"'
    mind = Mind(f"{glosses}\nnormally K(?x) => T(?x)\nK(Max).")
    assert mind.why("T(Max)").text.startswith(sentence)


def test_why_names_the_default_and_the_one_that_it_beat(mind):
    why = mind.why("~Flies(opus)")
    assert [line.rpartition(" (")[0] for line in why.text.split("\n")[2:]] == [
        "- I was told that Opus is a penguin",
        "- normally, if x is a penguin, then x doesn't fly",
        "- that is more specific than the default that normally, if x is a bird, then x flies"
        " [birds]",
    ]
    assert why.hypotheses == ["Penguin(opus)"]
    assert why.proof[0]["presumed"]
    assert why.proof[0]["beats"] == ["normally(Bird(?x) => Flies(?x))"]


def test_what_is_certain_is_proved_without_defaults(mind):
    mind.tell("all(x)(Soars(x) => Flies(x)). Soars(tweety).")
    assert "normally" not in mind.why("Flies(tweety)").text


def test_whynot_sets_the_sides_against_each_other(mind):
    mind.tell(NIXON + "all(x)(Flies(x) => Escapes(x)). ~Flies(tweety).")
    tie = mind.whynot("Pacifist(dick)")
    _, pro, contra, verdict = tie.text.split("\n")
    assert pro.startswith("For it: Quaker(dick)") and "[doves]" in pro
    assert contra.startswith("Against it: Republican(dick)") and "[hawks]" in contra
    assert verdict.startswith("They tie") and tie.rules[0]["tie"]
    exception = mind.whynot("Escapes(opus)").text
    assert "if I believed that Opus flies" in exception and "is more specific" in exception
    assert mind.whynot("Flies(tweety)").rules[0]["against"] == ["~Flies(tweety)"]
    assert mind.whynot("Flies(rex)").missing == ["Bird(rex)"]


def test_policies_count_presumptions_and_hear_them_go(mind):
    mind.tell("""
        all(x)(wheneverdo(Flies(x), say(x, " is off."))).
        all(x)(whendropped(Flies(x), say(x, " is down."))).
    """)
    assert printed(mind, "perform believe(Bird(joe))") == ["joe is off."]
    assert printed(mind, "perform believe(Penguin(joe))") == ["joe is down."]
    assert printed(mind, "perform believe(Flies(tweety))") == ["Tweety is off."]
    assert printed(mind, "perform disbelieve(Flies(tweety))") == []


def test_the_first_default_and_the_last_make_no_false_news():
    mind = Mind("""
        all(x)(whendropped(P(x), say("lost"))).  all(x)(wheneverdo(P(x), say(x))).  P(a).
    """)
    assert printed(mind, "normally d: Q(?x) => P(?x)\nperform believe(Q(b))") == ["b"]
    assert printed(mind, "abandon d\nperform believe(Q(c))\nperform believe(P(b))") == ["b"]


def test_choices_in_a_long_loop_follow_presumptions():
    mind = Mind("normally Job(?x) => Open(?x)\n" + " ".join(f"Job({n})." for n in range(80)))
    loop = "sniterate({if(Open(?y), withsome(?x, Open(?x), believe(~Open(?x))))})"
    mind.perform(loop)
    assert len(mind.ask("Open(?x)").denied) == 80


def test_chance_and_solutions_ignore_them(mind):
    mind.tell("prior Flies(?x) 0.25 for Bird(?x)\nprior Nests(?x) 0.5 for Flies(?x)")
    assert mind.chance("Flies(tweety)").high == 0.25
    assert mind.chance("Nests(tweety)").low == 0
    assert [str(each) for each in mind.solutions("Flies(?x)")] == ["Flies(kite)"]


def test_all_contexts_share_them_and_clearkb_forgets_them(mind):
    mind.tell("set-context zoo {Bird(polly)}\nset-default-context zoo\nexpect Flies(polly).")
    mind.tell("clearkb\nBird(polly).")
    assert mind.ask("Flies(polly)").truth is Truth.UNKNOWN


@pytest.mark.parametrize("way", ["copy", "pickle", "save"])
def test_a_twin_has_them_and_goes_its_own_way(way, tmp_path):
    mind = Mind(NIXON + "prefer doves to hawks\nall(x)({Quaker(x), unless(Ill(x))} &=> Well(x)).")
    ways = {"copy": mind.copy, "pickle": lambda: pickle.loads(pickle.dumps(mind))}
    twin = ways.get(way, lambda: reloaded(mind, tmp_path))()
    twin.tell("expect Pacifist(dick) and Well(dick).\nabandon doves\nexpect ~Pacifist(dick).")
    assert mind.ask("Pacifist(dick)").truth is Truth.TRUE


def test_an_error_takes_them_back():
    mind = Mind(NIXON)
    with pytest.raises(ExpectationError):
        mind.tell("prefer doves to hawks\nnormally Calm\nexpect Calm and ~Pacifist(dick).")
    mind.tell("expect unknown(Pacifist(dick)) and unless(Calm).")


def test_an_interruption_leaves_them_whole(mind):
    @mind.primitive
    def stop():
        raise KeyboardInterrupt

    mind.tell('all(x)(whendropped(Flies(x), say("down"))).')
    with pytest.raises(KeyboardInterrupt):
        mind.tell("abandon birds\nexpect unknown(Flies(tweety)).\nperform stop()")
    assert printed(mind, "perform believe(Bird(joe))") == []
    assert printed(mind, "perform believe(Penguin(tweety))") == ["down"]
