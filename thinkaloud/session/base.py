"""What all sessions do: each statement is all or nothing, and each change is open to `undo`."""

from __future__ import annotations

import os
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from difflib import get_close_matches
from pathlib import Path
from typing import TYPE_CHECKING

from acting.driver import Driver
from acting.events import Answered, Event
from acting.mind import Mind
from acting.transcripts.logbook import Entry, Logbook, Opening
from kr.errors import InputError, ParseError, Place, ThinkaloudError
from kr.knowledge import Arbiter, Hypothesis
from kr.statements import Ask, Statement
from kr.syntax import COMMANDS, parse_program, parse_term, show
from kr.terms import Term, functor_of
from thinkaloud.process.exits import INTERRUPTED, as_error
from thinkaloud.session.entries import command_in, count_in, gather, take_nothing
from thinkaloud.session.events import Abridged, Emit, Errored, InGame, Mapped, Note, Tone
from thinkaloud.session.history import History
from thinkaloud.session.wording import clipped

if TYPE_CHECKING:
    from acting.check import Given, Rehearsal
    from thinkaloud.session.recording import Recording

GAME_COMMANDS = ("step", "think", "continue", "break", "unbreak", "stack", "inside")
NO_FILES = "this mind came from a transcript, so there are no files to reload"
_LABEL_WIDTH = 100


class CalledOff(Exception):
    """The user chose to take a statement back rather than give anything up."""


