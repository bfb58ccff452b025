"""The events of a session or a game, as lines of text or of JSON."""

from __future__ import annotations

import shutil
from bisect import bisect_right
from dataclasses import replace

from acting.causes import ActFailedError
from acting.events import Answered, Event, Failed, Said
from acting.worlds.events import Stepped, plain_number
from kr.syntax import show_statement
from thinkaloud.session.events import Abridged, Errored, GameOver, InGame, Mapped, Note
from thinkaloud.session.wording import STOPS, result_line, words_for
from thinkaloud.views.output import Output

_TONES = {"aside": "dim", "alert": "yellow", "heading": "bold", "example": "cyan"}
_STOPS = STOPS | {"max-actions": "Play stopped at the limit; raise it with --max-actions N."}
_NARROWEST_PROSE, _WIDEST_PROSE = 40, 96
# For the question, the note that there are more answers, and the next prompt.
_ROWS_KEPT_FREE = 5


class LineView:
    def __init__(self, output: Output) -> None:
        self.output = output
        # A failure waits for the next event, in case an error tells of it instead.
        self._failure: tuple[Failed, str | None] | None = None

    def show(self, event: Event) -> None:
        match event:
            case Errored(error):
                held = self._failure and self._failure[0].reason
                if isinstance(error, ActFailedError) and error.reason == held:
                    self._failure = None
                self.flush()
                self.output.error(error)
            case _ if self.output.as_json:
                self.output.event(event)
            case InGame(is_routine=True):
                pass
            case InGame(inner, actor):
                self._show_failure()
                if isinstance(inner, Failed):
                    self._failure = inner, actor
                else:
                    self._show_of_actor(inner, actor)
            case _:
                self.flush()
                self._show_of_session(event)

    def flush(self) -> None:
        """Print whatever is being held back."""
        self._show_failure()

    def _show_failure(self) -> None:
        held, self._failure = self._failure, None
        if held:
            self._show_of_actor(*held)

    def _show_of_actor(self, event: Event, actor: str | None) -> None:
        who = f"{actor}: " if actor else ""
        if isinstance(event, Said):
            self.output.line(who + event.text)
        elif isinstance(event, Stepped | Failed):
            self.output.line(f"{who}> {deed(event)}", "dim")
        else:
            self.output.event(event)

    def _show_of_session(self, event: Event) -> None:
        match event:
            case Note(tone=tone):
                columns = shutil.get_terminal_size().columns
                width = max(_NARROWEST_PROSE, min(_WIDEST_PROSE, columns - 1))
                self.output.line("\n".join(event.lines(width)), _TONES.get(tone))
            case Abridged(first):
                self._show_screenful(first)
            case Mapped(scene, is_real):
                from thinkaloud.views.maps import print_map

                print_map(scene, is_real)
            case GameOver():
                self._show_ending(event)
            case _:
                self.output.event(event)

    def _show_screenful(self, answered: Answered) -> None:
        columns, rows = shutil.get_terminal_size()

        def first(count: int) -> Answered:
            supports = answered.supports and answered.supports[:count]
            return replace(answered, answers=answered.answers[:count], supports=supports)

        def height(count: int) -> int:
            return sum(-(-len(line) // columns) for line in words_for(first(count)))

        found = len(answered.answers)
        count = bisect_right(range(1, found + 1), rows - _ROWS_KEPT_FREE, key=height) or 1
        self.output.event(first(count))
        longer = show_statement(answered.question._replace(most=2 * found))
        self.output.line(f"That is {count} of more than {found:,} answers.", "yellow")
        self.output.line(f"For more, ask with a number: {longer}", "dim")

    def _show_ending(self, over: GameOver) -> None:
        ending = over.ending
        if ending.stopped in _STOPS:
            self.output.line(_STOPS[ending.stopped])
        if epilogue := over.epilogue():
            self.output.line(epilogue)
        shares = ", ".join(f"{who} {plain_number(score)}" for who, score in ending.scores.items())
        score = f"{ending.score} ({shares})" if len(ending.scores) > 1 else str(ending.score)
        self.output.line(result_line(ending.outcome, score, len(ending.actions)), "bold")


def deed(event: Stepped | Failed) -> str:
    """An action, or its failure, in a few words."""
    return event.action if isinstance(event, Stepped) else f"failed: {event.reason}"
