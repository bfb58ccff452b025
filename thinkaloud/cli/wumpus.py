"""The `wumpus` command."""

from __future__ import annotations

from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Annotated, Any

import typer

from thinkaloud.cli.games import AgentOption, GameOptions, play_aloud
from thinkaloud.cli.options import with_groups

if TYPE_CHECKING:
    from domains.wumpus.world import WumpusWorld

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


@dataclass
class CaveOptions:
    cave: Annotated[
        str | None,
        typer.Option(
            metavar="NAME|FILE", help="nrac05, or a grid, UCI or WSU file.  [default: random]"
        ),
    ] = None
    size: SizeOption = None
    pits: PitsOption = None
    rules: RulesOption = "textbook"
    tell_size: TellSizeOption = False
    noise: NoiseOption = None
    team: Annotated[int, typer.Option(metavar="N", help="Explorers: alfa, bravo, charlie...")] = 1
    faulty: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Give noisy sensors to this member of the team alone."),
    ] = None

    def given(self) -> dict[str, Any]:
        """The options that are not at their defaults."""
        options = asdict(self).items()
        return {
            name: value for name, value in options if value not in ([], getattr(CaveOptions, name))
        }

    def world(self, game: GameOptions) -> WumpusWorld:
        """The world that the options ask for, with a warning for whatever is ignored."""
        from acting.events import Warned
        from domains.wumpus.cave_files import describe_ignored, load_cave
        from domains.wumpus.world import WumpusWorld

        options = self.given()
        if self.cave is not None:
            options["cave"], ignored_pits = load_cave(self.cave, game.limits)
            if ignored_pits:
                game.output.event(Warned(describe_ignored(ignored_pits), ignored_pits[0]))
            for name in ("size", "pits"):
                if options.pop(name, None) is not None:
                    message = f"--{name} is for random caves, and has no effect with --cave"
                    game.output.event(Warned(message, None))
        return WumpusWorld(limits=game.limits, **options)


@with_groups
def wumpus(agent: AgentOption = None, *, cave_options: CaveOptions, game: GameOptions) -> None:
    """Watch an agent look for gold in the Wumpus World: cassie, scout, doubter or seeker.

    \b
    Examples:
      thinkaloud wumpus --cave nrac05 --narrate reasons
      thinkaloud wumpus --agent scout --size 7x5 --seed 3
      thinkaloud wumpus --team 2 --faulty bravo
    """
    play_aloud(cave_options.world(game), agent, game)
