"""The `wumpus` command."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated, Any

import typer

from kr.limits import Limits
from thinkaloud.cli.games import (
    AgentOption,
    MaxActionsOption,
    NarrateOption,
    Narration,
    RecordOption,
    make_episode,
    play_aloud,
)
from thinkaloud.cli.options import JsonOption, LimitOption, SeedOption, limits_from
from thinkaloud.output import Output

if TYPE_CHECKING:
    from domains.wumpus.world import WumpusWorld

CaveOption = Annotated[
    str | None,
    typer.Option(
        metavar="NAME|FILE", help="nrac05, or a grid, UCI or WSU file.  [default: random]"
    ),
]
SizeOption = Annotated[
    str | None, typer.Option(metavar="WxH", help="The size of a random cave.  [default: 4x4]")
]
PitsOption = Annotated[
    float | None, typer.Option(metavar="P", help="The chance of a pit in a room.  [default: 0.2]")
]
RulesOption = Annotated[
    str,
    typer.Option(metavar="textbook|cassie", help="Under cassie, no pit holds the gold or wumpus."),
]
TellSizeOption = Annotated[bool, typer.Option("--tell-size", help="Tell the agent the size.")]
NoiseOption = Annotated[
    float | None, typer.Option(metavar="P", help="The chance that a breeze or stench is misread.")
]
TeamOption = Annotated[int, typer.Option(metavar="N", help="Explorers: alfa, bravo, charlie...")]
FaultyOption = Annotated[
    list[str] | None,
    typer.Option(metavar="NAME", help="Give noisy sensors to this member of the team alone."),
]


def wumpus(
    agent: AgentOption = None,
    cave: CaveOption = None,
    size: SizeOption = None,
    pits: PitsOption = None,
    rules: RulesOption = "textbook",
    seed: SeedOption = 0,
    tell_size: TellSizeOption = False,
    noise: NoiseOption = None,
    team: TeamOption = 1,
    faulty: FaultyOption = None,
    narrate: NarrateOption = Narration.BELIEFS,
    max_actions: MaxActionsOption = None,
    record: RecordOption = None,
    as_json: JsonOption = False,
    limit: LimitOption = None,
) -> None:
    """Watch an agent look for gold in the Wumpus World. The agents are cassie and scout.

    \b
    Examples:
      thinkaloud wumpus --cave nrac05 --narrate reasons
      thinkaloud wumpus --agent scout --size 7x5 --seed 3
      thinkaloud wumpus --team 2 --faulty bravo
    """
    output, limits = Output(as_json), limits_from(limit)
    options = {"rules": rules, "tell_size": tell_size, "noise": noise, "team": team}
    world = wumpus_world(output, limits, cave, size, pits, faulty=faulty or (), **options)
    play_aloud(make_episode(world, agent, seed, max_actions, narrate, limits), output, record)


def wumpus_world(
    output: Output,
    limits: Limits,
    cave: str | None,
    size: str | None,
    pits: float | None,
    **options: Any,
) -> WumpusWorld:
    """The world that the command's options ask for, with a warning for whatever is ignored."""
    from acting.events import Warned
    from domains.wumpus.cave_files import describe_ignored, load_cave
    from domains.wumpus.world import WumpusWorld

    given: dict[str, Any] = {"size": size, "pits": pits}
    recipe = {name: value for name, value in given.items() if value is not None}
    if cave is None:
        return WumpusWorld(limits=limits, **(recipe | options))
    loaded, ignored_pits = load_cave(cave, limits)
    if ignored_pits:
        output.event(Warned(describe_ignored(ignored_pits), ignored_pits[0]))
    for name in recipe:
        output.event(Warned(f"--{name} is for random caves, and has no effect with --cave", None))
    return WumpusWorld(loaded, limits=limits, **options)
