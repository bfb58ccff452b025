"""Entries from a person at a terminal, who can be asked what to give up."""

from __future__ import annotations

import os
import sys
from collections.abc import Container, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from prompt_toolkit import PromptSession
from prompt_toolkit.application import get_app
from prompt_toolkit.filters import Condition, is_searching
from prompt_toolkit.formatted_text import StyleAndTextTuples
from prompt_toolkit.history import FileHistory, History, InMemoryHistory
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.layout.processors import AfterInput, HighlightMatchingBracketProcessor
from prompt_toolkit.output import ColorDepth, Output, create_output
from prompt_toolkit.output.plain_text import PlainTextOutput
from prompt_toolkit.output.vt100 import Vt100_Output
from prompt_toolkit.utils import is_dumb_terminal

from kr.knowledge import Hypothesis
from kr.syntax.unfinished import is_complete, lacks_full_stop
from thinkaloud import __version__
from thinkaloud.repl.completion import StatementCompleter
from thinkaloud.repl.highlighting import STYLE, StatementLexer
from thinkaloud.repl.interrupts import working
from thinkaloud.session.base import Session
from thinkaloud.session.entries import command_in
from thinkaloud.session.events import Note, Tone
from thinkaloud.views.lines import LineView
from thinkaloud.views.output import in_colour, printable

_ENDINGS = (".", "?", "!")
# Not the height of the screen, on which neither the mind nor a transcript may depend.
_MOST_ANSWERS = 1000


@contextmanager
def _keeping_ctrl_d() -> Iterator[None]:
    """Between prompts a POSIX terminal would swallow a Ctrl-D that is typed ahead."""
    if sys.platform == "win32":
        yield
        return
    import termios

    usual, changed = termios.tcgetattr(sys.stdin), termios.tcgetattr(sys.stdin)
    changed[-1][termios.VEOF] = os.fpathconf(sys.stdin.fileno(), "PC_VDISABLE")
    termios.tcsetattr(sys.stdin, termios.TCSANOW, changed)
    try:
        yield
    finally:
        with suppress(termios.error):
            termios.tcsetattr(sys.stdin, termios.TCSANOW, usual)


@_keeping_ctrl_d()
def converse(session: Session, view: LineView, record: str | None) -> int:
    """Read entries until `quit` or Ctrl-D. A person has seen each error, so the status is 0."""
    terminal = _Terminal(session, view)
    session.arbiter, session.gives_hints = terminal.ask_what_to_give_up, True
    if sys.stdout.isatty() and not view.output.as_json:
        session.most_answers = _MOST_ANSWERS
    with working(session, view):
        session.open(record)
    terminal.note(
        f"thinkaloud {__version__}. Type `help` for help, and `quit` to leave.", "heading"
    )
    terminal.note(session.invitation(), "aside")
    while not session.has_quit:
        try:
            text = terminal.read()
            with working(session, view):
                session.enter(text)
        except KeyboardInterrupt:
            continue
        except EOFError:
            break
    return 0


