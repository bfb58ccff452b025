"""The `worlds` command."""

from __future__ import annotations

from contextlib import suppress
from typing import Annotated, Any

import typer

from kr.errors import ThinkaloudError
from thinkaloud.cli.options import JsonOption
from thinkaloud.cli.play import WORLD_HELP
from thinkaloud.views.output import Output


def worlds(
    names: Annotated[
        list[str] | None, typer.Argument(metavar="[WORLD]...", help=WORLD_HELP, show_default=False)
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """List the worlds, with their options and agents."""
    from domains.registry import named_worlds

    output, status = Output(as_json), 0
    for name in names or sorted(named_worlds()):
        try:
            found = _described(name)
        except ThinkaloudError as error:
            output.error(error)
            status = error.exit_status
            continue
        if as_json:
            output.json({"event": "world", "name": name, **found})
            continue
        output.line(name, "bold")
        for heading, words in found.items():
            output.line(f"  {heading:9}{', '.join(words) or 'none'}")
    raise typer.Exit(status)


def _described(name: str) -> dict[str, Any]:
    from domains.registry import find_spec

    spec, agents = find_spec(name), []
    # A world may not be made until it is given an option.
    with suppress(ThinkaloudError):
        agents = [file.stem for file in spec.agent_files(spec.make(name=name))]
    return {"options": list(spec.options), "agents": agents}
