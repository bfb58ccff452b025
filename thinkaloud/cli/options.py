"""Options that several commands share."""

from __future__ import annotations

import math
from dataclasses import asdict, replace
from typing import Annotated, Any

import typer

from kr.errors import InputError
from kr.limits import Limits

JsonOption = Annotated[bool, typer.Option("--json", help="Print one JSON object a line.")]
SeedOption = Annotated[int, typer.Option(metavar="N", help="The same seed gives the same run.")]
LimitOption = Annotated[
    list[str] | None,
    typer.Option(
        "--limit",
        metavar="NAME=N",
        help=f"Change a limit: {', '.join(asdict(Limits()))}.",
        show_default=False,
    ),
]


def limits_from(settings: list[str] | None) -> Limits:
    """The default limits, changed by each `--limit NAME=N`."""
    defaults = asdict(Limits())
    changes: dict[str, Any] = {}
    for setting in settings or ():
        name, _, text = setting.partition("=")
        name = name.strip().replace("-", "_")
        if name not in defaults:
            raise InputError(f"there is no limit named {name}; there are {', '.join(defaults)}")
        try:
            value = float(text)
        except ValueError:
            value = math.nan
        if not 0 < value < math.inf:
            raise InputError(
                f"--limit {name} takes a positive number, as in {name}={defaults[name]}"
            )
        changes[name] = value if isinstance(defaults[name], float) else math.ceil(value)
    return replace(Limits(), **changes)
