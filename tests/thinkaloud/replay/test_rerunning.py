"""`--verify`, `--at N --repl`, recordings of the REPL, and what a transcript may not do."""

import json
import sys
from pathlib import Path

import pytest

from acting.transcripts.logbook import Entry
from acting.transcripts.reader import read_transcript
from acting.worlds import Episode
from domains.registry import make_world
from domains.wumpus.world import AGENTS
from thinkaloud.replay.timeline import Timeline, value_at
from thinkaloud.session.game import GameSession
from thinkaloud.session.solitary import SolitarySession

OWN_WORLD = """
import pathlib
from domains.tiger.world import TigerWorld
pathlib.Path("imported").touch()
class Zoo(TigerWorld):
    pass
"""


def first(lines, kind):
    return next(line for line in lines if line.get("event") == kind)


@pytest.mark.parametrize(
    ("kind", "change", "shown"),
    [
        ("step", {"reward": 50}, "recorded: does listen (reward 50"),
        ("say", {"text": "I cheat."}, 'recorded: says "I cheat."'),
        ("perceived", {"percepts": ["Hear(left)"]}, "recorded: perceives Hear(left)"),
        ("beliefs", {"gained": []}, "recorded: beliefs.gained[0] is absent"),
        ("end", {"score": 1000}, "score 1000"),
    ],
)
def test_verify_shows_the_first_difference(command, doctored, kind, change, shown):
    lines = doctored("tiger", lambda lines: first(lines, kind).update(change))
    status, out, _ = command("replay x.jsonl --verify")
    assert status == 1 and shown in out and "  now:  " in out
    assert out.startswith(f"x.jsonl:{lines.index(first(lines, kind)) + 1}: ")


def as_first_edition(lines):
    del lines[0]["edition"]
    known = {"id", "formula", "english", "by", "premises", "rules", "place"}
    lines[1:] = [line for line in lines[1:] if line["event"] not in ("answers", "plan")]
    for line in lines:
        line.pop("aims", None)
        for change in {"gained", "reproved"} & set(line):
            line[change] = [{k: v for k, v in each.items() if k in known} for each in line[change]]


def as_later_edition(lines):
    lines[0]["edition"] += 1
    first(lines, "beliefs")["gained"][0]["mood"] = "sure"
    lines.insert(3, {"event": "dream"})


@pytest.mark.parametrize("recast", [as_first_edition, as_later_edition])
def test_another_edition_may_differ_in_what_it_knew_and_in_words_alone(command, doctored, recast):
    def verify(change):
        doctored("tiger", lambda lines: (recast(lines), change(lines)))
        return command("replay x.jsonl --verify")[:2]

    status, out = verify(lambda lines: None)
    assert status == 0 and "differ" not in out
    status, out = verify(lambda lines: first(lines, "beliefs")["gained"][0].update(english="hm"))
    assert status == 0 and "proofs or pictures first differ" in out and '"hm"' in out
    status, out = verify(lambda lines: first(lines, "beliefs")["gained"][0].update(formula="Odd"))
    assert status == 1 and "departs" in out


def test_an_edited_agent_departs_where_it_first_behaves_otherwise(command):
    plan = 'ActPlan(main(), snsequence(listen(), say("{}"), listen(), open({}))).'

    def verify(source):
        Path("a.snlog").write_text(source)
        return command("replay run.jsonl --verify --agent a.snlog")[:2]

    Path("a.snlog").write_text(plan.format("Hm.", "left"))
    command("play tiger --agent a.snlog --record run.jsonl")
    assert verify("; New lines.\nOwl(hoot).\n" + plan.format("Hm.", "left"))[0] == 0
    status, out = verify(plan.format("Ha.", "left"))
    assert status == 1 and "after step 1" in out and "rewards are the same throughout" in out
    status, out = verify(plan.format("Ha.", "right"))
    assert status == 1 and "at step 3\n  recorded: does open(left)" in out
    assert "now:      does open(right)" in out


@pytest.mark.parametrize("name", ["published", "team", "tiger"])
def test_the_past_mind_holds_what_the_transcript_says_that_it_did(command, doctored, name):
    doctored(name)
    timeline = Timeline(read_transcript("x.jsonl"))
    for step in (0, 3):
        beliefs = timeline.beliefs[timeline.thinker(step)].values()
        facts = [history for history in beliefs if history[0][1]["by"] == "taken"]
        questions = "".join(f"ask {history[0][1]['formula']}\n" for history in facts)
        out = command(f"replay x.jsonl --at {step} --repl --json", questions).out
        answers = [bool(json.loads(line)["answers"]) for line in out.splitlines()]
        assert answers == ["by" in (value_at(history, step) or {}) for history in facts]
        assert True in answers and False in answers


