"""A game as it is played, in plain lines or in JSON."""

from __future__ import annotations

from pathlib import Path

from acting.events import Event, Failed, Perceived, Revised, Said
from acting.worlds.episode import Episode
from acting.worlds.events import Ending, Stepped, plain_number
from acting.worlds.world import blamed_on_world
from thinkaloud.output import Output
from thinkaloud.wording import SHOWN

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
        episode.subscribe(self.show, *self.heard)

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

    def close(self, ending: Ending) -> None:
        """Print the result."""
        if ending.stopped in _STOPS:
            self.output.line(_STOPS[ending.stopped])
        with blamed_on_world("summing up"):
            epilogue = self.episode.world.epilogue()
        if epilogue:
            self.output.line(epilogue)
        count = len(ending.actions)
        shares = ", ".join(f"{who} {plain_number(score)}" for who, score in ending.scores.items())
        self.output.line(
            f"Outcome: {ending.outcome}. Score {ending.score}"
            + (f" ({shares})" if self.is_team else "")
            + f" after {count} action{'s' * (count != 1)}.",
            "bold",
        )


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
