"""What `--record` writes."""

import json
import os
import shutil
from pathlib import Path

import pytest

from acting.events import Said
from acting.transcripts.logbook import Logbook
from acting.transcripts.reader import read_transcript
from acting.worlds import Episode
from acting.worlds.events import Stepped
from domains.registry import find_agent, make_world
from domains.wumpus.world import AGENTS
from thinkaloud import Truth
from thinkaloud.replay.timeline import Timeline, value_at
from thinkaloud.session.drawing import studio_for
from thinkaloud.session.recording import Recording

GAMES = [
    ("cassie", 3, {"noise": 0.15}),
    ("scout", 5, {"size": 5}),
    ("team", 3, {"team": 2, "faulty": ["bravo"]}),
]


def episode_of(agent, seed, options):
    world = make_world("wumpus", **options)
    return Episode(world, find_agent(world, agent), seed=seed, narration="reasons", max_actions=25)


def held(timeline, actor, frame):
    now = {key: value_at(history, frame) for key, history in timeline.beliefs[actor].items()}
    return {key: belief for key, belief in now.items() if belief and "by" in belief}


def plain(scene):
    return scene.places, scene.agents, scene.notes


@pytest.mark.parametrize("game", GAMES, ids=lambda game: game[0])
def test_recording_changes_nothing_and_has_the_pictures_and_beliefs_of_the_game(game, tmp_path):
    unrecorded, recorded = episode_of(*game), episode_of(*game)
    heard, pictures, truths = {unrecorded: [], recorded: []}, [], []
    for episode, events in heard.items():
        episode.subscribe(lambda *each, events=events: events.append(each), Said, Stepped)
    unrecorded.play()

    def look(actor, _stepped):
        pictures.append((actor, studio_for(recorded).believed(actor, recorded.minds[actor])))
        truths.append(studio_for(recorded).real(recorded.mind))

    recorded.subscribe(look, Stepped)
    recording = Recording(Logbook(recorded), tmp_path / "run.jsonl")
    recorded.play()
    recording.close()
    assert heard[recorded] == heard[unrecorded]

    timeline = Timeline(read_transcript(tmp_path / "run.jsonl"))
    for frame, (actor, picture) in enumerate(pictures):
        assert plain(timeline.views[actor].at(frame)) == plain(picture)
        assert plain(timeline.real.at(frame + 1)) == plain(truths[frame])
        beliefs = held(timeline, actor, frame)
        for belief in beliefs.values():
            assert {*belief.get("premises", ()), *belief.get("rules", ())} <= beliefs.keys()
    for actor, mind in recorded.minds.items():
        for belief in held(timeline, actor, len(pictures)).values():
            if belief["by"] != "told":
                assert mind.ask(belief["formula"]).truth is Truth.TRUE, belief


def test_the_same_seed_gives_the_same_bytes_from_anywhere(spawn, tmp_path):
    for number, folder in enumerate(["here", "far/away"]):
        (tmp_path / folder).mkdir(parents=True)
        agent = shutil.copy(AGENTS / "scout.snlog", tmp_path / folder)
        with open(agent, "a") as file:
            file.write("\nwhy Facing(east)\n")
        words = f"wumpus --seed 5 --noise 0.1 --max-actions 15 --record {number}.jsonl --agent"
        game = spawn(f"{words} '{agent}'", PYTHONHASHSEED=str(number))
        assert (game.communicate()[1], game.returncode) == ("", 0)
    first, second = ((tmp_path / f"{number}.jsonl").read_bytes() for number in (0, 1))
    assert first == second
    assert b"cave.snlog:" in first and b"agents/cave.snlog:" not in first


def test_the_file_stands_alone_even_with_two_files_of_one_name(command):
    Path("lib").mkdir()
    Path("lib/me.snlog").write_text('ActPlan(greet(), say("Grüße, “you”")).', encoding="utf-8")
    Path("me.snlog").write_text("load lib/me\nActPlan(main(), snsequence(greet(), listen())).")
    command("play tiger --agent me.snlog --record run.jsonl")
    shutil.rmtree("lib")
    os.remove("me.snlog")
    assert len(read_transcript("run.jsonl").header["agent"]["sources"]) == 2
    assert command("replay run.jsonl --verify").status == 0
    assert "Grüße, “you”\n> listen" in command("replay run.jsonl").out


