"""`thinkaloud check`, as a user runs it."""

import re
from pathlib import Path

import pytest

import domains
from tests import ROOT

DOMAINS = Path(domains.__file__).parent
MANUAL = (ROOT / "docs/check.md").read_text(encoding="utf-8")
WORLD = """
import numpy as np
from acting.worlds.specs import ActionSpec, ObservationSpec
from acting.worlds.world import World

class Lamp(World):
    observation_spec = ObservationSpec.flags([("Lit", "lamp")])
    action_spec = ActionSpec(["flick"])
    def reset(self, seed): self.lit = 0
    def observe(self, actor): return np.array([self.lit])
    def step(self, actor, action): self.lit = 1; return 0.0
    def is_done(self, actor): return bool(self.lit)
"""


@pytest.fixture
def run(command):
    return lambda text, options="": command(f"check birds.snlog {options}", birds_snlog=text)


@pytest.mark.parametrize("path", sorted(DOMAINS.rglob("*.snlog")), ids=lambda path: path.name)
def test_shipped_agents_are_clean(command, path):
    result = command(f"check '{path}'")
    assert result == (0, "No likely mistakes found.\n", "")


def test_a_copy_of_cassie_is_recognised_and_its_slips_are_found(run):
    cassie = (DOMAINS / "wumpus/agents/cassie.snlog").read_text(encoding="utf-8")
    assert run(cassie + 'whendo(Feel(bump), say("Ow.")).').status == 0
    result = run(cassie + "whendo(Feal(bump), foward()).")
    assert result.status == 1
    assert re.findall(r"did you mean (\w+)", result.out) == ["Feel", "forward"]


@pytest.mark.parametrize(("kind", "text"), re.findall(r"(?m)^\| `(\S+)` \| `(.*?)` \|", MANUAL))
def test_each_example_in_the_manual_gives_its_kind(run, kind, text):
    events = run(text, "--json").events
    assert ("warning", "birds.snlog", 1, kind) in [
        (event["event"], event["file"], event["line"], event["kind"]) for event in events
    ]


def test_syntax_errors_are_all_reported(run):
    result = run("P(a\nQ(b)", "--json")
    assert result.status == 2
    assert [event["line"] for event in result.events] == [1, 2]


def test_a_world_or_a_list_of_names_counts_as_given(run):
    Path("lamp.py").write_text(WORLD)
    agent = "ActPlan(main(), sniterate({if(~Lit(lamp), flick())}))."
    assert "2 likely mistakes" in run(agent).out
    assert run(agent, "--world lamp.py:Lamp").status == 0
    assert run(agent, "--given Lit,flick").status == 0


def test_nothing_is_run(run):
    assert run('save mind.snlog\nload mind.snlog\nperform say("hello")').out.startswith("No ")
    assert not Path("mind.snlog").exists()
