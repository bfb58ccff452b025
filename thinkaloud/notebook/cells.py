"""Sessions whose entries come a cell at a time. A cell is all or nothing, to be run again."""

from __future__ import annotations

from itertools import takewhile
from weakref import WeakSet

from IPython.display import display

from acting.answers import Explanation
from acting.events import Answered, Event
from acting.mind import Mind
from acting.planned import Planned
from acting.transcripts.logbook import Entry
from acting.worked import WorkedChance
from acting.worlds.episode import Episode
from kr.errors import InputError, ThinkaloudError
from thinkaloud.notebook import tables, viewer
from thinkaloud.notebook.display import bundle_of
from thinkaloud.notebook.markup import MOST_ROWS, Bundle
from thinkaloud.repl.interrupts import interruptible
from thinkaloud.session.base import Session
from thinkaloud.session.entries import gather
from thinkaloud.session.events import Abridged, Errored, GameOver, InGame, Note
from thinkaloud.session.game import GameSession
from thinkaloud.session.solitary import SolitarySession
from thinkaloud.session.wording import SHOWN
from thinkaloud.views.lines import LineView
from thinkaloud.views.output import Output

# Each is kept alive by its mind or game, to which it listens.
_sessions: WeakSet[CellSession] = WeakSet()


def session_of(subject: Mind | Episode) -> CellSession:
    if not isinstance(subject, Mind | Episode):
        raise InputError(f"expected a Mind or an Episode, not {type(subject).__name__}")
    for session in _sessions:
        if session.subject is subject:
            return session
    session = _OfMind(subject) if isinstance(subject, Mind) else _OfGame(subject)
    _sessions.add(session)
    return session


class CellSession(Session):
    """It also shows what Python cells make its subject say."""

    @property
    def subject(self) -> Mind | Episode:
        return self.log.episode or self.mind

    def _prepare(self) -> None:
        self._view = LineView(Output(as_json=False))
        self._stop: BaseException | None = None
        self._is_in_cell = False

    def _open_to_cells(self) -> None:
        del self.commands["quit"], self.commands["exit"]
        self.most_answers = MOST_ROWS
        self._silently(self._opening())

    def run_cell(self, text: str, name: str) -> BaseException | None:
        """Gives the error or the interruption that stopped it. Line 1 is that of `%%snlog`."""
        earlier, progress = (
            {id(each): each for each in self.history.changes},
            self._world_progress(),
        )
        self._stop, self._is_in_cell = None, True
        with interruptible(self.pause):
            try:
                self._obey_cell(text, name)
            except KeyboardInterrupt as interruption:
                self._stop = interruption
            finally:
                self._is_in_cell = False
            stop, self._stop = self._stop, None
            self._view.flush()
            if stop is not None and progress == self._world_progress():
                news = takewhile(lambda each: id(each) not in earlier, self.history.changes[::-1])
                if count := len(list(news)):
                    self._silently(Entry(f"undo {count}", name))
                if count or not isinstance(stop, ThinkaloudError):
                    stop.add_note("The mind is as it was before this cell.")
        return stop

    def pause(self) -> bool:
        """A game or a search stops where it can, but the rest of the cell must not run."""
        if self._is_in_cell:
            self._stop = KeyboardInterrupt()
            return super().pause()
        # The cell is being taken back.
        return True

    def _obey_cell(self, text: str, name: str) -> None:
        for entry in gather(text.rstrip().split("\n"), self.commands, name, first_line=2):
            if self.follow(entry):
                raise KeyboardInterrupt
            if self._stop is not None:
                return
            self._point_out_act(entry.text)

    def _silently(self, entry: Entry) -> None:
        listener, self.listener = self.listener, lambda _event: None
        try:
            self.follow(entry)
        finally:
            self.listener = listener

    def _display(self, event: Event) -> None:
        if isinstance(event, Errored):
            self._stop = event.error
        elif self._stop is not None and isinstance(event, Note) and event.tone == "alert":
            pass  # The cell's own error will say that it was interrupted.
        elif drawn := _drawn(event.event if isinstance(event, InGame) else event):
            self._view.flush()
            _publish(drawn)
        else:
            self._view.show(event)


def _publish(drawn: Bundle) -> None:
    display(drawn, raw=True)  # type: ignore[no-untyped-call,unused-ignore]


def _drawn(event: Event) -> Bundle | None:
    if isinstance(event, Answered):
        return tables.answered_table(event)
    if isinstance(event, Abridged):
        return tables.abridged_table(event)
    return bundle_of(event) if isinstance(event, Explanation | Planned | WorkedChance) else None


class _OfMind(CellSession, SolitarySession):
    def __init__(self, mind: Mind) -> None:
        self._prepare()
        self._given = [mind]
        super().__init__(self._display)
        self._open_to_cells()

    def _new_mind(self) -> Mind:
        """The first is the user's own. Only `reload` asks for another."""
        if not self._given:
            return super()._new_mind()
        self._given[0].subscribe(self._show, *SHOWN)
        return self._given.pop()


class _OfGame(CellSession, GameSession):
    def __init__(self, episode: Episode) -> None:
        self._prepare()
        is_new = not episode.ending().actions
        super().__init__(self._display, episode, reacts=False)
        self._open_to_cells()
        del self.commands["reload"]
        self._tape = viewer.record(self.log) if is_new else None

    def _is_moving(self) -> bool:
        return not self._is_in_cell or super()._is_moving()

    def _display(self, event: Event) -> None:
        super()._display(event)
        if isinstance(event, GameOver):
            _publish(viewer.episode_viewer(self._episode))
