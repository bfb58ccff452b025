"""The episode loop, and the shipped agents that only it plays."""

import json

import pytest

from acting.causes import ActFailedError
from acting.events import Failed, Perceived, Said
from acting.worlds import Actor, Episode, MindModel, check_agent
from acting.worlds.program import Program
from domains.registry import make_world
from domains.tiger.world import LISTEN, TigerWorld, tiger_filter
from domains.wumpus.world import WumpusWorld
from kr.errors import InputError
from thinkaloud import Mind, Truth
from thinkaloud.session.drawing import studio_for
from thinkaloud.views.scenes import scene_lines, text_of


@pytest.fixture
def program(tmp_path):
    def write(text):
        path = tmp_path / "agent.snlog"
        path.write_text(text)
        return path

    return write


def recorded(episode, *kinds):
    events = []
    episode.subscribe(lambda actor, event: events.append((actor, event)), *kinds)
    return events


def narration(episode):
    said = recorded(episode, Said)
    episode.play()
    return [event.text for _, event in said]


def believes(mind, formula):
    return mind.ask(formula).truth is Truth.TRUE


class StiffNeck(WumpusWorld):
    def _left(self, explorer):
        raise RuntimeError("stiff neck")


def test_a_mind_is_a_model_like_any_other():
    world = TigerWorld()
    plan = "ActPlan(main(), snsequence(listen(), withsome(?d, ~Hear(?d), open(?d))))."
    model = MindModel(lambda: Mind(plan), world.observation_spec, world.action_spec)
    agent = Actor.of(world, model)
    for _ in range(2):
        check_agent(agent, world)
    assert [step.done for step in agent.memory] == [False, True, False, True]


@pytest.mark.parametrize(
    ("plan", "actions", "stopped"),
    [
        ("snsequence(left(), climb(), left())", ["left", "climb"], "world"),
        ("left", ["left"], "main"),
        ("snsequence(left(), main())", ["left"] * 3, "max-actions"),
        ("try(forward(twice), main())", [], "max-actions"),
    ],
)
def test_how_a_game_stops(program, plan, actions, stopped):
    ending = Episode(WumpusWorld(), program(f"ActPlan(main(), {plan})."), max_actions=3).play()
    assert (ending.actions, ending.stopped, ending.score) == (actions, stopped, -len(actions))


def test_an_exception_in_the_world_is_a_failed_act_with_no_effects(program):
    text = "Effect(left(), Turned). ActPlan(main(), snsequence(try(left(), right()), left()))."
    episode = Episode(StiffNeck(), program(text))
    failures = recorded(episode, Failed)
    with pytest.raises(ActFailedError, match=r"RuntimeError at test_episodes.*stiff neck"):
        episode.play()
    assert len(failures) == 2
    assert (episode.ending().actions, episode.ending().stopped) == (["right"], "error")
    assert episode.mind.ask("Turned").truth is Truth.UNKNOWN
    assert believes(episode.mind, "~Feel(bump)")


def test_an_act_that_the_world_lacks_fails_with_those_that_it_has(program):
    with pytest.raises(ActFailedError, match=r"no act open\(middle\); it has open\(left\)"):
        Episode(TigerWorld(), program("ActPlan(main(), open(middle)).")).play()


def test_a_world_with_no_agent_asks_for_one():
    world = TigerWorld()
    world.default_agent = None
    with pytest.raises(InputError, match="--agent"):
        Episode(world)


def map_of(episode):
    scene = studio_for(episode).believed(episode.actor, episode.mind)
    return [*map(text_of, scene_lines(scene, 80, 20))]


def test_single_acts_can_be_performed_and_the_map_follows():
    episode = Episode(WumpusWorld("nrac05"))
    episode.mind.perform("snsequence(go(east), go(south), go(west), go(south))")
    assert episode.world.locate("agent") == (0, 2)
    assert map_of(episode) == [
        "    0   1   2",
        " 0  .   .   o",
        " 1  .   .~  ?",
        " 2  v~  ?",
        " 3  ?",
    ]
    with pytest.raises(ActFailedError, match="the game is over"):
        episode.mind.perform("snsequence(forward(), left())")


