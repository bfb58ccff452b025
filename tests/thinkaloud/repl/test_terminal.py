"""The REPL through a real pseudo-terminal. Each step waits for the prompt, never for a clock."""

import json
import re
from itertools import combinations

import pytest

# prompt_toolkit switches bracketed paste on while it reads an entry, and off afterwards.
READING, DONE_READING = "\x1b[?2004h", "\x1b[?2004l"
UP, CTRL_C, CTRL_D, ALT_ENTER = "\x1b[A", "\x03", "\x04", "\x1b\r"
COLOUR = re.compile(r"\x1b\[(?:\d+;)*[39][0-7](?:;\d+)*m")


def plain(text):
    return re.sub(r"\x1b\[[\d;?]*[A-Za-z]|\r", "", text)


class Terminal:
    def __init__(self, child):
        self.child = child
        self.greeting = self.printed()

    def printed(self):
        self.child.expect_exact(READING)
        return plain(self.child.before).strip()

    def submit(self, keys):
        self.child.send(keys)
        self.child.expect_exact(DONE_READING)
        self.echo = self.child.before

    def type(self, keys):
        """Type, press Enter, and give what is printed before the next prompt."""
        self.submit(f"{keys}\r")
        return self.printed()

    def complete(self, begun, expected):
        self.child.send(f"{begun}\t")
        self.child.expect_exact(expected)

    def interrupt(self, statement, sign_of_work):
        self.submit(f"{statement}\r")
        self.child.expect_exact(sign_of_work)
        self.child.sendintr()
        return self.printed()

    def leave(self, keys):
        self.child.send(keys)
        self.child.read()
        return self.child.wait()


@pytest.fixture
def terminal(spawn):
    return lambda words="", screen=(24, 80), **env: Terminal(spawn(words, screen, **env))


def test_editing(terminal):
    screen = terminal()
    assert "help" in screen.greeting
    assert screen.type("all(x)(Owl(x) =>\rHuntsMice(x)).") == ""
    assert COLOUR.search(screen.echo)
    assert screen.type("Owl(hoot)\r.") == ""
    screen.complete("Hunts", "Mice")
    assert screen.type("(?who)?") == "HuntsMice(hoot)"
    screen.complete("list-a", "sserted-wffs")
    assert "Owl(hoot)" in screen.type("")
    assert screen.type(f"expect Owl(hoot){ALT_ENTER}and HuntsMice(hoot)") == ""

    assert screen.type("say(hi).").endswith("perform say(hi)")
    assert "full stop is missing" in screen.type("Owl(pip)\r")
    assert "expected `)`" in screen.type("Owl(pip\r")
    screen.submit(f"Owl(pip).{CTRL_C}")
    assert screen.printed() == ""
    assert screen.type("\x1b[200~Owl(zed).\rundo\rOwl(?x)?\x1b[201~").endswith("\nOwl(hoot)")
    assert screen.type("Owl(hoot)?") == screen.type(UP) == "Owl(hoot)"
    assert screen.leave(CTRL_D) == 0

    again = terminal(NO_COLOR="1")
    again.child.expect_exact(">")
    assert again.type(UP) == "I don't know: Owl(hoot)"
    assert not COLOUR.search(again.echo)
    assert again.leave("Owl(pip)\rquit\r") == 0


def test_being_asked_what_to_give_up(terminal):
    screen = terminal()
    screen.type("a. a => b.")
    assert re.findall(r"\d\. (.*)  ", screen.type("~b.")) == ["a", "a => b", "~b"]
    assert "Called off" in screen.type("")
    assert screen.type("b?") == "b"
    screen.type("~b.")
    assert "from 1 to 3" in screen.type("4")
    assert screen.type("2").startswith("I give up a => b")
    assert screen.type("a? b?") == "a\n~b"

    screen.type("br-mode auto. br-tie-mode manual. set-order null-order. c. ~c.")
    assert "tie" in screen.type("c?")
    assert screen.type("2").endswith("\nc")


def test_ctrl_c_leaves_the_mind_as_it_was(terminal, tmp_path):
    holes, pigeons = range(13), range(14)
    puzzle = ["or{" + ", ".join(f"In({p}, {h})" for h in holes) + "}." for p in pigeons]
    puzzle += [
        f"nand{{In({p}, {h}), In({q}, {h})}}." for h in holes for p, q in combinations(pigeons, 2)
    ]
    last = puzzle.pop(0)
    (tmp_path / "hard.snlog").write_text("\n".join([*puzzle, "perform say(solving)", last]))
    screen = terminal("repl --limit solver_seconds=600 --limit acts=1e9")
    screen.type("a. ActPlan(spin(), spin()).")
    spinning = "perform snsequence(believe(~a), say(spinning), spin())"
    assert "Interrupted" in screen.interrupt(spinning, "spinning")
    assert "Interrupted" in screen.interrupt("load hard.snlog", "solving")
    assert screen.type("a? In(1, 1) or ~In(2, 1)?").startswith("a\nI don't know")

    screen.type("all(n)(ActPlan(wait(n), first(if(n > 0, wait(n - 1))))).")
    screen.submit("perform snsequence(say(busy), wait(5000))\r")
    screen.child.expect_exact("busy")
    assert screen.leave(CTRL_D) == 0


def test_ctrl_c_only_pauses_a_game(terminal, tmp_path):
    (tmp_path / "dizzy.snlog").write_text("ActPlan(main(), snsequence(left(), main())).")
    screen = terminal("repl --world wumpus --agent dizzy.snlog --max-actions 100000000")
    paused = re.search(r"Paused after (\d+) action", screen.interrupt("continue", "> left"))
    assert f"Paused after {int(paused[1]) + 1} actions" in screen.type("step")
    assert "dizzy>" in plain(screen.echo)


FACTS = " ".join(f"T(t{number})." for number in range(200))
HUGE = "T(?w) and T(?x) and T(?y) and T(?z)?"


def test_a_question_with_very_many_answers_shows_a_screenful(terminal, command, folder):
    (folder / "t.snlog").write_text(FACTS)
    for rows in (12, 40):
        screen = terminal(f"repl t.snlog --record {rows}.jsonl", (rows, 80))
        *answers, count, advice = screen.type(HUGE).splitlines()
        assert rows - 6 < len(set(answers)) < rows - 3
        assert count == f"That is {len(answers)} of more than 1,000 answers."
        more = screen.type(advice.partition(": ")[2]).splitlines()
        assert len(more) == 2000 and more[: len(answers)] == answers
        assert screen.type("T(?x)?").splitlines() == command("repl t.snlog", "T(?x)?").out.split()
        assert screen.leave(CTRL_D) == 0
    assert (folder / "12.jsonl").read_text() == (folder / "40.jsonl").read_text()
    assert command("replay 12.jsonl --verify").status == 0


def test_json_at_a_terminal_has_every_answer(terminal, folder):
    (folder / "t.snlog").write_text(FACTS + " U(a). U(b). U(c). U(d). U(e). U(f).")
    printed = terminal("repl t.snlog --json").type("T(?x) and U(?y)?")
    assert len(json.loads(printed)["answers"]) == 1200
