"""The `replay` command."""

from __future__ import annotations

import os
import sys
from typing import TYPE_CHECKING, Annotated

import typer

from kr.errors import InputError
from thinkaloud.cli.options import LimitOption, limits_from
from thinkaloud.cli.repl import converse
from thinkaloud.views.output import Output

if TYPE_CHECKING:
    from thinkaloud.replay.pair import Pair
    from thinkaloud.replay.timeline import Timeline

_USUAL_SPEED = 2.0


def replay(
    file: Annotated[str, typer.Argument(metavar="FILE", help="A transcript from --record.")],
    other: Annotated[
        str | None,
        typer.Argument(
            metavar="OTHER", help="A second run, to set beside it from where they part."
        ),
    ] = None,
    at: Annotated[int | None, typer.Option(metavar="N", help="Go to step N.")] = None,
    speed: Annotated[
        float | None, typer.Option(metavar="N", help="Start playing, at N steps a second.")
    ] = None,
    html: Annotated[
        str | None, typer.Option(metavar="OUT", help="Write the viewer: one page for a browser.")
    ] = None,
    repl: Annotated[
        bool, typer.Option("--repl", help="Question the mind as it was at --at N, and play on.")
    ] = False,
    verify: Annotated[
        bool, typer.Option("--verify", help="Run it again, and exit 1 at the first difference.")
    ] = False,
    agent: Annotated[
        str | None, typer.Option(metavar="NAME|FILE", help="Run it again with this agent instead.")
    ] = None,
    world: Annotated[
        str | None,
        typer.Option(metavar="MODULE:NAME", help="Your own world, which running it again imports."),
    ] = None,
    as_json: Annotated[
        bool, typer.Option("--json", help="With --repl, print one JSON object a line.")
    ] = False,
    limit: LimitOption = None,
) -> None:
    """Show a recorded run, check it, or question its past.

    \b
    Examples:
      thinkaloud play tiger --seed 3 --record run.jsonl
      thinkaloud replay run.jsonl
      thinkaloud replay run.jsonl --html run.html
      thinkaloud replay run.jsonl other.jsonl --html both.html
      thinkaloud replay run.jsonl --at 5 --repl
      thinkaloud replay run.jsonl --verify --agent mine.snlog
    """
    from thinkaloud.replay.pair import Pair
    from thinkaloud.replay.released import open_transcript
    from thinkaloud.replay.timeline import Timeline

    # On its own, --agent can only be asking where that agent departs.
    verify = verify or (agent is not None and not repl)
    if repl and (verify or html is not None):
        raise InputError("--repl cannot be combined with --verify or --html")
    if other is not None and (repl or verify or speed is not None):
        raise InputError("--repl, --verify, --agent and --speed take one transcript, not two")
    if as_json and not repl:
        raise InputError("--json goes with --repl; the transcript itself is one JSON object a line")
    if speed is not None and not speed > 0:
        raise InputError(f"--speed is a number of steps a second, above 0, not {speed:g}")
    output, limits = Output(as_json), limits_from(limit)
    transcript = open_transcript(file, limits)
    timeline = Timeline(transcript)
    if other is not None:
        _compare(Pair(timeline, Timeline(open_transcript(other, limits))), at, html, output)
        return
    frame = None if at is None else timeline.frame_of(at)
    if html is not None:
        from thinkaloud.replay.page import page_of

        _write_page(page_of(timeline, frame or 0), html, [file], output)
    if repl or verify:
        from thinkaloud.replay import reopening, verifying
        from thinkaloud.replay.rerun import Rerun
        from thinkaloud.views.lines import LineView

        rerun = Rerun(transcript, limits, world, agent)
        if verify:
            raise typer.Exit(0 if verifying.verify(rerun, output) else 1)
        step = timeline.frames[-1].step if at is None else at
        session, view = reopening.reopen(rerun, step), LineView(output)
        session.listener = view.show
        if session.log.episode:
            output.cite_by_name(session.log.episode.world)
        converse(session, view)
    if html is None:
        _show(timeline, frame, speed, output)


def _compare(pair: Pair, at: int | None, html: str | None, output: Output) -> None:
    from thinkaloud.replay.page import page_of_pair

    step = pair.opening(at)
    output.line(pair.summary())
    if html is not None:
        _write_page(page_of_pair(pair, step), html, [each.file for each in pair.runs], output)
        return
    for line in pair.plain_lines(step):
        output.line(line)


def _write_page(page: str, path: str, sources: list[str], output: Output) -> None:
    from kr.files import write_atomically

    for source in sources:
        if os.path.exists(path) and os.path.samefile(path, source):
            raise InputError(
                f"the page would overwrite {source}; name another file, as in run.html"
            )
    write_atomically(path, page)
    output.line(f"Wrote {path}. Open it in a browser.")


def _show(timeline: Timeline, frame: int | None, speed: float | None, output: Output) -> None:
    from thinkaloud.replay.plain import plain_lines

    is_terminal = all(stream and stream.isatty() for stream in (sys.stdin, sys.stdout))
    if is_terminal and os.environ.get("TERM") != "dumb":
        from thinkaloud.replay.player import Player

        Player(timeline, frame or 0, speed or _USUAL_SPEED, is_playing=speed is not None).run()
        return
    for line in plain_lines(timeline, frame):
        output.line(line)
