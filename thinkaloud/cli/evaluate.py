"""The `evaluate` command."""

from __future__ import annotations

import os
import signal
import sys
import time
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from kr.errors import InputError
from thinkaloud.cli import released
from thinkaloud.cli.games import MaxActionsOption
from thinkaloud.cli.options import JsonOption, LimitOption, limits_from, with_groups
from thinkaloud.cli.play import WORLD_HELP, WorldSettingOption, world_options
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


@with_groups
def evaluate(
    *,
    world: Annotated[str, _option("NAME", WORLD_HELP)] = released.WORLD,
    option: WorldSettingOption = None,
    agent: Annotated[
        list[str] | None,
        _option("NAME|FILE", "The agent; give two to compare them.  [default: the world's own]"),
    ] = None,
    episodes: Annotated[
        int | None, _option("N", "How many games.  [default: 100]", min=1, max=_MOST_EPISODES)
    ] = None,
    seed: Annotated[int, _option("S", "The games have the seeds S, S+1, and so on.")] = 0,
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
    flags: released.TournamentFlags,
) -> None:
    """Score an agent over many games, or compare two on the same games.

    \b
    Examples:
      thinkaloud evaluate --world tiger --episodes 200
      thinkaloud evaluate --world blocks --option blocks=6 --csv games.csv
      thinkaloud evaluate --world garden.py:SPEC --agent new.snlog --agent old.snlog
    """
    from domains.registry import find_spec
    from thinkaloud.evaluation.games import Tournament, enter, settings_for
    from thinkaloud.evaluation.plot import check_plot, plot_scores
    from thinkaloud.evaluation.report import Report
    from thinkaloud.evaluation.scoresheet import Scoresheet

    started, output, limits = time.monotonic(), Output(as_json), limits_from(limit)
    agents = agent or []
    if len(agents) > 2:
        raise InputError(f"give one agent, or two to compare, not {len(agents)}")
    if not 0 < timeout <= _MOST_SECONDS:
        raise InputError(f"--timeout takes more than 0 and at most {_MOST_SECONDS:,} seconds")
    if plot is not None:
        check_plot(plot)
        if csv is not None and os.path.realpath(csv) == os.path.realpath(plot):
            raise InputError(f"the plot would overwrite the scores in {csv}; name another file")
    spec = find_spec(world)
    if flags.apply_to(world, option):
        settings = flags.settings(max_actions, limits, output)
        made = spec.make(settings.options, limits=limits, name=world)
    else:
        made = spec.make(world_options(option), limits=limits, name=world)
        settings = settings_for(made, option or [], max_actions, limits)
    contestants, cases = enter(agents, made, limits), flags.cases(episodes, limits, output)
    count = len(cases) or episodes or _USUAL_EPISODES
    tournament = Tournament(contestants, settings, seed, count, cases, spec.figures is not None)
    sheet = Scoresheet(tournament, csv)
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


def _play_the_rest(
    sheet: Scoresheet, jobs: int | None, scheduler: str | None, timeout: float
) -> None:
    from thinkaloud.evaluation.backends import dask_backend, local_backend
    from thinkaloud.evaluation.progress import progress_bar

    # A batch system stops a run with SIGTERM, which should end it as tidily as Ctrl-C does.
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    games = (each for each in enumerate(sheet.tournament) if each[0] not in sheet.results)
    opening = local_backend(jobs) if scheduler is None else dask_backend(scheduler)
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


def _tally(sheet: Scoresheet) -> str:
    return f"{len(sheet.results):,} of {len(sheet.tournament):,} games"


def _note(output: Output, text: str) -> None:
    output.line(text, stream=sys.stderr)
