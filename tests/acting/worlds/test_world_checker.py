"""Worlds with the mistakes that their authors make, and what each author is told."""

import random
import threading

import gymnasium
import numpy as np
import pytest

from acting.worlds import (
    ActionSpec,
    Actor,
    ContractError,
    Episode,
    GymWorld,
    ObservationSpec,
    RandomModel,
    World,
    WorldSpec,
    check_world,
)
from domains.registry import SHIPPED, find_spec
from thinkaloud import InputError, Mind


class Well(World):
    observation_spec = ObservationSpec([1], lambda seen: [("Depth", seen[0])])
    action_spec = ActionSpec(["dig", "stop"])

    def reset(self, seed):
        self.depth, self.is_over = random.Random(seed).randrange(1000), False

    def observe(self, actor):
        return np.array([self.depth])

    def step(self, actor, action):
        self.depth, self.is_over = self.depth + 1, action == 1
        return 1.0

    def is_done(self, actor):
        return self.is_over


def well(**changes):
    return type("Well", (Well,), changes)


def forgets_the_seed(self, seed):
    self.depth, self.is_over = random.randrange(10**9), False


def keeps_a_lock(self, seed):
    Well.reset(self, seed)
    self.lock = threading.Lock()


def has_luck_of_its_own(self):
    luck = random.random()
    self.observation_spec = ObservationSpec([1], lambda _: [("Luck", luck)])


def test_a_sound_world_passes_in_every_form():
    assert [check_world(each) for each in (Well(), Well, WorldSpec(Well))] == [None] * 3


@pytest.mark.parametrize("name", SHIPPED)
def test_each_shipped_spec_passes(name):
    assert check_world(find_spec(name), steps=1) is None


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"reset": forgets_the_seed}, "a seed must fix the game"),
        ({"reset": keeps_a_lock}, r"a clone\(\) of its own"),
        ({"reset": lambda self: None}, r"reset\(self, seed\)"),
        ({"step": lambda self, action: 0}, r"step\(self, actor, action\)"),
        ({"step": World.step}, r"must define step\(self, actor, action\)"),
        ({"step": lambda *_: None}, "its reward alone"),
        ({"step": lambda *_: (np.zeros(2), 1.0, False, False, {})}, "its reward alone"),
        ({"step": lambda *_: float("nan")}, "finite"),
        (
            {"step": lambda self, _, act: act[0]},
            r"test_world_checker.py:\d+ while doing \w+\(\), action",
        ),
        ({"observe": lambda *_: np.zeros(3)}, r"shape, \(1,\), not \(3,\)"),
        ({"observe": lambda *_: None}, "not None"),
        ({"observe": lambda *_: [random.random()]}, "change only with an act"),
        ({"is_done": lambda *_: True}, "false in a fresh game"),
        ({"action_spec": ["dig"]}, "must be an ActionSpec"),
        ({"actors": "digger"}, "a tuple of names"),
        ({"briefing": lambda *_: "Depth(3)"}, "a list of facts"),
        ({"briefing": lambda *_: ("Depth", 3)}, "must hold formulas"),
        ({"briefing": lambda *_: ["Wet", "~Wet"]}, "briefing cannot be believed"),
        ({"briefing": lambda *_: ["Depth(3"]}, "briefing"),
        ({"observation_spec": ObservationSpec([1], lambda _: "Wet")}, "a list of facts"),
        ({"observation_spec": ObservationSpec([1], lambda _: [None])}, "reading its percepts"),
        ({"options": lambda _: {"dice": random}}, "JSON-able"),
        ({"__init__": has_luck_of_its_own}, "the same game in a new world"),
        ({"__init__": lambda self, seed: None}, r"goes to reset\(seed\)"),
        ({"__init__": lambda self, size: None}, "needs --option size="),
    ],
)
def test_a_faulty_world_is_named(changes, message):
    with pytest.raises(ContractError, match=message) as raised:
        check_world(well(**changes), steps=5)
    assert "Well" in raised.value.message


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"agents": "absent.snlog"}, "absent.snlog is not a file"),
        ({"figures": lambda world: world.depth}, "must give a dict"),
        ({"figures": lambda world: {"won": "yes"}}, "won must be a number"),
        ({"figures": lambda world: {"score": 1}}, "another name"),
        ({"figures": lambda world: {"wells dug": 1}}, "one word"),
        ({"truth": lambda world: world.water}, "while giving its truth"),
        ({"scene": "draw plaec(1)"}, "did you mean place"),
        ({"scene": "Wet."}, "only `draw` statements"),
    ],
)
def test_a_faulty_spec_is_named(fields, message):
    with pytest.raises(ContractError, match=message):
        check_world(WorldSpec(Well, **fields), steps=5)


def test_an_agent_that_does_not_fit_its_world_is_named(tmp_path):
    (tmp_path / "digger.snlog").write_text("ActPlan(main(), dug()).")
    with pytest.raises(ContractError, match=r"digger\.snlog fails: .*dug"):
        check_world(WorldSpec(Well, agents=tmp_path))


def test_a_spec_adds_to_the_briefing(tmp_path):
    (tmp_path / "a.snlog").write_text("ActPlan(main(), stop()).")
    spec = WorldSpec(Well, agents=tmp_path, briefing=lambda world: [("Start", world.depth)])
    episode = Episode(spec.make(), seed=4)
    assert [each["n"] for each in episode.mind.ask("Start(?n)")] == [spec.make(seed=4).depth]


@pytest.mark.parametrize(
    ("slip", "fix"),
    [
        (lambda: Episode(Well(), Mind), r'Episode\(world, "agent.snlog"\)'),
        (lambda: Episode(Well(), Mind()), r"Actor.of\(world, mind\)"),
        (lambda: Episode(Well(), RandomModel(2)), r"Actor.of\(world, model\)"),
        (lambda: Episode(Well(), "ActPlan(main(), dig())."), "write that to a file"),
        (lambda: Episode(Well(), 3), "seed=3"),
        (lambda: Episode("a.snlog", Well()), "swap the two"),
        (lambda: Episode(Well, "a.snlog"), r"Episode\(Well\(\)\)"),
        (lambda: Episode(WorldSpec(Well)), r"spec.make\(\)"),
        (lambda: Episode("tiger"), "give an instance"),
        (lambda: Episode(gymnasium.make("FrozenLake-v1")), "GymWorld"),
        (lambda: Actor.of(Well, Mind()), r"give Well\(\)"),
        (lambda: Actor.of(Well(), Mind), r"give Mind\("),
        (lambda: Actor.of(Well(), "a.snlog"), "a Mind that has loaded it"),
        (lambda: GymWorld("FrozenLake-v1", [], list), "gymnasium.make"),
        (lambda: WorldSpec(Well()), r"write WorldSpec\(Well\)"),
        (lambda: WorldSpec(Well, figures=["won"]), "is a function"),
        (lambda: WorldSpec(Well, icons={"gem": "M0 0H9"}), "a list of paths"),
        (lambda: ActionSpec("dig"), r"ActionSpec\(\['dig'\]\)"),
        (lambda: ObservationSpec(3, list), r"ObservationSpec\(\[3\]"),
    ],
)
def test_a_slip_gets_its_fix(slip, fix):
    with pytest.raises(InputError, match=fix):
        slip()