def test_stepping_and_looking_at_the_map_do_not_change_the_game():
    episode = Episode(WumpusWorld("nrac05"), seed=4)
    while not episode.is_over:
        if episode.run.step() is not None or episode.run.finished:
            episode.step()
            map_of(episode)
    assert episode.ending() == Episode(WumpusWorld("nrac05"), seed=4).play()


def test_a_description_and_a_program_give_the_same_game_without_the_files(program):
    path = program("load cassie.snlog")
    first = Episode(make_world("wumpus", size="5x3", noise=0.2), path, seed=6, max_actions=25)
    lines = narration(first)
    description, source = json.loads(json.dumps([first.describe(), first.program.as_json()]))
    path.unlink()
    world = make_world(description.pop("world"), **description.pop("options"))
    second = Episode(world, Program.from_json(source), **description)
    assert narration(second) == lines
    assert second.ending() == first.ending()


@pytest.mark.parametrize("seed", range(8))
def test_the_builder_builds_the_tower_and_knows_it(seed):
    episode = Episode(make_world("blocks", blocks=1 + seed), seed=seed)
    percepts = recorded(episode, Perceived)
    assert episode.play().outcome == "built"
    assert all(("Feel", "jam") not in event.terms for _, event in percepts)
    believed = {answer["b"]: answer["p"] for answer in episode.mind.ask("On(?b, ?p)")}
    assert believed == episode.world.tower


@pytest.mark.parametrize("size", ["4x4", "8x8"])
def test_the_skater_crosses_the_lake(size):
    episode = Episode(make_world("frozenlake", size=size))
    assert episode.play().score == 1
    assert episode.describe()["options"] == {"size": size}


@pytest.mark.parametrize("seed", range(12))
def test_the_listener_opens_a_door_exactly_when_the_filter_is_sure(seed):
    episode, odds = Episode(TigerWorld(), seed=seed), tiger_filter()
    while (act := episode.step().act) == LISTEN:
        assert max(odds.belief.values()) < 0.99
        odds.update(LISTEN, "left" if believes(episode.mind, "Hear(left)") else "right")
    assert odds.probability(act[1]) <= 0.01


def test_with_noise_she_revises_says_why_and_plays_on():
    episode = Episode(WumpusWorld([". . .", ". . .", ". . G"], noise=0.25), seed=1)
    lines = narration(episode)
    assert any("gave up" in line or "give up" in line for line in lines[:-10])
    assert episode.ending().outcome == "gold"


def test_teammates_share_what_they_sense_and_all_go_home():
    episode = Episode(WumpusWorld([". . .", ". . .", ". . G"], team=2))
    lines = narration(episode)
    assert any(line.startswith("alfa tells me that there is no breeze in") for line in lines)
    assert "The gold is found. I am going home." in lines
    ending = episode.ending()
    assert sorted(one.fate for one in episode.world.explorers.values()) == ["gold", "left"]
    assert ending.score == 1000 - len(ending.actions) and min(ending.scores.values()) < 0


def test_ones_own_senses_outrank_a_faulty_teammate_aloud():
    world = WumpusWorld([". . G"], team=2, noise=1, faulty=["bravo"])
    episode = Episode(world, max_actions=3)
    said = recorded(episode, Said)
    episode.play()
    assert believes(episode.minds["alfa"], "Calm(cell(0, 0)) and ~Breezy(cell(0, 0))")
    assert any(
        actor == "alfa" and "bravo was wrong to say that there is a breeze" in event.text
        for actor, event in said
    )


def test_shooting_a_wumpus_that_a_teammate_just_killed_proves_nothing():
    alfa, bravo = Episode(WumpusWorld([". W", ". ."], team=2)).minds.values()
    alfa.perform("shoot()")
    bravo.perform("snsequence(left(), right(), shoot())")
    assert believes(bravo, "Dead(wumpus) and Smelly(cell(0, 0))")
    assert not believes(bravo, "~Holds(cell(1, 0), wumpus)")


def test_the_turn_passes_on_when_a_performed_act_ends_an_actors_game():
    episode = Episode(WumpusWorld([". G"], team=2))
    episode.mind.perform("climb()")
    assert episode.actor == "bravo"
    ending = episode.play()
    assert (ending.outcome, ending.turns.count("alfa")) == ("gold", 1)