class Session(ABC):
    """Obeys entries, and gives `listener` all that comes of them, errors included."""

    log: Logbook

    def __init__(self, listener: Emit, files: Sequence[str]) -> None:
        self.listener = listener
        #: Asks a person what to give up. With nobody to ask, a contradiction is an error.
        self.arbiter: Arbiter | None = None
        #: A question that sets no number of its own stops at so many answers.
        self.most_answers: int | None = None
        self.gives_hints = False
        #: While sealed, it reads only the files that its entries bring, and writes none.
        self.is_sealed = False
        #: The worst exit status so far.
        self.status = 0
        self.has_quit = False
        self.history = History(self._world_progress)
        self.commands: dict[str, Callable[[str], None]] = {
            "help": self._help,
            "check": self._check,
            "undo": self._undo,
            "reload": self._reload,
            "record": self._record,
            "map": self._map,
            "quit": self._quit,
            "exit": self._quit,
        }
        self._files = files
        self._lines_entered = 0
        self._source = ""
        self._given_up: list[Term] = []
        self._recording: Recording | None = None
        self._capped: Ask | None = None
        self._can_pause = self._should_pause = False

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
        """What a prompt calls it."""

    @abstractmethod
    def invitation(self) -> str:
        """A first thing to try."""

    def open(self, record: str | None = None) -> None:
        """Run the first files, unless that has been done, and record in a file."""
        if not self.log.entries:
            self.follow(self._opening())
        if record is not None:
            self._record(f'"{record}"')

    def enter(self, text: str) -> None:
        """Obey each entry of the text, as far as `quit` or an interruption."""
        lines, first = text.split("\n"), self._lines_entered + 1
        self._lines_entered += len(lines)
        for entry in gather(lines, self.commands, first_line=first):
            if self.follow(entry) or self.has_quit:
                return
            if self.gives_hints:
                self._point_out_act(entry.text)

    def follow(self, entry: Entry) -> bool:
        """Obey one entry, which may come from a transcript. True if it was interrupted."""
        self._source = entry.file
        for mind in self.log.minds.values():
            files = Driver(mind).files
            files.sealed = self.is_sealed
            files.sources |= entry.sources
            files.loads |= entry.loads

        def work() -> None:
            with self.log.obeying(entry):
                if isinstance(entry, Opening):
                    self._begin()
                else:
                    self._obey(entry)

        was_interrupted = self._guarded(work)
        self._after_entry()
        return was_interrupted

    def pause(self) -> bool:
        """Ask the work in hand to stop where it can go on from. False if it will not.

        Then only a KeyboardInterrupt stops it, which takes the statement back.
        """
        is_heeded = self._can_pause and not self._should_pause
        self._should_pause = True
        return is_heeded

    def close(self) -> None:
        """End the recording, if there is one."""
        recording, self._recording = self._recording, None
        if recording:
            recording.close()
            self._note(f"Recorded in {recording.path}.")

    # What a session in a world does differently.

    @abstractmethod
    def _reload(self, argument: str) -> None:
        """Read the files again. If that fails, nothing changes."""

    def _opening(self) -> Opening:
        return Opening(files=self._files)

    def _begin(self) -> None:
        """The first files are part of the start, so they are not for `undo`."""
        for file in self._files:
            self._appoint_arbiter(())
            self.mind.load(file)

    def _programs(self) -> list[str]:
        """The files that the mind began with."""
        return list(self._files)

    def _given_to(self, program: Rehearsal) -> Given:
        from thinkaloud.session.checking import given_to

        return given_to(program, None)

    def _world_progress(self) -> int:
        """Grows when a world has seen an act, which nothing can take back."""
        return 0

    def _execute(self, statement: Statement) -> None:
        if isinstance(statement, Ask) and statement.most is None and self.most_answers:
            statement = self._capped = statement._replace(most=self.most_answers)
        self.driver.run(statement)

    def _after_entry(self) -> None:
        if self._recording and not self._recording.goes_on_with(self.log):
            self._guarded(self.close)

    # Events.

    def _emit(self, event: Event) -> None:
        inner = event.event if isinstance(event, InGame) else event
        if isinstance(inner, Answered) and inner.question is self._capped and inner.has_more:
            self.log.abridged(len(inner.answers))
            event = Abridged(inner)
        self.listener(event)

    def _note(self, text: str, tone: Tone = "aside") -> None:
        self._emit(Note(text, tone))

    def _report(self, error: ThinkaloudError) -> None:
        self.status = max(self.status, error.exit_status)
        self._emit(Errored(error))

    def _guarded(self, work: Callable[[], object]) -> bool:
        """Do some work, and report whatever stops it. True if that was an interruption."""
        progress = self._world_progress()
        try:
            work()
        except KeyboardInterrupt:
            self.status = INTERRUPTED
            kept = " The mind is as it was." if progress == self._world_progress() else ""
            self._note(f"Interrupted.{kept}", "alert")
            return True
        except CalledOff:
            self._note("Called off. The mind is as it was.")
        except BrokenPipeError:
            raise
        except (ThinkaloudError, OSError, MemoryError) as problem:
            self._report(as_error(problem))
        except Exception as fault:
            # A fault of ours must not cost the user all that they have typed.
            self._report(ThinkaloudError(f"a fault in thinkaloud stopped this: {fault!r}"))
        return False

    @contextmanager
    def _pausable(self) -> Iterator[None]:
        self._should_pause, self._can_pause = False, True
        try:
            yield
        finally:
            self._can_pause = False

    # Statements.

    def _obey(self, entry: Entry) -> None:
        if command := command_in(entry.text, self.commands):
            self.commands[command[0]](command[1])
            return
        try:
            statements = parse_program(entry.text, entry.file, self.driver.limits, entry.line)
        except ParseError as error:
            raise self._as_misspelt_command(entry) or error from None
        for statement in statements:
            self._run(statement)

    def _run(self, statement: Statement, given_up: Sequence[Term] = ()) -> None:
        """A conflict costs what is in `given_up`, before anyone is asked."""
        try:
            statement = self.driver.spell_out(statement)
        except ThinkaloudError as error:
            raise error.at(statement.place) from None
        self._appoint_arbiter(given_up)
        self.history.record(self.driver, statement, self._given_up, self._execute)

    def _map(self, argument: str) -> None:
        from thinkaloud.session.drawing import studio_for

        if argument not in ("", "real"):
            raise InputError("`map` takes nothing for what is believed, or `real` for the truth")
        studio = studio_for(self.log.episode)
        if not studio.drawings(self.mind):
            self._note(
                "Nothing here is drawn: see `help draw`. `list-asserted-wffs` shows what I hold."
            )
        elif argument and not studio.has_truth:
            self._note("No world tells how things really are. `map` draws what I believe.")
        else:
            scene = studio.real(self.mind) if argument else studio.believed(self.name, self.mind)
            self._emit(Mapped(scene, is_real=bool(argument)))

    def _as_misspelt_command(self, entry: Entry) -> InputError | None:
        word = next(iter(entry.text.split()), "")
        place = Place(entry.file, entry.line)
        if word in GAME_COMMANDS and word not in self.commands:
            return InputError(
                f"`{word}` needs a world: try `thinkaloud repl --world blocks`", place
            )
        if word in ("help()", "quit()", "exit()"):
            return InputError(f"`{word[:-2]}` takes no brackets", place)
        close = get_close_matches(word, self.commands, n=1, cutoff=0.75)
        if close and word.isalpha() and word not in self.commands and word not in COMMANDS:
            return InputError(f"`{word}` is not a command; did you mean `{close[0]}`?", place)
        return None

    def _point_out_act(self, text: str) -> None:
        """Newcomers type an act as they would call a function, which does nothing."""
        try:
            act = parse_term(text)
        except ThinkaloudError:
            return
        if self.driver.can_do(functor_of(act)) and not command_in(text, self.commands):
            self._note(f"To have me do that, type: perform {show(act)}")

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

    # Commands.

    def _help(self, topic: str) -> None:
        from thinkaloud.session.help import help_on

        for note in help_on(topic):
            self._emit(note)

    def _check(self, argument: str) -> None:
        from acting.check import check
        from thinkaloud.session.checking import as_typed, new_rehearsal, verdict

        self.log.strike_out()
        if self.is_sealed and argument:
            raise InputError("this mind came from a transcript, so it reads no files")
        driver = self.driver
        program = new_rehearsal(driver.limits)
        if argument:
            program.read(Path(argument.strip('"')))
        else:
            typed = as_typed(self.history.statements(), self.log.entries, driver.limits)
            read = [each for each in self._programs() if ("<python>", each) in driver.files.loads]
            program.follow(driver.files, read, typed)
        findings = check(program, self._given_to(program))
        for place, _, message in findings:
            self._note(str(ThinkaloudError(message, place)), "plain")
        self._note(verdict(len(findings)), "plain")

    def _undo(self, argument: str) -> None:
        for _ in range(count_in(argument, "undo")):
            if not self.history.changes:
                beyond = ": what the world has seen stays done" if self._world_progress() else ""
                self._note(f"There is nothing to undo{beyond}.")
                return
            with self._pausable():
                label = self.history.undo()
            self._note(f"Undone: {clipped(label, _LABEL_WIDTH)}")

    def _record(self, argument: str) -> None:
        from thinkaloud.session.recording import Recording

        if self.is_sealed:
            return
        self.log.strike_out()
        if not argument or (argument == "off" and not self._recording):
            now = (
                f"I am recording in {self._recording.path}" if self._recording else "Not recording"
            )
            self._note(f"{now}. `record FILE` starts, and `record off` stops.")
            return
        self.close()
        if argument != "off":
            self._recording = Recording(self.log, os.path.expanduser(argument.strip('"')))
            self._note(f"Recording in {self._recording.path}, until `record off`.")

    def _quit(self, argument: str) -> None:
        self.log.strike_out()
        take_nothing(argument, "quit")
        self.has_quit = True
