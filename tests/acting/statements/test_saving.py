import contextlib
import errno
import os
import random
import re
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import pytest

from acting.driver import Driver
from acting.statements.saving import saved_text
from kr.syntax import show
from tests import ROOT
from tests.acting.running import held, printed, reloaded
from tests.kr import generate
from thinkaloud import ActFailedError, ContradictionError, InputError, Limits, Mind

SEEDS = range(int(os.environ.get("THINKALOUD_SEEDS", "15")))
PROGRAMS = [
    *sorted((ROOT / "tests").glob("[cp]*/*.snlog")),
    *sorted((ROOT / "docs/examples").glob("*.snlog")),
    ROOT / "domains/wumpus/agents/cassie.snlog",
]
OLD = "Old(file).\n"


def statement(rng):
    formula, context = show(generate.hypothesis(rng)), rng.choice(["one", "default-defaultct"])
    one, other = (show(generate.literal(rng)) for _ in range(2))
    return rng.choice(
        [
            *[f"{formula}.", f"{formula}!", f"perform believe({formula})"] * 4,
            f"perform consider({formula}, {rng.choice('uv')})",
            f"perform disbelieve({one})",
            f"IsLessEntrenched({one}, {other}).",
            "IsBetterSource(u, v).",
            f"set-order {rng.choice(['fluent', 'explicit', 'source', 'null-order'])}",
            f"br-mode {rng.choice(['auto', 'manual'])}",
            f"fluent {rng.choice('PQS')}",
            f"add-to-context {context} {{{formula}}}",
            f"set-default-context {context}",
            f"whendo({show(generate.literal(rng, (generate.X,)))}, say({rng.randrange(9)}))!",
        ]
    )


def outcome(mind, program):
    """What a statement prints, without the places and the particular conflicts that it cites."""
    try:
        lines = printed(mind, program)
    except (ContradictionError, ActFailedError) as error:
        return type(error)
    return sorted(line for line in lines if not line.startswith(" ")), held(mind)


@pytest.mark.parametrize("seed", SEEDS)
def test_a_loaded_mind_answers_and_revises_as_the_saved_one(seed, tmp_path):
    rng, mind = random.Random(seed), Mind("set-context one")
    for _ in range(16):
        with contextlib.suppress(ContradictionError, ActFailedError):
            mind.tell(statement(rng))
    twin = reloaded(mind, tmp_path)
    assert saved_text(twin._interpreter) == saved_text(mind._interpreter)
    for _ in range(10):
        question = "".join(f"{show(atom)}?\n" for atom in rng.sample(generate.ATOMS, 4))
        for program in (question, re.sub("!$", ".", statement(rng))):
            assert outcome(twin, program) == outcome(mind, program), program


@pytest.mark.parametrize("path", PROGRAMS, ids=lambda path: path.stem)
def test_whole_programs_come_back(path, tmp_path):
    mind = Mind()
    mind.load(path)
    twin = reloaded(mind, tmp_path)
    assert held(twin) == held(mind)
    assert saved_text(twin._interpreter) == saved_text(mind._interpreter)


def test_a_file_in_format_1_always_loads():
    mind = Mind()
    mind.load(Path(__file__).with_name("format-1.snlog"))
    mind.tell(
        """
        expect Hunts(hoot) and Hungry(hoot) and Chance(Rain(), 0.25).
        perform believe(Owl(hoot))
        perform believe(Owl(olga))
        perform say(Owl(olga))
        expect said("hello, olga", "olga is an owl").
        perform believe(nand{Tea() or Coffee(), Asleep(hoot)})
        expect Asleep(hoot) and ~Tea().
        set-default-context myth
        expect Hunts(zeus) and unknown(Hunts(hoot)).
        """
    )
    assert printed(mind, "set-order") == ["set-order source"]


