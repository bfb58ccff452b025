"""The `play` command."""

from __future__ import annotations

import json
from typing import Annotated, Any

import typer

from kr.errors import InputError
from thinkaloud.cli.games import AgentOption, GameOptions, play_aloud
from thinkaloud.cli.options import with_groups

WORLD_HELP = "One that `thinkaloud worlds` lists, or module:name or file.py:name."
WorldSettingOption = Annotated[
    list[str] | None,
    typer.Option("--option", metavar="NAME=VALUE", help="A keyword argument for the world."),
]


@with_groups
def play(
    world: Annotated[str, typer.Argument(metavar="WORLD", help=WORLD_HELP)],
    agent: AgentOption = None,
    option: WorldSettingOption = None,
    *,
    game: GameOptions,
) -> None:
    """Play one game in any world, shipped or your own.

    \b
    Examples:
      thinkaloud play tiger --seed 3
      thinkaloud play blocks --option blocks=6
      thinkaloud play pddl --option domain=d.pddl --option problem=p.pddl
      thinkaloud play garden:Garden --agent gardener.snlog
    """
    from domains.registry import make_world

    play_aloud(make_world(world, game.limits, **world_options(option)), agent, game)


def world_options(settings: list[str] | None) -> dict[str, Any]:
    """Each `NAME=VALUE` as a keyword. A value that is not JSON is taken as text."""
    options = {}
    for setting in settings or ():
        name, equals, text = setting.partition("=")
        if not equals:
            raise InputError(f"--option takes NAME=VALUE, such as blocks=6, not {setting!r}")
        try:
            value = json.loads(text)
        except (ValueError, RecursionError):
            value = text
        options[name.strip().replace("-", "_")] = value
    return options
