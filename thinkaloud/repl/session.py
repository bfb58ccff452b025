"""A conversation with a mind: each statement all or nothing, and each change open to `undo`."""

from __future__ import annotations

import os
import sys
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from difflib import get_close_matches
from typing import TYPE_CHECKING

from acting.driver import Driver
from acting.events import Listed
from acting.mind import Mind
from acting.transcripts import logbook
from kr.errors import InputError, ParseError, Place, ThinkaloudError
from kr.knowledge import Arbiter, Hypothesis
from kr.statements import Statement, with_terms
from kr.syntax import COMMANDS, parse_program
from kr.terms import Term
from thinkaloud.exits import INTERRUPTED, as_error
from thinkaloud.output import Output
from thinkaloud.repl.arguments import count_in, take_nothing
from thinkaloud.repl.entries import Entry, command_in
from thinkaloud.repl.history import History
from thinkaloud.repl.interrupts import interruptible

if TYPE_CHECKING:
    from thinkaloud.replay.recording import Recording

GAME_COMMANDS = ("step", "think", "continue", "break", "unbreak", "stack", "map", "inside")
_LABEL_WIDTH = 100


class CalledOff(Exception):
    """The user chose to take a statement back rather than give anything up."""


class Session(ABC):
    """`status` is the worst exit status so far. A terminal sets `arbiter`; a pipe has nobody."""

    log: logbook.Logbook

    def __init__(self, output: Output) -> None:
        self.output = output
        self.source = "<repl>"
        self.arbiter: Arbiter | None = None
        self.status = 0
        self.has_quit = False
        self.history = History(self.world_progress)
        self.commands: dict[str, Callable[[str], None]] = {
            "help": self._help,
            "undo": self._undo,
            "reload": self.reload,
            "record": self._record,
            "quit": self._quit,
            "exit": self._quit,
        }
        self._given_up: list[Term] = []
        self._recording: Recording | None = None

    @property
    @abstractmethod
    def mind(self) -> Mind:
        """The mind that statements go to."""

    @property
    def driver(self) -> Driver:
        return Driver(self.mind)

    @property
    @abstractmethod
    def name(self) -> str:
        """What the prompt calls it."""

    @abstractmethod
    def begin(self) -> None:
        """Do what the command line asked for, before the first entry."""

    @abstractmethod
    def reload(self, argument: str) -> None:
        """Read the files again. If that fails, nothing changes."""

    @abstractmethod
    def invitation(self) -> str:
        """A first thing to try."""

    @abstractmethod
    def opening(self) -> logbook.Opening:
        """What `begin` does, for the log."""

    def open(self, record: str | None = None) -> bool:
        """Begin, unless that has been done, and record in a file. True if Ctrl-C cut it short."""
        was_interrupted = not self.log.entries and self.follow(self.opening())
        if record is not None:
            self._record(f'"{record}"')
        return was_interrupted

    def close(self) -> None:
        """End the recording, if there is one."""
        recording, self._recording = self._recording, None
        if recording:
            recording.close()
            self.note(f"Recorded in {recording.path}.", "dim")

    def world_progress(self) -> int:
        """Grows when a world has seen an act, which nothing can take back."""
        return 0

    def enter(self, entry: Entry) -> bool:
        """Obey one entry, and say whether Ctrl-C cut it short."""
        return self.follow(logbook.Entry(entry.text, self.source, entry.line))

    def follow(self, entry: logbook.Entry) -> bool:
        """The same for an entry of the log, which may come from a transcript."""

        def work() -> None:
            with self.log.obeying(entry):
                if isinstance(entry, logbook.Opening):
                    self.begin()
                else:
                    self._obey(Entry(entry.text, entry.line))

        was_interrupted = self.guarded(work)
        if self._recording and not self._recording.goes_on_with(self.log):
            self.guarded(self.close)
        return was_interrupted

    def guarded(self, work: Callable[[], None]) -> bool:
        """Do some work, and report whatever stops it. True if that was Ctrl-C."""
        progress = self.world_progress()
        try:
            with interruptible():
                work()
        except KeyboardInterrupt:
            self.status = INTERRUPTED
            kept = " The mind is as it was." if progress == self.world_progress() else ""
            self.note(f"Interrupted.{kept}", "yellow")
            return True
        except CalledOff:
            self.note("Called off. The mind is as it was.", "dim")
        except BrokenPipeError:
            raise
        except (ThinkaloudError, OSError, MemoryError) as problem:
            self._report(as_error(problem))
        except Exception as fault:
            # A fault of ours must not cost the user all that they have typed.
            self._report(ThinkaloudError(f"a fault in thinkaloud stopped this: {fault!r}"))
        finally:
            sys.stdout.flush()
        return False

    def note(self, text: str, style: str | None = None) -> None:
        """Print what the REPL itself has to say."""
        if self.output.as_json:
            self.output.event(Listed(text.split("\n")))
        else:
            self.output.line(text, style)

    def load(self, file: str) -> None:
        """Run a file that the command line named. It is part of the start, so not for `undo`."""
        self._appoint_arbiter(())
        self.mind.load(file)

    def run(self, statement: Statement, given_up: Sequence[Term] = ()) -> None:
        """Run a statement. A conflict costs what is in `given_up`, before anyone is asked."""
        try:
            statement = with_terms(statement, self.driver.resolve)
        except ThinkaloudError as error:
            raise error.at(statement.place) from None
        self._appoint_arbiter(given_up)
        self.history.record(self.driver, statement, self._given_up, self.execute)

    def execute(self, statement: Statement) -> None:
        self.driver.run(statement)

    def _obey(self, entry: Entry) -> None:
        if command := command_in(entry.text, self.commands):
            self.commands[command[0]](command[1])
            return
        limits = self.driver.limits
        try:
            statements = parse_program(entry.text, self.source, limits, entry.line)
        except ParseError as error:
            raise self._as_misspelt_command(entry) or error from None
        for statement in statements:
            self.run(statement)

    def _as_misspelt_command(self, entry: Entry) -> InputError | None:
        word = next(iter(entry.text.split()), "")
        place = Place(self.source, entry.line)
        if word in GAME_COMMANDS and word not in self.commands:
            return InputError(
                f"`{word}` needs a world: try `thinkaloud repl --world wumpus`", place
            )
        if word.removesuffix("()") in ("help", "quit", "exit") and word.endswith("()"):
            return InputError(f"`{word[:-2]}` takes no brackets", place)
        close = get_close_matches(word, self.commands, n=1, cutoff=0.75)
        if close and word.isalpha() and word not in self.commands and word not in COMMANDS:
            return InputError(f"`{word}` is not a command; did you mean `{close[0]}`?", place)
        return None

    def _report(self, error: ThinkaloudError) -> None:
        self.status = max(self.status, error.exit_status)
        self.output.error(error)

    def _appoint_arbiter(self, given_up: Sequence[Term]) -> None:
        self.driver.appoint(self._choose if self.arbiter else None)
        self._given_up = list(given_up)

    def _choose(self, candidates: Sequence[Hypothesis]) -> Sequence[Hypothesis]:
        assert self.arbiter is not None
        chosen: Sequence[Hypothesis] = [each for each in candidates if each.key in self._given_up]
        if not chosen:
            self.log.chose(candidates, chosen := self.arbiter(candidates))
        if not chosen:
            raise CalledOff
        self._given_up += [each.key for each in chosen]
        return chosen

    def _help(self, topic: str) -> None:
        from thinkaloud.repl.help import help_on

        for line, style in help_on(topic):
            self.note(line, style)

    def _undo(self, argument: str) -> None:
        for _ in range(count_in(argument, "undo")):
            if not self.history.changes:
                beyond = ": what the world has seen stays done" if self.world_progress() else ""
                self.note(f"There is nothing to undo{beyond}.", "dim")
                return
            with interruptible(spared=1):
                label = self.history.undo()
            self.note(f"Undone: {label[:_LABEL_WIDTH]}{'...' * (len(label) > _LABEL_WIDTH)}", "dim")

    def _record(self, argument: str) -> None:
        from thinkaloud.replay.recording import Recording

        self.log.strike_out()
        if not argument or (argument == "off" and not self._recording):
            now = (
                f"I am recording in {self._recording.path}" if self._recording else "Not recording"
            )
            self.note(f"{now}. `record FILE` starts, and `record off` stops.", "dim")
            return
        self.close()
        if argument != "off":
            self._recording = Recording(self.log, os.path.expanduser(argument.strip('"')))
            self.note(f"Recording in {self._recording.path}, until `record off`.", "dim")

    def _quit(self, argument: str) -> None:
        self.log.strike_out()
        take_nothing(argument, "quit")
        self.has_quit = True
