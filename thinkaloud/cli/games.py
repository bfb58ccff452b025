"""What the commands that play in a world share: their options, and running an episode aloud."""

from __future__ import annotations

import sys
from contextlib import suppress
from dataclasses import dataclass
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

import typer

from kr.errors import ThinkaloudError
from thinkaloud.cli.options import JsonOption, LimitOption, SeedOption, limits_from
from thinkaloud.views.output import Output

if TYPE_CHECKING:
    from acting.worlds.episode import Episode
    from acting.worlds.program import Program
    from acting.worlds.world import World
    from thinkaloud.views.lines import LineView


class Narration(StrEnum):
    QUIET = "quiet"
    ACTS = "acts"
    BELIEFS = "beliefs"
    REASONS = "reasons"


AgentOption = Annotated[
    str | None,
    typer.Option(metavar="NAME|FILE", help="A shipped agent, or a program with a plan for main()."),
]
MaxActionsOption = Annotated[
    int | None, typer.Option(metavar="N", min=0, help="Stop after N actions.  [default: 10000]")
]


@dataclass
class GameOptions:
    seed: SeedOption = 0
    narrate: Annotated[Narration, typer.Option(case_sensitive=False, help="How much is said.")] = (
        Narration.BELIEFS
    )
    max_actions: MaxActionsOption = None
    record: Annotated[
        str | None,
        typer.Option(metavar="FILE", help="Write a transcript, for `thinkaloud replay`."),
    ] = None
    as_json: JsonOption = False
    limit: LimitOption = None

    def __post_init__(self) -> None:
        self.output, self.limits = Output(self.as_json), limits_from(self.limit)

    def episode(self, world: World, agent: str | Program | None) -> Episode:
        from acting.worlds.episode import Episode
        from domains.registry import find_agent

        self.output.cite_by_name(world)
        return Episode(
            world,
            find_agent(world, agent) if isinstance(agent, str) else agent,
            seed=self.seed,
            max_actions=self.max_actions,
            narration=self.narrate.value,
            limits=self.limits,
        )


def play_aloud(world: World, agent: str | None, options: GameOptions) -> None:
    """Play to the end. A game that began is closed with its result, even after an error."""
    from acting.worlds.world import WorldError
    from thinkaloud.session.commentary import commentate, game_over
    from thinkaloud.session.events import Errored

    episode = options.episode(world, agent)
    view = _view_for(episode, options.output)
    commentate(episode, view.show)
    recording = None
    if options.record is not None:
        from acting.transcripts.logbook import Logbook
        from thinkaloud.session.recording import Recording

        recording = Recording(Logbook(episode), options.record)
    episode.start()
    try:
        episode.play()
        if recording:
            recording.close()
        view.show(game_over(episode))
    except ThinkaloudError as error:
        if recording:
            recording.close(error)
        view.show(Errored(error))
        # The world's summing up may be what has just failed.
        with suppress(WorldError):
            view.show(game_over(episode))
        raise typer.Exit(error.exit_status) from None
    finally:
        view.flush()
    if world.has_failed():
        raise typer.Exit(1)


def _view_for(episode: Episode, output: Output) -> LineView:
    """The best view for where the output is going."""
    from thinkaloud.views.frames import FrameView
    from thinkaloud.views.lines import LineView

    is_watched = sys.stdout.isatty() and not output.as_json and episode.narration != "quiet"
    return FrameView(episode, output) if is_watched else LineView(output)
