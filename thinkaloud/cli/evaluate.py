"""The commands for tournaments: `evaluate`, and `uci-caves` to make caves for it."""

from __future__ import annotations

import os
import signal
import sys
import time
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from kr.errors import InputError
from thinkaloud.cli.games import MaxActionsOption
from thinkaloud.cli.options import JsonOption, LimitOption, SeedOption, limits_from
from thinkaloud.cli.wumpus import NoiseOption, PitsOption, RulesOption, SizeOption, TellSizeOption
from thinkaloud.process.exits import INTERRUPTED
from thinkaloud.process.signals import deferred_interrupts
from thinkaloud.views.output import Output

if TYPE_CHECKING:
    from thinkaloud.evaluation.scoresheet import Scoresheet

_USUAL_EPISODES = 100
_MOST_EPISODES = 10_000_000
_MOST_JOBS = 256
_MOST_SECONDS = 1_000_000


def _option(metavar: str, meaning: str, *names: str, **bounds: Any) -> Any:
    return typer.Option(*names, metavar=metavar, help=meaning, **bounds)


def evaluate(
    agent: Annotated[
        list[str] | None,
        _option("NAME|FILE", "The agent; give two to compare them.  [default: cassie]"),
    ] = None,
    episodes: Annotated[
        int | None,
        _option(
            "N", "How many caves.  [default: 100, or all of --caves]", min=1, max=_MOST_EPISODES
        ),
    ] = None,
    seed: Annotated[int, _option("S", "The caves have the seeds S, S+1, and so on.")] = 0,
    caves: Annotated[Path | None, _option("DIR", "Play the cave files in this folder.")] = None,
    size: SizeOption = None,
    pits: PitsOption = None,
    rules: RulesOption = "textbook",
    tell_size: TellSizeOption = False,
    noise: NoiseOption = None,
    max_actions: MaxActionsOption = None,
    timeout: Annotated[float, _option("SECONDS", "A game that takes longer has hung.")] = 300,
    jobs: Annotated[
        int | None, _option("N", "Games at once.  [default: one a core]", min=1, max=_MOST_JOBS)
    ] = None,
    scheduler: Annotated[str | None, _option("ADDRESS", "Play on this Dask cluster.")] = None,
    csv: Annotated[
        Path | None, _option("FILE", "Write a row for each game, and resume from those there.")
    ] = None,
    plot: Annotated[Path | None, _option("FILE", "Plot the scores: .png, .svg or .pdf.")] = None,
    worst: Annotated[int, _option("N", "How many of the worst games to name.", min=0)] = 3,
    as_json: JsonOption = False,
    limit: LimitOption = None,
) -> None:
    """Score an agent over many Wumpus caves, or compare two on the same caves.

    \b
    Examples:
      thinkaloud evaluate --agent scout --episodes 200
      thinkaloud evaluate --agent scout --agent cassie --size 5x5 --csv games.csv
      thinkaloud evaluate --agent mine.snlog --caves worlds/ --plot scores.png
    """
    from acting.events import Warned
    from domains.wumpus.cave import PIT_CHANCE, parse_size
    from thinkaloud.evaluation.cave_folder import load_caves
    from thinkaloud.evaluation.games import Settings, Tournament, enter
    from thinkaloud.evaluation.plot import check_plot, plot_scores
    from thinkaloud.evaluation.report import Report
    from thinkaloud.evaluation.scoresheet import Scoresheet

    started, output, limits = time.monotonic(), Output(as_json), limits_from(limit)
    agents = agent or ["cassie"]
    if len(agents) > 2:
        raise InputError(f"give one agent, or two to compare, not {len(agents)}")
    if not 0 < timeout <= _MOST_SECONDS:
        raise InputError(f"--timeout takes more than 0 and at most {_MOST_SECONDS:,} seconds")
    if plot is not None:
        check_plot(plot)
        if csv is not None and os.path.realpath(csv) == os.path.realpath(plot):
            raise InputError(f"the plot would overwrite the scores in {csv}; name another file")
    if caves is not None and (size is not None or pits is not None):
        output.event(Warned("--size and --pits have no effect with --caves", None))
        size = pits = None
    shape, pits = parse_size("4x4" if size is None else size), PIT_CHANCE if pits is None else pits
    settings = Settings(shape, pits, rules, tell_size, noise or 0, max_actions, limits)
    contestants = enter(agents, settings)
    files = [] if caves is None else load_caves(caves, episodes, limits, output.event)
    count = len(files) or episodes or _USUAL_EPISODES
    sheet = Scoresheet(Tournament(contestants, settings, seed, count, files), csv)
    if sheet.results:
        _note(output, f"Resuming: {csv} already holds {_tally(sheet)}.")

    try:
        _play_the_rest(sheet, jobs, scheduler, timeout)
    except KeyboardInterrupt:
        advice = "Run the same command to go on." if csv else "With --csv FILE, a run can resume."
        _note(output, f"Interrupted after {_tally(sheet)}. {advice}")
        raise typer.Exit(INTERRUPTED) from None
    sheet.tidy()

    report = Report(sheet, worst, time.monotonic() - started)
    try:
        if plot is not None:
            plot_scores(report.scores(), plot)
    finally:
        for event in report.events() if as_json else ():
            output.json(event)
        for line in () if as_json else report.lines():
            output.line(line)
    raise typer.Exit(1 if report.failures() else 0)


def uci_caves(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A new or empty folder.")],
    count: Annotated[int, _option("N", "How many caves.", min=1, max=_MOST_EPISODES // 10)] = 1000,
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


def _play_the_rest(
    sheet: Scoresheet, jobs: int | None, scheduler: str | None, timeout: float
) -> None:
    from thinkaloud.evaluation.backends import dask_backend, local_backend
    from thinkaloud.evaluation.progress import progress_bar

    # A batch system stops a run with SIGTERM, which should end it as tidily as Ctrl-C does.
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    games = (each for each in enumerate(sheet.tournament) if each[0] not in sheet.results)
    opening = local_backend(jobs or _cores()) if scheduler is None else dask_backend(scheduler)
    try:
        with (
            opening as backend,
            progress_bar(len(sheet.results), len(sheet.tournament)) as advance,
            deferred_interrupts() as stopped,
        ):
            for number, result in backend.play(games, timeout, stopped):
                sheet.record(number, result)
                advance()
    finally:
        signal.signal(signal.SIGTERM, before)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def _tally(sheet: Scoresheet) -> str:
    return f"{len(sheet.results):,} of {len(sheet.tournament):,} games"


def _note(output: Output, text: str) -> None:
    output.line(text, stream=sys.stderr)