class _Terminal:
    def __init__(self, session: Session, view: LineView) -> None:
        self._session, self._view = session, view
        screen = _screen()
        coloured = in_colour(sys.stdout)
        depth = None if coloured else ColorDepth.MONOCHROME
        self._statements: PromptSession[str] = PromptSession(
            output=screen,
            color_depth=depth,
            style=STYLE if coloured else None,
            lexer=StatementLexer(session.commands) if coloured else None,
            history=_history(),
            completer=StatementCompleter(session),
            complete_while_typing=False,
            multiline=True,
            prompt_continuation=lambda width, _line, wrapped: [
                ("class:hint", ("" if wrapped else "... ").rjust(width))
            ],
            key_bindings=_keys(session.commands),
            input_processors=[HighlightMatchingBracketProcessor("(){}"), AfterInput(self._hint)],
            enable_suspend=True,
        )
        self._choices: PromptSession[str] = PromptSession(output=screen, color_depth=depth)

    def note(self, text: str, tone: Tone = "plain") -> None:
        self._view.show(Note(text, tone))
        sys.stdout.flush()

    def read(self) -> str:
        prompt: StyleAndTextTuples = [("class:prompt", f"{printable(self._session.name)}> ")]
        return self._statements.prompt(prompt).rstrip()

    def ask_what_to_give_up(self, candidates: Sequence[Hypothesis]) -> list[Hypothesis]:
        if self._session.driver.setting("br-mode") == "auto":
            self.note("There is a contradiction, and these tie for the lowest rank:", "alert")
        elif len(candidates) > 1:
            self.note("That is a contradiction. These cannot all be true:", "alert")
        else:
            self.note("That is a contradiction. This cannot be true:", "alert")
        numbered = {str(number): each for number, each in enumerate(candidates, 1)}
        for number, hypothesis in numbered.items():
            self.note(f"  {number}. {hypothesis}")
        while True:
            try:
                reply = self._choices.prompt("Give up which? (numbers, or Enter to call it off) ")
            except (EOFError, KeyboardInterrupt):
                return []
            words = list(dict.fromkeys(reply.replace(",", " ").replace(".", " ").split()))
            if all(word in numbered for word in words):
                return [numbered[word] for word in words]
            self.note(f"Type one or more of the numbers from 1 to {len(numbered)}.", "aside")

    def _hint(self) -> StyleAndTextTuples:
        """Shown on an empty line of a statement that has not ended."""
        before, newline, last = self._statements.default_buffer.text.rpartition("\n")
        if not newline or last.strip() or self._statements.app.is_done:
            return []
        if lacks_full_stop(before):
            return [("class:hint", "end with . to tell me, or ? to ask")]
        return [("class:hint", "go on, or press Enter to stop here")]


def _screen() -> Output | None:
    if is_dumb_terminal():
        # Given no output, prompt_toolkit keeps escape codes from a terminal that has none.
        return None
    if not (sys.stdout.isatty() or sys.stderr.isatty()):
        # On Windows it would insist on a console.
        return PlainTextOutput(sys.stdout)
    screen = create_output(always_prefer_tty=True)
    if isinstance(screen, Vt100_Output):
        # Nothing here needs the cursor's row, and a terminal that will not say causes delays.
        screen.enable_cpr = False
    return screen


def _keys(commands: Container[str]) -> KeyBindings:
    keys = KeyBindings()

    @keys.add("enter", filter=~is_searching)
    def _enter(event: KeyPressEvent) -> None:
        buffer = event.current_buffer
        before, newline, last = buffer.text.rpartition("\n")
        if newline and last.strip() in _ENDINGS and lacks_full_stop(before):
            buffer.text = before.rstrip() + last.strip()
        if _is_ready(buffer.text, commands):
            buffer.validate_and_handle()
        else:
            buffer.cursor_position = len(buffer.text)
            buffer.newline()

    @keys.add("escape", "enter")
    def _break_line(event: KeyPressEvent) -> None:
        event.current_buffer.newline()

    @keys.add("c-d", filter=Condition(lambda: get_app().current_buffer.text.endswith("\n")))
    def _leave(event: KeyPressEvent) -> None:
        event.app.exit(exception=EOFError)

    return keys


def _is_ready(text: str, commands: Container[str]) -> bool:
    """An empty line or a command of the REPL always ends the text, finished or not."""
    last = text.rpartition("\n")[2]
    if not last.strip() or (command_in(last, commands) and (last == text or last[0] != " ")):
        return True
    return is_complete(text) and not lacks_full_stop(text)


class _ForgivingHistory(FileHistory):
    def store_string(self, string: str) -> None:
        with suppress(OSError, UnicodeError):
            super().store_string(string)


def _history() -> History:
    """Kept between sessions, where there is a place to keep it."""
    chosen = os.environ.get("XDG_STATE_HOME") or os.environ.get("LOCALAPPDATA")
    try:
        file = Path(chosen or Path.home() / ".local" / "state", "thinkaloud", "history")
        file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        file.open("a+b").close()
    except (OSError, RuntimeError):
        return InMemoryHistory()
    return _ForgivingHistory(file)
