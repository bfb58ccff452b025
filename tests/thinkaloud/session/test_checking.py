"""`check` in the REPL."""

from pathlib import Path

SLIP = "Bird(tweety). all(x)(Brid(x) => Flies(x))."
FINDING = "Brid is tested, but nothing can make it true; did you mean Bird?"


def test_it_finds_a_slip_in_what_was_typed_and_forgets_what_was_undone(pipe):
    typed = ("Bird(tweety).", "all(x)({Bird(x),", "x != a, Brid(x)} &=> Flies(x)).")
    out = pipe(*typed, "check", "undo", "check").out
    assert out[:2] == [f"<stdin>:3:9: {FINDING}", "    x != a, Brid(x)} &=> Flies(x))."]
    assert (out[3], out[-1]) == ("1 likely mistake found.", "No likely mistakes found.")


def test_files_and_typed_statements_are_checked_as_one_program(pipe):
    Path("birds.snlog").write_text(SLIP)
    Path("more.snlog").write_text("Brid(opus).")
    out = pipe("check", "load more", "check", words="repl birds.snlog").out
    assert out[0] == f"birds.snlog:1:22: {FINDING}"
    assert not any("is tested" in line for line in out[1:])


def test_a_named_file_is_checked_without_being_run(pipe):
    Path("birds.snlog").write_text(SLIP)
    out = pipe("check birds", "Bird(tweety)?").out
    assert (out[0], out[-1]) == (f"birds.snlog:1:22: {FINDING}", "I don't know: Bird(tweety)")


def test_in_a_world_its_percepts_are_given_and_the_game_goes_on_untouched(pipe):
    game = "repl --world wumpus --cave nrac05"
    out = pipe("check", SLIP, "step 2", "check", "continue", words=game).out
    assert "No likely mistakes found." in out and f"<stdin>:2:22: {FINDING}" in out
    assert out[-1] == pipe("continue", words=game).out[-1]


def test_check_is_still_a_proposition(pipe):
    assert pipe("check.", "check => danger.", "check?", "danger?").out == ["check", "danger"]
