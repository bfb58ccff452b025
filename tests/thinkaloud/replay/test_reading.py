"""Transcripts as people save them, damage them and mistake other files for them."""

import json
import random
import re
from pathlib import Path

import pytest
from voluptuous import Extra

from acting.transcripts.format import EVENTS, HEADER
from acting.transcripts.reader import parse_transcript
from domains.wumpus.released import PictureReader
from kr.errors import InputError
from tests import ROOT
from thinkaloud.replay.page import page_of
from thinkaloud.replay.plain import plain_lines
from thinkaloud.replay.player import Player
from thinkaloud.replay.timeline import Timeline

# Never record this one again: it stands for the files that users already have.
VERSION_1 = Path(__file__).with_name("version-1.jsonl").read_text()
LINES = VERSION_1.splitlines()


def test_a_file_of_version_1_still_replays(command):
    Path("x.jsonl").write_text(VERSION_1)
    assert command("replay x.jsonl").out.splitlines() == [
        "old in wumpus, seed 0",
        ">>> step",
        "Off I go.",
        "> forward",
        ">>> Safe(cell(1, 0))?",
        "Safe(cell(1, 0))",
        ">>> continue",
        "> grab",
        "> failed: tired",
        "main() ended before the game did.",
        "Outcome: timeout. Score -2 after 2 actions.",
        "",
        "The world as the agent believes it to be:",
        "    0   1",
        " 0  .   @",
    ]


@pytest.mark.parametrize(
    "saved",
    [
        VERSION_1.encode("utf-8-sig"),
        VERSION_1.replace("\n", "\r\n").encode("utf-16"),
        VERSION_1.replace("\n", "\r").encode(),
        VERSION_1.rstrip().encode(),
        f"\n\n{VERSION_1}".replace("\n", " \n\n\t").encode(),
        "\n".join(json.dumps(json.loads(line), sort_keys=True) for line in LINES).encode(),
        "\n".join([LINES[0], '{"event":"from-the-future"}', *LINES[1:]]).encode(),
    ],
    ids=["bom", "notepad", "cr", "no-last-newline", "blank-lines", "reformatted", "later-release"],
)
def test_as_people_save_it(command, saved):
    Path("x.jsonl").write_text(VERSION_1)
    expected = command("replay x.jsonl")
    Path("x.jsonl").write_bytes(saved)
    assert command("replay x.jsonl") == expected


def test_a_file_cut_anywhere_reads_up_to_its_last_whole_line():
    for length in range(len(LINES[0]) + 1, len(VERSION_1) - 1, 7):
        text = VERSION_1[:length]
        whole = sum(line in LINES for line in text.splitlines())
        assert len(parse_transcript(text, "x", {"picture": PictureReader()}).lines) == whole - 1


def test_a_cut_file_says_so_and_verifies_as_far_as_it_goes(command, curated):
    text = (curated / "tiger.jsonl").read_text()
    Path("x.jsonl").write_text(text[: text.index('"step":3')])
    assert "the run was cut short.\n" in command("replay x.jsonl").out
    status, out, _ = command("replay x.jsonl --verify")
    assert status == 0 and "(2 actions), as far as it goes" in out
    assert "Growl(2" in command("replay x.jsonl --repl", "Growl(2, ?side)?").out


def changed(old, new):
    assert old in VERSION_1
    return VERSION_1.replace(old, new, 1)


def line_with(text):
    return next(number for number, line in enumerate(LINES, 1) if text in line)


