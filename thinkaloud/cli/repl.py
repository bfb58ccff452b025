"""The `repl` command."""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING, Annotated, NoReturn

import typer

from kr.errors import InputError
from thinkaloud.cli.games import AgentOption, GameOptions
from thinkaloud.cli.options import with_groups
from thinkaloud.cli.play import WORLD_HELP, WorldSettingOption, world_options
from thinkaloud.cli.released import GameFlags

if TYPE_CHECKING:
    from acting.worlds.episode import Episode
    from thinkaloud.session.base import Session
    from thinkaloud.views.lines import LineView


@with_groups
def repl(
    files: Annotated[
        list[str] | None,
        typer.Argument(metavar="[FILE]...", help="Programs to run first.", show_default=False),
    ] = None,
    world: Annotated[str | None, typer.Option(metavar="NAME", help=WORLD_HELP)] = None,
    agent: AgentOption = None,
    option: WorldSettingOption = None,
    *,
    flags: GameFlags,
    game: GameOptions,
) -> None:
    """Talk to a mind, or step through a game.

    With --world you are inside the agent, and may question her between steps.

    \b
    Examples:
      thinkaloud repl owls.snlog
      thinkaloud repl --world blocks --option blocks=3
      echo "Owl(?who)?" | thinkaloud repl owls.snlog
    """
    from thinkaloud.views.lines import LineView

    view = LineView(game.output)
    has_flags = flags.apply_to(world, option)
    if world is None:
        if agent or option or game.max_actions is not None:
            raise InputError("--agent, --option and --max-actions need a world: add --world NAME")
        from thinkaloud.session.solitary import SolitarySession

        converse(SolitarySession(view.show, files or (), game.seed, game.limits), view, game.record)

    from acting.worlds.program import Program
    from domains.registry import make_world
    from thinkaloud.session.game import GameSession

    def new_episode() -> Episode:
        made = (
            flags.world(game)
            if has_flags
            else make_world(world, game.limits, **world_options(option))
        )
        return game.episode(made, agent or (None if made.default_agent else Program.empty()))

    converse(GameSession(view.show, new_episode(), files or (), new_episode), view, game.record)


def converse(session: Session, view: LineView, record: str | None = None) -> NoReturn:
    """Feed standard input to a session, which may be under way, and exit."""
    if sys.stdin is not None and sys.stdin.isatty():
        from thinkaloud.repl.terminal import converse
    else:
        from thinkaloud.repl.pipe import converse
    try:
        raise typer.Exit(converse(session, view, record))
    finally:
        session.close()
