"""What the commands that play in a world share: their options, and running an episode aloud."""

from __future__ import annotations

import sys
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

import typer

from kr.errors import ThinkaloudError
from kr.limits import Limits
from thinkaloud.output import Output

if TYPE_CHECKING:
    from acting.worlds.episode import Episode
    from acting.worlds.program import Program
    from acting.worlds.world import World
    from thinkaloud.game_view import GameView


class Narration(StrEnum):
    QUIET = "quiet"
    ACTS = "acts"
    BELIEFS = "beliefs"
    REASONS = "reasons"


AgentOption = Annotated[
    str | None,
    typer.Option(metavar="NAME|FILE", help="A shipped agent, or a program with a plan for main()."),
]
NarrateOption = Annotated[Narration, typer.Option(case_sensitive=False, help="How much is said.")]
MaxActionsOption = Annotated[
    int | None, typer.Option(metavar="N", min=0, help="Stop after N actions.  [default: 10000]")
]
RecordOption = Annotated[
    str | None, typer.Option(metavar="FILE", help="Write a transcript, for `thinkaloud replay`.")
]


def make_episode(
    world: World,
    agent: str | Program | None,
    seed: int,
    max_actions: int | None,
    narrate: Narration,
    limits: Limits,
) -> Episode:
    """The episode that these options ask for."""
    from acting.worlds.episode import Episode
    from domains.registry import find_agent

    program = find_agent(world, agent) if isinstance(agent, str) else agent
    return Episode(
        world, program, seed=seed, max_actions=max_actions, narration=narrate.value, limits=limits
    )


def play_aloud(episode: Episode, output: Output, record: str | None = None) -> None:
    """Play to the end. A game that began is closed with its result, even after an error."""
    view = _view_for(episode, output)
    recording = None
    if record is not None:
        from acting.transcripts.logbook import Logbook
        from thinkaloud.replay.recording import Recording

        recording = Recording(Logbook(episode), record)
    episode.start()
    try:
        ending = episode.play()
        if recording:
            recording.close()
        view.close(ending)
    except ThinkaloudError as error:
        if recording:
            recording.close(error)
        view.report(error)
        view.close(episode.ending())
        raise typer.Exit(error.exit_status) from None
    finally:
        view.flush()


def _view_for(episode: Episode, output: Output) -> GameView:
    """The best view for where the output is going, already listening."""
    from domains.wumpus.world import WumpusWorld
    from thinkaloud.cave_view import CaveView
    from thinkaloud.game_view import GameView, JsonView

    if output.as_json:
        return JsonView(episode, output)
    has_map = isinstance(episode.world, WumpusWorld) and sys.stdout.isatty()
    return (CaveView if has_map else GameView)(episode, output)
