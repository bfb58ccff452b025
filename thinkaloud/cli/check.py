"""The `check` command."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from kr.errors import ThinkaloudError
from thinkaloud.cli.options import JsonOption, LimitOption, limits_from
from thinkaloud.views.output import Output

if TYPE_CHECKING:
    from acting.check import Given, Rehearsal

# Options under which a shipped world tells its agent more than it does by default.
_FULLEST: dict[str, dict[str, Any]] = {"wumpus": {"tell_size": True, "noise": 0.1, "team": 2}}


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
    import domains
    from acting.check import Finding, Rehearsal, check
    from acting.events import located

    output, limits = Output(as_json), limits_from(limit)
    names = [name.strip() for listed in given or () for name in listed.split(",")]
    library = sorted({file.parent for file in Path(domains.__file__).parent.rglob("*.snlog")})
    findings: list[Finding] = []
    status = 0
    for file in files:
        program = Rehearsal(limits, library)
        try:
            program.read(file)
        except ThinkaloudError as error:
            output.error(error)
            status = error.exit_status
            continue
        findings += check(program, _given_to(program, world).with_names(names))
    # A file that several of the programs load is reported once.
    findings = list(dict.fromkeys(findings))
    for place, kind, message in findings:
        if as_json:
            output.json({"event": "warning", **located(place, message), "kind": kind})
        else:
            output.line(str(ThinkaloudError(message, place)))
    if not as_json and (findings or not status):
        count = len(findings)
        output.line(f"{count or 'No'} likely mistake{'s' * (count != 1)} found.")
    raise typer.Exit(status or int(bool(findings)))


def _given_to(program: Rehearsal, world: str | None) -> Given:
    """What the named world supplies, or else the shipped one that the program seems made for."""
    from acting.check import Given
    from acting.check.worlds import given_by, likeliest, needs_a_body

    acts = [] if world else needs_a_body(program)
    if not world and not acts:
        return Given()

    from domains.registry import WORLDS, make_world

    world = world or likeliest({name: make_world(name) for name in WORLDS}, acts)
    return given_by(make_world(world, **_FULLEST.get(world, {}))) if world else Given()
