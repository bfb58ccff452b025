"""A session with no terminal: text in, events out."""

import io
import json
import os
import signal
import sys

import pytest

from acting.transcripts.reader import read_transcript
from acting.worlds import Episode
from domains.registry import make_world
from kr.limits import Limits
from thinkaloud.replay.reopening import reopen
from thinkaloud.replay.rerun import Rerun
from thinkaloud.session.events import Abridged, Errored, GameOver, Mapped, Note
from thinkaloud.session.game import GameSession
from thinkaloud.session.solitary import SolitarySession


@pytest.fixture
def converse(folder, monkeypatch):
    """Enters text with the streams closed, and with no way to a terminal's size or to signals."""

    def run(make_session, text):
        events, closed = [], io.StringIO()
        closed.close()
        with monkeypatch.context() as patch:
            for name in ("stdin", "stdout", "stderr"):
                patch.setattr(sys, name, closed)
            patch.delattr(signal, "signal")
            patch.setattr(os, "get_terminal_size", lambda *_: pytest.fail("asked for a size"))
            session = make_session(events.append)
            session.open()
            session.enter(text)
            session.close()
        assert json.dumps([event.as_json() for event in events])
        return events

    return run


def of(kind, events):
    return [event for event in events if isinstance(event, kind)]


def cassie(listener):
    return GameSession(listener, Episode(make_world("wumpus", cave="nrac05"), seed=10))


def test_a_mind_alone(converse):
    text = "record r.jsonl\nOwl(hoot).\nOwl(?x)?\nOwl(.\nundo\nreload fresh\nhelp\nquit\na?"
    events = converse(SolitarySession, text)
    assert [each.details()["answers"] for each in events if each.name == "answer"] == [
        ["Owl(hoot)"]
    ]
    assert [each.error.place.line for each in of(Errored, events)] == [4]
    assert {"Undone: Owl(hoot).", "Recorded in r.jsonl."} < {each.text for each in of(Note, events)}


def test_a_game_and_its_replay(converse):
    events = converse(cassie, "record r.jsonl\nstep 2\nmap\nmap real\nstack\nthink\ncontinue")
    assert of(Errored, events) == []
    assert [each.is_real for each in of(Mapped, events)] == [False, True]
    (over,) = of(GameOver, events)
    steps = [each.as_json() for each in events if each.as_json()["event"] == "step"]
    assert [step["action"] for step in steps] == over.ending.actions != []

    def reopened(listener):
        session = reopen(Rerun(read_transcript("r.jsonl"), Limits()), 3)
        session.listener = listener
        return session

    assert of(GameOver, converse(reopened, "continue"))[0].ending == over.ending


def test_a_face_can_pause_a_game_but_not_a_statement():
    answers = []

    def listen(event):
        if event.as_json()["event"] in ("step", "answer"):
            answers.extend([session.pause(), session.pause()])

    session = cassie(listen)
    session.open()
    session.enter("continue\nIn(?room)?")
    assert answers == [True, False, False, False]
    assert len(session.log.episode.ending().actions) == 1


@pytest.mark.parametrize("make_session", [SolitarySession, cassie])
def test_only_a_question_with_no_number_of_its_own_is_abridged(make_session):
    events = []
    session = make_session(events.append)
    session.open()
    session.most_answers = 3
    events.clear()
    session.enter("T(a). T(b). T(c).\nT(?x)?\nT(d). T(e).\nT(?x)?(4)\nT(?x)?(3)\naskwh T(?x)")
    assert [len(each.as_json()["answers"]) for each in events] == [3, 4, 3, 3]
    assert of(Abridged, events) == events[-1:]


def test_wherever_an_interruption_lands_undo_and_the_mind_agree():
    def interrupt_at(call):
        def trace(frame, *_):
            nonlocal call
            call -= "history" in frame.f_back.f_code.co_filename
            if call == 0:
                raise KeyboardInterrupt

        return trace

    for call in range(1, 100):
        events = []
        session = SolitarySession(events.append)
        session.open()
        session.enter("a.")
        before = sys.gettrace()
        sys.settrace(interrupt_at(call))
        session.enter("b.")
        sys.settrace(before)
        if not events:
            break
        session.enter("b?\nundo\na?")
        interrupted, b, undone, a = (each.as_json() for each in events)
        assert interrupted["lines"] == ["Interrupted. The mind is as it was."]
        assert (b["answers"], undone["lines"], a["answers"]) == ([], ["Undone: a."], [])
    assert 5 < call < 99
