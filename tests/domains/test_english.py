"""The shipped agents speak English: aloud, in their beliefs and in their proofs."""

import re
from functools import cache
from itertools import pairwise

import pytest

from acting.transcripts.logbook import Logbook
from acting.worlds import Episode
from domains.registry import find_agent, make_world
from tests.kr.explanation.cuts import assert_is_a_cut, fits
from thinkaloud.session.recording import recorder_of

GAMES = {
    "cassie": ("wumpus", "cassie", 2, {"noise": 0.05}),
    "scout": ("wumpus", "scout", 174, {}),
    "doubter": ("wumpus", "doubter", 2, {"noise": 0.1}),
    "seeker": ("wumpus", "seeker", 2, {}),
    "team": ("wumpus", None, 2, {"team": 2, "faulty": ["bravo"], "noise": 0.1}),
    **{
        world: (world, None, 1, {})
        for world in ("blocks", "frozenlake", "minesweeper", "pddl", "playroom", "taxi", "tiger")
    },
}
RAW = re.compile(r"\b(?!abs\(|min\(|between\()\w[\w-]*\(|\?\w|[~{]|=>| is false\b")
DOUBLED = re.compile(r"\b([a-z]+) \1\b", re.IGNORECASE)
# The English of a plan or a policy quotes its act as it is written.
QUOTES_AN_ACT = re.compile(r"\b(ActPlan|GoalPlan|whendo|wheneverdo|whendropped)\(")


@cache
def recording(name):
    world, agent, seed, options = GAMES[name]
    world = make_world(world, **options)
    agent = agent and find_agent(world, agent)
    episode = Episode(world, agent, seed=seed, narration="reasons", max_actions=16)
    lines = []
    recorder = recorder_of(Logbook(episode), lines.append)
    episode.play()
    recorder.close()
    return lines[1:]


def texts_under(reasons):
    for reason in reasons:
        if isinstance(reason, dict):
            yield reason["text"]
            yield from texts_under(reason.get("reasons", ()))


def english_in(events):
    for event in events:
        if event["event"] in ("say", "revision"):
            yield event["text"]
        for belief in event.get("gained", ()) if event["event"] == "beliefs" else ():
            if not QUOTES_AN_ACT.search(belief["formula"]):
                yield belief["english"]
                yield belief.get("sentence", "")
                yield from texts_under(belief.get("reasons", ()))


def faults_in(texts):
    return [text for text in dict.fromkeys(texts) if RAW.search(text) or DOUBLED.search(text)]


def test_the_check_can_fail():
    bad = ["the door door", "I tell of Smelly(a)", "I owe ?x", "Jam is false"]
    assert faults_in([*bad, "(1, 2) is safe."]) == bad


@pytest.mark.parametrize("name", GAMES)
def test_no_raw_formula_and_no_doubled_word(name):
    texts = list(english_in(recording(name)))
    assert texts
    assert faults_in(texts) == []
    assert [text for text in texts if re.search(r"on table|way of|accepted", text)] == []


@pytest.mark.parametrize("name", ["cassie", "scout"])
def test_reasons_are_not_repeated(name):
    said = [event["text"] for event in recording(name) if event["event"] == "say"]
    assert any(line.endswith("for the same reasons.") for line in said)
    for earlier, later in pairwise(said):
        if earlier.startswith("So "):
            claim, *_, last = re.split(r", because |\. |, for ", earlier[3:])
            assert claim not in later
            assert not later.endswith(last) or last == "the same reasons."


def test_the_published_run_is_explained_in_eight_lines():
    episode = Episode(make_world("wumpus", cave="nrac05"), None, seed=10)
    episode.play()
    mind = episode.mind
    assert [re.split("   +", e.strip()) for e in mind.why("Safe(cell(1, 1))").short.splitlines()][
        :5
    ] == [
        ["(1, 1) is safe."],
        ["A cell with no pit and no wumpus is safe.", "cave.snlog:76"],
        ["There is no pit in (1, 1)."],
        ["A pit there would make (1, 0) breezy.", "cave.snlog:56"],
        ["I felt no breeze in (1, 0).", "step 1"],
    ]
    for pattern in ("Safe(?c)", "Holds(?c, pit)", "~Holds(?c, wumpus)"):
        for answer in mind.ask(pattern):
            explanation = mind.why(pattern, c=answer["c"])
            assert fits(explanation)
            assert_is_a_cut(explanation)


def test_most_deductions_of_minesweeper_take_eight_lines_with_their_cases():
    episode, explanations = (
        Episode(make_world("minesweeper", level="intermediate"), None, seed=1),
        {},
    )
    for _ in range(12):
        episode.step()
        for found, proved in (("Safe(?c)", "~Mine(?c)"), ("Mine(?c)", "Mine(?c)")):
            for cell in {each["c"] for each in episode.mind.ask(found)}.difference(explanations):
                explanations[cell] = episode.mind.why(proved, c=cell)
    by_cases = [each for each in explanations.values() if each.proof[0]["by"] == "cases"]
    assert len(by_cases) >= 5
    assert all(any(line.kind == "case" for line in each.lines[0].under) for each in by_cases)
    assert sum(map(fits, explanations.values())) >= 0.7 * len(explanations)
    for each in explanations.values():
        assert_is_a_cut(each)
        assert faults_in(line.text for _, line in each.lines[0].visible()) == []
