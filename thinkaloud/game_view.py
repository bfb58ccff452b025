"""A game as it is played, in plain lines or in JSON."""

from __future__ import annotations

from pathlib import Path

from acting.causes import ActFailedError
from acting.events import Event, Failed, Perceived, Revised, Said
from acting.worlds.episode import Episode
from acting.worlds.events import Ending, Stepped, plain_number
from acting.worlds.world import blamed_on_world
from kr.errors import ThinkaloudError
from thinkaloud.output import Output
from thinkaloud.wording import SHOWN, result_line

_STOPS = {
    "main": "main() ended before the game did.",
    "max-actions": "Play stopped at the limit; raise it with --max-actions N.",
}


class GameView:
    """A line for each thing said and each action."""

    # Not revisions: every turn and step makes one, and an agent tells of those that matter.
    heard: tuple[type[Event], ...] = (
        Stepped,
        Failed,
        *(kind for kind in SHOWN if kind is not Revised),
    )

    def __init__(self, episode: Episode, output: Output) -> None:
        self.episode = episode
        self.output = output
        self.is_team = len(episode.world.actors) > 1
        if episode.world.default_agent:
            output.cite_by_name(Path(episode.world.default_agent).parent)
        # In text, a failure waits for the next event, in case an error tells of it instead.
        self._failure: tuple[str, Failed] | None = None
        episode.subscribe(self._hear, *self.heard)

    def show(self, actor: str, event: Event) -> None:
        who = f"{actor}: " if self.is_team else ""
        if isinstance(event, Said):
            self.output.line(who + event.text)
        elif not isinstance(event, Stepped | Failed):
            self.output.event(event)
        elif self.episode.narration != "quiet":
            self.output.line(f"{who}> {deed(event)}", "dim")

    def flush(self) -> None:
        """Print whatever is being held back."""

    def show_last_map(self) -> None:
        """Draw the world as the game left it, if this view draws."""

    def report(self, error: ThinkaloudError) -> None:
        """Print the error that ended the game. If it is the last failure, that is said once."""
        self.show_failure(unless=error)
        self.flush()
        self.output.error(error)

    def close(self, ending: Ending) -> None:
        """Print the result."""
        self.show_failure()
        self.flush()
        self.show_last_map()
        if ending.stopped in _STOPS:
            self.output.line(_STOPS[ending.stopped])
        with blamed_on_world("summing up"):
            epilogue = self.episode.world.epilogue()
        if epilogue:
            self.output.line(epilogue)
        shares = ", ".join(f"{who} {plain_number(score)}" for who, score in ending.scores.items())
        score = f"{ending.score} ({shares})" if self.is_team else str(ending.score)
        self.output.line(result_line(ending.outcome, score, len(ending.actions)), "bold")

    def _hear(self, actor: str, event: Event) -> None:
        self.show_failure()
        if isinstance(event, Failed) and not self.output.as_json:
            self._failure = actor, event
        else:
            self.show(actor, event)

    def show_failure(self, unless: ThinkaloudError | None = None) -> None:
        """Print the failure that is held, unless this error is about to tell of it."""
        held, self._failure = self._failure, None
        if held and not (isinstance(unless, ActFailedError) and unless.reason == held[1].reason):
            self.show(*held)


class JsonView(GameView):
    """One object a line. In a team, each names its actor."""

    heard = (*GameView.heard, Perceived, Revised)

    def show(self, actor: str, event: Event) -> None:
        self.output.json(event.as_json() | ({"actor": actor} if self.is_team else {}))

    def close(self, ending: Ending) -> None:
        self.output.json(ending.as_json())


def deed(event: Stepped | Failed) -> str:
    """An action, or its failure, in a few words."""
    return event.action if isinstance(event, Stepped) else f"failed: {event.reason}"
