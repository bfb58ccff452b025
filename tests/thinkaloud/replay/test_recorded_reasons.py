"""The plans, aims and answers that a recording keeps for the viewer, and two runs compared."""

import json
from itertools import pairwise
from pathlib import Path

import pytest

from acting.mind import Mind
from acting.transcripts import answers
from acting.transcripts.reader import read_transcript
from acting.transcripts.understudy import Understudy
from kr.terms import Var
from thinkaloud.replay.timeline import Timeline, value_at

SEEKER = "wumpus --agent seeker --cave nrac05 --max-actions 6"


def answer(timeline, kind, formula, frame):
    book = timeline.answers["agent"]
    return [book.lines[at] for at in value_at(book.asked[kind, formula][1], frame) or ()]


def test_recorded_answers_are_those_of_the_mind_as_it_was(command, doctored):
    doctored("risk")
    timeline = Timeline(read_transcript("x.jsonl"))
    typed = "whynot Safe(cell(2, 0))\nwhy chance Holds(cell(2, 0), pit)"
    whynot, working = command("replay x.jsonl --at 1 --repl --json", typed).events
    doubt, *obstacles = answer(timeline, "whynot", "Safe(cell(2, 0))", 1)
    assert whynot["text"].startswith(doubt) and whynot["text"].endswith("\n".join(obstacles))
    assert obstacles
    assert answer(timeline, "workings", "Holds(cell(2, 0), pit)", 1) == working["text"].split("\n")
    assert answer(timeline, "whynot", "~Holds(cell(2, 0), pit)", 1)
    settled = [bool(answer(timeline, "whynot", "Safe(cell(1, 1))", at)) for at in (1, 26)]
    assert settled == [True, False]


def test_an_answer_is_written_when_it_changes_and_each_of_its_lines_once(curated):
    book = Timeline(read_transcript(curated / "risk.jsonl")).answers["agent"]
    assert len(set(book.lines)) == len(book.lines) > 0
    for _, history in book.asked.values():
        assert all(one[1] != other[1] for one, other in pairwise(history))


def test_only_so_much_is_asked_at_a_step_and_the_rest_waits(command):
    program = (
        "all(c)(Seen(c) => Gem(c)).\ndraw grid(cell(1, 1), cell(5, 4))\n"
        "draw mark(?c, gem) for Gem(?c)\nOwl(a).\nOwl(b).\nOwl(c)."
    )
    command("repl", f"record x.jsonl\n{program}")
    events = read_transcript("x.jsonl").events
    sizes = [len(event["whynot"]) for event in events if event["event"] == "answers"]
    assert max(sizes) == answers.MOST_ASKED and sum(sizes) == 20


def test_a_plan_is_recorded_once_with_its_progress_and_changes_nothing(command):
    assert command(f"{SEEKER} --record x.jsonl").out == command(SEEKER).out
    transcript = read_transcript("x.jsonl")
    first, *rest = (e for e in transcript.events if e["event"] == "plan" and e["id"] == 0)
    assert all(each["purpose"] for each in first["steps"]) and "gold" in first["aim"]
    assert [each["done"] for each in (first, *rest)] == list(range(len(rest) + 1))
    assert not any("steps" in each for each in rest)
    said = [event["text"] for event in transcript.events if event["event"] == "say"]
    assert f"That didn't work, because {rest[-1]['dropped']}." in said
    assert command("replay x.jsonl --verify").status == 0


@pytest.mark.parametrize(
    ("game", "dies"),
    [("death", True), ("published", False), ("team", False), ("tiger", False), ("blocks", False)],
)
def test_only_a_death_is_taken_for_one(curated, game, dies):
    timeline = Timeline(read_transcript(curated / f"{game}.jsonl"))
    assert timeline.deaths == [len(timeline.frames) - 1] * dies


def test_two_runs_are_printed_from_where_they_part(command, doctored):
    def cut_short(lines):
        del lines[[line.get("step") for line in lines].index(3) :]

    doctored("published")
    Path("x.jsonl").rename("whole.jsonl")
    assert "same actions throughout" in command("replay whole.jsonl whole.jsonl").out
    doctored("published", cut_short)
    out = command("replay whole.jsonl x.jsonl").out
    assert out.startswith(
        'They part at step 3: whole.jsonl does "forward", and x.jsonl has stopped.'
    )
    assert "x.jsonl, from step 2:\n  > right" in out
    for words in ("--verify", "--at 99", "--html x.jsonl"):
        assert command(f"replay whole.jsonl x.jsonl {words}").status == 2
    doctored("tiger")
    assert "differ in their world or seed" in command("replay whole.jsonl x.jsonl").out


@pytest.mark.parametrize(
    ("event", "fault"),
    [
        ({"event": "plan", "id": 0, "done": 0, "steps": [3]}, "plan.steps[0] must be an object"),
        ({"event": "answers", "whynot": [{"formula": "P", "lines": [[]]}]}, "lines[0] must be"),
        ({"reasons": [{"kind": "rule"}]}, "reasons[0].text must be given"),
        ({"reasons": ["7"]}, "reasons[0] must be a whole number"),
        (
            {
                "reasons": json.loads(
                    '[{"kind":"case","text":"","reasons":' * 200 + "[]" + "}]" * 200
                )
            },
            "nested too deeply",
        ),
    ],
)
def test_damaged_reasons_are_refused_with_their_line(command, doctored, event, fault):
    held = {"id": 0, "formula": "P", "english": "P", "by": "told"}
    event = event if "event" in event else {"event": "beliefs", "gained": [held | event]}
    doctored("tiger", lambda lines: lines.insert(1, event))
    status, _, err = command("replay x.jsonl --html x.html")
    assert status == 2 and err.startswith("x.jsonl:2:") and fault in err


def test_an_understudy_follows_beliefs_rules_and_defaults_as_they_come_and_go():
    mind = Mind()
    understudy = Understudy(mind)

    def believed():
        solve = understudy.caught_up().conditions.solve
        return sorted(each for found in solve(("Flies", Var("x")), {}) for each in found.values())

    mind.tell("normally birds: Bird(?x) => Flies(?x)\nBird(a). Bird(b).")
    assert believed() == ["a", "b"]
    mind.tell("all(x)(Penguin(x) => ~Flies(x)). Penguin(b). Flies(c).")
    assert believed() == ["a", "c"]
    mind.disbelieve("Penguin(b)")
    assert believed() == ["a", "b", "c"]
    mind.tell("abandon birds")
    assert believed() == ["c"]


@pytest.mark.parametrize(
    ("world", "act", "dies"),
    [
        ("frozenlake", "snsequence(go(south), go(east))", True),
        ("frozenlake", "snsequence(go(south), go(south))", False),
        ("tiger", "snsequence(open(left))", None),
    ],
)
def test_a_world_says_who_died(command, world, act, dies):
    played = command(
        f"play {world} --agent a.snlog --record r.jsonl", a_snlog=f"ActPlan(main(), {act})."
    )
    dies = "Outcome: tiger" in played.out if dies is None else dies
    assert bool(Timeline(read_transcript("r.jsonl")).deaths) == dies