def test_chance_and_why_answer_as_they_did_then(command):
    Path("a.snlog").write_text("load listener")
    said = command("play tiger --seed 3 --agent a.snlog --record run.jsonl").out
    assert said.splitlines()[3].endswith("now 97%.")
    typed = "chance Tiger(left)\nwhy Growl(2, left)\nwhynot Growl(3, right)"
    out = command("replay run.jsonl --at 2 --repl --json", typed).out
    chance, why, whynot = map(json.loads, out.splitlines())
    assert chance["low"] == pytest.approx(0.85**2 / (0.85**2 + 0.15**2))
    assert why["hypotheses"] == ["Growl(2, left)"] and whynot["event"] == "whynot"


def test_playing_on_repeats_the_past_unless_a_belief_is_changed(command, doctored):
    doctored("published")
    whole = command("replay x.jsonl").out.split("\n\n")[0]
    rest = command("replay x.jsonl --at 1 --repl", "continue").out
    assert rest.count("> ") == whole.count("> ") - 1 and whole.endswith(rest.strip())

    command("play tiger --seed 3 --record run.jsonl")
    typed = "record branch.jsonl\nperform believe(Tiger(right))\ncontinue"
    assert "> open(left)" in command("replay run.jsonl --at 1 --repl", typed).out
    assert command("replay branch.jsonl --verify").status == 0


def test_a_recording_of_the_repl_replays_and_verifies_without_its_files(command):
    Path("owls.snlog").write_text("all(x)(Owl(x) => Hunts(x)).")
    Path("more.snlog").write_text("Owl(daisy).")
    typed = (
        "Owl(hoot).\nreload\nrecord run.jsonl\nload more\nOops(.).\nOwl(wol).\nundo\n"
        "load absent\nsave kept.snlog\nHunts(?who)?\nwhy Hunts(daisy)\nrecord off\nOwl(late)."
    )
    command("repl owls.snlog", typed)
    for name in ("owls", "more", "kept"):
        Path(f"{name}.snlog").unlink()
    out = command("replay run.jsonl").out
    assert "> Hunts(?who)?\nHunts(daisy)\nHunts(hoot)\n" in out and "late" not in out
    assert command("replay run.jsonl --verify").status == 0
    assert not Path("kept.snlog").exists()
    assert "Hunts(wol)" in command("replay run.jsonl --at 3 --repl", "Hunts(?x)?").out
    assert "Hunts(wol)" not in command("replay run.jsonl --at 4 --repl", "Hunts(?x)?").out


def test_a_guess_at_a_misspelt_name_is_shown_but_not_recorded(command):
    shown = command("repl", "record run.jsonl\nBreezy(a).\nBreezey(a)?")
    assert "did you mean Breezy?" in shown.out + shown.err
    assert "did you mean" not in Path("run.jsonl").read_text()


def test_a_recording_from_mid_game_has_what_was_typed_between_steps(command):
    typed = (
        "step 2\nrecord run.jsonl\nthink 3\nperform left()\nOwl(hoot).\nbreak right()\ncontinue\n"
        "Facing(?way)?\nunbreak\nstep 3"
    )
    command("repl --world wumpus --cave nrac05", typed)
    assert ">>> perform left()\n> left\n" in command("replay run.jsonl").out
    assert command("replay run.jsonl --verify").status == 0
    assert "steps 2 to" in command("replay run.jsonl --at 1").err
    assert command("replay run.jsonl --at 2 --repl", "expect unknown(Owl(hoot))").status == 0
    assert command("replay run.jsonl --at 4 --repl", "expect Owl(hoot)").status == 0


def test_answers_about_conflicts_and_ctrl_c_are_replayed(command):
    session = SolitarySession(lambda event: None)
    session.arbiter = lambda candidates: candidates[:1]
    session.open()
    session.enter("record chose.jsonl\nP().\n~P().\nP()?\nrecord off")
    assert "> P()?\n~P()" in command("replay chose.jsonl").out
    assert command("replay chose.jsonl --verify").status == 0

    game = GameSession(lambda event: None, Episode(make_world("tiger"), seed=3), reacts=False)
    game.open()
    for entry in (
        Entry("record cut.jsonl"),
        Entry("continue", paused=9),
        Entry("Growl(?n, ?d)?"),
    ):
        game.follow(entry)
    game.close()
    assert read_transcript("cut.jsonl").end["stopped"] == "person"
    assert command("replay cut.jsonl --verify").status == 0


def test_reload_ends_a_recording(command):
    out = command("repl --world tiger", "record run.jsonl\nstep\nreload\nstep 2").out
    assert "Recorded in run.jsonl" in out
    assert "(1 action)" in command("replay run.jsonl --verify").out


