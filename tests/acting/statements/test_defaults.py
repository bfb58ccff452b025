"""Defaults as part of the whole: answers, English, policies, saving, and what ignores them."""

import pickle
import re

import pytest

from acting.events import Answered, Hinted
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
        ("is a cat", "is not wild", "Max is presumably not wild: cats normally are not,"),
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
        "- that is more specific than the default that if x is a bird, then x flies [birds]",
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


def lines_of(explanation):
    return [re.sub(r" \(<text>:\d+\)", "", line) for line in explanation.text.split("\n")]


def test_a_tie_between_instances_of_one_default_tells_them_apart():
    mind = Mind("""normally ~Faulty(?p)
        all(g, a, b)({Feeds(g, a, b), On(a), ~Faulty(g)} &=> On(b)).
        Feeds(g1, w1, w2).  Feeds(g2, w2, w3).  On(w1).  ~On(w3).""")
    lines = lines_of(mind.whynot("On(w2)"))
    assert lines[2:5] == [
        "For it: normally, Faulty(g1) is false.",
        "Against it: normally, Faulty(g2) is false.",
        "They conflict, given that:",
    ]
    assert lines[-3:-1] == ["- On(w1)", "- On(w3) is false"]
    assert sum(line.startswith("They tie") for line in lines) == 1


def test_a_side_does_not_state_antecedents_that_are_not_believed():
    mind = Mind(
        "normally {Up(?a), Link(?a, ?b)} &=> Up(?b)\nUp(1). Link(1, 2). Link(2, 3). ~Up(3)."
    )
    against = "Against it: normally, if Up(2) and Link(2, 3), then Up(3)."
    assert against in lines_of(mind.whynot("Up(2)"))


CONTRACTS = """normally Deal(?c) => Valid(?c)
normally {Deal(?c), Party(?c, ?p), Minor(?p)} &=> ~Valid(?c)
normally {Deal(?c), Party(?c, ?p), Minor(?p), Food(?c)} &=> Valid(?c)
all(p)(Child(p) => Minor(p)).
Deal({bike, bread}).  Food(bread).  Child({tim, sue}).  Party(bike, tim).
"""


@pytest.mark.parametrize("parties", ["tim", "{tim, sue}"])
def test_an_exception_to_an_exception_is_credited_to_the_default_that_won(parties):
    lines = lines_of(Mind(f"{CONTRACTS}Party(bread, {parties}).").why("Valid(bread)"))
    assert lines[0].endswith("and Food(bread), which is more specific.")
    assert lines[-1].startswith("- that is more specific than the default that if Deal(c), Party")


def test_what_only_makes_a_rival_apply_is_not_said_to_be_against():
    lines = lines_of(Mind(CONTRACTS).whynot("Valid(bike)"))
    assert lines[-2].startswith("Against it: Deal(bike), Party(bike, tim) and Minor(tim), and")
    assert lines[-3].startswith("For it")


def test_a_rival_that_lost_to_a_third_is_not_passed_over():
    mind = Mind(
        NIXON + "normally c: Calm(?x) => ~Armed(?x)\nprefer c to hawks\nprefer hawks to doves"
    )
    mind.tell("all(x)(~Pacifist(x) and Republican(x) => Armed(x)).  Calm(dick).")
    assert "know of nothing against it" not in mind.why("Pacifist(dick)").text.split(". ")[0]


def test_a_tie_with_a_winner_in_it_does_not_deny_that_there_is_one():
    mind = Mind("""normally Local(?p) => Citizen(?p)
        normally {Citizen(?p), Adult(?p)} &=> Votes(?p)
        normally {Citizen(?p), Adult(?p), Jailed(?p)} &=> ~Votes(?p)
        Local(ann).  Adult(ann).  Jailed(ann).""")
    assert lines_of(mind.whynot("Votes(ann)"))[-1].startswith(
        "One against it is more specific, but"
    )


def test_a_closed_world_is_explained_in_one_step_whatever_its_exceptions():
    mind = Mind("normally ~Flight(?a, ?b)\nFlight(1, 2).")
    assert lines_of(mind.why("~Flight(2, 1)")) == [
        "Presumably Flight(2, 1) is false: that is normally so, and I know of nothing against it.",
        "I presume that Flight(2, 1) is false, because:",
        "- normally, for any a and b, Flight(a, b) is false",
    ]


def test_the_sentence_for_a_conjunction_is_those_of_its_parts(mind):
    assert mind.why("Flies(tweety) and Bird(opus)").text.startswith("Tweety presumably flies: ")


def test_whynot_certain_says_what_is_only_presumed(mind):
    assert "I only presume that Tweety flies." in lines_of(mind.whynot("certain(Flies(tweety))"))


def test_expert_lists_the_defaults_that_an_answer_rests_on(mind):
    assert "normally(Bird(?x) => Flies(?x))" in printed(mind, "expert\nFlies(tweety)?")[-1]


@pytest.mark.parametrize(
    ("program", "question"),
    [
        ("normally B(?x) => F(?x)\nB({a, b}).", "all(x)(B(x) => F(x))"),
        ("normally F(?x)", "all(x)(F(x))"),
        ("normally G(?x, ?y)\nall(x)(G(x, x) => F(x)).", "all(x, y)(G(x, y))"),
        ("normally F(?x)\nP.", "P and all(x)(F(x))"),
        ("all(x)(unless(~F(x)) => G(x)).", "all(x)(G(x))"),
    ],
)
@pytest.mark.parametrize("doubt", ["~F(b).", "~F(a) or ~F(b). normally ~F(a)\n"])
def test_what_is_presumed_of_strangers_is_not_presumed_of_all(program, question, doubt):
    mind = Mind(program)
    assert mind.ask(question).presumed and mind.why(question).truth is Truth.TRUE
    mind.tell(doubt)
    assert mind.ask(question).truth is not Truth.TRUE


def test_a_certain_generality_need_not_be_tried_for_each_exception():
    flights = " ".join(f"Flight({n}, {n + 1})." for n in range(500))
    mind = Mind(f"normally ~Flight(?a, ?b)\nall(a, b)(Flight(a, b) => Near(a, b)). {flights}")
    assert mind.ask("all(a, b)(~Near(a, b) => ~Flight(a, b))").truth is Truth.TRUE


@pytest.mark.parametrize(
    "slip", ["normally (A or B) => C.", "all(x)(B(x) => normally(F(x))).", "normally(B => F)."]
)
def test_a_proposition_that_looks_like_a_default_draws_a_warning(slip):
    mind, hints = Mind(), []
    mind.subscribe(hints.append, Hinted)
    mind.tell(f"normally(calm).\n{slip}")
    assert ["is an ordinary proposition" in str(each.details()) for each in hints] == [True]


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
