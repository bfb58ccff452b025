"""What a person did to a run. With the seed, that is enough to run it again."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from acting.driver import Driver
from acting.events import Event, Perceived, Said
from acting.mind import Mind
from acting.worlds.episode import Episode
from acting.worlds.events import Stepped
from kr.errors import ThinkaloudError
from kr.knowledge import Hypothesis

SOLE_ACTOR = "agent"
_EVENTS_REMEMBERED = 1000


@dataclass
class Entry:
    """Something typed, with the files that it read and the answers given about its conflicts.

    `paused` is how many moves of a game it had made when Ctrl-C stopped it, and `most` how
    many answers a question had given when it was cut off.
    """

    text: str
    file: str = "<repl>"
    line: int = 1
    choices: list[list[int]] = field(default_factory=list)
    sources: dict[str, str] = field(default_factory=dict)
    loads: dict[tuple[str, str], str] = field(default_factory=dict)
    paused: int | None = None
    most: int | None = None
    error: str | None = None


@dataclass
class Opening(Entry):
    """How a REPL began: the `files` that it ran, and whether its agent then `reacted`."""

    text: str = ""
    files: Sequence[str] = ()
    reacted: bool = False


class Logbook:
    """Follows a game, or a mind with no world. It costs little, so a REPL always keeps one.

    A mind is given as a function, since a `reload` may put a new one in its place.
    """

    def __init__(self, subject: Episode | Callable[[], Mind], seed: int = 0) -> None:
        self._subject = subject
        self.episode = subject if isinstance(subject, Episode) else None
        self.seed = self.episode.seed if self.episode else seed
        self.entries: list[Entry] = []
        #: What has been sensed and said since the last action, for a recording that begins now.
        self.lately: deque[tuple[str, Event]] = deque(maxlen=_EVENTS_REMEMBERED)
        #: The entry that is being obeyed, and the moves that it has made.
        self.current: Entry | None = None
        self.moves = 0
        self.on_move: Callable[[], None] = lambda: None
        #: Called when an entry is done, or with None if it was struck out.
        self.on_entry: Callable[[Entry | None], None] = lambda _entry: None
        if self.episode:
            self.episode.subscribe(self._remember, Perceived, Said, Stepped)

    @property
    def minds(self) -> dict[str, Mind]:
        subject = self._subject
        return subject.minds if isinstance(subject, Episode) else {SOLE_ACTOR: subject()}

    @contextmanager
    def obeying(self, entry: Entry) -> Iterator[None]:
        """Note that the block does what the entry says."""
        before = {
            name: (dict(Driver(mind).files.sources), dict(Driver(mind).files.loads))
            for name, mind in self.minds.items()
        }
        self.current, self.moves = entry, 0
        try:
            yield
        except ThinkaloudError as error:
            entry.error = str(error)
            raise
        except KeyboardInterrupt:
            self.strike_out()
            raise
        finally:
            for name, (sources, loads) in before.items():
                files = Driver(self.minds[name]).files
                entry.sources |= {k: v for k, v in files.sources.items() if sources.get(k) != v}
                entry.loads |= {k: v for k, v in files.loads.items() if loads.get(k) != v}
            kept, self.current = self.current, None
            if kept:
                self.entries.append(kept)
            self.on_entry(kept)

    def strike_out(self) -> None:
        """Leave out the current entry, unless it is the first or has moved the game on."""
        if self.entries and not self.moves:
            self.current = None

    def chose(self, candidates: Sequence[Hypothesis], chosen: Sequence[Hypothesis]) -> None:
        if self.current:
            self.current.choices.append([candidates.index(each) for each in chosen])

    def abridged(self, answers: int) -> None:
        if self.current:
            self.current.most = answers

    def moved(self, is_interrupted: bool) -> bool:
        """Count a move. Gives whether to pause: for Ctrl-C now, or for one that was recorded."""
        self.moves += 1
        self.on_move()
        if self.current and is_interrupted:
            self.current.paused = self.moves
        return is_interrupted or (self.current is not None and self.current.paused == self.moves)

    def _remember(self, actor: str, event: Event) -> None:
        if isinstance(event, Stepped):
            self.lately.clear()
        else:
            self.lately.append((actor, event))