@pytest.mark.parametrize(
    ("text", "line", "complaint"),
    [
        ("Owl(hoot).\n", 1, "not a transcript"),
        ("\n".join(LINES[1:]), 1, "--record FILE writes a transcript"),
        (json.dumps(json.loads(LINES[0]), indent=2), 1, "one whole JSON object on each line"),
        (LINES[0][:200], 1, "damaged"),
        ("[" * 100_000, 1, "not a transcript"),
        (changed('"version":1', '"version":2'), 1, "version 2 of the format"),
        (changed('"version":1', '"version":"1"'), 1, "version"),
        (changed('"seed":0,', ""), 1, "header.seed must be given"),
        (changed('"actors":["agent"]', '"actors":[]'), 1, "actors"),
        (changed('"seed":0', '"seed":true'), 1, "header.seed must be a whole number"),
        (changed('["agent"]', '["agent",7]'), 1, "header.actors[1] must be text"),
        (changed('"x":0', '"x":-1'), line_with('"x":0'), "[0].x must be a whole number, 0 or"),
        (changed('"Off I go."}', "7}"), line_with('"Off I go."}'), "say.text must be text"),
        (changed('"Off I go."}', '"Off'), line_with('"Off I go."}'), "damaged"),
        (changed('"reward":-1', '"reward":NaN'), line_with('"reward"'), "must be a number"),
        (changed('"step":1', '"step":5'), line_with('"reward"'), "lines are missing"),
        (changed('"step":1', '"actor":"eve","step":1'), line_with('"reward"'), "the actor must"),
        (VERSION_1[:-2] + ",}\n", len(LINES), "damaged"),
        (VERSION_1 + VERSION_1, len(LINES) + 1, "one file holds one run"),
        ("\n".join([*LINES[:3], "see you"]), 4, "damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 40 else "",
)
def test_a_bad_file_gets_a_located_error(command, text, line, complaint):
    Path("x.jsonl").write_text(text)
    status, out, err = command("replay x.jsonl")
    assert (status, out) == (2, "")
    assert err.startswith(f"x.jsonl:{line}:") and complaint in err.splitlines()[0]


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        ("empty.jsonl", "is empty"),
        ("y.jsonl", "did you mean x.jsonl"),
        ("x.jsonl --at 3", "has steps 0 to 2"),
        ("x.jsonl --speed 0", "above 0"),
        ("x.jsonl --html x.jsonl", "would overwrite"),
        ("x.jsonl --repl --verify", "cannot be combined"),
    ],
)
def test_a_bad_request_is_refused(command, words, complaint):
    Path("empty.jsonl").touch()
    Path("x.jsonl").write_text(VERSION_1)
    status, _, err = command(f"replay {words}")
    assert status == 2 and complaint in err
    assert Path("x.jsonl").read_text() == VERSION_1


def test_any_text_gives_a_transcript_or_a_located_error():
    dice, outcomes = random.Random(0), set()
    scraps = ["", *'{}[]",:\\\n\0-9e', "null", "\ud800", "\u2028", LINES[0], LINES[-1]]
    for _ in range(600):
        start = dice.randrange(len(VERSION_1))
        text = VERSION_1[:start] + dice.choice(scraps) + VERSION_1[start + dice.randrange(40) :]
        try:
            assert list(plain_lines(Timeline(parse_transcript(text, "x"))))
            outcomes.add("shown")
        except InputError as error:
            outcomes.add("refused" if error.place else "refused with no place")
    assert outcomes == {"shown", "refused"}


def test_whatever_value_is_put_anywhere_it_is_shown_or_refused():
    dice, outcomes = random.Random(0), set()
    strange = [None, True, -1, 0, 1e308, 10**400, 2**52, "", "\ud800\x1b", [], [[]], {}, {"a": {}}]
    for _ in range(600):
        lines = [json.loads(line) for line in LINES]
        holder, key = lines, dice.randrange(len(lines))
        while isinstance(inner := holder[key], dict | list) and inner and dice.random() < 0.85:
            holder, key = (
                inner,
                dice.choice(list(inner) if isinstance(inner, dict) else range(len(inner))),
            )
        holder[key] = dice.choice(strange)
        try:
            timeline = Timeline(parse_transcript("\n".join(map(json.dumps, lines)), "x"))
        except InputError as error:
            outcomes.add("refused" if error.place else "refused with no place")
            continue
        assert list(plain_lines(timeline)) and page_of(timeline).encode()
        assert len(Player(timeline, len(timeline.frames) - 1, 1, False).screen(80, 24)) == 24
        outcomes.add("shown")
    assert outcomes == {"shown", "refused"}


def test_the_manual_names_every_field_of_the_format():
    def fields(shape):
        if isinstance(shape, list):
            yield from fields(shape[0])
        elif isinstance(shape, dict):
            for name, inner in shape.items():
                yield from (str(name), *fields(inner))

    shapes = {"format": HEADER.schema} | {kind: each.schema for kind, each in EVENTS.items()}
    named = re.findall(r"`(\w+)\??`", (ROOT / "docs" / "transcripts.md").read_text())
    assert set(fields(shapes)) - set(named) == {str(Extra)}