@pytest.mark.parametrize(
    "value",
    [
        "wff1",
        "wff99",
        'a "b"\n; c',
        "save",
        "and",
        "?x",
        "\u201cq\u201d",
        "3",
        2**70,
        Fraction(1, 3),
    ],
)
def test_awkward_values_survive(value, tmp_path):
    mind = Mind('P(a). whendo(Q(?x), say("new")).')
    mind.tell("R(?v).", v=value)
    mind.believe("Q(?v) and (S(?v) or T(?v))", v=value)
    twin = reloaded(mind, tmp_path)
    assert [answer["x"] for answer in twin.ask("R(?x)")] == [value]
    assert held(twin) == held(mind)
    assert printed(twin, "perform withsome(?x, R(?x), believe(Q(?x)))") == []


def test_frames_and_attached_acts_survive(tmp_path):
    mind = Mind(
        'set-mode-3\ndefine-frame greet(action whom) "I greet [whom]"\n'
        "^(attach-primaction greet greet-fn in-turn snsequence)"
    )
    program = "perform in-turn(greet(al), greet(bo))"
    assert printed(reloaded(mind, tmp_path), program) == ["I greet al", "I greet bo"]


def test_save_is_relative_to_the_file_that_names_it(tmp_path):
    (tmp_path / "main.snlog").write_text("Owl(hoot).\nsave kept.snlog\nclearkb\nload kept\n")
    mind = Mind()
    mind.load(tmp_path / "main.snlog")
    assert held(mind) == [(("Owl", "hoot"), False)]


def test_a_newer_format_is_refused_before_its_syntax_is_read(tmp_path):
    (tmp_path / "new.snlog").write_text("; saved\nformat 3\n@@ something new\n")
    with pytest.raises(InputError, match=r"new.snlog:2:1: this file is in format 3.*upgrade"):
        Mind().load(tmp_path / "new.snlog")


@pytest.fixture
def old(tmp_path):
    """A file that must be left as it is, and alone in its folder."""
    path = tmp_path / "mind.snlog"
    path.write_text(OLD)
    yield path
    assert path.read_text() == OLD
    assert list(tmp_path.iterdir()) == [path]


def test_a_full_disk_leaves_the_old_file(old, monkeypatch):
    def full(_descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(InputError, match=r"cannot write .*No space left"):
        Mind("New(file).").save(old)


def test_a_kill_leaves_the_old_file(tmp_path):
    path = tmp_path / "mind.snlog"
    path.write_text(OLD)
    script = "import os, sys, thinkaloud; os.fsync = lambda _: os._exit(9)\n"
    script += "thinkaloud.Mind('New(file).').save(sys.argv[1])"
    assert subprocess.run([sys.executable, "-c", script, path], check=False).returncode == 9
    assert path.read_text() == OLD


def test_a_sealed_mind_writes_nothing(old):
    mind = Mind()
    Driver(mind).files.sealed = True
    mind.tell(f'save "{old.as_posix()}"')
    assert old.read_text() == OLD


def test_what_is_nested_past_the_limit_loads_under_it(tmp_path):
    mind = Mind("Deep(a).", limits=Limits(nesting=5))
    for _ in range(6):
        mind.perform("withall(?x, Deep(?x), believe(Deep(f(?x))))")
    mind.save(tmp_path / "deep.snlog")
    twin = Mind(limits=Limits(nesting=5))
    twin.load(tmp_path / "deep.snlog")
    assert held(twin) == held(mind)


@pytest.mark.parametrize(("name", "cause"), [("no/x.snlog", "no folder"), (".", "not an ordinary")])
def test_bad_paths_are_named(old, name, cause):
    with pytest.raises(InputError, match=cause):
        Mind().save(old.parent / name)


def test_a_program_cannot_save_over_itself(tmp_path):
    (tmp_path / "main.snlog").write_text("save main.snlog\n")
    with pytest.raises(InputError, match="the program that is running"):
        Mind().load(tmp_path / "main.snlog")
