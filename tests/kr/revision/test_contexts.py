import pytest

from acting.driver import Driver
from tests.acting.running import held, printed
from tests.inside import reasoner_of
from thinkaloud import ContradictionError, InputError, Mind

BIRDS = """
all(x)(Bird(x) => Flies(x)).
Bird(tweety).
set-context myth {wff1, Bird(roc)}
"""


def test_each_context_has_its_own_beliefs():
    Mind(
        BIRDS
        + """
        expect Flies(tweety) and unknown(Flies(roc)).
        set-default-context myth
        expect Flies(roc) and unknown(Flies(tweety)).
        perform believe(~Flies(roc))
        set-default-context default-defaultct
        expect Flies(tweety) and unknown(Flies(roc)).
        set-default-context myth
        expect ~Bird(roc).
        """
    )


@pytest.mark.parametrize("entered", ["myth", "default-defaultct"])
def test_a_context_is_changed_alike_from_inside_and_outside(entered):
    mind = Mind(BIRDS + f"set-default-context {entered}\nunlabeled")
    mind.tell("add-to-context myth {Bird(fen), wff1}\nremove-from-context myth Bird(roc)")
    assert printed(mind, "describe-context myth")[1:] == [
        "  Bird(fen)",
        "  all(x)(Bird(x) => Flies(x))",
    ]
    mind.tell("set-context myth ()")
    assert printed(mind, "list-asserted-wffs myth") == ["Nothing is believed."]


def test_a_pattern_stands_for_the_hypotheses_that_it_matches():
    mind = Mind(BIRDS + "Bird(fen). add-to-context myth Bird(?x)\nunlabeled")
    mind.tell("remove-from-context default-defaultct Bird(?x)\nexpect unless(Bird(?x)).")
    mind.tell("set-default-context myth\nexpect count(?x, Bird(?x), 3) and unknown(Bird(emu)).")


def test_an_inconsistent_context_is_refused_only_at_the_door():
    mind = Mind(BIRDS + "add-to-context myth ~Flies(roc)")
    before = held(mind)
    with pytest.raises(ContradictionError, match="myth cannot be entered"):
        mind.tell("set-default-context myth")
    assert held(mind) == before
    assert printed(mind, "list-contexts") == [
        "default-defaultct (current): 2 hypotheses",
        "myth: 3 hypotheses",
    ]
    mind.tell("br-mode auto\nset-default-context myth\nexpect ~Bird(roc).")


def test_each_context_keeps_its_own_order_and_ranks():
    mind = Mind("p. q. set-context other {q, p, r or s}\nperform believe(r or s)")
    before = held(mind)
    mind.tell("set-default-context other")
    assert [taken for _, taken in held(mind)] == [False] * 3
    mind.tell("perform believe(nand{p, q})\nexpect p and ~q.")
    mind.tell("set-default-context default-defaultct")
    assert held(mind) == before
    mind.tell("perform believe(nand{p, q})\nexpect q and ~p.")


def test_switching_leaves_the_shared_instances_alone():
    mind = Mind(BIRDS + "add-to-context myth Bird(tweety)")
    (rule,) = reasoner_of(mind).grounder.rules
    (instance,) = rule.instances.values()
    mind.tell("set-default-context myth")
    assert list(reasoner_of(mind).grounder.rules) == [rule]
    assert instance in rule.instances.values()


def test_policies_belong_to_their_context_and_entering_fires_none():
    mind = Mind('set-context loud {wheneverdo(p, say("p")), p}\nperform believe(p)')
    assert printed(mind, "set-default-context loud") == []
    assert printed(mind, "perform believe(p)") == ["p"]


def test_undo_and_copy():
    mind = Mind(BIRDS)
    before, twin = held(mind), mind.copy()
    snapshot = Driver(mind).snapshot()
    mind.tell("set-default-context myth\nBird(fen).\nset-context third")
    assert held(twin) == before
    Driver(mind).restore(snapshot)
    assert held(mind) == before
    assert printed(mind, "list-contexts") == printed(twin, "list-contexts")
    twin.tell("set-default-context myth\nexpect Flies(roc) and unknown(Flies(fen)).")


def test_mistakes_are_named():
    mind = Mind(BIRDS)
    with pytest.raises(InputError, match="no context named mith; did you mean myth"):
        mind.tell("set-default-context mith")
    assert "not a hypothesis of myth" in printed(mind, "remove-from-context myth Bird(tweety)")[0]
    assert "no context named mith" in printed(mind, "add-to-context mith Bird(emu)")[0]


def test_clearkb_forgets_contexts():
    mind = Mind(BIRDS + "set-default-context myth\nclearkb")
    assert printed(mind, "list-contexts") == ["default-defaultct (current): 0 hypotheses"]
