"""The `check` command."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated, Any

import typer

from kr.errors import InputError, ThinkaloudError
from thinkaloud.cli.options import JsonOption, LimitOption, limits_from
from thinkaloud.cli.play import WorldSettingOption, world_options
from thinkaloud.views.output import Output


def check(
    files: Annotated[
        list[Path] | None, typer.Argument(metavar="FILE...", help="Programs, each checked alone.")
    ] = None,
    world: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="The world, shipped or module:name, whose acts and percepts count as given. "
            "With no FILE, the world itself is checked.",
        ),
    ] = None,
    option: WorldSettingOption = None,
    given: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME,...", help="Acts and predicates that Python will supply."),
    ] = None,
    as_json: JsonOption = False,
    limit: LimitOption = None,
) -> None:
    """Find likely mistakes in programs without running them.

    \b
    Examples:
      thinkaloud check my-agent.snlog
      thinkaloud check --world garden.py:SPEC
    """
    from acting.check import Finding, check
    from acting.events import located
    from thinkaloud.session.checking import given_to, new_rehearsal, verdict

    output, limits = Output(as_json), limits_from(limit)
    if world is None and (option or not files):
        raise InputError("name a program to check, or a world with --world NAME")
    options = world_options(option)
    if world and not files:
        raise typer.Exit(_check_world(world, options, output))
    names = [name.strip() for listed in given or () for name in listed.split(",")]
    findings: list[Finding] = []
    status = 0
    for file in files or ():
        program = new_rehearsal(limits)
        try:
            program.read(file)
        except ThinkaloudError as error:
            output.error(error)
            status = error.exit_status
            continue
        findings += check(program, given_to(program, world, options).with_names(names))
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


def _check_world(name: str, options: dict[str, Any], output: Output) -> int:
    from acting.worlds import ContractError, check_world
    from domains.registry import find_spec

    try:
        check_world(find_spec(name), options=options)
    except ContractError as error:
        output.error(error)
        return 1
    if not output.as_json:
        output.line(f"{name} keeps every promise that was checked.")
    return 0
