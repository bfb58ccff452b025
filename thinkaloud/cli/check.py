"""The `check` command."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from kr.errors import ThinkaloudError
from thinkaloud.cli.options import JsonOption, LimitOption, limits_from
from thinkaloud.views.output import Output


def check(
    files: Annotated[
        list[Path], typer.Argument(metavar="FILE...", help="Programs, each checked alone.")
    ],
    world: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="The world, shipped or module:name, whose acts and percepts count as given.",
        ),
    ] = None,
    given: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME,...", help="Acts and predicates that Python will supply."),
    ] = None,
    as_json: JsonOption = False,
    limit: LimitOption = None,
) -> None:
    """Find likely mistakes in programs without running them.

    \b
    Example: thinkaloud check my-agent.snlog
    """
    from acting.check import Finding, check
    from acting.events import located
    from thinkaloud.session.checking import given_to, new_rehearsal, verdict

    output, limits = Output(as_json), limits_from(limit)
    names = [name.strip() for listed in given or () for name in listed.split(",")]
    findings: list[Finding] = []
    status = 0
    for file in files:
        program = new_rehearsal(limits)
        try:
            program.read(file)
        except ThinkaloudError as error:
            output.error(error)
            status = error.exit_status
            continue
        findings += check(program, given_to(program, world).with_names(names))
    # A file that several of the programs load is reported once.
    findings = list(dict.fromkeys(findings))
    for place, kind, message in findings:
        if as_json:
            output.json({"event": "warning", **located(place, message), "kind": kind})
        else:
            output.line(str(ThinkaloudError(message, place)))
    if not as_json and (findings or not status):
        output.line(verdict(len(findings)))
    raise typer.Exit(status or int(bool(findings)))
