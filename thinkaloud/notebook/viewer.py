"""A game as the viewer, in a frame that can reach neither the notebook nor its kernel."""

from __future__ import annotations

import io
from contextlib import redirect_stdout
from copy import copy
from html import escape
from weakref import WeakKeyDictionary, proxy

from acting.events import Json
from acting.transcripts.logbook import Logbook
from acting.transcripts.reader import Transcript, parse_transcript
from acting.transcripts.writer import as_line
from acting.worlds.episode import Episode
from acting.worlds.events import Ending
from kr.errors import InputError
from thinkaloud.notebook.markup import FAINT, Bundle, bundle, element
from thinkaloud.replay.page import page_of
from thinkaloud.replay.timeline import Timeline
from thinkaloud.session.recording import recorder_of
from thinkaloud.session.wording import counted, result_line

_FRAME = "width:100%;height:640px;border:1px solid #8886;box-sizing:border-box;resize:vertical"
# The page takes its colour scheme from its frame.
_THEMES = (
    "<style>[data-jp-theme-light=true] .thinkaloud iframe{color-scheme:light}"
    "[data-jp-theme-light=false] .thinkaloud iframe{color-scheme:dark}</style>"
)
# Or a `#fragment` of the page would be taken for one of the notebook's address, and refused.
_BASE = '<base href="about:srcdoc">'
_ADVICE = "To have it recorded as it is played, make it with `watch(Episode(...))`."


class Tape:
    """A recording in memory, which can be shown while it goes on."""

    def __init__(self, log: Logbook) -> None:
        self._log = log
        self._lines: list[Json] = []
        self._recorder = recorder_of(log, self._lines.append)

    def so_far(self) -> Transcript:
        # Only closing brings a recorder up to date, so a copy is closed, and its end taken off.
        on_entry = self._log.on_entry
        copy(self._recorder).close()
        self._log.on_entry = on_entry
        text = "\n".join(map(as_line, self._lines))
        self._lines.pop()
        return parse_transcript(text, "<game>")


#: The games that are being recorded. A tape holds its game, so it must not be held from here.
_tapes: WeakKeyDictionary[Episode, Tape] = WeakKeyDictionary()


def record(log: Logbook) -> Tape:
    assert log.episode is not None
    _tapes[log.episode] = proxy(tape := Tape(log))
    return tape


def episode_viewer(episode: Episode) -> Bundle:
    ending = episode.ending()
    summary = _result(ending) if episode.is_over else _progress(ending)
    try:
        tape = _tapes.get(episode) or _played_again(episode)
        return transcript_viewer(tape.so_far(), summary)
    except Exception as problem:
        # Copying and replaying the user's world may raise anything.
        text = f"{summary}\nThis game cannot be shown: {problem}. {_ADVICE}"
        return bundle(text, element("div", text))


def transcript_viewer(transcript: Transcript, summary: str = "") -> Bundle:
    timeline = Timeline(transcript)
    frame = (
        f'<iframe sandbox="allow-scripts" title="The viewer" style="{_FRAME}" '
        f'srcdoc="{escape(_BASE + page_of(timeline))}"></iframe>'
    )
    summary = summary or timeline.title
    return bundle(summary, _THEMES + frame + element("div", summary, FAINT))


def ending_text(ending: Ending) -> Bundle:
    return bundle(_result(ending), element("div", _result(ending)))


def _played_again(episode: Episode) -> Tape:
    """Recording every game would slow them all, and the same seed gives the same game."""
    ending = episode.ending()
    with redirect_stdout(io.StringIO()):
        twin = episode.again()
        tape = Tape(Logbook(twin))
        for action in ending.actions:
            if (stepped := twin.step()) is None or stepped.action != action:
                raise InputError("it goes otherwise when it is played again from its seed")
        if episode.is_over and ending.stopped != "error":
            twin.step()
    if twin.scores != ending.scores:
        raise InputError("it scores otherwise when it is played again from its seed")
    return tape


def _result(ending: Ending) -> str:
    return result_line(ending.outcome, str(ending.score), len(ending.actions))


def _progress(ending: Ending) -> str:
    done = counted(len(ending.actions), "action")
    return f"Score {ending.score} after {done}. `play()` goes on to the end."
