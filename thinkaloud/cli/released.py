"""The commands and flags that were released for the Wumpus World, before every world had them."""

from __future__ import annotations

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from kr.errors import InputError
from thinkaloud.cli.games import AgentOption, GameOptions, play_aloud
from thinkaloud.cli.options import SeedOption, with_groups
from thinkaloud.views.output import Output

if TYPE_CHECKING:
    from acting.worlds.world import World
    from kr.limits import Limits
    from thinkaloud.evaluation.games import Case, Settings

#: The world of `evaluate` when none is named.
WORLD = "wumpus"
_MOST_CAVES = 1_000_000

SizeOption = Annotated[
    str | None, typer.Option(metavar="WxH", help="The size of a random cave.  [default: 4x4]")
]
PitsOption = Annotated[
    float | None, typer.Option(metavar="P", help="The chance of a pit in a room.  [default: 0.2]")
]
RulesOption = Annotated[
    str,
    typer.Option(
        metavar="textbook|cassie|uci|wsu",
        help="Under cassie, no pit holds the gold or wumpus. uci and wsu are those courses' rules.",
    ),
]
TellSizeOption = Annotated[bool, typer.Option("--tell-size", help="Tell the agent the size.")]
NoiseOption = Annotated[
    float | None, typer.Option(metavar="P", help="The chance that a breeze or stench is misread.")
]


@dataclass
class _Flags:
    def given(self) -> dict[str, Any]:
        """The options that are not at their defaults."""
        options = asdict(self).items()
        return {
            name: value for name, value in options if value not in ([], getattr(type(self), name))
        }

    def apply_to(self, world: str | None, option: list[str] | None) -> bool:
        """Whether the world is to be made from these flags. They are refused for any other."""
        flag = next(iter(self.given()), "").replace("_", "-")
        if flag and world != WORLD:
            raise InputError(f"--{flag} needs --world wumpus; other worlds take --option")
        if flag and option:
            raise InputError(f"give --option or --{flag}, not both")
        return world == WORLD and not option


@dataclass
class GameFlags(_Flags):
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

    def world(self, game: GameOptions) -> World:
        """The world that the options ask for, with a warning for whatever is ignored."""
        from acting.events import Warned
        from domains.registry import make_world
        from domains.wumpus.cave_files import describe_ignored, load_cave

        options = self.given()
        if self.cave is not None:
            options["cave"], ignored_pits = load_cave(self.cave, game.limits)
            if ignored_pits:
                game.output.event(Warned(describe_ignored(ignored_pits), ignored_pits[0]))
            for name in ("size", "pits"):
                if options.pop(name, None) is not None:
                    message = f"--{name} is for random caves, and has no effect with --cave"
                    game.output.event(Warned(message, None))
        return make_world(WORLD, game.limits, **options)


@dataclass
class TournamentFlags(_Flags):
    caves: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Play all the cave files in this folder.")
    ] = None
    size: SizeOption = None
    pits: PitsOption = None
    rules: RulesOption = "textbook"
    tell_size: TellSizeOption = False
    noise: NoiseOption = None

    def settings(self, max_actions: int | None, limits: Limits, output: Output) -> Settings:
        """Their words are as released, and so are the keys of a file of scores."""
        from acting.events import Warned
        from domains.wumpus.cave import PIT_CHANCE, parse_size
        from thinkaloud.evaluation.games import Settings
        from thinkaloud.evaluation.shipping import WorldCode

        options = self.given()
        if options.pop("caves", None) and options.keys() & {"size", "pits"}:
            output.event(Warned("--size and --pits have no effect with --caves", None))
            options = {name: options[name] for name in options if name not in ("size", "pits")}
        if "size" in options:
            options["size"] = "{}x{}".format(*parse_size(options["size"]))
        usual = {"size": "4x4", "pits": PIT_CHANCE, "noise": 0}
        words: list[str] = []
        for name, value in options.items():
            if value != usual.get(name):
                words += ["--" + name.replace("_", "-"), *([] if value is True else [str(value)])]
        code = WorldCode(WORLD)
        return Settings(code, options, [WORLD], words, max_actions, limits, varied="cave")

    def cases(self, most: int | None, limits: Limits, output: Output) -> list[Case]:
        if self.caves is None:
            return []
        from domains.wumpus.cave_folder import load_caves
        from thinkaloud.evaluation.games import Case

        return [Case(*each) for each in load_caves(self.caves, most, limits, output.event)]


@with_groups
def wumpus(agent: AgentOption = None, *, flags: GameFlags, game: GameOptions) -> None:
    """Watch cassie, scout, doubter or seeker play the Wumpus World.

    \b
    Examples:
      thinkaloud wumpus --cave nrac05 --narrate reasons
      thinkaloud wumpus --agent scout --size 7x5 --seed 3
      thinkaloud wumpus --team 2 --faulty bravo
    """
    play_aloud(flags.world(game), agent, game)


def uci_caves(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A new or empty folder.")],
    count: Annotated[
        int, typer.Option(metavar="N", help="How many caves.", min=1, max=_MOST_CAVES)
    ] = 1000,
    seed: SeedOption = 0,
) -> None:
    """Write random caves with the sizes and pits of UCI's tournament, in its file format.

    \b
    Example: thinkaloud uci-caves worlds/ && thinkaloud evaluate --agent scout --caves worlds/
    """
    from domains.wumpus.uci import tournament_cave, uci_text

    folder.mkdir(parents=True, exist_ok=True)
    if any(folder.iterdir()):
        raise InputError(
            f"{folder} is not empty; name a new folder, so that nothing is overwritten"
        )
    for number in range(count):
        text = uci_text(tournament_cave(seed + number))
        (folder / f"world_{number}.txt").write_text(text, encoding="ascii")
    Output(as_json=False).line(f"Wrote {count:,} cave{'s' if count > 1 else ''} to {folder}.")


def add_commands(app: typer.Typer) -> None:
    app.command()(wumpus)
    app.command(short_help="Write random caves like those of UCI's tournament.")(uci_caves)
