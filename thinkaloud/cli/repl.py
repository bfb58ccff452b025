"""The `repl` command."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

import typer

from kr.errors import InputError
from thinkaloud.cli.games import (
    AgentOption,
    MaxActionsOption,
    NarrateOption,
    Narration,
    RecordOption,
    make_episode,
)
from thinkaloud.cli.options import JsonOption, LimitOption, SeedOption, limits_from
from thinkaloud.cli.play import WorldSettingOption, world_options
from thinkaloud.cli.wumpus import (
    CaveOption,
    FaultyOption,
    NoiseOption,
    PitsOption,
    RulesOption,
    SizeOption,
    TeamOption,
    TellSizeOption,
    wumpus_world,
)
from thinkaloud.output import Output

if TYPE_CHECKING:
    from acting.worlds.episode import Episode


def repl(
    files: Annotated[
        list[str] | None,
        typer.Argument(metavar="[FILE]...", help="Programs to run first.", show_default=False),
    ] = None,
    world: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="wumpus, tiger, blocks, frozenlake or module:name."),
    ] = None,
    agent: AgentOption = None,
    option: WorldSettingOption = None,
    cave: CaveOption = None,
    size: SizeOption = None,
    pits: PitsOption = None,
    rules: RulesOption = "textbook",
    tell_size: TellSizeOption = False,
    noise: NoiseOption = None,
    team: TeamOption = 1,
    faulty: FaultyOption = None,
    seed: SeedOption = 0,
    narrate: NarrateOption = Narration.BELIEFS,
    max_actions: MaxActionsOption = None,
    record: RecordOption = None,
    as_json: JsonOption = False,
    limit: LimitOption = None,
) -> None:
    """Talk to a mind, or step through a game.

    With --world you are inside the agent, and may question her between steps.

    \b
    Examples:
      thinkaloud repl owls.snlog
      thinkaloud repl --world wumpus --cave nrac05
      echo "Owl(?who)?" | thinkaloud repl owls.snlog
    """
    from thinkaloud.repl import open_session

    output, limits = Output(as_json), limits_from(limit)
    of_cave = {"rules": rules, "tell_size": tell_size, "noise": noise, "team": team}
    usual = {"rules": "textbook", "tell_size": False, "team": 1}
    of_wumpus = of_cave | {"cave": cave, "size": size, "pits": pits, "faulty": faulty or None}
    given = [name for name, value in of_wumpus.items() if value != usual.get(name)]
    if given and world != "wumpus":
        raise InputError(f"--{given[0].replace('_', '-')} needs --world wumpus")
    if given and option:
        raise InputError(f"give --option or --{given[0].replace('_', '-')}, not both")
    if world is None:
        if agent or option or max_actions is not None:
            raise InputError("--agent, --option and --max-actions need a world: add --world NAME")
        from thinkaloud.repl.solitary import SolitarySession

        raise typer.Exit(open_session(SolitarySession(files or (), output, seed, limits), record))

    from acting.worlds.program import Program
    from domains.registry import make_world
    from thinkaloud.repl.game import GameSession

    def new_episode() -> Episode:
        made = (
            wumpus_world(output, limits, cave, size, pits, faulty=faulty or (), **of_cave)
            if given
            else make_world(world, limits, **world_options(option))
        )
        program = agent or (None if made.default_agent else Program.empty())
        return make_episode(made, program, seed, max_actions, narrate, limits)

    raise typer.Exit(
        open_session(GameSession(new_episode(), output, files or (), new_episode), record)
    )