def test_each_line_is_in_the_file_as_soon_as_it_happens(tmp_path):
    episode = Episode(make_world("tiger"), seed=3)
    recording = Recording(Logbook(episode), tmp_path / "run.jsonl")
    for step in (1, 2):
        episode.step()
        assert Timeline(read_transcript(tmp_path / "run.jsonl")).frames[-1].step == step
    recording.close()


def test_a_step_costs_the_same_however_large_the_mind(command):
    sizes = []
    for facts in (1, 500):
        ballast = "".join(f"Owl(o{number}).\n" for number in range(facts))
        Path("a.snlog").write_text(f"load listener\nall(x)(Owl(x) => Hunts(x)).\n{ballast}")
        command("play tiger --seed 3 --agent a.snlog --record run.jsonl")
        text = Path("run.jsonl").read_text()
        sizes.append(len(text) - text.index('"step":2'))
    assert sizes[0] <= sizes[1] < 1.05 * sizes[0]


def test_beliefs_come_and_go_with_their_reasons(command):
    Path("a.snlog").write_text("""
        all(x)({Tea(x), Coffee(x)} => Awake(x)).
        Rain() => ~Dry().
        Tea(ann).
        Dry().
        ActPlan(main(), snsequence(
          listen(), believe(Coffee(ann)), disbelieve(Tea(ann)),
          listen(), disbelieve(Coffee(ann)), believe(Rain()), listen())).""")
    command("play tiger --agent a.snlog --record run.jsonl")
    timeline = Timeline(read_transcript("run.jsonl"))
    names = {key: history[0][1]["formula"] for key, history in timeline.beliefs["agent"].items()}

    def story(formula):
        history = next(timeline.beliefs["agent"][key] for key in names if names[key] == formula)
        return [
            (
                frame,
                e.get("by") or e["why"],
                [names[k] for k in e.get("premises", e.get("because", ()))],
            )
            for frame, e in history
        ]

    assert story("Awake(ann)") == [
        (0, "rule", ["Tea(ann)"]),
        (1, "rule", ["Coffee(ann)"]),
        (2, "unsupported", ["Coffee(ann)"]),
    ]
    assert story("Tea(ann)") == [(0, "told", []), (1, "disbelieved", [])]
    assert story("Dry()") == [(0, "told", []), (2, "revised", ["Rain() => ~Dry()", "Rain()"])]
    assert [(frame, event["dropped"]) for frame, _, event in timeline.revisions] == [(2, "Dry()")]


def test_a_game_that_ends_in_an_error_is_recorded_and_verifies(command):
    Path("a.snlog").write_text('ActPlan(main(), snsequence(listen(), fail("no way"))).')
    assert command(f"play tiger --agent '{Path('a.snlog').resolve()}' --record r.jsonl").status == 1
    end = json.loads(Path("r.jsonl").read_text().splitlines()[-1])
    assert end["stopped"] == "error" and "(a.snlog:1)" in end["error"]
    assert command("replay r.jsonl --verify").status == 0


@pytest.mark.parametrize(
    ("source", "target", "complaint"),
    [
        ("load listener", "agent.txt", "would overwrite agent.txt"),
        ("load listener", "other.snlog", "would overwrite other.snlog"),
        ("load listener", "nowhere/run.jsonl", "cannot record in nowhere/run.jsonl"),
        ("Oops(", "old.jsonl", "agent.txt:1"),
    ],
)
def test_a_recording_that_cannot_begin_costs_no_file(command, source, target, complaint):
    files = {"agent.txt": source, "other.snlog": "P().", "old.jsonl": "kept"}
    for name, text in files.items():
        Path(name).write_text(text)
    status, _, err = command(f"play tiger --agent agent.txt --record {target}")
    assert status == 2 and complaint in err
    assert {name: Path(name).read_text() for name in files} == files
