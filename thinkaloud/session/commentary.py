"""A game as events, whether it is watched to its end or stepped through in a session."""

from __future__ import annotations

from collections.abc import Callable

from acting.events import Event, Failed, Perceived, Revised
from acting.worlds.episode import Episode
from acting.worlds.events import Stepped
from acting.worlds.world import blamed_on_world
from thinkaloud.session.events import Emit, GameOver, InGame
from thinkaloud.session.wording import SHOWN


def commentate(episode: Episode, emit: Emit, is_moving: Callable[[], bool] = lambda: True) -> None:
    """Emit what the actors sense, say and do from now on."""
    is_team, is_quiet = len(episode.world.actors) > 1, episode.narration == "quiet"

    def hear(actor: str, event: Event) -> None:
        is_routine = (
            isinstance(event, Perceived)
            # Every move revises a fluent or two, and an agent tells of the revisions that matter.
            or (isinstance(event, Revised) and is_moving())
            or (isinstance(event, Stepped | Failed) and is_quiet)
        )
        emit(InGame(event, actor if is_team else None, is_routine))

    episode.subscribe(hear, Perceived, Stepped, Failed, *SHOWN)


def game_over(episode: Episode) -> GameOver:
    def epilogue() -> str | None:
        with blamed_on_world("summing up"):
            return episode.world.epilogue()

    ending = episode.ending()
    return GameOver(ending, epilogue, {} if ending.stopped == "error" else episode.figures())