def test_a_world_of_ones_own_is_imported_only_when_the_user_names_it(command):
    Path("zoo.py").write_text(OWN_WORLD)
    command("play zoo:Zoo --record run.jsonl")
    Path("imported").unlink()
    del sys.modules[
        next(name for name in sys.modules if name.split(".")[-1] == "zoo" and "domains" not in name)
    ]
    assert command("replay run.jsonl").status == command("replay run.jsonl --html x").status == 0
    for words in ("--verify", "--repl", "--verify --agent listener"):
        status, _, err = command(f"replay run.jsonl {words}")
        assert status == 2 and "--world" in err
    assert not Path("imported").exists()
    assert command("replay run.jsonl --verify --world zoo:Zoo").status == 0
    assert Path("imported").exists()


@pytest.mark.parametrize("statement", ["load secret", "demo secret", "save out", "show out.dot"])
def test_a_recorded_agent_reaches_no_file(command, doctored, statement):
    Path("secret.snlog").write_text('perform say("the secret")')

    def plant(lines):
        agent = lines[0]["agent"]
        agent["sources"][agent["file"]] += f"\n{statement}\n"

    doctored("tiger", plant)
    status, out, err = command("replay x.jsonl --verify")
    # A `save` is passed over in silence; the others change the run, or are refused.
    assert (status == 0) == (statement == "save out")
    assert "the secret" not in out + err
    assert sorted(path.name for path in Path().iterdir()) == ["secret.snlog", "x.jsonl"]


@pytest.mark.parametrize("world", ["", "--world tiger"])
def test_recorded_statements_reach_no_file(command, doctored, world):
    command(f"repl {world}", "record run.jsonl")
    Path("secret.snlog").write_text("Secret(mine).")
    attempts = ["load secret", "save out", "show out.dot", "record out.jsonl"]
    typed = [
        {"text": text, "file": "<repl>", "line": 1}
        for text in (*attempts, "reload fresh", "reload", *attempts)
    ]
    doctored("run.jsonl", lambda lines: lines[0]["repl"].update(earlier=typed, load=["secret"]))
    assert command("replay x.jsonl --repl", "expect unknown(Secret(mine))").status == 0
    assert sorted(path.name for path in Path().iterdir()) == [
        "run.jsonl",
        "secret.snlog",
        "x.jsonl",
    ]
    assert command("replay x.jsonl --repl", "load secret\nexpect Secret(mine)").status == 0


@pytest.mark.parametrize(
    "options",
    [{"cave": str(AGENTS.parent / "caves" / "nrac05.cave")}, {"cave": [7]}, {"team": 3}, {"x": 1}],
)
def test_recorded_options_are_checked(command, doctored, options):
    doctored("published", lambda lines: lines[0]["options"].update(options))
    status, _, err = command("replay x.jsonl --verify")
    assert status == 2 and err.startswith("x.jsonl:1:")


def test_a_source_that_is_missing_is_named(command, doctored):
    doctored("published", lambda lines: lines[0]["agent"]["sources"].pop("cave.snlog"))
    status, _, err = command("replay x.jsonl --verify")
    assert status == 2 and "cave.snlog is not among the files" in err


def test_recorded_limits_may_be_lower_than_the_users_but_not_higher(command):
    Path("a.snlog").write_text(
        "ActPlan(main(), snsequence(listen(), spin())). ActPlan(spin(), spin())."
    )
    command("play tiger --agent a.snlog --limit acts=200 --record run.jsonl")
    assert command("replay run.jsonl --verify").status == 0
    assert "did 100 acts" in command("replay run.jsonl --verify --limit acts=100").out


def test_a_recording_has_presumptions_with_their_proofs_and_why_they_went(command):
    typed = (
        "record run.jsonl\nnormally birds: Bird(?x) => Flies(?x)\nBird({a, b}).\nFlies(a)?\n"
        "~Flies(a).\nFlies(b).\nabandon birds\nundo\nFlies(?x)?"
    )
    command("repl", typed)
    lines = [json.loads(line) for line in Path("run.jsonl").read_text().splitlines()]

    def entries(kind, field):
        return [(each["formula"], each[field]) for line in lines for each in line.get(kind, ())]

    default = "normally(Bird(?x) => Flies(?x))"
    assert {(default, "default"), ("Flies(a)", "rule")} <= set(entries("gained", "by"))
    assert entries("reproved", "by") == [("Flies(b)", "told")]
    assert entries("dropped", "why") == [("Flies(a)", "lapsed"), (default, "disbelieved")]
    assert "Flies(a), presumably" in command("replay run.jsonl").out
    assert command("replay run.jsonl --verify").status == 0
